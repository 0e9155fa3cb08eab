// A check goes in rounds, each of which analyses its files in parallel:
//   1. the sources, in each way that they are built, for every kernel that they launch (siblings.h holds some back);
//   2. the headers that no source turned out to include, as files of their own;
//   3. the kernels that nothing launched, once each, through the first file that included them.
#include "server/check/check.h"

#include "server/base/strings.h"
#include "server/check/builds.h"
#include "server/check/merge.h"
#include "server/check/siblings.h"

#include <stdlib.h>

typedef struct {
  Plan *plan;
  const char *root;
  Settings settings;
  uint32_t build;      // which of the root's
  SpanList unlaunched; // if any, the only kernels wanted
  Run *run;
} Task;

typedef struct {
  Plan plan;
  VEC(Task) tasks;
  uint32_t finished, collected; // the tasks of earlier rounds; those whose runs are in the results
  atomic_uint done;
  Map read;           // paths
  SharedFacts *facts; // NULL while there is one file
  Throttle *throttle; // likewise
} Check;

uint64_t kernel_line_key(Span name) { return hash_string(span_start(name).line, name.file->path); }

static bool wants(void *context, Span definition, bool launched) {
  const Task *task = context;
  const Plan *plan = task->plan;
  const Map *only = plan->request->only_kernels;
  if (only && !map_get(only, kernel_line_key(definition))) return false;
  VEC_EACH (kernel, task->unlaunched) {
    if (span_compare(*kernel, definition) == 0) return !launched;
  }
  const char *path = definition.file->path;
  if (task->unlaunched.count || !plan_concerns(plan, task->root, path)) return false;
  // Where a launch elsewhere is unlikely, a third round is saved; if one turns up, the merge drops this report.
  bool likely_alone = string_equal(path, task->root) || plan->sources.count <= 1;
  return launched || (likely_alone && plan_assumes_launch(plan, task->root, path));
}

static void apply_directives(Arena *arena, Span definition, LaunchOverride *launch) {
  DirectiveList directives = directives_for_kernel(arena, snapshot_of(definition.file)->directives, definition);
  VEC_EACH (directive, directives) {
    if (directive->kind == DIRECTIVE_ASSUME)
      VEC_PUSH(arena, launch->assumptions, directive->text);
    else if (directive->kind == DIRECTIVE_INSTANTIATE)
      VEC_PUSH(arena, launch->instances, directive->text);
    else if (directive->kind == DIRECTIVE_BLOCK)
      memcpy(launch->block, directive->shape, sizeof launch->block);
    else
      memcpy(launch->grid, directive->shape, sizeof launch->grid);
  }
}

static void fill_override(void *context, const char *kernel, Span definition, Arena *arena, LaunchOverride *override) {
  const Plan *plan = ((const Task *)context)->plan;
  const char *path = definition.file->path;
  config_launch(arena, config_for(plan->configs, path), kernel, path, override);
  apply_directives(arena, definition, override);
  launch_merge(arena, override, &plan->request->settings->launch);
  VEC_EACH (tried, plan->request->tried_launches) {
    if (string_equal(tried->name, kernel)) launch_merge(arena, override, &tried->launch);
  }
}

static void add_tasks(Check *check, StringList roots) {
  Plan *plan = &check->plan;
  VEC_EACH (root, roots) {
    SettingsList builds = builds_of(plan, *root);
    for (uint32_t i = 0; i < builds.count; i++)
      VEC_PUSH(plan->arena, check->tasks, (Task){.plan = plan, .root = *root, .settings = builds.items[i], .build = i});
    map_set(plan->arena, &check->read, *root, check);
  }
}

static AnalysisOptions options_for(Task *task) {
  const CheckRequest *request = task->plan->request;
  const Settings *settings = &task->settings;
  // A language that is set for a whole project does not turn its Python or Rust into C.
  bool is_told = settings->language && dialect_of(task->root) == DIALECT_C;
  return (AnalysisOptions){
      .language = is_told ? settings->language : workspace_language(request->workspace, task->root),
      .target = settings->target,
      .defines = settings->defines,
      .include_folders = settings->include_folders,
      .forced_includes = settings->forced_includes,
      .max_elements = settings->max_elements,
      .skip_proofs = request->skip_proofs,
      .skip_uniqueness = !request->keep_accesses,
      .explains = request->explains,
      .dumps_ir = request->dumps_ir,
      .probe = request->probe,
      .context = task,
      .wants = wants,
      .override = fill_override,
      .cancelled = request->cancelled,
  };
}

static void perform_task(void *context, uint32_t index) {
  Check *check = context;
  const CheckRequest *request = check->plan.request;
  Task *task = &check->tasks.items[check->finished + index];
  const Snapshot *root = workspace_read(request->workspace, task->root);
  if (!root || root->state != SNAPSHOT_READ || (request->cancelled && *request->cancelled)) return;
  Turn turn = {.throttle = check->throttle};
  RunRequest run = {request->workspace, task->root, options_for(task), request->keep_accesses, &turn};
  run.options.shared_trees = request->caches->trees;
  run.options.shelf = request->caches->shelf;
  run.options.shared_facts = check->facts;
  uint64_t variant = task->unlaunched.count > 0;
  if (request->document) {
    run.options.cache = document_cache_get(request->document, hash_string(hash_mix(variant, task->build), task->root));
    variant = hash_string(variant, request->named.items[0]);
  }
  turn_begin(&turn);
  task->run = caches_run(request->caches, &run, variant);
  turn_end(&turn, task->run ? arena_size(task->run->arena) : 0);
  if (request->progress) request->progress(request->context, ++check->done, check->tasks.count);
}

