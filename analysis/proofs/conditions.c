// Conditions under which a proof that fails goes through, in words that the user can check.
#include "analysis/proofs/overlap.h"

#include <string.h>

enum {
  MAX_CONDITIONS_PER_PROOF = 5,
  MAX_CONDITIONS = 12,
  MAX_DIVIDED_PITCHES = 2,
  MAX_SWITCHES = 3,
  PRUNING_STEPS = 100000
};

// The unknowns that only ever scale an index, as a tensor's strides do, where the threads' indices differ.
static AtomList free_strides(const OverlapQuery *overlap) {
  AtomList strides = {0};
  TERM_EACH (summand, overlap->equation) {
    for (uint32_t i = 0; (summand->product->depends & ON_EITHER) && i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      bool is_new = atom->kind == ATOM_PARAMETER && !overlap->model->unknowns[atom->value].is_size &&
                    atom->range.high == INT64_MAX;
      VEC_EACH (known, strides) is_new &= *known != atom;
      if (is_new) VEC_PUSH(overlap->model->arena, strides, atom);
    }
  }
  return strides;
}

static bool is_layout_assumed(const OverlapQuery *overlap, const Conditions *conditions) {
  VEC_EACH (assumption, conditions->assumes) {
    if (assumption->kind == ASSUMES_LAYOUT && assumption->object == overlap->pair->accesses[0]->object) return true;
  }
  return false;
}

// Takes the strides to lay the buffer out without overlap, so that equal addresses have equal indices along each.
static void assume_layout(OverlapQuery *overlap, AtomList strides, Conditions *conditions) {
  Model *model = overlap->model;
  const Term *rest = overlap->equation, *index = NULL;
  overlap->equations.count = 0;
  VEC_EACH (stride, strides) {
    term_split(overlap->terms, rest, (*stride)->term, &index, &rest);
    VEC_PUSH(model->arena, overlap->equations, index);
  }
  VEC_PUSH(model->arena, overlap->equations, rest);
  const Object *object = overlap->pair->accesses[0]->object;
  const char *text =
      arena_printf(model->arena, "the strides of `%s` give each element a place of its own", object->name);
  assumptions_add(model->arena, &conditions->assumes, (Assumption){ASSUMES_LAYOUT, text, object});
}

// A branch on an argument that is no size can be assumed not to be taken, but only to explain a collision that was
// seen.
static const Term *flag_condition(const OverlapQuery *overlap) {
  Model *model = overlap->model;
  for (int side = 0; side < 2; side++) {
    TermList conjuncts = term_conjuncts(&overlap->pair->accesses[side]->guard);
    VEC_EACH (conjunct, conjuncts) {
      AtomList atoms = {0};
      if ((*conjunct)->depends == ON_PARAMETER) term_atoms(model->arena, *conjunct, ON_PARAMETER, &(Map){0}, &atoms);
      VEC_EACH (atom, atoms) {
        if ((*atom)->kind == ATOM_PARAMETER && !model->unknowns[(*atom)->value].is_size)
          return term_not(overlap->terms, *conjunct);
      }
    }
  }
  return NULL;
}

// For a[i + p] against a[i + q], where no distance between them helps: the condition p == q.
static const Term *coincidence_condition(const OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  const Term *distance =
      term_subtract(terms, overlap->equation, term_part(terms, overlap->equation, ~(uint32_t)ON_PARAMETER));
  return term_is_constant(distance) ? NULL : term_zero(terms, distance);
}

static bool is_new_condition(const Conditions *conditions, const Term *condition) {
  VEC_EACH (known, conditions->truths) {
    if (*known == condition) return false;
  }
  return condition && !term_is_constant(condition);
}

static void add_condition(OverlapQuery *overlap, Conditions *conditions, const Term *condition) {
  Arena *arena = overlap->model->arena;
  VEC_PUSH(arena, conditions->truths, condition);
  assumptions_add(arena, &conditions->assumes,
                  (Assumption){.kind = ASSUMES_CONDITION, .text = term_text(arena, condition)});
}

