// The passes in order: lower the file, run its host code to find the launches, and analyse each kernel under them.
#include "analysis/analysis.h"

#include "analysis/driver/cache.h"
#include "analysis/driver/instance.h"
#include "analysis/driver/reuse.h"
#include "analysis/lower/build/program.h"
#include "analysis/rules/rule.h"

#include <string.h>

// A dispatch table can launch one kernel in thousands of ways. Different instances go before different arguments,
// and a large kernel gets fewer.
enum { MAX_INSTANCES = 24, MAX_LAUNCHES_OF_INSTANCE = 8, MAX_STEPS_OF_KERNEL = 300000 };

typedef struct {
  const char *name;
  Span span;
  KernelDefinition *definition; // NULL if it is in another file's unit
  LaunchList launches;
} KernelLaunches;

typedef struct {
  Arena *arena, *scratch;
  const AnalysisOptions *options;
  Shape base;
  Report *report;
  VEC(KernelLaunches *) subjects;
  Map subjects_by_span;
  Reuse *reuse; // may be NULL
} Run;

static bool is_cancelled(const Run *run) { return run->options->cancelled && *run->options->cancelled; }

// A macro that defines several kernels gives them all the place of its use, so the name counts too.
static KernelLaunches *subject_at(Run *run, Span span, const char *name) {
  uint64_t key = hash_bytes(hash_bytes(span.begin, name, strlen(name)), span.file->path, strlen(span.file->path));
  KernelLaunches *subject = map_get(&run->subjects_by_span, key);
  if (subject) return subject;
  subject = ARENA_NEW(run->scratch, KernelLaunches);
  *subject = (KernelLaunches){.name = name, .span = span};
  map_put(run->scratch, &run->subjects_by_span, key, subject);
  VEC_PUSH(run->scratch, run->subjects, subject);
  return subject;
}

static void gather_subjects(Run *run, const Program *program) {
  VEC_EACH (definition, program->kernels)
    subject_at(run, (*definition)->span, (*definition)->name)->definition = *definition;
  Map seen = {0};
  LaunchList launches = flatten_hosts(run->scratch, program->hosts.items, program->hosts.count, run->base.target);
  VEC_EACH (launch, launches) {
    uint64_t key = hash_mix((*launch)->hash, map_key((*launch)->kernel));
    if (map_get(&seen, key) || !(*launch)->kernel->span.file) continue;
    map_put(run->scratch, &seen, key, *launch);
    KernelLaunches *subject = subject_at(run, (*launch)->kernel->span, (*launch)->kernel->name);
    VEC_PUSH(run->scratch, subject->launches, *launch);
  }
}

static void report_problem(Run *run, Problem problem) {
  Finding finding = {.rule = &rule_not_analysed.info,
                     .severity = rule_not_analysed.info.severity,
                     .span = problem.span,
                     .message = arena_strdup(run->arena, problem.message)};
  if (problem.span.file && !problem.span.file->built_in) VEC_PUSH(run->arena, run->report->findings, finding);
}

// The reports on one kernel so far.
typedef struct {
  uint32_t first;
  uint64_t steps;
  bool has_idle;
  KernelReport idle; // an instance that never works stands for the kernel if no other does more
} Tally;

static void analyse_launch(Run *run, const Launch *launch, Tally *tally) {
  KernelReport kernel = instance_analyse(run->arena, launch, run->base, run->options, &tally->steps);
  if (kernel.never_works) {
    if (!tally->has_idle) tally->idle = kernel;
    tally->has_idle = true;
    return;
  }
  for (uint32_t i = tally->first; i < run->report->kernels.count; i++) {
    if (run->report->kernels.items[i].identity == kernel.identity) return;
  }
  VEC_PUSH(run->arena, run->report->kernels, kernel);
}

// Round by round, one more launch of each instance. Within a round they go by halving, so any few are spread out.
static LaunchList order_launches(Run *run, LaunchList launches) {
  LaunchList rounds[MAX_LAUNCHES_OF_INSTANCE] = {0}, ordered = {0};
  Map seen = {0};
  VEC_EACH (launch, launches) {
    uint32_t round = map_get_number(&seen, map_key((*launch)->kernel));
    map_put_number(run->scratch, &seen, map_key((*launch)->kernel), round + 1);
    if (round < MAX_LAUNCHES_OF_INSTANCE) VEC_PUSH(run->scratch, rounds[round], *launch);
  }
  for (const LaunchList *round = rounds; round < rounds + MAX_LAUNCHES_OF_INSTANCE && round->count; round++) {
    VEC_PUSH(run->scratch, ordered, round->items[0]);
    for (uint32_t step = 1U << (31 - __builtin_clz(round->count)); step; step /= 2) {
      for (uint32_t i = step; i < round->count; i += 2 * step) VEC_PUSH(run->scratch, ordered, round->items[i]);
    }
  }
  return ordered;
}

