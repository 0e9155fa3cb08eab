#include "server/fix/search.h"

#include "analysis/ir/range.h"
#include "server/base/strings.h"
#include "server/fix/bounds.h"
#include "server/fix/helpers.h"
#include "server/fix/layouts.h"

enum { BANKS = 32, SWIZZLES = 4, MOST_ELEMENTS = 64, BANK_BYTES = 4, ROW_BYTES = BANKS * BANK_BYTES, MOST_ROWS = 16 };
// Less of a gain is lost in the sampling of the costs, and is not worth an edit.
static const double least_gain = 0.05;

static const char *use_harm(const Use *before, const Use *after) {
  const AccessReport *old = before->access, *new = after->access;
  if (old->cost.known && !new->cost.known) return "it would make a cost unknown";
  if (new->picture.width < old->picture.width ||
      (new->alignment < old->alignment &&new->alignment < old->picture.width))
    return "it would break the alignment of a wide access";
  return use_has_finding(after, "bank-conflict") && !use_has_finding(before, "bank-conflict")
             ? "it would give a use a new bank-conflict finding"
             : NULL;
}

static const char *size_harm(const Original *base, const SharedArray *array, int64_t added) {
  int limit = (int)base->language->static_shared_kib;
  VEC_EACH (reach, array->reaches) {
    for (uint32_t i = 0; added && i < reach->kernel->count; i++) {
      if (reach->kernel->items[i]->shared_bytes + added > (int64_t)limit << 10)
        return arena_printf(base->arena, "it would take %s past %d KiB of shared memory", reach->kernel->name, limit);
    }
  }
  return NULL;
}

static const char *weigh(const Original *base, const Trial *trial, const SharedArray *array, Candidate *candidate) {
  uint32_t declaration = array_access(array)->declaration.begin;
  UseList before = uses_before(trial->before, declaration), after = uses_after(trial, declaration);
  if (before.count != after.count) return "it would make a cost unknown";
  double saved = 0, most_saved = 0;
  candidate->clears = true;
  for (uint32_t i = 0; i < before.count; i++) {
    const char *harm = use_harm(&before.items[i], &after.items[i]);
    if (harm) return harm;
    const AccessReport *old = before.items[i].access, *new = after.items[i].access;
    candidate->added_bytes = greater(candidate->added_bytes, new->base_bytes - old->base_bytes);
    if (!old->cost.known) continue;
    double saving = old->cost.mean * old->cost.per_block - new->cost.mean *new->cost.per_block;
    if (saving > most_saved) {
      most_saved = saving;
      candidate->main_before = old->cost.mean;
      candidate->main_after = new->cost.mean;
    }
    saved += saving;
    candidate->cost_before += old->cost.mean;
    candidate->cost += new->cost.mean;
    candidate->clears &= !use_has_finding(&after.items[i], "bank-conflict");
  }
  bool gains = candidate->cost < candidate->cost_before * (1 - least_gain) && saved > 0;
  return gains ? size_harm(base, array, candidate->added_bytes) : "it would not lower the cost";
}

EditList searches_edits(Arena *arena, SearchList searches) {
  EditList edits = {0};
  VEC_EACH (search, searches) {
    VEC_EACH (edit, (*search)->next.edits) VEC_PUSH(arena, edits, *edit);
  }
  return edits;
}

// Weighs each one's next candidate.
static void try_all(const Original *base, SearchList searches) {
  EditList edits = searches_edits(base->arena, searches);
  Trial trial;
  bool is_open = edits.count && trial_open(&trial, base, edits, false, (KernelConfigList){0});
  VEC_EACH (search, searches) {
    Candidate *next = &(*search)->next;
    if (next->edits.count) next->refusal = is_open ? weigh(base, &trial, &(*search)->array, next) : trial_cancelled;
  }
  if (is_open) trial_close(&trial);
}

static bool is_settled(const Candidate *best) { return !best->refusal && best->clears; }

