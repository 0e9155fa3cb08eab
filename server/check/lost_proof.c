// lost-proof: a kernel that the baseline has as proved no longer is.
// Harm:   an edit may have added a race for which no witness is found, such as a barrier that is gone.
// Remedy: restore the order, or accept the new verdict by writing the baseline again.
// Silent: for a kernel that is new, renamed or deleted.
#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/check/baseline.h"
#include "server/config/rules.h"

enum { MAX_NAMED_PLACES = 8 };

// The kernels of one name in one file: overloads, or the loops of a Taichi kernel.
typedef struct {
  const char *path, *name; // the first has no links
  VEC(KernelStatus) before;
  VEC(const CheckedKernel *) now;
} Namesakes;

typedef struct {
  Arena *arena;
  Workspace *workspace;
  const Baseline *baseline;
  VEC(Namesakes *) all;
  Map by_key, moved; // the latter holds those that were found in another file
  IssueList issues;
} Review;

static uint64_t key_of(const char *path, const char *name) { return hash_string(hash_string(0, path), name); }

static const char *real_path_of(const Review *review, const char *path) {
  return baseline_real_path(review->arena, review->baseline, baseline_name(review->arena, review->baseline, path));
}

static void read_baseline(Review *review) {
  Arena *arena = review->arena;
  VEC_EACH (entry, review->baseline->kernels) {
    Namesakes fresh = {.path = baseline_real_path(arena, review->baseline, entry->file), .name = entry->kernel};
    Namesakes *group = map_get(&review->by_key, key_of(fresh.path, fresh.name));
    if (!group) {
      VEC_PUSH(arena, review->all, group = arena_copy(arena, &fresh, 1, sizeof fresh));
      map_put(arena, &review->by_key, key_of(fresh.path, fresh.name), group);
    }
    VEC_PUSH(arena, group->before, entry->status);
  }
}

// Moving a kernel to another file, or renaming the file, keeps its record.
static Namesakes *find_moved(Review *review, const char *name) {
  Namesakes *found = NULL;
  VEC_EACH (each, review->all) {
    Namesakes *group = *each;
    if (!string_equal(group->name, name)) continue;
    const Outline *outline = workspace_outline(review->workspace, group->path);
    bool is_there = outline->is_unread || outline_defines(outline, name, DEFINES_ANYTHING) ||
                    (group->now.count && !map_get(&review->moved, map_key(group)));
    if (is_there) continue;
    if (found) return NULL;
    found = group;
  }
  if (found) map_put(review->arena, &review->moved, map_key(found), found);
  return found;
}

static void match_kernels(Review *review, const Results *results) {
  VEC(const CheckedKernel *) unmatched = {0};
  VEC_EACH (kernel, results->checked) {
    Namesakes *group = map_get(&review->by_key, key_of(real_path_of(review, kernel->span.file->path), kernel->name));
    if (group)
      VEC_PUSH(review->arena, group->now, kernel);
    else
      VEC_PUSH(review->arena, unmatched, kernel);
  }
  VEC_EACH (kernel, unmatched) {
    Namesakes *group = find_moved(review, (*kernel)->name);
    if (group) VEC_PUSH(review->arena, group->now, *kernel);
  }
}

static const char *what_is_left(Arena *arena, const KernelReport *worst) {
  if (!worst) return "it is no longer analysed";
  if (worst->race_free == VERDICT_NO) return "it now has a race";
  if (worst->unknown) return arena_printf(arena, "now %s", worst->unknown);
  return arena_printf(arena, "now it assumes that %s", string_list_join(arena, worst->conditions, "; "));
}

static void add_place(Arena *arena, Finding *finding, Related place) {
  VEC_EACH (known, finding->related) {
    if (span_compare(known->span, place.span) == 0) return;
  }
  if (place.span.file && finding->related.count < MAX_NAMED_PLACES) VEC_PUSH(arena, finding->related, place);
}