// Another launch may have a fault that these lack, so a report that leaves some out says so.
static void analyse_launches(Run *run, LaunchList all, Tally *tally) {
  LaunchList launches = order_launches(run, all);
  uint32_t done = 0;
  for (; done < launches.count && !is_cancelled(run); done++) {
    uint32_t reported = run->report->kernels.count - tally->first;
    if (reported == MAX_INSTANCES || tally->steps > (reported > 1 ? MAX_STEPS_OF_KERNEL : 3 * MAX_STEPS_OF_KERNEL))
      break;
    if (function_body(launches.items[done]->kernel)) analyse_launch(run, launches.items[done], tally);
  }
  if (done == all.count) return;
  const char *note =
      arena_printf(run->arena, "launches past the limit are not analysed: %u of %u", all.count - done, all.count);
  for (uint32_t i = tally->first; i < run->report->kernels.count; i++) {
    run->report->kernels.items[i].has_skipped_launches = true;
    VEC_PUSH(run->arena, run->report->kernels.items[i].assumes, note);
  }
}

static void analyse_unlaunched(Run *run, KernelDefinition *definition, Tally *tally) {
  Problem problem = {0};
  Function *function = definition->instantiate(definition, &problem);
  if (function)
    analyse_launch(run, launch_unknown(run->scratch, function), tally);
  else if (problem.message)
    report_problem(run, problem);
}

static void analyse_subject(Run *run, const KernelLaunches *subject) {
  const AnalysisOptions *options = run->options;
  if (options->probe && options->probe->kernel && strcmp(options->probe->kernel, subject->name) != 0) return;
  Tally tally = {.first = run->report->kernels.count};
  if (options->wants && !options->wants(options->context, subject->span, subject->launches.count > 0)) {
    if (!subject->launches.count) VEC_PUSH(run->arena, run->report->declined, subject->span);
    return;
  }
  if (reuse_kernel(run->reuse, subject->name, subject->span)) return;
  analyse_launches(run, subject->launches, &tally);
  if (run->report->kernels.count == tally.first && !tally.has_idle && subject->definition)
    analyse_unlaunched(run, subject->definition, &tally);
  if (run->report->kernels.count == tally.first && tally.has_idle)
    VEC_PUSH(run->arena, run->report->kernels, tally.idle);
  reuse_note_analysed(run->reuse);
}

static StringList assumptions_about(const LowerOptions *lower, const char *kernel, Span definition, Arena *arena) {
  const AnalysisOptions *options = lower->context;
  LaunchOverride override = {0};
  if (options->override) options->override(options->context, kernel, definition, arena, &override);
  return override.assumptions;
}

static const Program *lower_file(const Run *run, const SourceFile *file) {
  const AnalysisOptions *options = run->options;
  LowerOptions *lower = ARENA_NEW(run->scratch, LowerOptions);
  *lower = (LowerOptions){.target = run->base.target,
                          .defines = options->defines,
                          .include_folders = options->include_folders,
                          .forced_includes = options->forced_includes,
                          .files = options->files,
                          .probe = options->probe,
                          .cache = analysis_cache_trees(options->cache),
                          .shared_trees = options->shared_trees,
                          .cancelled = options->cancelled,
                          .assumptions = assumptions_about,
                          .context = options};
  return options->language->lower(run->scratch, file, lower);
}

const Report *analysis_run(Arena *arena, const SourceFile *file, const AnalysisOptions *options) {
  Run run = {.arena = arena, .scratch = arena_create(), .options = options, .report = ARENA_NEW(arena, Report)};
  run.base.target = options->target ? options->target : target_find(options->language->default_target);
  const Program *program = lower_file(&run, file);
  run.base.lanes_guessed = program->semantics.has_any_warp_size && !options->target;
  run.base.exited_threads_excused = program->semantics.exited_threads_excused;
  run.base.positions = program->semantics.positions;
  run.base.is_explained = options->explains;
  run.base.probe = options->probe;
  if (!is_cancelled(&run)) gather_subjects(&run, program);
  run.reuse = reuse_open(run.scratch, arena, run.report, program, options);
  VEC_EACH (subject, run.subjects) {
    if (!is_cancelled(&run)) analyse_subject(&run, *subject);
  }
  bool has_reused = !is_cancelled(&run) && reuse_close(run.reuse);
  VEC_EACH (kernel, run.report->kernels) {
    if (program->semantics.lane_order) VEC_PUSH(arena, kernel->assumes, program->semantics.lane_order);
  }
  if (program->unit) {
    VEC_EACH (problem, program->unit->problems) report_problem(&run, *problem);
  }
  VEC_EACH (problem, program->problems) report_problem(&run, *problem);
  VEC_EACH (read, program->files) VEC_PUSH(arena, run.report->files, *read);
  arena_destroy(run.scratch);
  if (!is_cancelled(&run)) cache_sweep(options->cache, !has_reused);
  return run.report;
}