void search_paddings(const Original *base, SearchList searches) {
  static const uint32_t paddings[] = {1, 2, 3, 4, 5, 6, 7, 8, 16};
  VEC_EACH (search, searches) (*search)->padding = (Candidate){.refusal = "it has no rows"};
  for (size_t i = 0; i < COUNT_OF(paddings); i++) {
    VEC_EACH (each, searches) {
      Search *search = *each;
      search->next = (Candidate){0};
      if (search->array.declarator.subscripts.count < 2 || is_settled(&search->padding)) continue;
      search->next.action =
          arena_printf(base->arena, "Pad the rows of %s by %u", search->array.declarator.name->text, paddings[i]);
      search->next.edits = layout_padded(base->arena, &search->array, paddings[i]);
    }
    try_all(base, searches);
    VEC_EACH (search, searches) {
      Candidate *next = &(*search)->next, *best = &(*search)->padding;
      bool is_better = !next->refusal && (best->refusal || next->clears || next->cost < best->cost * (1 - least_gain));
      if (next->edits.count && (i == 0 || is_better)) *best = *next;
    }
  }
}

static const char *swizzle_refusal(const Original *base, const SharedArray *array) {
  VEC_EACH (use, array->uses) {
    VEC_EACH (subscript, use->subscripts) {
      if (!expression_is_pure(array->written, *subscript))
        return arena_printf(base->arena, "a subscript on line %u may load or have a side effect",
                            span_start(use->name->span).line);
    }
  }
  if (base->language->arrays == ARRAYS_IN_TYPE && array->declarator.subscripts.count > 1)
    return "its row and column may be of different types";
  return base->language->has_assert || layout_has_plain_extent(array) ? NULL
                                                                      : "its last extent may differ in another build";
}

// A swizzle is keyed by the row. With more than two subscripts, that must not run on into the next plane either. And it
// moves whole chunks, so an access through a pointer must stay in its own.
static void prove_for_swizzles(const Original *base, SearchList searches, bool by_chunk) {
  BoundsQueries queries = {0};
  SearchList askers = {0};
  VEC_EACH (search, searches) {
    uint32_t rank = (*search)->array.declarator.subscripts.count;
    if ((by_chunk ? !(*search)->array.pointer_code.count : rank < 3) || (*search)->swizzle.refusal) continue;
    VEC_PUSH(base->arena, queries, (BoundsQuery){.array = &(*search)->array, .axis = rank - 2, .by_chunk = by_chunk});
    VEC_PUSH(base->arena, askers, *search);
  }
  bounds_prove(base, queries);
  for (uint32_t i = 0; i < queries.count; i++) askers.items[i]->swizzle.refusal = queries.items[i].doubt;
}

// Whether the array has kept its size in every instance, and that size is known.
static bool keeps_size(const Trial *trial, const SharedArray *array) {
  uint32_t declaration = array_access(array)->declaration.begin;
  UseList before = uses_before(trial->before, declaration), after = uses_after(trial, declaration);
  for (uint32_t i = 0; i < before.count && i < after.count; i++) {
    int64_t bytes = before.items[i].access->base_bytes;
    if (!bytes || bytes != after.items[i].access->base_bytes) return false;
  }
  return before.count && before.count == after.count;
}

// Dynamic memory has the size that each launch gives it.
static bool launches_divide(const SharedArray *array, uint32_t factor) {
  VEC_EACH (reach, array->reaches) {
    int64_t bytes = reach->access->base_bytes, unit = (int64_t)factor * reach->access->element_size;
    if (!bytes || !unit || bytes % unit) return false;
  }
  return true;
}

// For each, the greatest power of two, up to MOST_ELEMENTS, that divides the last extent in every instance; or 0.
static uint32_t *extent_factors(const Original *base, SearchList searches) {
  uint32_t *factors = ARENA_ARRAY(base->arena, uint32_t, searches.count);
  for (uint32_t factor = MOST_ELEMENTS; factor > 1; factor /= 2) {
    for (uint32_t i = 0; i < searches.count; i++) {
      Search *search = searches.items[i];
      search->next = (Candidate){0};
      if (factors[i] || search->swizzle.refusal) continue;
      if (!array_access(&search->array)->is_dynamic)
        search->next.edits = layout_with_remainder(base->arena, &search->array, factor);
      else if (launches_divide(&search->array, factor))
        factors[i] = factor;
    }
    EditList edits = searches_edits(base->arena, searches);
    Trial trial;
    if (!edits.count || !trial_open(&trial, base, edits, false, (KernelConfigList){0})) continue;
    for (uint32_t i = 0; i < searches.count; i++) {
      if (searches.items[i]->next.edits.count && keeps_size(&trial, &searches.items[i]->array)) factors[i] = factor;
    }
    trial_close(&trial);
  }
  return factors;
}

