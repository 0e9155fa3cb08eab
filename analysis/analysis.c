// The passes in order: lower the file, run its host code to find the launches, and analyse each kernel under them.
#include "analysis/analysis.h"

#include "analysis/cache.h"
#include "analysis/instance.h"
#include "analysis/lower/lower.h"
#include "analysis/rules/rule.h"

#include <string.h>

// A dispatch table can launch one kernel in thousands of ways. Different instances go before different arguments.
enum { MAX_INSTANCES = 24, MAX_LAUNCHES_OF_INSTANCE = 8 };

typedef struct {
  Span span;
  KernelDefinition *definition; // NULL if it is in another file's unit
  LaunchList launches;
} Subject;

typedef struct {
  Arena *arena, *scratch;
  const AnalysisOptions *options;
  Shape base;
  Report *report;
  VEC(Subject *) subjects;
  Map subjects_by_span;
} Run;

static bool is_cancelled(const Run *run) { return run->options->cancelled && *run->options->cancelled; }

// A macro that defines several kernels gives them all the place of its use, so the name counts too.
static Subject *subject_at(Run *run, Span span, const char *name) {
  uint64_t key = hash_bytes(hash_bytes(span.begin, name, strlen(name)), span.file->path, strlen(span.file->path));
  Subject *subject = map_get(&run->subjects_by_span, key);
  if (subject) return subject;
  subject = ARENA_NEW(run->scratch, Subject);
  subject->span = span;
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
    Subject *subject = subject_at(run, (*launch)->kernel->span, (*launch)->kernel->name);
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

static void analyse_launch(Run *run, const Launch *launch, uint32_t first_report) {
  KernelReport kernel = instance_analyse(run->arena, launch, run->base, run->options);
  for (uint32_t i = first_report; i < run->report->kernels.count; i++) {
    if (run->report->kernels.items[i].identity == kernel.identity) return;
  }
  VEC_PUSH(run->arena, run->report->kernels, kernel);
}

// Marks the launches to analyse: round by round, one more of each instance, spread evenly over the list.
static bool *choose_launches(Run *run, LaunchList launches) {
  bool *chosen = ARENA_ARRAY(run->scratch, bool, launches.count);
  uint32_t *rank = ARENA_ARRAY(run->scratch, uint32_t, launches.count), counts[MAX_LAUNCHES_OF_INSTANCE] = {0},
           left = MAX_INSTANCES;
  Map seen = {0};
  for (uint32_t i = 0; i < launches.count; i++) {
    rank[i] = map_get_number(&seen, map_key(launches.items[i]->kernel));
    map_put_number(run->scratch, &seen, map_key(launches.items[i]->kernel), rank[i] + 1);
    if (rank[i] < MAX_LAUNCHES_OF_INSTANCE) counts[rank[i]]++;
  }
  for (uint32_t round = 0; round < MAX_LAUNCHES_OF_INSTANCE && left && counts[round]; round++) {
    uint32_t taken = counts[round] < left ? counts[round] : left;
    for (uint32_t i = 0, position = 0; i < launches.count; i++) {
      if (rank[i] == round) chosen[i] = position++ * taken % counts[round] < taken;
    }
    left -= taken;
  }
  return chosen;
}

static void analyse_subject(Run *run, const Subject *subject) {
  const AnalysisOptions *options = run->options;
  uint32_t first_report = run->report->kernels.count;
  if (options->wants && !options->wants(options->context, subject->span, subject->launches.count > 0)) {
    if (!subject->launches.count) VEC_PUSH(run->arena, run->report->declined, subject->span);
    return;
  }
  const bool *chosen = choose_launches(run, subject->launches);
  for (uint32_t i = 0; i < subject->launches.count && !is_cancelled(run); i++) {
    if (chosen[i] && function_body(subject->launches.items[i]->kernel))
      analyse_launch(run, subject->launches.items[i], first_report);
  }
  if (run->report->kernels.count > first_report || !subject->definition) return;
  Problem problem = {0};
  Function *function = subject->definition->instantiate(subject->definition, &problem);
  if (function)
    analyse_launch(run, launch_unknown(run->scratch, function), first_report);
  else if (problem.message)
    report_problem(run, problem);
}

const Report *analysis_run(Arena *arena, const SourceFile *file, const AnalysisOptions *options) {
  Run run = {.arena = arena, .scratch = arena_create(), .options = options, .report = ARENA_NEW(arena, Report)};
  run.base.target = options->target ? options->target : target_default(options->language);
  const Program *program = lower_file(run.scratch, file, run.base.target, options);
  run.base.exited_threads_excused = program->semantics.exited_threads_excused;
  if (!is_cancelled(&run)) gather_subjects(&run, program);
  VEC_EACH (subject, run.subjects) {
    if (!is_cancelled(&run)) analyse_subject(&run, *subject);
  }
  VEC_EACH (problem, program->problems) report_problem(&run, *problem);
  VEC_EACH (read, program->files) VEC_PUSH(arena, run.report->files, *read);
  arena_destroy(run.scratch);
  if (!is_cancelled(&run)) cache_sweep(options->cache);
  return run.report;
}
