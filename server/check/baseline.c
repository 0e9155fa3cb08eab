#include "server/check/baseline.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/workspace/scan.h"

enum { MAX_TEXT_BYTES = 1000 };
// Costs are stored to two decimals.
static const double cost_tolerance = 0.011;

static const char *text_of(Arena *arena, const Issue *issue) {
  Span span = issue_site(issue);
  if (span.end - span.begin > MAX_TEXT_BYTES) span.end = span.begin + MAX_TEXT_BYTES;
  return utf8_repair(arena, span_text(arena, span));
}

static const char *kernel_of(const Issue *issue) { return issue->kernel ? issue->kernel->name : ""; }

// Spaces do not count, so that reformatting the code keeps the baseline.
static uint64_t hash_code(uint64_t hash, const char *text) {
  for (; *text; text++) hash = *text == ' ' ? hash : hash_mix(hash, (unsigned char)*text);
  return hash;
}

static double cost_of(const Issue *issue) {
  static const char *const cost_rules[] = {"uncoalesced", "bank-conflict", NULL};
  bool has_cost = string_is_one_of(issue->finding.rule->id, cost_rules) && issue->access && issue->access->cost.known;
  return has_cost ? issue->access->cost.mean : 0;
}

uint64_t *issue_fingerprints(Arena *arena, const Results *results, const char *folder) {
  uint64_t *fingerprints = ARENA_ARRAY(arena, uint64_t, results->issues.count);
  Map latest = {0};
  for (uint32_t i = 0; i < results->issues.count; i++) {
    const Issue *issue = &results->issues.items[i];
    uint64_t file = hash_string(0, utf8_repair(arena, path_relative(arena, folder, issue_site(issue).file->path)));
    uint64_t identity =
        hash_code(hash_string(hash_string(file, issue->finding.rule->id), kernel_of(issue)), text_of(arena, issue));
    const uint64_t *twin = map_get(&latest, identity);
    fingerprints[i] = twin ? hash_mix(*twin, 1) : identity;
    map_put(arena, &latest, identity, &fingerprints[i]);
  }
  return fingerprints;
}

static AcceptedFinding entry_for(Arena *arena, const Baseline *baseline, const Issue *issue) {
  const char *file = baseline_name(arena, baseline, issue->finding.span.file->path);
  const char *defined_in = issue->kernel ? baseline_name(arena, baseline, issue->kernel->span.file->path) : file;
  return (AcceptedFinding){file,       issue->finding.rule->id, kernel_of(issue), text_of(arena, issue),
                           defined_in, cost_of(issue)};
}

typedef struct Candidate {
  AcceptedFinding *entry;
  const Issue *user;      // each entry is used once
  struct Candidate *twin; // has the same file, rule and text
} Candidate;

typedef struct {
  Arena *arena;
  const Baseline *baseline;
  Map candidates;
} Matcher;

static uint64_t entry_key(const Matcher *matcher, const AcceptedFinding *entry) {
  uint64_t file = hash_string(0, baseline_real_path(matcher->arena, matcher->baseline, entry->file));
  return hash_code(hash_string(file, entry->rule), entry->text);
}

static Matcher matcher_for(Arena *arena, const Baseline *baseline) {
  Matcher matcher = {.arena = arena, .baseline = baseline};
  VEC_EACH (entry, baseline->findings) {
    uint64_t key = entry_key(&matcher, entry);
    Candidate candidate = {entry, NULL, map_get(&matcher.candidates, key)};
    map_put(arena, &matcher.candidates, key, arena_copy(arena, &candidate, 1, sizeof candidate));
  }
  return matcher;
}

static bool is_in_helper(const Issue *issue) {
  Span kernel = issue->kernel->span, place = issue->finding.span;
  return !span_is_in(place, kernel.file->path) || place.begin < kernel.begin ||
         place.begin >= scan_function_end(kernel);
}

typedef enum { MATCH_OWN, MATCH_SHARED, MATCH_CHEAPER } Match;

static bool fits(const Candidate *candidate, const Issue *issue, Match match) {
  const AcceptedFinding *entry = candidate->entry;
  bool allows = entry->cost == 0 || cost_of(issue) <= entry->cost + cost_tolerance;
  if (match != MATCH_SHARED)
    return !candidate->user && string_equal(entry->kernel, kernel_of(issue)) && (allows || match == MATCH_CHEAPER);
  if (entry->defined_in || !issue->kernel || !allows) return false;
  return candidate->user ? span_compare(candidate->user->finding.span, issue->finding.span) == 0 : is_in_helper(issue);
}

// Uses up the tightest entry that fits, so that twins keep their own whatever their order.
static AcceptedFinding *take(Matcher *matcher, const Issue *issue, Match match) {
  AcceptedFinding wanted = entry_for(matcher->arena, matcher->baseline, issue);
  Candidate *best = NULL;
  for (Candidate *each = map_get(&matcher->candidates, entry_key(matcher, &wanted)); each; each = each->twin) {
    if (!fits(each, issue, match)) continue;
    if (!best || each->user || (!best->user && each->entry->cost < best->entry->cost)) best = each;
  }
  if (best) best->user = issue;
  return best ? best->entry : NULL;
}

static IssueList take_each(Matcher *matcher, IssueList issues, Match match, bool takes_light) {
  IssueList left = {0};
  VEC_EACH (issue, issues) {
    if ((issue->finding.is_light && !takes_light) || !take(matcher, issue, match))
      VEC_PUSH(matcher->arena, left, *issue);
  }
  return left;
}

