// prover.h: refutes conjunctions of truths. Products of atoms are the variables of a linear system, each atom brings
// its definition, disjunctions are split, and an equation of addresses is taken apart digit by digit.
// Bad input: past its budget of steps it refutes nothing more.
#pragma once
#include "analysis/terms/term.h"

typedef struct Prover Prover;

// `grid` bounds the block ids. `budget` is shared by all its proofs.
Prover *prover_create(Terms *terms, const Term *const grid[3], uint64_t budget);
bool prover_is_exhausted(const Prover *prover);
uint64_t prover_steps(const Prover *prover);
uint64_t prover_steps_left(const Prover *prover);
// Makes this what is left of the budget.
void prover_allow(Prover *prover, uint64_t steps);

typedef struct {
  TermList truths;
  TermList equations; // differences of addresses, or of their digits, that are 0
  bool wants_condition;
  // Set on a failure, if that was wanted: a truth about the unknowns that would carry the proof a step further.
  const Term *condition;
} Conjecture;

// True if the truths and the equations cannot all hold.
bool prover_refute(Prover *prover, Conjecture *conjecture);
