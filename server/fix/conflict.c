// Removes the bank conflicts of one file's arrays: finds each one's uses, proves that its layout is free to change,
// picks a layout by the fast facts, and confirms it with the proofs.
#include "server/base/strings.h"
#include "server/fix/bounds.h"
#include "server/fix/coverage.h"
#include "server/fix/fix.h"
#include "server/fix/search.h"

#include <math.h>

// Padding is dear if it adds more than one part in DEAR_SHARE to a kernel's shared memory.
enum { DEAR_SHARE = 4 };

typedef struct {
  Search search; // first, so that a list of these is a list of searches
  Span declaration;
  const char *name, *refusal;
  Candidate *chosen; // the search's padding or its swizzle
  bool is_confirmed;
} Subject;

typedef struct {
  Original base;
  VEC(Subject *) subjects;
} Fixer;

bool issue_wants_layout(const Issue *issue) {
  return string_equal(issue->finding.rule->id, "bank-conflict") && issue->access && issue->access->declaration.file;
}

static void find_subjects(Fixer *fixer) {
  const Original *base = &fixer->base;
  const Results *results = base->proved.results;
  Written *written = written_create(base->arena, base->request.workspace, base->language, results->files);
  Map by_offset = {0};
  VEC_EACH (issue, results->kernel_issues) {
    Span declaration = issue_wants_layout(issue) ? issue->access->declaration : (Span){0};
    if (!original_holds(base, declaration) || map_get(&by_offset, declaration.begin)) continue;
    Subject subject = {.search.array.written = written,
                       .declaration = {base->file, declaration.begin, declaration.end},
                       .name = arena_strdup(base->arena, issue->access->base)};
    VEC_PUSH(base->arena, fixer->subjects, arena_copy(base->arena, &subject, 1, sizeof subject));
    map_put(base->arena, &by_offset, declaration.begin, VEC_LAST(fixer->subjects));
  }
  VEC_EACH (kernel, results->checked) {
    for (uint32_t i = 0; i < kernel->count; i++) {
      VEC_EACH (access, kernel->items[i]->accesses) {
        Subject *subject =
            original_holds(base, access->declaration) ? map_get(&by_offset, access->declaration.begin) : NULL;
        if (subject) VEC_PUSH(base->arena, subject->search.array.reaches, (Reach){kernel, access});
      }
    }
  }
}

static void prove_layouts_free(Fixer *fixer) {
  Original *base = &fixer->base;
  BoundsQueries queries = {0};
  VEC_EACH (each, fixer->subjects) {
    Subject *subject = *each;
    SharedArray *array = &subject->search.array;
    subject->refusal = array_read(base, array);
    if (!subject->refusal) subject->refusal = coverage_gap(base, array);
    if (subject->refusal) continue;
    VEC_EACH (reach, array->reaches) original_add_kernel(base, reach->kernel);
    VEC_PUSH(base->arena, queries, (BoundsQuery){.array = array, .axis = array->declarator.subscripts.count - 1});
  }
  bounds_prove(base, queries);
  const BoundsQuery *query = queries.items;
  VEC_EACH (subject, fixer->subjects) {
    if (query && !(*subject)->refusal) (*subject)->refusal = query++->doubt;
  }
}

static SearchList searches_where(const Fixer *fixer, bool (*is_wanted)(const Subject *subject)) {
  SearchList searches = {0};
  VEC_EACH (subject, fixer->subjects) {
    if (!(*subject)->refusal && is_wanted(*subject)) VEC_PUSH(fixer->base.arena, searches, &(*subject)->search);
  }
  return searches;
}

static bool is_open(const Subject *subject) { return !subject->is_confirmed; }

static bool padding_suffices(const Subject *subject) {
  const Candidate *padding = &subject->search.padding;
  int64_t shared_bytes = subject->search.array.reaches.items->kernel->items[0]->shared_bytes;
  return !padding->refusal && padding->clears && padding->added_bytes * DEAR_SHARE <= shared_bytes;
}

static bool needs_swizzle(const Subject *subject) {
  const Candidate *swizzle = &subject->search.swizzle;
  return is_open(subject) && !padding_suffices(subject) && !swizzle->refusal && !swizzle->edits.count;
}

