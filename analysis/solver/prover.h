// prover.h: refutes conjunctions of truths. Products of atoms are the variables of a linear system, each atom brings
// its definition, disjunctions are split, and an equation of addresses is taken apart digit by digit.
// Bad input: past its budget of steps it refutes nothing more.
#pragma once
#include "analysis/terms/term.h"

typedef struct Prover Prover;

// `grid` bounds the block ids. `budget` is shared by all its proofs.
Prover *prover_create(Terms *terms, const Term *const grid[3], uint64_t budget);
bool prover_is_exhausted(const Prover *prover);

typedef struct {
  TermList truths;
  const Term *equation; // a difference of addresses that is 0; may be NULL
  bool wants_condition;
  // Set on a failure, if that was wanted: a truth about the unknowns that would carry the proof a step further.
  const Term *condition;
} Conjecture;

// True if the truths and the equation cannot all hold.
bool prover_refute(Prover *prover, Conjecture *conjecture);