// A proof that had conditions is worth a warning.
static void report(Review *review, const CheckedKernel *kernel, KernelStatus before) {
  Arena *arena = review->arena;
  const KernelReport *worst = NULL;
  Finding finding = {.rule = &rule_lost_proof, .span = kernel->span};
  finding.severity = before == STATUS_PROVED ? rule_lost_proof.severity : SEVERITY_WARNING;
  for (uint32_t i = 0; i < kernel->count; i++) {
    const KernelReport *instance = kernel->items[i];
    if (instance_status(instance) != kernel->status) continue;
    if (!worst) worst = instance;
    VEC_EACH (place, instance->open) add_place(arena, &finding, *place);
    VEC_EACH (race, instance->findings) {
      if (string_equal(race->rule->id, "race")) add_place(arena, &finding, (Related){race->span, race->message});
    }
  }
  finding.message = arena_printf(arena, "the baseline has `%s` as proved race-free%s, but %s", kernel->name,
                                 before == STATUS_PROVED ? "" : " under conditions", what_is_left(arena, worst));
  VEC_PUSH(arena, review->issues, (Issue){.finding = finding, .kernel = worst});
}

// Namesakes may be added, removed or reordered, so a proof is lost only if more of them lack one, and fewer have one.
static bool has_lost(const Namesakes *group, KernelStatus level) {
  uint32_t had = 0, have = 0;
  VEC_EACH (status, group->before) had += *status <= level;
  VEC_EACH (kernel, group->now) have += (*kernel)->status <= level;
  return have < had && group->now.count - have > group->before.count - had;
}

static void review_group(Review *review, const Namesakes *group) {
  bool are_aligned = group->now.count == group->before.count;
  for (uint32_t i = 0; i < group->now.count; i++) {
    const CheckedKernel *kernel = group->now.items[i];
    for (KernelStatus level = STATUS_PROVED; level <= STATUS_CONDITIONAL; level++) {
      if (kernel->status <= level || (are_aligned && group->before.items[i] > level) || !has_lost(group, level))
        continue;
      report(review, kernel, level);
      break;
    }
  }
}

// The file's first note about a part that could not be read, if any.
static Map first_notes(Arena *arena, IssueList found) {
  Map notes = {0};
  VEC_EACH (issue, found) {
    const char *path = issue->finding.span.file->path;
    if (!issue->kernel && string_equal(issue->finding.rule->id, "not-analysed") && !map_find(&notes, path))
      map_set(arena, &notes, path, &issue->finding);
  }
  return notes;
}

// A kernel that its file still has may yet be missing from the results: under an #if, or in a part that is unreadable.
static void review_missing(Review *review, const Namesakes *group, const char *path, const Finding *note) {
  KernelStatus best = STATUS_RACY;
  VEC_EACH (status, group->before) best = *status < best ? *status : best;
  const Snapshot *snapshot = best <= STATUS_CONDITIONAL ? workspace_read(review->workspace, path) : NULL;
  if (!snapshot ||
      !(snapshot->cause || outline_defines(snapshot->outline, group->name, note ? DEFINES_ANYTHING : DEFINES_KERNEL)))
    return;
  report(review, &(CheckedKernel){.name = group->name, .span = note ? note->span : (Span){&snapshot->source, 0, 0}},
         best);
}

IssueList baseline_lost_proofs(const Baseline *baseline, Workspace *workspace, const Results *results, IssueList found,
                               StringList files) {
  Review review = {.arena = results->arena, .workspace = workspace, .baseline = baseline};
  read_baseline(&review);
  match_kernels(&review, results);
  Map notes = first_notes(review.arena, found), checked = {0};
  VEC_EACH (path, files) map_set(review.arena, &checked, real_path_of(&review, *path), *path);
  VEC_EACH (group, review.all) {
    const char *path = map_find(&checked, (*group)->path);
    review_group(&review, *group);
    if (path && !(*group)->now.count) review_missing(&review, *group, path, map_find(&notes, path));
  }
  return review.issues;
}
