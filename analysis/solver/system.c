// From rows to a linear system, in which each product of atoms is a variable of its own. That forgets how products
// relate to their factors, so lemmas put the most useful part back: a bound on one factor, times the others.
#include "analysis/solver/search.h"

enum { MAX_LEMMAS = 96, MAX_LEMMA_SUMMANDS = 5, MAX_HARD_QUESTIONS = 24, HARD_QUESTION_STEPS = 200000 };

typedef struct {
  const Product *products[MAX_COLUMNS];
  uint32_t count;
} Columns;

static uint32_t column_of(const Prover *prover, const Columns *columns, const Product *product) {
  uint32_t column = product->id < prover->column_of.count ? prover->column_of.items[product->id] : 0;
  return column && column < columns->count && columns->products[column] == product ? column : 0;
}

static void add_columns(Prover *prover, Columns *columns, RowList rows) {
  VEC_EACH (row, rows) {
    TERM_EACH (summand, row->term) {
      const Product *product = summand->product;
      if (columns->count == MAX_COLUMNS || column_of(prover, columns, product)) continue;
      while (prover->column_of.count <= product->id) VEC_PUSH(prover->terms->arena, prover->column_of, 0);
      prover->column_of.items[product->id] = columns->count;
      columns->products[columns->count++] = product;
    }
  }
}

// A quarter of the system is kept free for elimination.
static bool is_full(const LinearSystem *system) { return system->rows >= MAX_ROWS * 3 / 4; }

static void end_row(LinearSystem *system, bool is_equality, int64_t constant, ColumnSet variables) {
  linear_row(system, system->rows)[0] = constant;
  system->variables[system->rows] = variables;
  system->is_equality[system->rows++] = is_equality;
}

static void add_rows(Prover *prover, const Columns *columns, RowList rows) {
  LinearSystem *system = prover->system;
  VEC_EACH (source, rows) {
    if (is_full(system)) return;
    ColumnSet variables = 0;
    TERM_EACH (summand, source->term) {
      uint32_t column = column_of(prover, columns, summand->product);
      linear_row(system, system->rows)[column] = summand->coefficient;
      variables |= only(column);
    }
    // A product that got no column stands in the constant's.
    if (!(variables & 1)) end_row(system, source->is_equality, source->term->constant, variables);
  }
}

static void add_bound(LinearSystem *system, uint32_t column, int64_t sign, int64_t constant) {
  if (is_full(system)) return;
  linear_row(system, system->rows)[column] = sign;
  end_row(system, false, constant, only(column));
}

static void fill_system(Prover *prover, const Columns *columns) {
  LinearSystem *system = prover->system;
  system->columns = columns->count;
  system->rows = 0;
  add_rows(prover, columns, prover->rows);
  for (uint32_t column = 1; column < columns->count; column++) {
    Range range = columns->products[column]->range;
    if (range.low != INT64_MIN) add_bound(system, column, 1, -range.low);
    if (range.high != INT64_MAX) add_bound(system, column, -1, range.high);
  }
  add_rows(prover, columns, prover->lemmas);
}

static void add_lemma(Prover *prover, const Term *term, bool is_equality) {
  if (prover->lemmas.count == MAX_LEMMAS || (!is_equality && term->range.low >= 0)) return;
  VEC_EACH (known, prover->lemmas) {
    if (known->term == term) return;
  }
  VEC_PUSH(prover->terms->arena, prover->lemmas, (Row){.term = term, .is_equality = is_equality});
}

// Only a lemma that links the product to another in the system can help.
static void add_product_lemma(Prover *prover, const Columns *columns, Row row, const Term *factor) {
  const Term *lemma = term_multiply(prover->terms, row.term, factor);
  uint32_t known = 0;
  TERM_EACH (summand, lemma) known += column_of(prover, columns, summand->product) != 0;
  prover->steps += (uint64_t)lemma->count * 32;
  if (known >= 2 || (factor->depends == ON_PARAMETER && (row.term->depends & ON_POSITION)))
    add_lemma(prover, lemma, row.is_equality);
}

// The first `bounds` lemmas are those on quotients.
static void add_factor_lemmas(Prover *prover, const Columns *columns, const Product *product, uint32_t index,
                              uint32_t bounds) {
  Terms *terms = prover->terms;
  const Atom *atom = product->atoms[index];
  const Term *others = product_without(terms, product, index);
  bool is_natural = others->range.low >= 0;
  if (is_natural && atom->range.low != INT64_MIN && atom->range.low != 0)
    add_product_lemma(prover, columns, (Row){.term = term_offset(terms, atom->term, -atom->range.low)}, others);
  if (is_natural && atom->range.high != INT64_MAX)
    add_product_lemma(prover, columns,
                      (Row){.term = term_subtract(terms, term_constant(terms, atom->range.high), atom->term)}, others);
  VEC_EACH (row, prover->rows) {
    if ((is_natural || row->is_equality) && row->term->count <= MAX_LEMMA_SUMMANDS &&
        term_coefficient(row->term, atom->term->summands[0].product))
      add_product_lemma(prover, columns, *row, others);
  }
  // A quotient that must be 0, as in a last digit that is reduced for no need.
  for (uint32_t i = 0; is_natural && i < bounds; i++) {
    if (prover->lemmas.items[i].term == term_scale(terms, atom->term, -1))
      add_lemma(prover, term_scale(terms, term_multiply(terms, atom->term, others), -1), false);
  }
}

