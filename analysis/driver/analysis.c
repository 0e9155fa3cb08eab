// The passes in order: lower the file, run its host code to find the launches, and analyse each kernel under them.
#include "analysis/analysis.h"

#include "analysis/driver/cache.h"
#include "analysis/driver/kernel_reports.h"
#include "analysis/driver/reuse.h"

typedef struct {
  Arena *arena;
  const AnalysisOptions *options;
  Report *report;
  Compilations compilations;
  const Compilation *own;
  Reuse *reuse; // may be NULL
} Run;

static bool is_cancelled(const Run *run) { return run->options->cancelled && *run->options->cancelled; }

static bool is_wanted(Run *run, const char *name, Span span, bool is_launched) {
  const AnalysisOptions *options = run->options;
  if (options->probe && options->probe->kernel && strcmp(options->probe->kernel, name) != 0) return false;
  if (!options->wants || options->wants(options->context, span, is_launched)) return true;
  if (!is_launched) VEC_PUSH(run->arena, run->report->declined, span);
  return false;
}

static void analyse_kernel(Run *run, const KernelLaunches *kernel) {
  if (!is_wanted(run, kernel->name, kernel->span, kernel->launches.count > 0) ||
      reuse_kernel(run->reuse, kernel->name, kernel->span))
    return;
  uint32_t requests = run->compilations.requests;
  report_kernel(run->arena, run->report, run->own, kernel);
  // Another compilation may read files that reuse does not watch.
  if (run->compilations.requests == requests) reuse_note_analysed(run->reuse);
}

static void report_reading(Run *run) {
  const Program *program = run->own->program;
  if (program->unit) {
    VEC_EACH (problem, program->unit->problems) report_problem(run->arena, run->report, *problem);
  }
  VEC_EACH (problem, program->problems) report_problem(run->arena, run->report, *problem);
  if (program->steps) run->report->lowering_steps = *program->steps;
  VEC_EACH (compilation, run->compilations.made) {
    VEC_EACH (read, (*compilation)->program->files) VEC_PUSH(run->arena, run->report->files, *read);
  }
}

const Report *analysis_run(Arena *arena, const SourceFile *file, const AnalysisOptions *options) {
  Arena *scratch = arena_create();
  Run run = {.arena = arena,
             .options = options,
             .report = ARENA_NEW(arena, Report),
             .compilations = {.arena = scratch, .file = file, .options = options, .loans.shelf = options->shelf}};
  run.own = compilation_for(&run.compilations,
                            options->target ? options->target : target_find(options->language->default_target), 0);
  run.reuse = reuse_open(scratch, arena, run.report, run.own->program, options);
  VEC_EACH (kernel, run.own->kernels) {
    if (!is_cancelled(&run)) analyse_kernel(&run, *kernel);
  }
  VEC_EACH (kernel, run.own->program->unread_kernels) {
    if (!is_cancelled(&run) && is_wanted(&run, kernel->name, kernel->span, false))
      report_unread_kernel(arena, run.report, run.own, kernel);
  }
  bool has_reused = !is_cancelled(&run) && reuse_close(run.reuse);
  report_reading(&run);
  loans_return(&run.compilations.loans);
  arena_destroy(scratch);
  if (!is_cancelled(&run)) cache_sweep(options->cache, !has_reused);
  return run.report;
}