// Wide accesses along rows keep within them if the rows hold a whole number of them.
static const Term *whole_rows_condition(const OverlapQuery *overlap, const Conditions *conditions) {
  Terms *terms = overlap->terms;
  int64_t width = 0;
  TERM_EACH (summand, overlap->equation)
    width = summand->product->atoms[0]->kind == ATOM_PLACEHOLDER ? summand->product->range.high + 1 : width;
  TERM_EACH (summand, overlap->equation) {
    for (uint32_t i = 0; width > 1 && summand->product->degree > 1 && i < summand->product->degree; i++) {
      const Atom *size = summand->product->atoms[i];
      if (size->kind != ATOM_PARAMETER || !overlap->model->unknowns[size->value].is_size ||
          summand->coefficient % width == 0)
        continue;
      const Term *condition = term_zero(terms, term_modulo(terms, size->term, term_constant(terms, width)));
      if (is_new_condition(conditions, condition)) return condition;
    }
  }
  return NULL;
}

// False if there is no size, or it cannot be such a multiple.
static bool assume_multiple(OverlapQuery *overlap, Conditions *conditions, Multiple wanted) {
  Terms *terms = overlap->terms;
  if (!wanted.size) return false;
  const Term *condition = multiple_condition(terms, wanted);
  bool is_new = is_new_condition(conditions, condition);
  if (condition == terms->zero || (is_new && !is_reasonable(overlap, conditions, condition))) return false;
  if (is_new) add_condition(overlap, conditions, condition);
  write_as_multiple(overlap, wanted.size, term_constant(terms, wanted.factor));
  return true;
}

// Whether the condition is an upper bound on a stride, such as `ld <= 32`. Real conditions ask for a pitch to be large,
// so that one comes from taking the axes in the wrong order.
static bool caps_a_stride(Terms *terms, AtomList strides, const Term *condition) {
  const Atom *test = condition ? term_as_atom(condition) : NULL;
  if (!test || test->kind != ATOM_NONNEGATIVE) return false;
  TERM_EACH (summand, test->arguments[0]) {
    VEC_EACH (stride, strides) {
      if (summand->coefficient < 0 && term_mentions(terms, term_of_summand(terms, *summand), (*stride)->term))
        return true;
    }
  }
  return false;
}

// For parts of shared memory at fixed offsets, where a guard keeps the lower one's index below a size: that so many
// elements fit before the other starts.
static const Term *fitting_condition(const OverlapQuery *overlap) {
  Terms *terms = overlap->terms;
  const Access *const *accesses = overlap->pair->accesses;
  int lower = accesses[1]->offset->constant < accesses[0]->offset->constant;
  const Access *own = accesses[lower];
  int64_t room = (accesses[!lower]->offset->constant - own->offset->constant) / own->site->size;
  TermList conjuncts = term_conjuncts(&own->guard);
  VEC_EACH (conjunct, conjuncts) {
    const Atom *test = term_as_atom(*conjunct);
    if (!test || test->kind != ATOM_NONNEGATIVE || own->object->space != SPACE_SHARED || room < ORDINARY_SIZE) continue;
    const Term *last = term_add_scaled(terms, term_offset(terms, own->offset, -own->offset->constant), own->site->size,
                                       test->arguments[0]);
    const Term *index = NULL, *rest = NULL;
    term_split(terms, last, term_constant(terms, own->site->size), &index, &rest);
    if (index->depends == ON_PARAMETER && rest == terms->zero)
      return term_less(terms, index, term_constant(terms, room));
  }
  return NULL;
}

