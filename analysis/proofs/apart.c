// Whether two accesses of two threads can overlap, cheapest means first.
#include "analysis/proofs/pairing.h"
#include "analysis/solver/enumerate.h"

enum {
  MAX_CONDITIONS_PER_PROOF = 5,
  MAX_CONDITIONS = 12,
  MAX_VALUE_DEPTH = 64,
  MAX_LEMMA_ATOMS = 6,
  ORDINARY_SIZE = 64
};

typedef struct {
  Proofs *proofs;
  Model *model;
  Terms *terms;
  const Meeting *meeting;
  const Term *offsets[2], *equation;
  TermList equations; // that one, or its parts
  TermList truths;
  AtomList atoms[2]; // of each offset, that belong to its thread
} Encounter;

static void add_truth(Encounter *encounter, const Term *truth) {
  if (truth != encounter->terms->one) VEC_PUSH(encounter->model->arena, encounter->truths, truth);
}

// The equation that holds when the bytes overlap, in units of the difference's own step; NULL if they never do.
static const Term *overlap_equation(Terms *terms, const Term *difference, uint32_t first_size, uint32_t second_size) {
  int64_t least = 1 - (int64_t)first_size, most = (int64_t)second_size - 1, step = term_content(difference);
  if (difference->range.low > most || difference->range.high < least) return NULL;
  if (!step) return terms->zero;
  const Term *quotient = NULL, *rest = NULL;
  term_split(terms, difference, term_constant(terms, step), &quotient, &rest);
  Range range = {-floor_divide(rest->constant - least, step), floor_divide(most - rest->constant, step)};
  if (range.low > range.high) return NULL;
  // The slack belongs to neither thread's digits, but must not be taken for something that they share.
  Atom slack = {.kind = ATOM_PLACEHOLDER,
                .side = ON_FIRST,
                .value = (int64_t)hash_mix((uint64_t)range.low, (uint64_t)range.high),
                .range = range};
  return term_subtract(terms, quotient, term_atom(terms, slack));
}

// Xor with one value is one-to-one.
static void add_xor_lemmas(Encounter *encounter) {
  Terms *terms = encounter->terms;
  uint32_t added = 0;
  VEC_EACH (first, encounter->atoms[0]) {
    if ((*first)->kind != ATOM_XOR || term_is_constant((*first)->arguments[1])) continue;
    VEC_EACH (second, encounter->atoms[1]) {
      if ((*second)->kind != ATOM_XOR || added++ >= MAX_LEMMA_ATOMS) continue;
      const Term *differ = term_not(terms, term_equal(terms, (*first)->term, (*second)->term)), *same[2];
      for (int i = 0; i < 2; i++) same[i] = term_equal(terms, (*first)->arguments[i], (*second)->arguments[i]);
      for (int i = 0; i < 2; i++)
        add_truth(encounter, term_or(terms, differ, term_or(terms, term_not(terms, same[i]), same[!i])));
    }
  }
}

static bool has_product(const Term *term) {
  TERM_EACH (summand, term) {
    if (summand->product->degree > 1) return true;
  }
  return false;
}

// A flat index that is cut into a quotient and a rest is itself an address, once those are known to be equal.
static void add_dividend_lemmas(Encounter *encounter) {
  Terms *terms = encounter->terms;
  VEC_EACH (first, encounter->atoms[0]) {
    if ((*first)->kind != ATOM_DIVIDE || !has_product((*first)->arguments[0])) continue;
    VEC_EACH (second, encounter->atoms[1]) {
      if ((*second)->kind != ATOM_DIVIDE || (*second)->arguments[1] != (*first)->arguments[1]) continue;
      const Term *left = (*first)->arguments[0], *right = (*second)->arguments[0];
      add_truth(encounter, term_or(terms, term_equal(terms, left, right),
                                   term_or(terms, term_less(terms, left, right), term_less(terms, right, left))));
      return;
    }
  }
}

