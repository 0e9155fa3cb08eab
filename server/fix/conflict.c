// The search for a layout without bank conflicts. Candidates get the fast facts, and the chosen one the proofs too.
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/layouts.h"

#include <math.h>

// Padding is dear if it adds more than one part in DEAR_SHARE to a kernel's shared memory.
enum { BANKS = 32, DEAR_SHARE = 4 };

static const char conflict_rule[] = "bank-conflict";

typedef struct {
  const Original *base;
  SharedArray array;
} Search;

typedef struct {
  const char *action;
  EditList edits;
  const char *refusal;
  double cost_before, cost; // of each use at its worst, summed
  int64_t added_bytes;
  bool clears; // no conflict is left on the array
} Candidate;

// One use, over all the instances that reach it.
typedef struct {
  double cost;
  uint32_t unknown; // accesses without a cost
  uint32_t width;   // the widest that the compiler can make it
} UseFacts;

static UseFacts use_facts(const Results *results, Span use) {
  UseFacts facts = {0};
  VEC_EACH (kernel, results->kernels) {
    VEC_EACH (access, (*kernel)->accesses) {
      if (span_compare(access->span, use) != 0) continue;
      if (access->cost.known) facts.cost = fmax(facts.cost, access->cost.mean);
      facts.unknown += !access->cost.known;
      if (access->picture.width > facts.width) facts.width = access->picture.width;
    }
  }
  return facts;
}

static const char *weigh(const Search *search, const Trial *trial, Candidate *candidate) {
  candidate->clears = true;
  VEC_EACH (use, search->array.uses) {
    Span moved = use->name->span;
    moved.begin = edits_shift(trial->edits, moved.begin);
    moved.end = moved.begin + (use->name->span.end - use->name->span.begin);
    UseFacts before = use_facts(trial->before, use->name->span), after = use_facts(trial->after, moved);
    if (after.unknown && !before.unknown) return "it would make a cost unknown";
    if (after.width < before.width) return "it would break the alignment of a wide access";
    candidate->cost_before += before.cost;
    candidate->cost += after.cost;
    candidate->clears &= !results_have_finding(trial->after, conflict_rule, moved.file, moved.begin);
  }
  return candidate->cost < candidate->cost_before ? NULL : "it would not lower the cost";
}

static Candidate try_layout(const Search *search, const char *action, EditList edits, bool proves) {
  Candidate candidate = {.action = action, .edits = edits, .refusal = trial_cancelled};
  Trial trial;
  if (!trial_open(&trial, search->base, edits, proves)) return candidate;
  candidate.refusal = trial_harm(search->base, &trial);
  if (!candidate.refusal) candidate.refusal = weigh(search, &trial, &candidate);
  candidate.added_bytes = trial_added_bytes(&trial);
  trial_close(&trial);
  return candidate;
}

static Candidate confirm(const Search *search, Candidate candidate) {
  return candidate.refusal ? candidate : try_layout(search, candidate.action, candidate.edits, true);
}

// The least padding that clears the conflicts, or else the least of those that cost least.
static Candidate find_padding(const Search *search) {
  static const uint32_t paddings[] = {1, 2, 3, 4, 5, 6, 7, 8, 16};
  Arena *arena = search->base->arena;
  if (search->array.declarator.subscripts.count < 2) return (Candidate){.refusal = "it has no rows"};
  Candidate best = {0};
  for (size_t i = 0; i < COUNT_OF(paddings) && (best.refusal || !best.clears); i++) {
    const char *action =
        arena_printf(arena, "Pad the rows of %s by %u", search->array.declarator.name->text, paddings[i]);
    Candidate next = try_layout(search, action, layout_padded(arena, &search->array, paddings[i]), false);
    if (i == 0 || (!next.refusal && (best.refusal || next.clears || next.cost < best.cost))) best = next;
  }
  return confirm(search, best);
}

// The greatest power of two, up to the number of banks, that divides the last extent in every instance.
static uint32_t extent_factor(const Search *search) {
  uint32_t factor = BANKS;
  for (Trial trial; factor > 1; factor /= 2) {
    if (!trial_open(&trial, search->base, layout_with_remainder(search->base->arena, &search->array, factor), false))
      return 1;
    bool divides = trial_added_bytes(&trial) == 0;
    trial_close(&trial);
    if (divides) break;
  }
  return factor;
}

