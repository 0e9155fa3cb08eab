#include "analysis/driver/kernel_reports.h"

#include "analysis/driver/instance.h"
#include "analysis/driver/launch_order.h"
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
  bool may_be_proved;
  Finding gap; // if it has a message, some of the kernel was left out, and no instance is proved
} Tally;

static Finding not_analysed(Span span, const char *message) {
  return (Finding){
      .rule = &rule_not_analysed.info, .severity = rule_not_analysed.info.severity, .span = span, .message = message};
}

void report_problem(Arena *arena, Report *report, Problem problem) {
  if (problem.span.file && !problem.span.file->built_in)
    VEC_PUSH(arena, report->findings, not_analysed(problem.span, arena_strdup(arena, problem.message)));
}

void report_unread(Arena *arena, Report *report, const char *name, Span span, Problem why) {
  VEC_PUSH(arena, report->unread, (UnanalysedKernel){arena_strdup(arena, name), span});
  if (why.message) report_problem(arena, report, why);
}

static void add_instance(Tally *tally, const Compilation *compilation, const Launch *launch) {
  InstanceReport instance = instance_analyse(tally->arena, compilation, launch);
  tally->steps += instance.steps + STEPS_PER_INSTANCE;
  if (launch->kernel->unread_instances)
    tally->gap = not_analysed(instance.report.span, launch->kernel->unread_instances);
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
      gap.message = arena_printf(tally->arena, "`%s` is not analysed in full: %s", kernel->name, all_analysed.reason);
      VEC_PUSH(tally->arena, kernel->findings, gap);
      VEC_PUSH(tally->arena, kernel->open, (Related){gap.span, all_analysed.reason});
    }
    VEC_PUSH(tally->arena, report->kernels, *kernel);
  }
}

void report_kernel(Arena *arena, Report *report, const Compilation *compilation, const KernelLaunches *kernel) {
  Tally tally = {.arena = arena, .scratch = arena_create(), .may_be_proved = true};
  Problem problem = {0};
  add_launches(&tally, compilation, kernel);
  const Launch *unlaunched =
      tally.instances.count || tally.idle.count ? NULL : launch_of_definition(compilation, kernel, &problem);
  if (unlaunched) add_instance(&tally, compilation, unlaunched);
  if (tally.instances.count || tally.idle.count)
    publish(&tally, report);
  else if (kernel->definition)
    report_unread(arena, report, kernel->name, kernel->span, problem);
  arena_destroy(tally.scratch);
}
