// range.h: what is known of an integer without its formula: its bounds and its congruence. Overflow loses knowledge.
#pragma once
#include <stdbool.h>
#include <stdint.h>

// INT64_MIN and INT64_MAX stand for no bound.
typedef struct {
  int64_t low, high;
} Range;

// The value is `residue` plus a multiple of `modulus`. A modulus of 0 is a constant, and of 1 says nothing.
typedef struct {
  int64_t modulus, residue;
} Congruence;

#define RANGE_ANY ((Range){INT64_MIN, INT64_MAX})
#define RANGE_NATURAL ((Range){0, INT64_MAX})
#define CONGRUENCE_ANY ((Congruence){1, 0})

static inline int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t greater(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t magnitude(int64_t a) { return a == INT64_MIN ? INT64_MAX : a < 0 ? -a : a; }
static inline bool is_power_of_two(int64_t a) { return a > 0 && (a & (a - 1)) == 0; }
// For a positive divisor.
static inline int64_t floor_divide(int64_t a, int64_t divisor) {
  return is_power_of_two(divisor) ? a >> __builtin_ctzll((uint64_t)divisor) : a / divisor - (a % divisor < 0);
}
static inline int64_t floor_modulo(int64_t a, int64_t divisor) {
  return is_power_of_two(divisor) ? a & (divisor - 1) : a % divisor + (a % divisor < 0 ? divisor : 0);
}
int64_t greatest_divisor(int64_t a, int64_t b);

static inline bool range_is_bounded(Range range) { return range.low != INT64_MIN && range.high != INT64_MAX; }
static inline bool range_within(Range range, int64_t low, int64_t high) {
  return range.low >= low && range.high <= high;
}
static inline Range range_union(Range a, Range b) { return (Range){lesser(a.low, b.low), greater(a.high, b.high)}; }
// How many values it holds; INT64_MAX if it is unbounded.
int64_t range_count(Range range);
Range range_add(Range a, Range b);
Range range_multiply(Range a, Range b);
// Rounds down; the divisor is at least 1.
Range range_divide(Range a, Range divisor);

Congruence congruence_add(Congruence a, Congruence b);
Congruence congruence_multiply(Congruence a, Congruence b);
Congruence congruence_union(Congruence a, Congruence b);
// The value nearest to `wanted` that has this range and congruence.
int64_t range_nearest(int64_t wanted, Range range, Congruence congruence);
// The largest power of two, up to `limit`, that divides every value.
int64_t congruence_alignment(Congruence congruence, int64_t limit);