// What an atomic adds, if its counter only ever grows from then on; else NULL.
static const Term *ticket_size(Model *model, ValueId ticket) {
  const Kernel *kernel = model->kernel;
  const Term *size = NULL;
  VEC_EACH (write, model->accesses) {
    if (write->object->storage != kernel_object(kernel, ticket)->storage || write->site->kind == ACCESS_LOAD) continue;
    const Term *amount = write->site->kind == ACCESS_ATOMIC && write->site->atomic == ATOMIC_ADD
                             ? model_exact(model, kernel_at(kernel, write->id)->operands[2])
                             : NULL;
    uint32_t outermost = kernel_at(kernel, ticket)->loop;
    while (outermost && kernel_loop(kernel, outermost)->parent) outermost = kernel_loop(kernel, outermost)->parent;
    bool initialises = write->id < ticket && write->site->kind == ACCESS_STORE &&
                       (!outermost || !graph_loop_within(&kernel->graph, write->loop, outermost));
    if (!initialises && (!amount || amount->range.low < 0)) return NULL;
    if (write->id == ticket) size = amount;
  }
  return scalar_is_float(kernel_at(kernel, ticket)->type) ? NULL : size;
}

// Two threads that draw from one counter get ranges that do not overlap.
static void add_ticket_lemma(Encounter *encounter, const Atom *const tickets[2]) {
  Model *model = encounter->model;
  Terms *terms = encounter->terms;
  const Term *ends[2];
  for (int side = 0; side < 2; side++) {
    ValueId id = (ValueId)tickets[side]->value;
    View *view = encounter->meeting->views[side];
    const Term *size = ticket_size(model, id);
    bool is_one_counter =
        view->relation == RELATION_SAME_BLOCK || (kernel_object(model->kernel, id)->space == SPACE_GLOBAL &&
                                                  kernel_site(model->kernel, id)->scope == SCOPE_GRID);
    if (!size || !is_one_counter || view_term(view, model_value(model, id)) != tickets[side]->term) return;
    if (!term_implies(encounter->meeting->accesses[side]->guard,
                      model_value(model, kernel_at(model->kernel, id)->guard)))
      return;
    ends[side] = term_add(terms, tickets[side]->term, view_term(view, size));
  }
  if (kernel_object(model->kernel, (ValueId)tickets[0]->value)->storage !=
      kernel_object(model->kernel, (ValueId)tickets[1]->value)->storage)
    return;
  const Term *overlap[] = {term_equal(terms, tickets[0]->arguments[0], tickets[1]->arguments[0]),
                           term_less(terms, tickets[0]->term, ends[1]), term_less(terms, tickets[1]->term, ends[0])};
  add_truth(encounter, term_not(terms, term_all(terms, overlap, COUNT_OF(overlap))));
}

static void add_lemmas(Encounter *encounter) {
  for (int side = 0; side < 2; side++) {
    if (encounter->offsets[side]->depth > 1)
      term_atoms(encounter->model->arena, encounter->offsets[side], ON_EITHER, &(Map){0}, &encounter->atoms[side]);
  }
  add_xor_lemmas(encounter);
  add_dividend_lemmas(encounter);
  VEC_EACH (first, encounter->atoms[0]) {
    VEC_EACH (second, encounter->atoms[1]) {
      if ((*first)->kind == ATOM_TICKET && (*second)->kind == ATOM_TICKET)
        add_ticket_lemma(encounter, (const Atom *[]){*first, *second});
    }
  }
}

static bool is_bit_twiddling(const Encounter *encounter) {
  VEC_EACH (atom, encounter->atoms[0]) {
    if (((*atom)->kind >= ATOM_AND && (*atom)->kind <= ATOM_XOR) ||
        ((*atom)->kind >= ATOM_POWER_OF_TWO && (*atom)->kind <= ATOM_OPERATE))
      return true;
  }
  return false;
}

