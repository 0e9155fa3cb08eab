#include "server/fix/search.h"

#include "server/base/strings.h"
#include "server/fix/bounds.h"
#include "server/fix/helpers.h"
#include "server/fix/layouts.h"

#include <math.h>

enum { BANKS = 32, SWIZZLES = 3 };
// Less of a gain is lost in the sampling of the costs, and is not worth an edit.
static const double least_gain = 0.05;

// One use, over all the instances that reach it.
typedef struct {
  double cost, total; // for a request at its worst, and for all of a block's requests
  int64_t array_bytes;
  uint32_t unknown; // accesses without a cost
  uint32_t width;   // the widest that the compiler can make it
} UseFacts;

static UseFacts use_facts(const Place *place) {
  UseFacts facts = {0};
  VEC_EACH (each, place->accesses) {
    const AccessReport *access = *each;
    if (access->cost.known) facts.cost = fmax(facts.cost, access->cost.mean);
    if (access->cost.known) facts.total += access->cost.mean * access->cost.per_block;
    facts.unknown += !access->cost.known;
    facts.array_bytes += access->base_bytes;
    if (access->picture.width > facts.width) facts.width = access->picture.width;
  }
  return facts;
}

static int64_t added_bytes(const Place *before, const Place *after) {
  int64_t most = 0;
  for (uint32_t i = 0; i < before->accesses.count && i < after->accesses.count; i++) {
    int64_t added = after->accesses.items[i]->base_bytes - before->accesses.items[i]->base_bytes;
    if (added > most) most = added;
  }
  return most;
}

static const char *use_harm(const Original *base, const Place *before, const Place *after) {
  UseFacts old = use_facts(before), new = use_facts(after);
  if (!after->accesses.count || (new.unknown && !old.unknown)) return "it would make a cost unknown";
  if (new.width < old.width) return "it would break the alignment of a wide access";
  VEC_EACH (finding, after->findings) {
    if (!place_has_finding(before, (*finding)->rule->id))
      return arena_printf(base->arena, "it would give a use a new %s finding", (*finding)->rule->id);
  }
  return NULL;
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
  double total_before = 0, total = 0;
  candidate->clears = true;
  VEC_EACH (use, array->uses) {
    const Place *before = place_before(trial->before, use->name->span.begin),
                *after = place_after(trial, use->name->span.begin);
    const char *harm = use_harm(base, before, after);
    if (harm) return harm;
    UseFacts old = use_facts(before), new = use_facts(after);
    candidate->cost_before += old.cost;
    candidate->cost += new.cost;
    total_before += old.total;
    total += new.total;
    candidate->clears &= !place_has_finding(after, "bank-conflict");
    if (added_bytes(before, after) > candidate->added_bytes) candidate->added_bytes = added_bytes(before, after);
  }
  bool gains = candidate->cost < candidate->cost_before * (1 - least_gain) && total <= total_before;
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

// A swizzle is keyed by the row. With more than two subscripts, that must not run on into the next plane either.
static void prove_keys(const Original *base, SearchList searches) {
  BoundsQueries queries = {0};
  SearchList askers = {0};
  VEC_EACH (search, searches) {
    uint32_t rank = (*search)->array.declarator.subscripts.count;
    if (rank < 3 || (*search)->swizzle.refusal) continue;
    VEC_PUSH(base->arena, queries, (BoundsQuery){&(*search)->array, rank - 2, NULL});
    VEC_PUSH(base->arena, askers, *search);
  }
  bounds_prove(base, queries);
  for (uint32_t i = 0; i < queries.count; i++) askers.items[i]->swizzle.refusal = queries.items[i].doubt;
}

// Whether the array has kept its size in every instance, and that size is known.
static bool keeps_size(const Trial *trial, const SharedArray *array) {
  VEC_EACH (use, array->uses) {
    uint32_t offset = use->name->span.begin;
    int64_t bytes = use_facts(place_before(trial->before, offset)).array_bytes;
    if (!bytes || bytes != use_facts(place_after(trial, offset)).array_bytes) return false;
  }
  return true;
}

// For each, the greatest power of two, up to the number of banks, that divides the last extent in every instance; or 0.
static uint32_t *extent_factors(const Original *base, SearchList searches) {
  uint32_t *factors = ARENA_ARRAY(base->arena, uint32_t, searches.count);
  for (uint32_t factor = BANKS; factor > 1; factor /= 2) {
    for (uint32_t i = 0; i < searches.count; i++) {
      Search *search = searches.items[i];
      search->next = (Candidate){0};
      if (!factors[i] && !search->swizzle.refusal)
        search->next.edits = layout_with_remainder(base->arena, &search->array, factor);
    }
    EditList edits = searches_edits(base->arena, searches);
    Trial trial;
    if (!edits.count || !trial_open(&trial, base, edits, false, (KernelConfigList){0})) break;
    for (uint32_t i = 0; i < searches.count; i++) {
      if (searches.items[i]->next.edits.count && keeps_size(&trial, &searches.items[i]->array)) factors[i] = factor;
    }
    trial_close(&trial);
  }
  return factors;
}

static Candidate swizzled(Arena *arena, const SharedArray *array, uint32_t factor, int choice) {
  // A flat index is keyed by bits above those that change, which keeps the mapping one to one.
  const Swizzle flat[SWIZZLES] = {
      {BANKS, factor}, {BANKS / 2, factor < BANKS ? factor : BANKS / 2}, {2 * BANKS, factor}};
  const Swizzle by_row[SWIZZLES] = {{1, factor}, {BANKS / factor, factor}, {2, factor}};
  return (Candidate){
      .action = arena_printf(arena, "Swizzle %s", array->declarator.name->text),
      .edits = layout_swizzled(arena, array, (array->declarator.subscripts.count > 1 ? by_row : flat)[choice])};
}

void search_swizzles(const Original *base, SearchList searches) {
  VEC_EACH (search, searches) (*search)->swizzle = (Candidate){.refusal = swizzle_refusal(base, &(*search)->array)};
  prove_keys(base, searches);
  const uint32_t *factors = extent_factors(base, searches);
  for (int choice = 0; choice < SWIZZLES; choice++) {
    for (uint32_t i = 0; i < searches.count; i++) {
      Search *search = searches.items[i];
      if (!factors[i] && !search->swizzle.refusal) search->swizzle.refusal = "its last extent is odd";
      search->next = factors[i] && !is_settled(&search->swizzle)
                         ? swizzled(base->arena, &search->array, factors[i], choice)
                         : (Candidate){0};
    }
    try_all(base, searches);
    VEC_EACH (search, searches) {
      Candidate *next = &(*search)->next;
      if (!next->refusal && !next->clears) next->refusal = "it would leave a conflict";
      if (next->edits.count && (choice == 0 || !next->refusal)) (*search)->swizzle = *next;
    }
  }
}
