// search.h: the prover's state, for the files of this folder only. All its lists only grow along a line of reasoning,
// so going back is cutting them short.
#pragma once
#include "analysis/solver/linear.h"
#include "analysis/solver/prover.h"

// term >= 0, or term == 0.
typedef struct {
  const Term *term;
  bool is_equality;
  bool is_address; // an equation of addresses, or a digit of one
} Row;

// One way for a disjunction to hold. Either part may be NULL.
typedef struct {
  const Term *truth, *zero;
} Option;

typedef struct {
  const Option *options;
  uint32_t count;
} Choice;

typedef VEC(Row) RowList;

struct Prover {
  Terms *terms;
  const Term *const *grid;
  uint64_t steps, budget, proof_limit;
  uint32_t hard_questions; // put to isl so far
  RowList rows;
  VEC(Choice) choices;
  AtomList defined;
  Map defined_at;        // an atom's index in `defined` + 1, if it is still there
  VEC(uint32_t) settled; // the choices that are made, and from MAX_CHOICES on the rows that are taken apart
  Conjecture *conjecture;
  RowList lemmas;
  Map answers;             // of rows_contradict, by a hash of all that it reads
  VEC(uint32_t) column_of; // by product id
  LinearSystem *system;
};

enum { MAX_CHOICES = 1 << 16 };

typedef struct {
  uint32_t rows, choices, defined, settled;
} Mark;

Mark search_mark(const Prover *prover);
void search_undo(Prover *prover, Mark mark);
bool search_is_settled(const Prover *prover, uint32_t item);

// axioms.c
void assert_row(Prover *prover, Row row);
void assert_truth(Prover *prover, const Term *truth);
void assert_option(Prover *prover, Option option);

// bit_fields.c
// Asserts the equations and the truths.
void assert_in_fields(Prover *prover, const Conjecture *conjecture);

// system.c
typedef enum { EFFORT_LINEAR, EFFORT_LEMMAS, EFFORT_ALL } Effort;
// Whether the rows alone contradict each other.
bool rows_contradict(Prover *prover, Effort effort);

// radix.c
// Replaces an equation of addresses by those of its digits. False if none comes apart.
bool radix_split(Prover *prover);
// What would make one come apart; NULL if nothing suggests itself.
const Term *radix_condition(Prover *prover);
