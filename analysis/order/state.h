// state.h: how much of each loop variable a trace depends on. In `wait(full[t % 3], t / 3 & 1); if (t >= 2) ...` that
// is t modulo 6, and t itself up to 2. Once so much of every variable repeats, so does all that the loop does.
#pragma once
#include "analysis/order/slice.h"

// A zeroed one is nothing.
typedef struct {
  bool is_exact, has_cap;
  bool has_lag;    // how far it is from the trip of the outermost loop
  uint8_t growths; // how often it was widened, so that a cycle ends
  int64_t modulus; // 0 or 1 if none matters
  int64_t cap;     // all values from here up are alike
} Relevance;

// By instruction, in the model's arena.
const Relevance *state_relevance(const Slice *slice);
static inline bool relevance_is_any(Relevance relevance) {
  return relevance.is_exact || relevance.has_cap || relevance.has_lag || relevance.modulus > 1;
}
// `trip` is 0 unless the value's own loop is an outermost one.
uint64_t relevance_hash(uint64_t hash, Relevance relevance, int64_t value, int64_t trip);