static bool enumerate(Encounter *encounter) {
  const Meeting *meeting = encounter->meeting;
  if (meeting->views[0]->relation != RELATION_SAME_BLOCK) return false;
  Overlap overlap = {.truths = encounter->truths};
  for (int side = 0; side < 2; side++) {
    overlap.offsets[side] = encounter->offsets[side];
    overlap.sizes[side] = meeting->accesses[side]->site->size;
    overlap.threads[side] = view_term(meeting->views[side], encounter->model->thread_number);
  }
  return enumerate_apart(encounter->terms, &overlap, &encounter->proofs->enumeration_budget);
}

static bool refute_with(Encounter *encounter, const Term *truth) {
  VEC_PUSH(encounter->model->arena, encounter->truths, truth);
  bool refuted = proofs_refute_overlap(encounter->proofs, encounter->truths, encounter->equations, NULL);
  encounter->truths.count--;
  return refuted;
}

static bool are_equal(Encounter *encounter, const Term *left, const Term *right, Map *known, int depth);

// Equal functions of equal arguments are equal.
static bool are_equal_products(Encounter *encounter, const Product *left, const Product *right, Map *known, int depth) {
  bool equal = left->degree == right->degree;
  for (uint32_t i = 0; equal && i < left->degree; i++) {
    const Atom *a = left->atoms[i], *b = right->atoms[i];
    equal = a == b ||
            (a->argument_count && a->kind == b->kind && a->value == b->value && a->argument_count == b->argument_count);
    for (uint32_t j = 0; equal && a != b && j < a->argument_count; j++)
      equal = are_equal(encounter, a->arguments[j], b->arguments[j], known, depth + 1);
  }
  return equal;
}

static bool are_equal(Encounter *encounter, const Term *left, const Term *right, Map *known, int depth) {
  if (left == right || map_get(known, (uint64_t)left->id << 32 | right->id)) return true;
  if (depth > MAX_VALUE_DEPTH) return false;
  const Atom *atom = term_as_atom(left);
  // The prover knows nothing of data or of floats, so those are matched part by part.
  bool by_parts =
      (atom && atom->kind == ATOM_OPERATE) || (term_subtract(encounter->terms, left, right)->depends & ON_OPAQUE);
  bool equal = by_parts ? left->count == right->count && left->constant == right->constant
                        : refute_with(encounter, term_not(encounter->terms, term_equal(encounter->terms, left, right)));
  for (uint32_t i = 0; by_parts && equal && i < left->count; i++)
    equal = left->summands[i].coefficient == right->summands[i].coefficient &&
            are_equal_products(encounter, left->summands[i].product, right->summands[i].product, known, depth);
  if (equal) map_put(encounter->model->arena, known, (uint64_t)left->id << 32 | right->id, left);
  return equal;
}

static bool store_the_same(Encounter *encounter) {
  Model *model = encounter->model;
  const Access *const *accesses = encounter->meeting->accesses;
  const Term *values[2];
  Scalar types[2];
  for (int side = 0; side < 2; side++) {
    ValueId stored = kernel_at(model->kernel, accesses[side]->id)->operands[2];
    if (accesses[side]->site->kind != ACCESS_STORE || !stored) return false;
    values[side] = view_term(encounter->meeting->views[side],
                             term_given(encounter->terms, model_value(model, stored), accesses[side]->guard));
    types[side] = kernel_at(model->kernel, stored)->type;
  }
  if (values[0] == encounter->terms->zero && values[1] == values[0]) return true;
  uint32_t size = accesses[0]->site->size;
  Congruence gap = term_subtract(encounter->terms, encounter->offsets[0], encounter->offsets[1])->congruence;
  bool coincide = size == accesses[1]->site->size && gap.modulus % size == 0 && gap.residue % size == 0 &&
                  scalar_is_float(types[0]) == scalar_is_float(types[1]);
  return coincide && are_equal(encounter, values[0], values[1], &(Map){0}, 0);
}