// From x < d*m follows x/d < m, which is how the digits of a flat index keep their ranges.
static void add_quotient_lemma(Prover *prover, const Atom *quotient, const Term *row) {
  Terms *terms = prover->terms;
  const Term *dividend = quotient->arguments[0], *times = NULL, *rest = NULL;
  if (term_coefficient(row, dividend->summands[0].product) != -dividend->summands[0].coefficient) return;
  term_split(terms, term_offset(terms, term_add(terms, row, dividend), 1), quotient->arguments[1], &times, &rest);
  if (rest->range.high <= 0)
    add_lemma(prover, term_offset(terms, term_subtract(terms, times, quotient->term), -1), false);
}

// A quotient may be divided again, so the lemmas about it come first.
static void add_quotient_lemmas(Prover *prover, const Atom *quotient) {
  const Term *dividend = quotient->arguments[0];
  if (quotient->arguments[1]->depends & ~(uint32_t)ON_PARAMETER || term_is_constant(dividend)) return;
  const Atom *inner = term_as_atom(dividend);
  bool is_chained = inner && inner->kind == ATOM_DIVIDE;
  if (!quotient->arguments[1]->depends && !is_chained) return;
  if (is_chained) add_quotient_lemmas(prover, inner);
  for (uint32_t i = 0, count = is_chained ? prover->lemmas.count : 0; i < count; i++)
    add_quotient_lemma(prover, quotient, prover->lemmas.items[i].term);
  VEC_EACH (row, prover->rows) add_quotient_lemma(prover, quotient, row->term);
}

static bool find_contradiction(Prover *prover, Effort effort) {
  Columns columns;
  columns.count = 1;
  prover->lemmas.count = 0;
  add_columns(prover, &columns, prover->rows);
  VEC_EACH (atom, prover->defined) {
    if ((*atom)->kind == ATOM_DIVIDE) add_quotient_lemmas(prover, *atom);
  }
  add_columns(prover, &columns, prover->lemmas);
  fill_system(prover, &columns);
  LinearAnswer answer = linear_eliminate(prover->system, &prover->steps);
  if (answer == LINEAR_EMPTY || effort == EFFORT_LINEAR) return answer == LINEAR_EMPTY;
  if (answer == LINEAR_UNDECIDED && effort == EFFORT_ALL && prover->hard_questions < MAX_HARD_QUESTIONS) {
    prover->hard_questions++;
    prover->steps += HARD_QUESTION_STEPS;
    fill_system(prover, &columns);
    if (linear_decide(prover->system) == LINEAR_EMPTY) return true;
  }
  uint32_t plain_lemmas = prover->lemmas.count;
  for (uint32_t column = 1; column < columns.count; column++) {
    const Product *product = columns.products[column];
    for (uint32_t i = 0; product->degree > 1 && i < product->degree; i++)
      add_factor_lemmas(prover, &columns, product, i, plain_lemmas);
  }
  if (prover->lemmas.count == plain_lemmas) return false;
  add_columns(prover, &columns, prover->lemmas);
  fill_system(prover, &columns);
  return linear_eliminate(prover->system, &prover->steps) == LINEAR_EMPTY;
}

typedef struct {
  bool contradicts;
  uint32_t hard_questions;
  uint64_t steps, term_steps;
} Answer;

static uint64_t question_key(const Prover *prover, Effort effort) {
  uint64_t key = hash_mix(effort, effort == EFFORT_ALL && prover->hard_questions < MAX_HARD_QUESTIONS);
  VEC_EACH (row, prover->rows) key = hash_mix(key, (uint64_t)row->term->id << 1 | row->is_equality);
  VEC_EACH (atom, prover->defined) {
    if ((*atom)->kind == ATOM_DIVIDE) key = hash_mix(key, ~(uint64_t)(*atom)->id);
  }
  return key;
}

// Half of the questions come again: a look ahead is followed by the step itself, and a failed proof by its retries.
// A known answer is charged what it first cost, since the budget also bounds the search around these questions.
bool rows_contradict(Prover *prover, Effort effort) {
  uint64_t key = question_key(prover, effort);
  const Answer *known = map_get(&prover->answers, key);
  if (known) {
    prover->hard_questions += known->hard_questions;
    prover->steps += known->steps;
    prover->terms->steps += known->term_steps;
    return known->contradicts;
  }
  Answer before = {false, prover->hard_questions, prover->steps, prover->terms->steps};
  Answer *answer = ARENA_NEW(prover->terms->arena, Answer);
  answer->contradicts = find_contradiction(prover, effort);
  answer->hard_questions = prover->hard_questions - before.hard_questions;
  answer->steps = prover->steps - before.steps;
  answer->term_steps = prover->terms->steps - before.term_steps;
  map_put(prover->terms->arena, &prover->answers, key, answer);
  return answer->contradicts;
}
