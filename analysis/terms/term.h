// term.h: the term language: integer polynomials over atoms. Terms are mathematical integers, simplified as they are
// made and shared, so equal terms are equal pointers. A truth value is a term that is 0 or 1.
// Memory:    terms live in their table's arena.
// Bad input: a result that would overflow, or grow too large, is an uninterpreted function of its operands.
#pragma once
#include "analysis/ir/op.h"
#include "analysis/ir/range.h"
#include "grammar/base/map.h"
#include "grammar/base/vec.h"

typedef struct Term Term;
typedef VEC(const Term *) TermList;

typedef enum {
  // Variables. `value` is the axis, the loop, or the number of the unknown.
  ATOM_THREAD,
  ATOM_BLOCK,
  ATOM_COUNTER,
  ATOM_PARAMETER,
  ATOM_BASE,        // the address of allocation number `value`
  ATOM_PLACEHOLDER, // stands for instruction `value` while its loop is being solved
  // Functions that can be evaluated. Division rounds down, and its divisor is positive.
  ATOM_DIVIDE,
  ATOM_MODULO,
  ATOM_AND,
  ATOM_OR,
  ATOM_XOR,
  ATOM_MIN,
  ATOM_MAX,
  ATOM_POWER_OF_TWO,
  ATOM_SELECT,
  ATOM_OPERATE, // an operation of the IR that has no algebra here; see term_operate
  // Truth values.
  ATOM_NONNEGATIVE,
  ATOM_ZERO,
  ATOM_ALL,
  // Functions that cannot be evaluated, told apart by `value`. Their arguments are all that they may vary with.
  ATOM_LOAD,    // its first argument is the offset
  ATOM_TICKET,  // what an atomic returned; its first argument is the offset
  ATOM_UNKNOWN, // `name` is the reason
} AtomKind;

// What a term depends on. The first six bits go by axis.
enum {
  ON_THREAD_X = 1 << 0,
  ON_THREAD = 7 << 0,
  ON_BLOCK_X = 1 << 3,
  ON_BLOCK = 7 << 3,
  ON_COUNTER = 1 << 6,
  ON_PARAMETER = 1 << 7,
  ON_DATA = 1 << 8, // a load or a ticket
  ON_UNKNOWN = 1 << 9,
  ON_PLACEHOLDER = 1 << 10,
  // When two threads are compared: a variable of the first, or of the second. Any other is common to both.
  ON_FIRST = 1 << 11,
  ON_SECOND = 1 << 12,
  ON_POSITION = ON_THREAD | ON_BLOCK | ON_COUNTER,
  ON_OPAQUE = ON_DATA | ON_UNKNOWN | ON_PLACEHOLDER,
  ON_EITHER = ON_FIRST | ON_SECOND,
};

typedef struct {
  AtomKind kind;
  uint32_t side; // of a variable: 0, ON_FIRST or ON_SECOND
  int64_t value;
  const char *name;
  Range range;
  Congruence congruence;
  uint32_t argument_count;
  const Term *const *arguments;
  // Filled in by the table.
  uint32_t id, depends, depth;
  const Term *term;
} Atom;

enum { MAX_DEGREE = 8 };

typedef struct {
  uint32_t id, depends, depth, degree;
  const Atom *atoms[MAX_DEGREE]; // by id
  Range range;
  Congruence congruence;
} Product;

typedef struct {
  int64_t coefficient;
  const Product *product;
} Summand;

struct Term {
  uint32_t id, depends, depth, count;
  int64_t constant;
  Range range;
  Congruence congruence;
  Summand summands[]; // by their product's id
};

// NOLINTBEGIN(bugprone-macro-parentheses): `summand` is a declarator
#define TERM_EACH(summand, term)                                                                                       \
  for (const Summand *summand = (term)->summands; summand < (term)->summands + (term)->count; summand++)
// NOLINTEND(bugprone-macro-parentheses)

typedef struct {
  Arena *arena;
  Map atoms, products, terms;
  const Term *zero, *one;
  uint64_t steps; // how many terms were asked for
} Terms;

