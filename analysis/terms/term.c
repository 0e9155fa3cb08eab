// Polynomials, and the table that shares them.
#include "analysis/terms/term.h"

#include <string.h>

enum { MAX_SUMMANDS = 96, OVERFLOWED_SUM = -1, OVERFLOWED_PRODUCT = -2, MAX_SPLIT_STEPS = 32 };

static const Term *intern_term(Terms *terms, int64_t constant, const Summand *summands, uint32_t count) {
  uint64_t key = hash_step(0, (uint64_t)constant);
  for (uint32_t i = 0; i < count; i++)
    key = hash_step(key, (uint64_t)summands[i].coefficient + ((uint64_t)summands[i].product->id << 32));
  terms->steps++;
  for (const Term *known = NULL; (known = map_get(&terms->terms, key)); key++) {
    if (known->constant == constant && known->count == count &&
        (!count || memcmp(known->summands, summands, count * sizeof *summands) == 0))
      return known;
  }
  Term *term = arena_take(terms->arena, 1, sizeof *term + count * sizeof *summands);
  *term = (Term){.id = terms->terms.count,
                 .count = count,
                 .constant = constant,
                 .range = {constant, constant},
                 .congruence = {0, constant}};
  for (uint32_t i = 0; i < count; i++) {
    const Product *product = summands[i].product;
    int64_t coefficient = summands[i].coefficient;
    term->summands[i] = summands[i];
    term->depends |= product->depends;
    if (product->depth > term->depth) term->depth = product->depth;
    term->range = range_add(term->range, range_multiply((Range){coefficient, coefficient}, product->range));
    term->congruence =
        congruence_add(term->congruence, congruence_multiply((Congruence){0, coefficient}, product->congruence));
  }
  map_put(terms->arena, &terms->terms, key, term);
  return term;
}

static const Product *intern_product(Terms *terms, const Atom *const *atoms, uint32_t degree) {
  uint64_t key = degree;
  for (uint32_t i = 0; i < degree; i++) key = hash_step(key, atoms[i]->id);
  for (const Product *known = NULL; (known = map_get(&terms->products, key)); key++) {
    if (known->degree == degree && memcmp(known->atoms, atoms, degree * sizeof *atoms) == 0) return known;
  }
  Product *product = ARENA_NEW(terms->arena, Product);
  *product = (Product){.id = terms->products.count, .degree = degree, .range = {1, 1}, .congruence = {0, 1}};
  for (uint32_t i = 0; i < degree; i++) {
    product->atoms[i] = atoms[i];
    product->depends |= atoms[i]->depends;
    if (atoms[i]->depth > product->depth) product->depth = atoms[i]->depth;
    product->range = range_multiply(product->range, atoms[i]->range);
    product->congruence = congruence_multiply(product->congruence, atoms[i]->congruence);
  }
  map_put(terms->arena, &terms->products, key, product);
  return product;
}

void terms_init(Terms *terms, Arena *arena) {
  *terms = (Terms){.arena = arena};
  terms->zero = intern_term(terms, 0, NULL, 0);
  terms->one = intern_term(terms, 1, NULL, 0);
}

const Term *term_constant(Terms *terms, int64_t value) {
  return value == 0 ? terms->zero : intern_term(terms, value, NULL, 0);
}

const Term *term_of_summand(Terms *terms, Summand summand) {
  return intern_term(terms, 0, &summand, summand.coefficient != 0);
}

static uint32_t own_dependence(const Atom *atom) {
  switch (atom->kind) {
  case ATOM_THREAD: return (uint32_t)ON_THREAD_X << atom->value;
  case ATOM_BLOCK: return (uint32_t)ON_BLOCK_X << atom->value;
  case ATOM_COUNTER: return ON_COUNTER;
  case ATOM_PARAMETER:
  case ATOM_BASE: return ON_PARAMETER;
  case ATOM_PLACEHOLDER: return ON_PLACEHOLDER;
  case ATOM_LOAD:
  case ATOM_TICKET: return ON_DATA;
  case ATOM_UNKNOWN: return ON_UNKNOWN;
  default: return 0;
  }
}