static const Term *choose_condition(OverlapQuery *overlap, DisjointQuery query, const Term *suggested) {
  const Term *candidates[] = {whole_rows_condition(overlap, query.conditions), fitting_condition(overlap), suggested,
                              query.was_seen ? flag_condition(overlap) : NULL,
                              query.was_seen ? coincidence_condition(overlap) : NULL};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    if (is_new_condition(query.conditions, candidates[i]) && term_text(overlap->model->arena, candidates[i]) &&
        is_reasonable(overlap, query.conditions, candidates[i]))
      return candidates[i];
  }
  return NULL;
}

// Adds the conditions that the failures of the proof suggest, one by one.
static bool refute_step_by_step(OverlapQuery *overlap, DisjointQuery query) {
  Conditions *conditions = query.conditions;
  for (int pitches = 0; pitches < MAX_DIVIDED_PITCHES && assume_multiple(overlap, conditions, divided_pitch(overlap));)
    pitches++;
  // One stride gets a bound that the user can assert; several would get bounds in an order that nothing justifies.
  AtomList strides = free_strides(overlap);
  if (strides.count > 1 || (strides.count && is_layout_assumed(overlap, conditions)))
    assume_layout(overlap, strides, conditions);
  for (int added = 0;; added++) {
    const Term *condition = NULL;
    if (proofs_refute_overlap(overlap->proofs, overlap->truths, overlap->equations, &condition)) return true;
    if (added == MAX_CONDITIONS_PER_PROOF || conditions->truths.count == MAX_CONDITIONS ||
        proofs_are_exhausted(overlap->proofs))
      return false;
    condition = choose_condition(overlap, query, caps_a_stride(overlap->terms, strides, condition) ? NULL : condition);
    if (!condition && (strides.count != 1 || overlap->equations.count > 1)) return false;
    if (!condition) {
      assume_layout(overlap, strides, conditions);
      continue;
    }
    add_truth(overlap, condition);
    add_condition(overlap, conditions, condition);
  }
}

// An attempt that fails leaves the overlap and the conditions as they were.
static Disjointness attempt_refutation(const OverlapQuery *overlap, DisjointQuery query, Multiple multiple) {
  Conditions *conditions = query.conditions, before = *conditions;
  OverlapQuery own = overlap_copy(overlap);
  if (!multiple.size || assume_multiple(&own, conditions, multiple)) {
    if (refute_step_by_step(&own, query)) return DISJOINT_PROVED;
    // Threads that the conditions leave on one element may all store the same there.
    if (query.accept_same_value && conditions->assumes.count && store_the_same(&own)) return DISJOINT_OR_SAME_VALUE;
  }
  conditions_restore(conditions, &before);
  return DISJOINT_NOT_PROVED;
}

static bool is_assumed(OverlapQuery *overlap, const Conditions *conditions, Multiple multiple) {
  return !is_new_condition(conditions, multiple_condition(overlap->terms, multiple));
}

static Disjointness attempt_with_multiples(OverlapQuery *overlap, DisjointQuery query) {
  Multiple multiple = tiled_pitch(overlap);
  if (!multiple.size) multiple = parted_size(overlap);
  if (multiple.size && (multiple.is_surely_needed || is_assumed(overlap, query.conditions, multiple)))
    return attempt_refutation(overlap, query, multiple);
  Disjointness plain = attempt_refutation(overlap, query, (Multiple){0});
  return plain || !multiple.size || proofs_are_exhausted(overlap->proofs)
             ? plain
             : attempt_refutation(overlap, query, multiple);
}

// The table that gives the address its last index is tried, and then the one that starts a chain of them.
static Disjointness attempt_with_tables(OverlapQuery *overlap, DisjointQuery query) {
  AtomList loads = index_tables(overlap);
  if (!loads.count) {
    assume_index_in_row(overlap, query.conditions);
    return attempt_with_multiples(overlap, query);
  }
  for (uint32_t i = 0; i < 2 && i < loads.count; i++) {
    Conditions before = *query.conditions;
    OverlapQuery own = overlap_copy(overlap);
    assume_distinct_indices(&own, query.conditions, loads.items[i ? 0 : loads.count - 1]);
    Disjointness result = attempt_with_multiples(&own, query);
    if (result) return result;
    conditions_restore(query.conditions, &before);
  }
  return DISJOINT_NOT_PROVED;
}

