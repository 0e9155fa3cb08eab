#include "analysis/driver/kernel_reports.h"

#include "analysis/driver/instance.h"
#include "analysis/driver/launch_order.h"
#include "analysis/driver/selection.h"
#include "analysis/rules/rule.h"

// A dispatch table can launch one kernel in thousands of ways. It gets more work while that may still end in a proof,
// as does one with few launches.
enum { MAX_STEPS_FOR_PROOF = 30000000, MAX_STEPS_FOR_FAULTS = 300000, STEPS_PER_INSTANCE = 1000, FEW_LAUNCHES = 8 };

typedef struct {
  Arena *arena, *scratch;
  VEC(InstanceReport) instances;
  VEC(InstanceReport) idle; // the first instance that never works, which stands for the kernel if no other does more
  Map identities;
  uint64_t steps;
  bool may_be_proved, writes, is_unlaunched;
  Function *function; // of the first instance
  Problem problem;    // why there is none
  Finding gap;        // if it has a message, some of the kernel was left out, and no instance is proved
} Tally;

static Finding not_analysed(Span span, const char *message) { return (Finding){.span = span, .message = message}; }

void report_problem(Arena *arena, Report *report, Problem problem) {
  if (problem.span.file && !problem.span.file->built_in)
    VEC_PUSH(arena, report->findings, not_analysed_note(arena, problem.span, problem.message, NULL));
}

static void report_unread(Arena *arena, Report *report, const char *name, Span span, Problem why) {
  VEC_PUSH(arena, report->unread, (UnanalysedKernel){arena_strdup(arena, name), span});
  if (why.message) report_problem(arena, report, why);
}

static void add_instance(Tally *tally, const Compilation *compilation, const Launch *launch) {
  InstanceReport instance = instance_analyse(tally->arena, compilation, launch);
  instance.report.is_launched = !tally->is_unlaunched;
  tally->steps += instance.steps + STEPS_PER_INSTANCE;
  tally->writes |= instance.writes;
  if (!tally->function) tally->function = launch->kernel;
  const char *unread =
      launch->kernel->unread_instances ? launch->kernel->unread_instances : compilation->program->unread_launches;
  if (unread) tally->gap = not_analysed(instance.report.span, unread);
  if (instance.report.never_works) {
    if (!tally->idle.count) VEC_PUSH(tally->scratch, tally->idle, instance);
  } else if (!map_get(&tally->identities, instance.report.identity)) {
    map_put(tally->scratch, &tally->identities, instance.report.identity, tally);
    VEC_PUSH(tally->scratch, tally->instances, instance);
    tally->may_be_proved &= instance.races.state == OBLIGATION_PROVED;
  }
}

static bool is_past_limit(const Tally *tally, uint32_t launches) {
  if (tally->may_be_proved || launches <= FEW_LAUNCHES) return tally->steps > MAX_STEPS_FOR_PROOF;
  return tally->steps > (tally->instances.count > 1 ? MAX_STEPS_FOR_FAULTS : 3 * MAX_STEPS_FOR_FAULTS);
}

static void add_launches(Tally *tally, const Compilation *compilation, const KernelLaunches *kernel) {
  const atomic_bool *cancelled = compilation->all->options->cancelled;
  LaunchList launches = order_launches(tally->scratch, kernel->launches);
  uint32_t done = 0;
  for (; done < launches.count && !is_past_limit(tally, launches.count) && !(cancelled && *cancelled); done++) {
    if (function_body(launches.items[done]->kernel)) add_instance(tally, compilation, launches.items[done]);
  }
  if (done == launches.count) return;
  tally->gap = not_analysed(
      kernel->span, arena_printf(tally->arena, "%u of its %u launches are past the limit on the work for one kernel",
                                 launches.count - done, launches.count));
  VEC_PUSH(tally->arena, tally->gap.related, (Related){launches.items[done]->span, "one of those launches"});
}