static Candidate swizzled(Arena *arena, const SharedArray *array, uint32_t factor, int choice) {
  // Eight chunks of 16 B cover the banks, however narrow their elements are.
  uint32_t chunk = array_chunk(array), row = chunk > 4 ? MOST_ELEMENTS : BANKS;
  uint32_t span = (uint32_t)lesser(factor, row), count = span / chunk;
  // A flat index is keyed by bits above those that change, which keeps the mapping one to one.
  const Swizzle flat[SWIZZLES] = {{row, count, chunk},
                                  {row / 2, span < row ? count : count / 2, chunk},
                                  {2 * row, count, chunk},
                                  {4 * row, count, chunk}};
  const Swizzle by_row[SWIZZLES] = {
      {1, count, chunk}, {row / span, count, chunk}, {2, count, chunk}, {4, count, chunk}};
  return (Candidate){
      .action = arena_printf(arena, "Swizzle %s", array->declarator.name->text),
      .edits = layout_swizzled(arena, array, (array->declarator.subscripts.count > 1 ? by_row : flat)[choice])};
}

// An XOR hides from the compiler that neighbouring subscripts are neighbours, and padding between whole vectors does
// not.
static Candidate spread_out(Arena *arena, const SharedArray *array, uint32_t rows) {
  uint32_t element = array_access(array)->element_size, elements = array_chunk(array);
  if (array->declarator.subscripts.count > 1 || array_access(array)->is_dynamic || !is_power_of_two(element) ||
      element > ROW_BYTES / 2)
    return (Candidate){0};
  VEC_EACH (reach, array->reaches)
    elements = (uint32_t)greater(elements, greater(reach->access->picture.width, BANK_BYTES) / element);
  uint32_t period = rows * ROW_BYTES / element;
  return (Candidate){
      .action = arena_printf(arena, "Pad %s by %u after every %u", array->declarator.name->text, elements, period),
      .edits = period % elements ? (EditList){0} : layout_spread(arena, array, period, elements)};
}

static void search_spreads(const Original *base, SearchList searches, const bool *is_free) {
  for (uint32_t rows = 1; rows <= MOST_ROWS; rows *= 2) {
    for (uint32_t i = 0; i < searches.count; i++) {
      Search *search = searches.items[i];
      search->next =
          is_free[i] && !is_settled(&search->swizzle) ? spread_out(base->arena, &search->array, rows) : (Candidate){0};
    }
    try_all(base, searches);
    VEC_EACH (search, searches) {
      if ((*search)->next.edits.count && is_settled(&(*search)->next)) (*search)->swizzle = (*search)->next;
    }
  }
}

void search_swizzles(const Original *base, SearchList searches) {
  VEC_EACH (search, searches) (*search)->swizzle = (Candidate){.refusal = swizzle_refusal(base, &(*search)->array)};
  prove_for_swizzles(base, searches, false);
  prove_for_swizzles(base, searches, true);
  bool *is_free = ARENA_ARRAY(base->arena, bool, searches.count);
  for (uint32_t i = 0; i < searches.count; i++) is_free[i] = !searches.items[i]->swizzle.refusal;
  const uint32_t *factors = extent_factors(base, searches);
  for (int choice = 0; choice < SWIZZLES; choice++) {
    for (uint32_t i = 0; i < searches.count; i++) {
      Search *search = searches.items[i];
      bool fits = factors[i] >= 2 * array_chunk(&search->array);
      if (!fits && !search->swizzle.refusal)
        search->swizzle.refusal = array_access(&search->array)->is_dynamic ? "its size at a launch is odd or not known"
                                                                           : "its last extent is odd";
      search->next = fits && !is_settled(&search->swizzle) ? swizzled(base->arena, &search->array, factors[i], choice)
                                                           : (Candidate){0};
    }
    try_all(base, searches);
    VEC_EACH (search, searches) {
      Candidate *next = &(*search)->next;
      if (!next->refusal && !next->clears) next->refusal = "it would leave a conflict";
      if (next->edits.count && (choice == 0 || !next->refusal)) (*search)->swizzle = *next;
    }
  }
  search_spreads(base, searches, is_free);
}