// term.c
void terms_init(Terms *terms, Arena *arena);
const Term *term_constant(Terms *terms, int64_t value);
// An atom as it is given, without simplifying it. A zeroed congruence stands for any.
const Term *term_atom(Terms *terms, Atom atom);
const Term *term_of_summand(Terms *terms, Summand summand);
// left + factor * right
const Term *term_add_scaled(Terms *terms, const Term *left, int64_t factor, const Term *right);
const Term *term_multiply(Terms *terms, const Term *left, const Term *right);
static inline const Term *term_add(Terms *terms, const Term *left, const Term *right) {
  return term_add_scaled(terms, left, 1, right);
}
static inline const Term *term_subtract(Terms *terms, const Term *left, const Term *right) {
  return term_add_scaled(terms, left, -1, right);
}
static inline const Term *term_scale(Terms *terms, const Term *term, int64_t factor) {
  return term_add_scaled(terms, terms->zero, factor, term);
}
static inline const Term *term_offset(Terms *terms, const Term *term, int64_t offset) {
  return term_add_scaled(terms, term, offset, terms->one);
}
static inline bool term_is_constant(const Term *term) { return term->count == 0; }
// The atom that the term is, or NULL.
const Atom *term_as_atom(const Term *term);
// The greatest divisor of the coefficients, the constant aside; 0 for a constant.
int64_t term_content(const Term *term);
// The summands that depend on something in `mask`.
const Term *term_part(Terms *terms, const Term *term, uint32_t mask);
// Writes term as divisor * quotient + rest, where the quotient takes every summand that it can.
void term_split(Terms *terms, const Term *term, const Term *divisor, const Term **quotient, const Term **rest);
// The coefficient of `product`, or 0.
int64_t term_coefficient(const Term *term, const Product *product);
// The product without its atom number `index`.
const Term *product_without(Terms *terms, const Product *product, uint32_t index);

// arithmetic.c
const Term *term_divide(Terms *terms, const Term *dividend, const Term *divisor);
const Term *term_modulo(Terms *terms, const Term *dividend, const Term *divisor);
// Puts quotients and remainders of one division back together, where that is simpler.
const Term *term_recombine(Terms *terms, const Term *term);
// ATOM_AND, ATOM_OR or ATOM_XOR, in two's complement.
const Term *term_bitwise(Terms *terms, AtomKind kind, const Term *left, const Term *right);
// ATOM_MIN or ATOM_MAX.
const Term *term_extreme(Terms *terms, AtomKind kind, const Term *left, const Term *right);
const Term *term_power_of_two(Terms *terms, const Term *exponent);
// `right` may be NULL. A float is the integer that op.h makes of it.
const Term *term_operate(Terms *terms, Op op, Scalar type, Scalar operand_type, const Term *left, const Term *right);
int64_t atom_operate(const Atom *atom, int64_t left, int64_t right);
// The bounds of a type. One of 32 bits or more has none but its sign's, as its values are taken not to overflow.
Range scalar_range(Scalar type);

// logic.c
const Term *term_nonnegative(Terms *terms, const Term *term);
const Term *term_zero(Terms *terms, const Term *term);
static inline const Term *term_less(Terms *terms, const Term *left, const Term *right) {
  return term_nonnegative(terms, term_offset(terms, term_subtract(terms, right, left), -1));
}
static inline const Term *term_equal(Terms *terms, const Term *left, const Term *right) {
  return term_zero(terms, term_subtract(terms, left, right));
}
const Term *term_not(Terms *terms, const Term *truth);
const Term *term_all(Terms *terms, const Term *const *truths, uint32_t count);
const Term *term_and(Terms *terms, const Term *left, const Term *right);
const Term *term_or(Terms *terms, const Term *left, const Term *right);
const Term *term_select(Terms *terms, const Term *condition, const Term *if_true, const Term *if_false);
// The truths that `*truth` is the conjunction of; none for true. The list may point at `truth`.
TermList term_conjuncts(const Term *const *truth);
// Whether every conjunct of `conclusion` is one of `premise`.
bool term_implies(const Term *premise, const Term *conclusion);
// In `if (i < n) i += m; if (i < n) x[i] = 0;` the second test holds only where the first did. Takes such steps in
// both.
void term_settle_steps(Terms *terms, const Term **term, const Term **truth);
// The atom that `truth` negates, or NULL.
const Atom *term_negated_atom(const Term *truth);

// rewrite.c
// Replaces atoms throughout a term, and simplifies the result. It remembers its results, so keep it for related terms.
typedef struct Rewrite {
  Terms *terms;
  uint32_t mask; // only atoms that depend on one of these can change
  const Term *(*replace)(struct Rewrite *rewrite, const Atom *atom); // NULL to look inside the atom
  const void *context;
  Map done;
} Rewrite;
const Term *term_rewrite(Rewrite *rewrite, const Term *term);
const Term *term_substitute(Terms *terms, const Term *term, const Term *variable, const Term *value);
// Decides the selects whose condition `truth` settles.
const Term *term_given(Terms *terms, const Term *term, const Term *truth);
// Adds each atom in the term that depends on something in `mask` and is not yet in `seen`, inner ones first.
typedef VEC(const Atom *) AtomList;
void term_atoms(Arena *arena, const Term *term, uint32_t mask, Map *seen, AtomList *atoms);
bool term_mentions(Terms *terms, const Term *term, const Term *variable);

// print.c
// As source text. NULL if it is too long to read.
const char *term_text(Arena *arena, const Term *term);
