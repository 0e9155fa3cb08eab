// The search: contradict the rows, else take an address apart, else split on a choice.
#include "analysis/solver/search.h"

// One proof may use this share of what is left of the budget, so that a hard one leaves room for the rest.
enum { PROOF_SHARE = 4, LEAST_STEPS = 50000, MAX_SEARCH_DEPTH = 64, MAX_LOOKAHEAD = 3 };

Prover *prover_create(Terms *terms, const Term *const grid[3], uint64_t budget) {
  Prover *prover = ARENA_NEW(terms->arena, Prover);
  *prover = (Prover){.terms = terms, .grid = grid, .budget = budget};
  return prover;
}

bool prover_is_exhausted(const Prover *prover) { return prover->steps >= prover->budget; }

uint64_t prover_steps(const Prover *prover) { return prover->steps; }

uint64_t prover_steps_left(const Prover *prover) {
  return prover_is_exhausted(prover) ? 0 : prover->budget - prover->steps;
}

void prover_allow(Prover *prover, uint64_t steps) { prover->budget = prover->steps + steps; }

Mark search_mark(const Prover *prover) {
  return (Mark){prover->rows.count, prover->choices.count, prover->defined.count, prover->settled.count};
}

void search_undo(Prover *prover, Mark mark) {
  prover->rows.count = mark.rows;
  prover->choices.count = mark.choices;
  prover->defined.count = mark.defined;
  prover->settled.count = mark.settled;
}

bool search_is_settled(const Prover *prover, uint32_t item) {
  VEC_EACH (settled, prover->settled) {
    if (*settled == item) return true;
  }
  return false;
}

static bool refute(Prover *prover, int depth);

static bool refute_option(Prover *prover, uint32_t choice, Option option, int depth) {
  Mark mark = search_mark(prover);
  VEC_PUSH(prover->terms->arena, prover->settled, choice);
  assert_option(prover, option);
  bool refuted = depth < 0 ? rows_contradict(prover, EFFORT_LINEAR) : refute(prover, depth);
  search_undo(prover, mark);
  return refuted;
}

// The open choice with the fewest options that are not at once contradictory; those are marked in `open`. The earliest
// wins a tie, since the conjecture puts what matters first.
static uint32_t narrowest_choice(Prover *prover, uint64_t *open) {
  uint32_t best = MAX_CHOICES;
  int fewest = INT32_MAX;
  for (uint32_t index = 0, tried = 0;
       index < prover->choices.count && fewest > 1 && tried < MAX_LOOKAHEAD && prover->steps < prover->proof_limit;
       index++) {
    if (search_is_settled(prover, index)) continue;
    tried++;
    Choice choice = prover->choices.items[index];
    uint64_t options = choice.count > 64 ? UINT64_MAX : 0;
    int count = 0;
    for (uint32_t i = 0; i < choice.count && i < 64; i++) {
      // Two open options show that the choice is not forced, so the rest need no look.
      if (count < 2 && refute_option(prover, index, choice.options[i], -1)) continue;
      options |= (uint64_t)1 << i;
      count++;
    }
    if (lesser(count, 2) >= fewest) continue;
    fewest = (int)lesser(count, 2);
    best = index;
    *open = options;
  }
  return best;
}

static bool refute(Prover *prover, int depth) {
  if (prover->steps >= prover->proof_limit || depth > MAX_SEARCH_DEPTH) return false;
  if (rows_contradict(prover, EFFORT_LINEAR)) return true;
  while (radix_split(prover)) {
    if (rows_contradict(prover, EFFORT_LINEAR)) return true;
  }
  uint64_t open = 0;
  uint32_t index = narrowest_choice(prover, &open);
  if (index == MAX_CHOICES) {
    if (prover->steps < prover->proof_limit && rows_contradict(prover, EFFORT_ALL)) return true;
    if (prover->conjecture->wants_condition) prover->conjecture->condition = radix_condition(prover);
    return false;
  }
  Choice choice = prover->choices.items[index];
  for (uint32_t i = 0; i < choice.count; i++) {
    if ((i >= 64 || open >> i & 1) && !refute_option(prover, index, choice.options[i], depth + 1)) return false;
  }
  return true;
}

bool prover_refute(Prover *prover, Conjecture *conjecture) {
  if (prover_is_exhausted(prover)) return false;
  LinearSystem system; // large, and of no use between proofs
  prover->system = &system;
  prover->conjecture = conjecture;
  prover->proof_limit = prover->steps + (prover->budget - prover->steps) / PROOF_SHARE + LEAST_STEPS;
  conjecture->condition = NULL;
  search_undo(prover, (Mark){0});
  assert_in_fields(prover, conjecture);
  bool refuted = refute(prover, 0);
  if (!refuted && conjecture->wants_condition && !conjecture->condition)
    conjecture->condition = radix_condition(prover);
  prover->system = NULL;
  return refuted;
}
