#include "server/check/merge.h"

#include "server/base/strings.h"
#include "server/check/suppression.h"

#include <stdlib.h>

typedef struct {
  Plan *plan;
  Suppressions suppressions;
  Map issues, suppressed; // by rule and place
  VEC(Issue *) order;
} Merger;

double access_waste(const AccessReport *access) {
  return access && access->cost.known && access->cost.ideal > 0 ? access->cost.mean / access->cost.ideal : 0;
}

typedef struct {
  const KernelReport *kernel;
  uint32_t arrival;
} RankedKernel;

static int compare_kernels(const void *left, const void *right) {
  const RankedKernel *a = left, *b = right;
  int order = span_compare(a->kernel->span, b->kernel->span);
  if (!order) order = strcmp(a->kernel->name, b->kernel->name);
  if (!order) order = span_compare(a->kernel->launch_span, b->kernel->launch_span);
  return order ? order : (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

static uint64_t definition_key(const KernelReport *kernel) {
  return hash_string(span_hash(kernel->span), kernel->name);
}

static void merge_kernels(Plan *plan) {
  Results *results = plan->results;
  Map launched = {0}, seen = {0};
  VEC_EACH (run, results->runs) {
    VEC_EACH (kernel, (*run)->report.kernels) {
      if (kernel->launch_span.file) map_put(plan->arena, &launched, definition_key(kernel), kernel);
    }
  }
  VEC(RankedKernel) ranked = {0};
  VEC_EACH (run, results->runs) {
    VEC_EACH (kernel, (*run)->report.kernels) {
      uint64_t definition = definition_key(kernel), key = hash_mix(definition, kernel->identity);
      if (map_get(&seen, key) || (!kernel->launch_span.file && map_get(&launched, definition))) continue;
      map_put(plan->arena, &seen, key, kernel);
      VEC_PUSH(plan->arena, ranked, (RankedKernel){kernel, ranked.count});
    }
  }
  if (ranked.count) qsort(ranked.items, ranked.count, sizeof *ranked.items, compare_kernels);
  VEC_EACH (each, ranked) VEC_PUSH(plan->arena, results->kernels, each->kernel);
}

static const AccessReport *costliest_access_at(const KernelReport *kernel, Span span) {
  const AccessReport *costliest = NULL;
  VEC_EACH (access, kernel->accesses) {
    if (access->span.file != span.file || access->span.begin != span.begin) continue;
    if (!costliest || access_waste(access) > access_waste(costliest)) costliest = access;
  }
  return costliest;
}

// False if the rule is off for the finding's file.
static bool apply_level(const Plan *plan, Finding *finding) {
  const Config *config = config_for(plan->configs, finding->span.file->path);
  if (config_excludes(config, finding->span.file->path)) return false;
  const RuleLevel *level = settings_level(plan->request->settings, finding->rule);
  if (!level) level = settings_level(&config->settings, finding->rule);
  if (level) finding->severity = level->severity;
  return !level || !level->off;
}

static bool outranks(const Issue *a, const Issue *b) {
  if (a->finding.severity != b->finding.severity) return a->finding.severity > b->finding.severity;
  return access_waste(a->access) > access_waste(b->access);
}

static void add_finding(Merger *merger, Finding finding, const KernelReport *kernel) {
  Plan *plan = merger->plan;
  uint64_t key = hash_string(span_hash(finding.span), finding.rule->id);
  if (suppressions_hide(&merger->suppressions, &finding, kernel)) {
    plan->results->suppressed += !map_get(&merger->suppressed, key);
    map_put(plan->arena, &merger->suppressed, key, merger);
    return;
  }
  if (!apply_level(plan, &finding)) return;
  Issue issue = {finding, kernel, kernel ? costliest_access_at(kernel, finding.span) : NULL};
  Issue *earlier = map_get(&merger->issues, key);
  if (!earlier) {
    VEC_PUSH(plan->arena, merger->order, arena_copy(plan->arena, &issue, 1, sizeof issue));
    map_put(plan->arena, &merger->issues, key, VEC_LAST(merger->order));
  } else if (outranks(&issue, earlier)) {
    *earlier = issue;
  }
}

static void add_run(Merger *merger, const Run *run) {
  Plan *plan = merger->plan;
  const SourceFile *root = &run->snapshots.items[0]->source;
  VEC_EACH (snapshot, run->snapshots) {
    const char *path = (*snapshot)->source.path;
    VEC_PUSH(plan->arena, plan->results->files, path);
    if ((*snapshot)->cause && plan_concerns(plan, root->path, path)) plan_refuse(plan, *snapshot);
  }
  VEC_EACH (each, run->report.findings) {
    Finding finding = *each;
    if (!finding.span.file) finding.span = (Span){root, 0, 0};
    if (plan_concerns(plan, root->path, finding.span.file->path)) add_finding(merger, finding, NULL);
  }
}

static void add_comment_findings(Merger *merger, const char *path) {
  const Plan *plan = merger->plan;
  const CheckRequest *request = plan->request;
  bool has_gpu_code = file_type(path).for_gpu || workspace_outline(request->workspace, path)->traits;
  const Snapshot *snapshot =
      has_gpu_code && plan_in_shard(plan, path) ? workspace_read(request->workspace, path) : NULL;
  if (!snapshot) return;
  // A comment in a header may serve a kernel that this check did not look at.
  bool saw_every_user =
      file_type(path).role != ROLE_HEADER || (!map_find(&plan->is_named, path) && !request->shard.count);
  FindingList findings = suppressions_review(&merger->suppressions, snapshot, saw_every_user && !request->skip_proofs);
  VEC_EACH (finding, findings) add_finding(merger, *finding, NULL);
}

static int compare_issues(const void *left, const void *right) {
  const Finding *a = &((const Issue *)left)->finding, *b = &((const Issue *)right)->finding;
  int order = span_compare(a->span, b->span);
  return order ? order : strcmp(a->rule->id, b->rule->id);
}

void merge_runs(Plan *plan) {
  Results *results = plan->results;
  Merger merger = {.plan = plan, .suppressions = {.arena = plan->arena}};
  merge_kernels(plan);
  VEC_EACH (kernel, results->kernels) {
    suppressions_note_kernel(&merger.suppressions, *kernel);
    VEC_EACH (each, (*kernel)->findings) {
      Finding finding = *each;
      if (!finding.span.file) finding.span = (*kernel)->span;
      add_finding(&merger, finding, *kernel);
    }
  }
  VEC_EACH (run, results->runs) add_run(&merger, *run);
  VEC_EACH (finding, plan->refused) add_finding(&merger, *finding, NULL);
  VEC_EACH (path, plan->selected) add_comment_findings(&merger, *path);
  string_list_sort(&results->files);
  VEC_EACH (issue, merger.order) VEC_PUSH(plan->arena, results->issues, **issue);
  if (results->issues.count) qsort(results->issues.items, results->issues.count, sizeof(Issue), compare_issues);
}