const Term *term_atom(Terms *terms, Atom atom) {
  if (atom.range.low == atom.range.high && range_is_bounded(atom.range)) return term_constant(terms, atom.range.low);
  uint64_t key = hash_mix(atom.kind | atom.side << 8, (uint64_t)atom.value);
  for (uint32_t i = 0; i < atom.argument_count; i++) key = hash_mix(key, atom.arguments[i]->id);
  for (const Atom *known = NULL; (known = map_get(&terms->atoms, key)); key++) {
    if (known->kind == atom.kind && known->side == atom.side && known->value == atom.value &&
        known->argument_count == atom.argument_count &&
        (!atom.argument_count ||
         memcmp(known->arguments, atom.arguments, atom.argument_count * sizeof *atom.arguments) == 0))
      return known->term;
  }
  Atom *added = arena_copy(terms->arena, &atom, 1, sizeof atom);
  added->arguments = arena_copy(terms->arena, atom.arguments, atom.argument_count, sizeof *atom.arguments);
  added->id = terms->atoms.count;
  added->depends = own_dependence(&atom) | atom.side;
  added->depth = 1;
  if (!atom.congruence.modulus) added->congruence = CONGRUENCE_ANY;
  for (uint32_t i = 0; i < atom.argument_count; i++) {
    added->depends |= atom.arguments[i]->depends;
    if (atom.arguments[i]->depth >= added->depth) added->depth = atom.arguments[i]->depth + 1;
  }
  map_put(terms->arena, &terms->atoms, key, added);
  const Atom *factor = added;
  return added->term = term_of_summand(terms, (Summand){1, intern_product(terms, &factor, 1)});
}

static const Term *too_large(Terms *terms, int64_t operation, const Term *left, const Term *middle, const Term *right) {
  return term_atom(terms, (Atom){.kind = ATOM_UNKNOWN,
                                 .value = operation,
                                 .name = "its formula is too large",
                                 .range = RANGE_ANY,
                                 .argument_count = 3,
                                 .arguments = (const Term *[]){left, middle, right}});
}

// Keeps every number short of INT64_MIN, so that negating one is always safe.
static bool add_product(int64_t base, int64_t factor, int64_t value, int64_t *result) {
  return !__builtin_mul_overflow(factor, value, result) && !__builtin_add_overflow(base, *result, result) &&
         *result != INT64_MIN;
}

const Term *term_add_scaled(Terms *terms, const Term *left, int64_t factor, const Term *right) {
  if (factor == 0 || right == terms->zero) return left;
  if (left == terms->zero && factor == 1) return right;
  Summand summands[2 * MAX_SUMMANDS];
  uint32_t count = 0, i = 0, j = 0;
  int64_t constant = 0;
  bool fits = add_product(left->constant, factor, right->constant, &constant);
  while (fits && (i < left->count || j < right->count)) {
    uint32_t left_id = i < left->count ? left->summands[i].product->id : UINT32_MAX,
             right_id = j < right->count ? right->summands[j].product->id : UINT32_MAX;
    Summand next = left_id <= right_id ? left->summands[i++] : (Summand){0, right->summands[j].product};
    if (right_id <= left_id)
      fits = add_product(next.coefficient, factor, right->summands[j++].coefficient, &next.coefficient);
    if (next.coefficient) summands[count++] = next;
  }
  if (!fits || count > MAX_SUMMANDS) return too_large(terms, OVERFLOWED_SUM, left, term_constant(terms, factor), right);
  return intern_term(terms, constant, summands, count);
}

static const Term *term_of_atoms(Terms *terms, const Atom *const *atoms, uint32_t degree) {
  return degree == 0   ? terms->one
         : degree == 1 ? atoms[0]->term
                       : term_of_summand(terms, (Summand){1, intern_product(terms, atoms, degree)});
}

static const Term *multiply_products(Terms *terms, const Product *left, const Product *right) {
  const Atom *atoms[MAX_DEGREE];
  uint32_t degree = 0;
  for (uint32_t i = 0, j = 0; i < left->degree || j < right->degree;)
    atoms[degree++] = j == right->degree || (i < left->degree && left->atoms[i]->id < right->atoms[j]->id)
                          ? left->atoms[i++]
                          : right->atoms[j++];
  return term_of_atoms(terms, atoms, degree);
}

