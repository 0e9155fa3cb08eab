#include "server/check/merge.h"

#include "server/base/strings.h"
#include "server/check/baseline.h"
#include "server/check/causes.h"
#include "server/check/kernels.h"
#include "server/check/suppression.h"

typedef struct {
  Plan *plan;
  Suppressions suppressions;
  Map suppressed, unread; // by rule and place
  IssueList issues;       // of every instance, and at first with those that are suppressed
} Merger;

double access_waste(const AccessReport *access) {
  return access && access->cost.known && access->cost.ideal > 0 ? access->cost.mean / access->cost.ideal : 0;
}

static const AccessReport *costliest_access_at(const KernelReport *kernel, Span span) {
  const AccessReport *costliest = NULL;
  VEC_EACH (access, kernel->accesses) {
    if (access->span.file != span.file || access->span.begin != span.begin) continue;
    if (!costliest || access_waste(access) > access_waste(costliest)) costliest = access;
  }
  return costliest;
}

static bool is_not_analysed(const Finding *finding) { return string_equal(finding->rule->id, "not-analysed"); }

static bool is_fault(const Finding *finding) {
  return (finding->witness && finding->severity > SEVERITY_NOTE) || finding->severity == SEVERITY_ERROR;
}

// False if the finding is not to be reported. Excluding a library hides its costs and notes, but not what goes wrong in
// it when the user's own kernel calls it.
static bool apply_level(const Plan *plan, Finding *finding, const KernelReport *kernel) {
  const char *path = finding->span.file->path;
  if (kernel && (is_fault(finding) || is_not_analysed(finding)) && plan_excludes(plan, path))
    path = kernel->span.file->path;
  const Config *config = config_for(plan->configs, path);
  if (config_excludes(config, path)) return false;
  const RuleLevel *level = settings_level(plan->request->settings, finding->rule);
  if (!level) level = settings_level(&config->settings, finding->rule);
  if (level && !finding->is_light) finding->severity = level->severity;
  return !level || !level->off;
}

static bool outranks(const Issue *a, const Issue *b) {
  // A baseline records the cost at its worst, however light that instance is.
  bool go_by_cost = a->finding.is_light || b->finding.is_light;
  if (!go_by_cost && a->finding.severity != b->finding.severity) return a->finding.severity > b->finding.severity;
  return access_waste(a->access) > access_waste(b->access);
}

static uint64_t place_key(const Issue *issue) {
  return hash_string(span_hash(issue->finding.span), issue->finding.rule->id);
}

static uint64_t kernel_key(const Issue *issue) {
  const KernelReport *kernel = issue->kernel;
  uint64_t place = hash_string(span_hash(issue_site(issue)), issue->finding.rule->id);
  return kernel ? hash_string(hash_mix(place, span_hash(kernel->span)), kernel->name) : place;
}

// One issue for each place and kernel, in the order of their arrival.
static IssueList merge_instances(Arena *arena, IssueList issues) {
  IssueList merged = {0};
  Map positions = {0};
  VEC_EACH (issue, issues) {
    uint32_t position = map_get_number(&positions, kernel_key(issue));
    if (!position) {
      VEC_PUSH(arena, merged, *issue);
      map_put_number(arena, &positions, kernel_key(issue), merged.count);
    } else if (outranks(issue, &merged.items[position - 1])) {
      merged.items[position - 1] = *issue;
    }
  }
  return merged;
}

static void add_finding(Merger *merger, Finding finding, const KernelReport *kernel) {
  Plan *plan = merger->plan;
  Issue issue = {
      .finding = finding, .kernel = kernel, .access = kernel ? costliest_access_at(kernel, finding.span) : NULL};
  if (!kernel && is_not_analysed(&finding)) map_put(plan->arena, &merger->unread, place_key(&issue), merger);
  issue.is_suppressed = suppressions_hide(&merger->suppressions, &finding, kernel);
  if (issue.is_suppressed) map_put(plan->arena, &merger->suppressed, place_key(&issue), merger);
  if (apply_level(plan, &issue.finding, kernel)) VEC_PUSH(plan->arena, merger->issues, issue);
}

static bool share_kernel(const Issue *a, const Issue *b) {
  return a->kernel && b->kernel && span_compare(a->kernel->span, b->kernel->span) == 0;
}

// A comment at the place where a cause is shown hides all of it, but faults are only ever hidden one by one.
static void drop_suppressed(Merger *merger) {
  Arena *arena = merger->plan->arena;
  IssueList causes = merger->suppressed.count ? causes_gather(arena, merger->issues) : (IssueList){0};
  Map hidden = {0};
  VEC_EACH (cause, causes) {
    for (uint32_t i = 0; cause->is_suppressed && !is_fault(&cause->finding) && i < cause->other_count; i++) {
      if (share_kernel(cause, &cause->others[i])) map_put(arena, &hidden, kernel_key(&cause->others[i]), cause);
    }
  }
  uint32_t kept = 0;
  VEC_EACH (issue, merger->issues) {
    if (!issue->is_suppressed && !map_get(&hidden, kernel_key(issue))) merger->issues.items[kept++] = *issue;
  }
  merger->issues.count = kept;
}