static void choose(const Fixer *fixer, Subject *subject) {
  Candidate *padding = &subject->search.padding, *swizzle = &subject->search.swizzle;
  subject->chosen = padding_suffices(subject) || swizzle->refusal ? padding : swizzle;
  if (subject->chosen->refusal)
    subject->refusal = arena_printf(fixer->base.arena, "no padding, since %s; no swizzle, since %s", padding->refusal,
                                    swizzle->refusal);
}

static const char *harm_to(const Original *base, const Trial *trial, const Subject *subject, Map *harms) {
  VEC_EACH (reach, subject->search.array.reaches) {
    const char *harm = map_get(harms, map_key(reach->kernel));
    if (!harm) harm = trial_harm(base, trial, reach->kernel, analysed_kernel(base, &trial->after, reach->kernel));
    map_put(base->arena, harms, map_key(reach->kernel), harm ? harm : "");
    if (harm && *harm) return harm;
  }
  return NULL;
}

// False if another array of this trial has one of its kernels.
static bool claim_kernels(Arena *arena, const Subject *subject, Map *claimed) {
  VEC_EACH (reach, subject->search.array.reaches) {
    if (map_get(claimed, map_key(reach->kernel))) return false;
  }
  VEC_EACH (reach, subject->search.array.reaches) map_put(arena, claimed, map_key(reach->kernel), subject);
  return true;
}

// Tries the choices on top of those that are confirmed. Only with one array to a kernel is it clear which one does
// harm.
static void confirm(Fixer *fixer, bool one_per_kernel) {
  const Original *base = &fixer->base;
  Map claimed = {0}, harms = {0};
  SearchList searches = {0};
  VEC_EACH (each, fixer->subjects) {
    Subject *subject = *each;
    if (!subject->refusal && is_open(subject)) choose(fixer, subject);
    if (subject->refusal || (is_open(subject) && one_per_kernel && !claim_kernels(base->arena, subject, &claimed)))
      continue;
    subject->search.next = *subject->chosen;
    VEC_PUSH(base->arena, searches, &subject->search);
  }
  Trial trial;
  bool has_trial = searches_where(fixer, is_open).count &&
                   trial_open(&trial, base, searches_edits(base->arena, searches), true, (KernelConfigList){0});
  VEC_EACH (search, searches) {
    Subject *subject = (Subject *)*search;
    if (!is_open(subject)) continue;
    const char *harm = has_trial ? harm_to(base, &trial, subject, &harms) : trial_cancelled;
    subject->is_confirmed = !harm;
    if (one_per_kernel) subject->chosen->refusal = harm;
  }
  if (has_trial) trial_close(&trial);
}

static void find_layouts(Fixer *fixer) {
  SearchList searches = searches_where(fixer, is_open);
  if (searches.count && !original_analyse_fast(&fixer->base)) {
    VEC_EACH (subject, fixer->subjects) (*subject)->refusal = trial_cancelled;
    return;
  }
  search_paddings(&fixer->base, searches);
  for (bool is_retry = false; searches_where(fixer, is_open).count; is_retry = true) {
    search_swizzles(&fixer->base, searches_where(fixer, needs_swizzle));
    confirm(fixer, is_retry);
  }
}

static Fix fix_for(Arena *arena, const Subject *subject) {
  Fix fix = {.subject = subject->declaration, .name = arena_strdup(arena, subject->name)};
  const Candidate *chosen = subject->chosen;
  if (subject->refusal) {
    fix.refusal = arena_strdup(arena, subject->refusal);
    return fix;
  }
  fix.title = arena_printf(arena, "%s: from %g to %g wavefronts per request, %lld B more shared memory", chosen->action,
                           round(100 * chosen->main_before) / 100, round(100 * chosen->main_after) / 100,
                           (long long)chosen->added_bytes);
  fix.edits = edits_sorted(arena, chosen->edits);
  VEC_EACH (edit, fix.edits) edit->text = arena_strdup(arena, edit->text);
  return fix;
}

FixList fix_layouts(Arena *arena, const CheckRequest *request, const SourceFile *file) {
  if (!fix_may_edit(file)) return (FixList){0};
  Arena *scratch = arena_create();
  Fixer fixer = {0};
  if (original_open(&fixer.base, scratch, request, file)) {
    find_subjects(&fixer);
    prove_layouts_free(&fixer);
    find_layouts(&fixer);
  }
  FixList fixes = {0};
  VEC_EACH (subject, fixer.subjects) VEC_PUSH(arena, fixes, fix_for(arena, *subject));
  original_close(&fixer.base);
  arena_destroy(scratch);
  return fixes;
}