static void publish(Tally *tally, Report *report) {
  if (!tally->instances.count) tally->instances.items = tally->idle.items, tally->instances.count = tally->idle.count;
  Finding gap = tally->gap;
  Obligation all_analysed = {.state = gap.message ? OBLIGATION_OPEN : OBLIGATION_PROVED};
  if (gap.message) all_analysed.reason = arena_strdup(tally->arena, gap.message);
  VEC_EACH (instance, tally->instances) {
    KernelReport *kernel = &instance->report;
    report_race_verdict(tally->arena, kernel, obligation_join(tally->arena, instance->races, all_analysed));
    if (gap.message) {
      // Another file may reach this instance and leave nothing out.
      kernel->identity = hash_mix(kernel->identity, true);
      kernel->has_skipped_launches = true;
      const char *message =
          arena_printf(tally->arena, "`%s` is not analysed in full: %s", kernel->name, all_analysed.reason);
      Finding note = not_analysed_note(tally->arena, gap.span, message, NULL);
      note.related = gap.related;
      VEC_PUSH(tally->arena, kernel->findings, note);
      VEC_PUSH(tally->arena, kernel->open, (Related){gap.span, all_analysed.reason});
    }
    VEC_PUSH(tally->arena, report->kernels, *kernel);
  }
}

static Tally tally_kernel(Arena *arena, Arena *scratch, const Compilation *compilation, const KernelLaunches *kernel) {
  Tally tally = {.arena = arena, .scratch = scratch, .may_be_proved = true};
  add_launches(&tally, compilation, kernel);
  const Launch *unlaunched = tally.function ? NULL : launch_of_definition(compilation, kernel, &tally.problem);
  tally.is_unlaunched = unlaunched != NULL;
  if (unlaunched) add_instance(&tally, compilation, unlaunched);
  return tally;
}

// Replaces the tally with that of the first of the targets for which the kernel does something. False if there is none.
static bool tally_elsewhere(Tally *tally, const Compilation *own, TargetList targets, const char *name, Span span) {
  VEC_EACH (target, targets) {
    const Compilation *other = compilation_for(own->all, *target, 0);
    const KernelLaunches *kernel = compilation_counterpart(own, other, span, name);
    Tally its = kernel ? tally_kernel(tally->arena, tally->scratch, other, kernel) : (Tally){0};
    if (its.writes) *tally = its;
    if (its.writes) return true;
  }
  return false;
}

// A kernel that writes nothing because an #if has emptied it is not proved by that.
static void look_behind_omissions(Tally *tally, const Compilation *own, const KernelLaunches *kernel) {
  OmissionList omissions = own->program->omissions(tally->scratch, tally->function);
  TargetList targets = {0};
  const Conditional *cause = NULL;
  VEC_EACH (omission, omissions) {
    if (omission->place == OMITTED_AROUND && omission->conditional->takes_branch &&
        !omission->conditional->target_macros.count)
      continue;
    add_selecting_targets(tally->scratch, own->base.target, omission->conditional, &targets);
    if (!cause) cause = omission->conditional;
  }
  if (cause && !tally_elsewhere(tally, own, targets, kernel->name, kernel->span))
    tally->gap = not_analysed(kernel->span, omission_text(tally->arena, own->base.target, cause));
}

void report_kernel(Arena *arena, Report *report, const Compilation *compilation, const KernelLaunches *kernel) {
  Tally tally = tally_kernel(arena, arena_create(), compilation, kernel);
  if (tally.function && !tally.writes && !tally.gap.message && compilation->program->omissions)
    look_behind_omissions(&tally, compilation, kernel);
  if (tally.function)
    publish(&tally, report);
  else if (kernel->definition)
    report_unread(arena, report, kernel->name, kernel->span, tally.problem);
  arena_destroy(tally.scratch);
}

void report_unread_kernel(Arena *arena, Report *report, const Compilation *compilation, const UnreadKernel *kernel) {
  Tally tally = {.arena = arena, .scratch = arena_create()};
  TargetList targets = {0};
  if (kernel->conditional)
    add_selecting_targets(tally.scratch, compilation->base.target, kernel->conditional, &targets);
  const char *why =
      kernel->conditional ? omission_text(arena, compilation->base.target, kernel->conditional) : kernel->reason;
  if (tally_elsewhere(&tally, compilation, targets, kernel->name, kernel->span))
    publish(&tally, report);
  else
    report_unread(
        arena, report, kernel->name, kernel->span,
        (Problem){.span = kernel->span, .message = arena_printf(arena, "`%s` is not analysed: %s", kernel->name, why)});
  arena_destroy(tally.scratch);
}