static void add_run(Merger *merger, const Run *run) {
  Plan *plan = merger->plan;
  const SourceFile *root = &run->snapshots.items[0]->source;
  VEC_EACH (snapshot, run->snapshots) {
    const char *path = (*snapshot)->source.path;
    VEC_PUSH(plan->arena, plan->results->files, path);
    if ((*snapshot)->cause && plan_concerns(plan, root->path, path)) plan_refuse(plan, *snapshot);
  }
  if (plan->request->document) string_list_extend(plan->arena, &plan->results->sought, run->missing);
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

static void list_files(Plan *plan) {
  Results *results = plan->results;
  string_list_sort(&results->files);
  string_list_sort(&results->sought);
  string_list_extend(plan->arena, &results->whole_files, plan->request->named);
  string_list_extend(plan->arena, &results->whole_files, plan->request->found);
  VEC_EACH (path, results->files) {
    if (map_find(&plan->is_dependent, *path)) VEC_PUSH(plan->arena, results->whole_files, *path);
  }
}

static void add_lost_proofs(Merger *merger) {
  Plan *plan = merger->plan;
  const CheckRequest *request = plan->request;
  StringList given = {0}, files = {0};
  string_list_extend(plan->arena, &given, request->named);
  string_list_extend(plan->arena, &given, request->found);
  VEC_EACH (path, given) {
    if (plan_in_shard(plan, *path)) VEC_PUSH(plan->arena, files, *path);
  }
  IssueList lost = baseline_lost_proofs(request->baseline, request->workspace, plan->results, merger->issues, files);
  VEC_EACH (issue, lost) add_finding(merger, issue->finding, issue->kernel);
}

// One more place of an accepted note on costs is nothing new. Nor is it of a warning, if the baseline is of version 1:
// the release that wrote those left some places of a cause out.
static bool is_accepted_whole(const Baseline *baseline, const Finding *finding) {
  bool is_version_1 = baseline->findings.count && !baseline->findings.items->defined_in;
  return !finding->witness && !is_not_analysed(finding) && (finding->severity == SEVERITY_NOTE || is_version_1);
}

// The baseline knows each kernel's findings apart, so that a check of some kernels agrees with a check of all.
static IssueList new_issues(const Merger *merger) {
  Arena *arena = merger->plan->arena;
  IssueList left = baseline_filter(arena, merger->plan->request->baseline, merger->plan->results->kernel_issues),
            issues = {0};
  Map by_key = {0}, accepted = {0};
  VEC_EACH (issue, left) map_put(arena, &by_key, kernel_key(issue), issue);
  VEC_EACH (issue, merger->issues) {
    if (is_accepted_whole(merger->plan->request->baseline, &issue->finding) && cause_key(issue) &&
        !map_get(&by_key, kernel_key(issue)))
      map_put(arena, &accepted, cause_key(issue), issue);
  }
  VEC_EACH (issue, merger->issues) {
    const Issue *judged = map_get(&by_key, kernel_key(issue));
    if (judged && judged->kernel == issue->kernel && judged->finding.severity > issue->finding.severity)
      VEC_PUSH(arena, issues, *judged);
    else if (judged && !map_get(&accepted, cause_key(issue)))
      VEC_PUSH(arena, issues, *issue);
  }
  return issues;
}

static void list_issues(Merger *merger) {
  Plan *plan = merger->plan;
  Results *results = plan->results;
  drop_suppressed(merger);
  if (plan->request->baseline) {
    add_lost_proofs(merger);
    drop_suppressed(merger);
  }
  results->kernel_issues = merge_instances(plan->arena, merger->issues);
  results->issues = causes_gather(plan->arena, merger->issues);
  if (!plan->request->baseline) return;
  uint32_t all = results->issues.count;
  results->issues = causes_gather(plan->arena, new_issues(merger));
  results->baselined = all > results->issues.count ? all - results->issues.count : 0;
}

void merge_runs(Plan *plan) {
  Results *results = plan->results;
  Merger merger = {.plan = plan, .suppressions = {.arena = plan->arena}};
  uint32_t unread_kernels = kernels_collect(plan);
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
  list_files(plan);
  list_issues(&merger);
  results->suppressed = merger.suppressed.count;
  results->unread_parts = merger.unread.count > unread_kernels ? merger.unread.count - unread_kernels : 0;
}