// What is assumed of an optional table says nothing about a launch without it.
static Disjointness attempt_for_each_switch(OverlapQuery *overlap, DisjointQuery query, int depth) {
  const Term *on = table_switch(overlap);
  if (!on) return attempt_with_tables(overlap, query);
  Disjointness result = depth < MAX_SWITCHES ? DISJOINT_PROVED : DISJOINT_NOT_PROVED;
  for (int value = 0; value < 2 && result; value++) {
    OverlapQuery own = overlap_copy(overlap);
    overlap_substitute(&own, on, term_constant(own.terms, value));
    add_truth(&own, value ? on : term_not(own.terms, on));
    VEC_EACH (truth, query.conditions->truths) add_truth(&own, *truth);
    own.atoms[0] = own.atoms[1] = (AtomList){0};
    add_lemmas(&own);
    Disjointness its = attempt_for_each_switch(&own, query, depth + 1);
    if (its < result) result = its;
  }
  return result;
}

Disjointness refute_under_conditions(OverlapQuery *overlap, DisjointQuery query) {
  Conditions *conditions = query.conditions;
  conditions->were_used = true;
  VEC_EACH (truth, conditions->truths) add_truth(overlap, *truth);
  if (((overlap->offsets[0]->depends & overlap->offsets[1]->depends) & ON_DATA) && conditions->truths.count &&
      proofs_refute_overlap(overlap->proofs, overlap->truths, overlap->equations, NULL))
    return DISJOINT_PROVED;
  return attempt_for_each_switch(overlap, query, 0);
}

bool refute_under_power(OverlapQuery *overlap, Conditions *conditions, Step step) {
  if (!refute_for_each_step(overlap, step)) return false;
  assumptions_add(overlap->model->arena, &conditions->assumes,
                  (Assumption){.kind = ASSUMES_CONDITION, .text = step.condition});
  return conditions->were_used = true;
}

static bool is_listed_condition(AssumptionList list, const char *text) {
  VEC_EACH (assumption, list) {
    if (assumption->kind == ASSUMES_CONDITION && strcmp(assumption->text, text) == 0) return true;
  }
  return false;
}

static bool follows_from_others(Proofs *proofs, TermList truths, uint32_t index) {
  TermList question = {0};
  for (uint32_t i = 0; i < truths.count; i++)
    VEC_PUSH(proofs->model->arena, question,
             i == index ? term_not(&proofs->model->terms, truths.items[i]) : truths.items[i]);
  return proofs_refute(proofs, question);
}

AssumptionList conditions_pruned(Proofs *proofs, const Conditions *conditions, AssumptionList used) {
  Model *model = proofs->model;
  TermList truths = {0};
  AssumptionList implied = {0}, kept = {0};
  VEC_EACH (truth, conditions->truths) {
    const char *text = term_text(model->arena, *truth);
    if (text && is_listed_condition(used, text)) VEC_PUSH(model->arena, truths, *truth);
  }
  if (truths.count < 2) return used;
  // With a budget of its own, so that tidying up cannot cost a proof.
  Proofs own = {.model = model, .prover = prover_create(&model->terms, model->grid, PRUNING_STEPS)};
  for (uint32_t i = 0; i < truths.count; i++) {
    if (!follows_from_others(&own, truths, i)) continue;
    VEC_PUSH(model->arena, implied,
             (Assumption){.kind = ASSUMES_CONDITION, .text = term_text(model->arena, truths.items[i])});
    truths.items[i] = model->terms.one;
  }
  VEC_EACH (assumption, used) {
    if (!is_listed_condition(implied, assumption->text)) VEC_PUSH(model->arena, kept, *assumption);
  }
  return kept;
}