static bool may_start(const Plan *plan) {
  return plan->request->document || (!config_errors(plan->configs).count && !plan->results->config_errors.count);
}

static void perform_round(Check *check) {
  Plan *plan = &check->plan;
  uint32_t jobs = plan->request->document ? 1 : plan->request->jobs;
  if (!check->facts && check->tasks.count > 1) check->facts = shared_facts_create();
  if (!check->throttle && check->tasks.count > 1 && jobs > 1) check->throttle = throttle_create();
  parallel_for(check->tasks.count - check->finished, jobs, perform_task, check);
  check->finished = check->tasks.count;
}

static void collect_runs(Check *check) {
  Plan *plan = &check->plan;
  for (; check->collected < check->tasks.count; check->collected++) {
    Run *run = check->tasks.items[check->collected].run;
    if (!run) continue;
    VEC_PUSH(plan->arena, plan->results->runs, run);
    VEC_EACH (snapshot, run->snapshots) map_set(plan->arena, &check->read, (*snapshot)->source.path, check);
  }
}

static int by_root(const void *left, const void *right) {
  const Task *a = left, *b = right;
  int order = strcmp(a->root, b->root);
  return order ? order : (a->build > b->build) - (a->build < b->build);
}

static void perform_sources(Check *check) {
  StringList sources = check->plan.sources;
  SiblingsList groups = siblings_set_aside(&check->plan, &sources);
  add_tasks(check, sources);
  if (!may_start(&check->plan)) return;
  perform_round(check);
  Map runs = {0};
  VEC_EACH (task, check->tasks) {
    if (task->run) map_set(check->plan.arena, &runs, task->root, task->run);
  }
  VEC_EACH (group, groups) add_tasks(check, siblings_afforded(&check->plan, group, &runs));
  VEC_EACH (path, check->plan.left_out) map_set(check->plan.arena, &check->read, *path, check);
  if (may_start(&check->plan)) perform_round(check);
  if (check->tasks.count) qsort(check->tasks.items, check->tasks.count, sizeof(Task), by_root);
  collect_runs(check);
}

static void add_unlaunched_tasks(Check *check) {
  Plan *plan = &check->plan;
  Map covered = {0};
  VEC_EACH (run, plan->results->runs) {
    VEC_EACH (kernel, (*run)->report.kernels) map_put(plan->arena, &covered, span_hash(kernel->span), check);
  }
  for (uint32_t i = 0; i < check->finished; i++) {
    Task task = check->tasks.items[i];
    if (!task.run || plan_is_unaffected(plan, task.run)) continue;
    VEC_EACH (span, task.run->report.declined) {
      const char *path = span->file->path;
      // Each build of the first includer gets it.
      const void *coverer = map_get(&covered, span_hash(*span));
      if (coverer && coverer != task.root) continue;
      if (!plan_concerns(plan, task.root, path) || !plan_assumes_launch(plan, task.root, path)) continue;
      map_put(plan->arena, &covered, span_hash(*span), task.root);
      VEC_PUSH(plan->arena, task.unlaunched, *span);
    }
    task.run = NULL;
    if (task.unlaunched.count) VEC_PUSH(plan->arena, check->tasks, task);
  }
}

static void perform_later_rounds(Check *check) {
  for (StringList headers; (headers = plan_unread_headers(&check->plan, &check->read)).count;) {
    add_tasks(check, headers);
    perform_round(check);
    collect_runs(check);
  }
  add_unlaunched_tasks(check);
  perform_round(check);
  collect_runs(check);
}

static void drop_unaffected_runs(Plan *plan) {
  Results *results = plan->results;
  uint32_t kept = 0;
  VEC_EACH (run, results->runs) {
    if (plan_is_unaffected(plan, *run))
      run_release(*run);
    else
      results->runs.items[kept++] = *run;
  }
  results->runs.count = kept;
}

Results *check_run(const CheckRequest *request) {
  Arena *arena = arena_create();
  Results *results = ARENA_NEW(arena, Results);
  results->arena = arena;
  ConfigFinder *configs = config_finder_create(request->config);
  Check check = {.plan = {.request = request, .arena = arena, .results = results, .configs = configs}};
  plan_make(&check.plan);
  perform_sources(&check);
  if (may_start(&check.plan)) perform_later_rounds(&check);
  if (check.facts) memo_destroy(check.facts);
  throttle_destroy(check.throttle);
  drop_unaffected_runs(&check.plan);
  builds_review(&check.plan);
  merge_runs(&check.plan);
  string_list_extend(arena, &results->config_errors, string_list_copy(arena, config_errors(configs)));
  string_list_sort(&results->config_errors);
  config_finder_destroy(configs);
  if (!request->cancelled || !*request->cancelled) return results;
  results_destroy(results);
  return NULL;
}

void results_destroy(Results *results) {
  if (!results) return;
  VEC_EACH (run, results->runs) run_release(*run);
  arena_destroy(results->arena);
}