const Term *term_multiply(Terms *terms, const Term *left, const Term *right) {
  if (term_is_constant(left)) return term_scale(terms, right, left->constant);
  if (term_is_constant(right)) return term_scale(terms, left, right->constant);
  if (left->count * right->count > MAX_SUMMANDS) return too_large(terms, OVERFLOWED_PRODUCT, left, terms->one, right);
  const Term *result = term_scale(terms, right, left->constant);
  TERM_EACH (a, left) {
    const Term *row = term_of_summand(terms, (Summand){right->constant, a->product});
    TERM_EACH (b, right) {
      if (a->product->degree + b->product->degree > MAX_DEGREE)
        return too_large(terms, OVERFLOWED_PRODUCT, left, terms->one, right);
      row = term_add_scaled(terms, row, b->coefficient, multiply_products(terms, a->product, b->product));
    }
    result = term_add_scaled(terms, result, a->coefficient, row);
  }
  return result;
}

const Atom *term_as_atom(const Term *term) {
  return term->count == 1 && term->summands[0].product->atoms[0]->term == term ? term->summands[0].product->atoms[0]
                                                                               : NULL;
}

int64_t term_content(const Term *term) {
  int64_t content = 0;
  TERM_EACH (summand, term) content = greatest_divisor(content, summand->coefficient);
  return content;
}

const Term *term_part(Terms *terms, const Term *term, uint32_t mask) {
  Summand summands[MAX_SUMMANDS];
  uint32_t count = 0;
  TERM_EACH (summand, term) {
    if (summand->product->depends & mask) summands[count++] = *summand;
  }
  return intern_term(terms, 0, summands, count);
}

int64_t term_coefficient(const Term *term, const Product *product) {
  TERM_EACH (summand, term) {
    if (summand->product == product) return summand->coefficient;
  }
  return 0;
}

const Term *product_without(Terms *terms, const Product *product, uint32_t index) {
  const Atom *atoms[MAX_DEGREE];
  uint32_t degree = 0;
  for (uint32_t i = 0; i < product->degree; i++) {
    if (i != index) atoms[degree++] = product->atoms[i];
  }
  return term_of_atoms(terms, atoms, degree);
}

// NULL unless the division is exact.
static const Term *divide_summand(Terms *terms, const Summand *dividend, const Summand *divisor) {
  if (dividend->coefficient % divisor->coefficient != 0) return NULL;
  const Atom *atoms[MAX_DEGREE];
  uint32_t degree = 0, matched = 0;
  for (uint32_t i = 0; i < dividend->product->degree; i++) {
    if (matched < divisor->product->degree && dividend->product->atoms[i] == divisor->product->atoms[matched])
      matched++;
    else
      atoms[degree++] = dividend->product->atoms[i];
  }
  return matched == divisor->product->degree
             ? term_scale(terms, term_of_atoms(terms, atoms, degree), dividend->coefficient / divisor->coefficient)
             : NULL;
}

static void split_by_constant(Terms *terms, const Term *term, int64_t divisor, const Term **quotient,
                              const Term **rest) {
  Summand divided[MAX_SUMMANDS], left[MAX_SUMMANDS];
  uint32_t divided_count = 0, left_count = 0;
  TERM_EACH (summand, term) {
    if (summand->coefficient % divisor == 0)
      divided[divided_count++] = (Summand){summand->coefficient / divisor, summand->product};
    else
      left[left_count++] = *summand;
  }
  *quotient = intern_term(terms, floor_divide(term->constant, divisor), divided, divided_count);
  *rest = intern_term(terms, floor_modulo(term->constant, divisor), left, left_count);
}

void term_split(Terms *terms, const Term *term, const Term *divisor, const Term **quotient, const Term **rest) {
  *quotient = terms->zero;
  *rest = term;
  if (term_is_constant(divisor)) {
    if (divisor->constant > 0) split_by_constant(terms, term, divisor->constant, quotient, rest);
    return;
  }
  // Long division by the divisor's summand of highest degree.
  const Summand *leading = divisor->summands;
  TERM_EACH (summand, divisor) {
    if (summand->product->degree >= leading->product->degree) leading = summand;
  }
  for (uint32_t i = 0, steps = 0; i < (*rest)->count && steps < MAX_SPLIT_STEPS;) {
    const Term *factor = divide_summand(terms, &(*rest)->summands[i++], leading);
    if (!factor) continue;
    *quotient = term_add(terms, *quotient, factor);
    *rest = term_subtract(terms, *rest, term_multiply(terms, factor, divisor));
    i = 0;
    steps++;
  }
}