// "Unique if the indices are": threads that load an index from different places are taken not to meet.
static bool assume_distinct_indices(Encounter *encounter, Conditions *conditions) {
  bool assumed = false;
  for (uint32_t i = encounter->atoms[0].count; i-- > 0 && !assumed;) {
    const Atom *first = encounter->atoms[0].items[i];
    VEC_EACH (second, encounter->atoms[1]) {
      if (first->kind != ATOM_LOAD || (*second)->kind != ATOM_LOAD || (*second)->value != first->value) continue;
      const Term *same_place = term_equal(encounter->terms, first->arguments[0], (*second)->arguments[0]);
      if (same_place == encounter->terms->one) continue;
      add_truth(encounter,
                term_and(encounter->terms, same_place,
                         first->argument_count == 1 ? term_equal(encounter->terms, first->term, (*second)->term)
                                                    : same_place));
      string_list_add(encounter->model->arena, &conditions->texts,
                      arena_printf(encounter->model->arena,
                                   "different elements of `%s` lead to different elements of `%s`", first->name,
                                   encounter->meeting->accesses[0]->object->name));
      assumed = true;
    }
  }
  return assumed;
}

// A condition that ordinary sizes cannot meet would only explain a real fault away.
static bool is_reasonable(Encounter *encounter, const Conditions *conditions, const Term *condition) {
  Model *model = encounter->model;
  TermList truths = {0};
  AtomList atoms = {0};
  Map seen = {0};
  VEC_EACH (truth, conditions->truths) VEC_PUSH(model->arena, truths, *truth);
  VEC_PUSH(model->arena, truths, condition);
  VEC_EACH (truth, truths) term_atoms(model->arena, *truth, ON_PARAMETER, &seen, &atoms);
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind != ATOM_PARAMETER || !model->unknowns[(*atom)->value].is_size || (*atom)->range.high != INT64_MAX)
      continue;
    int64_t least = model->kernel->unknowns.items[(*atom)->value].kind == UNKNOWN_GRID ? 2 : ORDINARY_SIZE;
    VEC_PUSH(model->arena, truths,
             term_nonnegative(encounter->terms, term_offset(encounter->terms, (*atom)->term, -least)));
  }
  return !proofs_refute(encounter->proofs, truths);
}

// The unknowns that only ever scale an index, as a tensor's strides do, where the threads' indices differ.
static AtomList free_strides(const Encounter *encounter) {
  AtomList strides = {0};
  TERM_EACH (summand, encounter->equation) {
    for (uint32_t i = 0; (summand->product->depends & ON_EITHER) && i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      bool is_new = atom->kind == ATOM_PARAMETER && !encounter->model->unknowns[atom->value].is_size &&
                    atom->range.high == INT64_MAX;
      VEC_EACH (known, strides) is_new &= *known != atom;
      if (is_new) VEC_PUSH(encounter->model->arena, strides, atom);
    }
  }
  return strides;
}

// Takes the strides to lay the buffer out without overlap, so that equal addresses have equal indices along each.
static void assume_layout(Encounter *encounter, AtomList strides, Conditions *conditions) {
  Model *model = encounter->model;
  const Term *rest = encounter->equation, *index = NULL;
  encounter->equations.count = 0;
  VEC_EACH (stride, strides) {
    term_split(encounter->terms, rest, (*stride)->term, &index, &rest);
    VEC_PUSH(model->arena, encounter->equations, index);
  }
  VEC_PUSH(model->arena, encounter->equations, rest);
  string_list_add(model->arena, &conditions->texts,
                  arena_printf(model->arena, "the strides of `%s` give each element a place of its own",
                               encounter->meeting->accesses[0]->object->name));
}

