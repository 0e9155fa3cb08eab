// state.h: how much of each loop variable a trace depends on. In `wait(full[t % 3], t / 3 & 1); if (t >= 2) ...` that
// is t modulo 6, and t itself up to 2. Once so much of every variable repeats, so does all that the loop does.
#pragma once
#include "analysis/order/slice.h"

// A zeroed one is nothing.
typedef struct {
  bool is_exact, has_cap;
  uint8_t growths; // how often it was widened, so that a cycle ends
  int64_t modulus; // 0 or 1 if none matters
  int64_t cap;     // all values from here up are alike
} Relevance;

// By instruction, in the model's arena.
const Relevance *state_relevance(const Slice *slice);
uint64_t relevance_hash(uint64_t hash, Relevance relevance, int64_t value);