static const char *swizzle_refusal(const Search *search) {
  const Original *base = search->base;
  VEC_EACH (use, search->array.uses) {
    VEC_EACH (subscript, use->subscripts) {
      if (!tokens_are_pure(*subscript, search->array.macros))
        return arena_printf(base->arena, "a subscript on line %u may load or have a side effect",
                            span_start(use->name->span).line);
    }
  }
  if (original_language(base)->arrays == ARRAYS_IN_TYPE && search->array.declarator.subscripts.count > 1)
    return "its row and column may be of different types";
  return original_language(base)->has_assert || layout_has_plain_extent(&search->array)
             ? NULL
             : "its last extent may differ in another build";
}

static Candidate find_swizzle(const Search *search) {
  Arena *arena = search->base->arena;
  const char *refusal = swizzle_refusal(search);
  uint32_t factor = refusal ? 1 : extent_factor(search);
  if (factor == 1) return (Candidate){.refusal = refusal ? refusal : "its last extent is odd"};
  // A flat index is keyed by bits above those that change, which keeps the mapping one to one.
  const Swizzle flat[] = {{BANKS, factor}, {BANKS / 2, factor < BANKS ? factor : BANKS / 2}, {2 * BANKS, factor}};
  const Swizzle by_row[] = {{1, factor}, {BANKS / factor, factor}, {2, factor}};
  const Swizzle *swizzles = search->array.declarator.subscripts.count > 1 ? by_row : flat;
  const char *action = arena_printf(arena, "Swizzle %s", search->array.declarator.name->text);
  for (size_t i = 0; i < COUNT_OF(flat); i++) {
    Candidate next = try_layout(search, action, layout_swizzled(arena, &search->array, swizzles[i]), false);
    if (!next.refusal && next.clears) return confirm(search, next);
    if (!refusal) refusal = next.refusal ? next.refusal : "it would leave a conflict";
  }
  return (Candidate){.refusal = refusal};
}

// Under an assumed launch an overrun is only a note. Unlike a race, it takes one thread.
static bool overruns_at(const Results *results, Span use) {
  VEC_EACH (kernel, results->kernels) {
    VEC_EACH (finding, (*kernel)->findings) {
      if (span_compare(finding->span, use) == 0 && finding->witness && finding->witness->threads.count == 1)
        return true;
    }
  }
  return false;
}

// Code such as tile[0][i] for every i relies on the rows lying end to end.
static const char *find_row_overrun(const Search *search) {
  const Original *base = search->base;
  Trial trial;
  if (!trial_open(&trial, base, layout_with_one_row(base->arena, &search->array), true)) return trial_cancelled;
  const char *refusal = NULL;
  VEC_EACH (use, search->array.uses) {
    uint32_t moved = edits_shift(trial.edits, use->name->span.begin);
    if (!refusal && overruns_at(trial.after, (Span){base->file, moved, moved}))
      refusal =
          arena_printf(base->arena, "a subscript on line %u may run past its extent", span_start(use->name->span).line);
  }
  trial_close(&trial);
  return refusal;
}

static Candidate choose(const Search *search, const KernelReport *kernel) {
  const char *overrun = find_row_overrun(search);
  if (overrun) return (Candidate){.refusal = overrun};
  Candidate padding = find_padding(search);
  if (!padding.refusal && padding.clears && padding.added_bytes * DEAR_SHARE <= kernel->shared_bytes) return padding;
  Candidate swizzle = find_swizzle(search);
  if (!swizzle.refusal) return swizzle;
  if (padding.refusal)
    padding.refusal = arena_printf(search->base->arena, "no padding, since %s; no swizzle, since %s", padding.refusal,
                                   swizzle.refusal);
  return padding;
}

bool issue_wants_layout(const Issue *issue) {
  return string_equal(issue->finding.rule->id, conflict_rule) && issue->access && issue->access->declaration.file;
}

Fix fix_layout(Arena *arena, const CheckRequest *request, const Results *results, const Issue *issue) {
  Fix fix = {.subject = issue->access->declaration, .refusal = trial_cancelled};
  Original base;
  if (!original_open(&base, arena, request, results, fix.subject.file)) return fix;
  Search search = {.base = &base};
  const char *refusal = array_find(&base, issue->access, &search.array);
  Candidate chosen = refusal ? (Candidate){.refusal = refusal} : choose(&search, issue->kernel);
  original_close(&base);
  fix.refusal = chosen.refusal;
  if (fix.refusal) return fix;
  fix.edits = chosen.edits;
  fix.title = arena_printf(arena, "%s: from %.4g to %.4g wavefronts, %lld B more shared memory", chosen.action,
                           chosen.cost_before, chosen.cost, (long long)chosen.added_bytes);
  return fix;
}