// A branch on an argument that is no size can be assumed not to be taken, but only to explain a collision that was
// seen.
static const Term *flag_condition(const Encounter *encounter) {
  Model *model = encounter->model;
  for (int side = 0; side < 2; side++) {
    TermList conjuncts = term_conjuncts(&encounter->meeting->accesses[side]->guard);
    VEC_EACH (conjunct, conjuncts) {
      AtomList atoms = {0};
      if ((*conjunct)->depends == ON_PARAMETER) term_atoms(model->arena, *conjunct, ON_PARAMETER, &(Map){0}, &atoms);
      VEC_EACH (atom, atoms) {
        if ((*atom)->kind == ATOM_PARAMETER && !model->unknowns[(*atom)->value].is_size)
          return term_not(encounter->terms, *conjunct);
      }
    }
  }
  return NULL;
}

// Two parts of one buffer that cannot be far apart may still be the same part.
static const Term *coincidence_condition(const Encounter *encounter) {
  Terms *terms = encounter->terms;
  const Term *distance =
      term_subtract(terms, encounter->equation, term_part(terms, encounter->equation, ~(uint32_t)ON_PARAMETER));
  return term_is_constant(distance) ? NULL : term_zero(terms, distance);
}

static bool is_new_condition(const Conditions *conditions, const Term *condition) {
  VEC_EACH (known, conditions->truths) {
    if (*known == condition) return false;
  }
  return condition && !term_is_constant(condition);
}

// Wide accesses along rows keep within them if the rows hold a whole number of them.
static const Term *whole_rows_condition(const Encounter *encounter, const Conditions *conditions) {
  Terms *terms = encounter->terms;
  int64_t width = 0;
  TERM_EACH (summand, encounter->equation)
    width = summand->product->atoms[0]->kind == ATOM_PLACEHOLDER ? summand->product->range.high + 1 : width;
  TERM_EACH (summand, encounter->equation) {
    for (uint32_t i = 0; width > 1 && summand->product->degree > 1 && i < summand->product->degree; i++) {
      const Atom *size = summand->product->atoms[i];
      if (size->kind != ATOM_PARAMETER || !encounter->model->unknowns[size->value].is_size ||
          summand->coefficient % width == 0)
        continue;
      const Term *condition = term_zero(terms, term_modulo(terms, size->term, term_constant(terms, width)));
      if (is_new_condition(conditions, condition)) return condition;
    }
  }
  return NULL;
}

static const Term *choose_condition(Encounter *encounter, ApartQuery query, const Term *suggested) {
  const Term *candidates[] = {whole_rows_condition(encounter, query.conditions), suggested,
                              query.was_seen ? flag_condition(encounter) : NULL,
                              query.was_seen ? coincidence_condition(encounter) : NULL};
  for (size_t i = 0; i < COUNT_OF(candidates); i++) {
    if (is_new_condition(query.conditions, candidates[i]) && term_text(encounter->model->arena, candidates[i]) &&
        is_reasonable(encounter, query.conditions, candidates[i]))
      return candidates[i];
  }
  return NULL;
}

static bool refute_under_conditions(Encounter *encounter, ApartQuery query) {
  Conditions *conditions = query.conditions;
  Arena *arena = encounter->model->arena;
  conditions->were_used = true;
  VEC_EACH (truth, conditions->truths) add_truth(encounter, *truth);
  if (((encounter->offsets[0]->depends & encounter->offsets[1]->depends) & ON_DATA) && conditions->truths.count &&
      proofs_refute_overlap(encounter->proofs, encounter->truths, encounter->equations, NULL))
    return true;
  assume_distinct_indices(encounter, conditions);
  // One stride gets a bound that the user can assert; several would get bounds in an order that nothing justifies.
  AtomList strides = free_strides(encounter);
  if (strides.count > 1) assume_layout(encounter, strides, conditions);
  for (int added = 0;; added++) {
    const Term *condition = NULL;
    if (proofs_refute_overlap(encounter->proofs, encounter->truths, encounter->equations, &condition)) return true;
    if (added == MAX_CONDITIONS_PER_PROOF || conditions->truths.count == MAX_CONDITIONS ||
        proofs_are_exhausted(encounter->proofs))
      return false;
    condition = choose_condition(encounter, query, condition);
    if (!condition && (strides.count != 1 || encounter->equations.count > 1)) return false;
    if (!condition) {
      assume_layout(encounter, strides, conditions);
      continue;
    }
    add_truth(encounter, condition);
    VEC_PUSH(arena, conditions->truths, condition);
    string_list_add(arena, &conditions->texts, term_text(arena, condition));
  }
}