// Light notes go last: an earlier release may not have made them, and then the entry is their twin's.
static IssueList take_all(Matcher *matcher, IssueList issues) {
  for (Match match = MATCH_OWN; match <= MATCH_SHARED; match++)
    issues = take_each(matcher, take_each(matcher, issues, match, false), match, true);
  return issues;
}

IssueList baseline_filter(Arena *arena, const Baseline *baseline, IssueList issues) {
  Matcher matcher = matcher_for(arena, baseline);
  IssueList left = take_all(&matcher, issues);
  VEC_EACH (issue, left) {
    const AcceptedFinding *cheaper = take(&matcher, issue, MATCH_CHEAPER);
    if (!cheaper) continue;
    issue->finding.severity = SEVERITY_ERROR;
    issue->finding.message = arena_printf(arena, "%s (costs %.4g per request, up from %.4g in the baseline)",
                                          issue->finding.message, cost_of(issue), cheaper->cost);
  }
  return left;
}

// Entries belong to the file of their kernel. Those of a file that was checked whole are replaced. Of another file
// the check saw only some launches, so its entries can only get worse.
typedef struct {
  Arena *arena;
  const Baseline *old;
  Baseline fresh;
  const Results *results;
  StringList folders; // without links, like the keys below
  Map whole_files;
} Update;

static bool is_within_any(const char *path, StringList folders) {
  VEC_EACH (folder, folders) {
    if (path_is_within(path, *folder)) return true;
  }
  return false;
}

static bool is_replaced(const Update *update, const char *name) {
  const char *path = baseline_real_path(update->arena, update->old, name);
  return map_find(&update->whole_files, path) || (is_within_any(path, update->folders) && !file_exists(path));
}

// Version 1 does not say where the kernel is, so an entry goes only if its kernel cannot be elsewhere.
static bool is_outdated(const Update *update, const AcceptedFinding *entry, const Map *kernel_names) {
  if (entry->defined_in) return is_replaced(update, entry->defined_in);
  return is_replaced(update, entry->file) && (!*entry->kernel || map_find(kernel_names, entry->kernel) ||
                                              is_within_any(update->old->real_folder, update->folders));
}

static void update_findings(Update *update) {
  Arena *arena = update->arena;
  Baseline *fresh = &update->fresh;
  Map kernel_names = {0};
  VEC_EACH (kernel, update->results->checked) map_set(arena, &kernel_names, kernel->name, kernel);
  VEC_EACH (entry, update->old->findings) {
    if (!is_outdated(update, entry, &kernel_names)) VEC_PUSH(arena, fresh->findings, *entry);
  }
  IssueList added = {0}, partial = {0};
  VEC_EACH (issue, update->results->kernel_issues) {
    IssueList *list = is_replaced(update, entry_for(arena, fresh, issue).defined_in) ? &added : &partial;
    VEC_PUSH(arena, *list, *issue);
  }
  Matcher matcher = matcher_for(arena, fresh);
  partial = take_all(&matcher, partial);
  VEC_EACH (issue, partial) {
    AcceptedFinding *cheaper = take(&matcher, issue, MATCH_CHEAPER);
    if (cheaper)
      cheaper->cost = cost_of(issue);
    else
      VEC_PUSH(arena, added, *issue);
  }
  VEC_EACH (issue, added) VEC_PUSH(arena, fresh->findings, entry_for(arena, fresh, issue));
}

static uint64_t kernel_key(const Update *update, const RecordedKernel *kernel) {
  return hash_string(hash_string(0, baseline_real_path(update->arena, update->old, kernel->file)), kernel->kernel);
}

static void update_kernels(Update *update) {
  Arena *arena = update->arena;
  Baseline *fresh = &update->fresh;
  Map kept = {0}; // to a position from 1; of overloads, the worst
  VEC_EACH (entry, update->old->kernels) {
    if (is_replaced(update, entry->file)) continue;
    VEC_PUSH(arena, fresh->kernels, *entry);
    uint32_t twin = map_get_number(&kept, kernel_key(update, entry));
    if (!twin || fresh->kernels.items[twin - 1].status < entry->status)
      map_put_number(arena, &kept, kernel_key(update, entry), fresh->kernels.count);
  }
  VEC_EACH (kernel, update->results->checked) {
    RecordedKernel entry = {baseline_name(arena, fresh, kernel->span.file->path), kernel->name, kernel->status};
    uint32_t position = map_get_number(&kept, kernel_key(update, &entry));
    if (!position)
      VEC_PUSH(arena, fresh->kernels, entry);
    else if (fresh->kernels.items[position - 1].status < entry.status)
      fresh->kernels.items[position - 1].status = entry.status;
  }
}

const char *baseline_write(Arena *arena, const char *path, const Results *results, StringList folders) {
  Baseline old = baseline_empty(arena, path);
  const char *error = file_exists(path) ? baseline_load(arena, path, &old) : NULL;
  if (error) return arena_printf(arena, "%s; it was left as it is", error);
  Update update = {.arena = arena, .old = &old, .fresh = baseline_empty(arena, path), .results = results};
  VEC_EACH (folder, folders) VEC_PUSH(arena, update.folders, file_real_path(arena, *folder));
  VEC_EACH (file, results->whole_files)
    map_set(arena, &update.whole_files, baseline_real_path(arena, &old, baseline_name(arena, &old, *file)), file);
  update_findings(&update);
  update_kernels(&update);
  return baseline_save(arena, path, &update.fresh);
}