static Apartness prove_meeting(Proofs *proofs, const Meeting *meeting, ApartQuery query) {
  Model *model = proofs->model;
  Terms *terms = &model->terms;
  Encounter encounter = {.proofs = proofs, .model = model, .terms = terms, .meeting = meeting};
  const Access *const *accesses = meeting->accesses;
  View *const *views = meeting->views;
  for (int side = 0; side < 2; side++) encounter.offsets[side] = view_term(views[side], accesses[side]->offset);
  encounter.equation = overlap_equation(terms, term_subtract(terms, encounter.offsets[0], encounter.offsets[1]),
                                        accesses[0]->site->size, accesses[1]->site->size);
  if (!encounter.equation) return APART_PROVED;
  VEC_PUSH(model->arena, encounter.equations, encounter.equation);
  add_truth(&encounter, threads_differ(proofs, views));
  for (int side = 0; side < 2; side++)
    add_truth(&encounter,
              view_term(views[side], term_and(terms, accesses[side]->guard, model_assumed(model, accesses[side]->id))));
  VEC_EACH (truth, meeting->truths) add_truth(&encounter, *truth);
  if (query.in_lockstep && accesses[0] != accesses[1] && views[0]->relation == RELATION_SAME_BLOCK)
    add_truth(&encounter,
              term_not(terms, term_equal(terms, view_term(views[0], model->warp), view_term(views[1], model->warp))));
  add_lemmas(&encounter);
  bool enumerate_first = is_bit_twiddling(&encounter);
  if (enumerate_first && enumerate(&encounter)) return APART_PROVED;
  // Once the verdict is conditional anyway, a proof without the conditions would mostly fail, and be of no use.
  bool is_worth_trying =
      !query.may_skip_plain_proof || !query.conditions->texts.count || !(encounter.equation->depends & ON_PARAMETER);
  if ((is_worth_trying && proofs_refute_overlap(proofs, encounter.truths, encounter.equations, NULL)) ||
      (!enumerate_first && enumerate(&encounter)))
    return APART_PROVED;
  if (query.accept_same_value && store_the_same(&encounter)) return APART_OR_SAME_VALUE;
  return query.conditions && refute_under_conditions(&encounter, query) ? APART_PROVED : APART_NOT_PROVED;
}

Apartness prove_apart(Proofs *proofs, const Access *first, const Access *second, ApartQuery query) {
  const Model *model = proofs->model;
  Range gap = range_add(first->offset->range, range_multiply((Range){-1, -1}, second->offset->range));
  proofs->steps++;
  if (gap.low >= second->site->size || gap.high <= -(int64_t)first->site->size) return APART_PROVED;
  if (proofs_are_exhausted(proofs)) return APART_NOT_PROVED;
  bool has_blocks =
      !term_is_constant(model->block[0]) || !term_is_constant(model->block[1]) || !term_is_constant(model->block[2]);
  Apartness result = APART_PROVED;
  for (Relation relation = RELATION_SAME_BLOCK; relation <= RELATION_OTHER_BLOCK; relation++) {
    if (relation == RELATION_SAME_BLOCK ? query.only_other_blocks || kernel_threads(model->kernel) == 1
                                        : !has_blocks || first->object->space == SPACE_SHARED)
      continue;
    MeetingList meetings = possible_meetings(proofs, first, second, relation);
    VEC_EACH (meeting, meetings) {
      Apartness proved = proofs_are_exhausted(proofs) ? APART_NOT_PROVED : prove_meeting(proofs, meeting, query);
      if (proved == APART_NOT_PROVED) return proved;
      if (proved < result) result = proved;
    }
  }
  return result;
}
