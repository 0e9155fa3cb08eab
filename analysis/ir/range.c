#include "analysis/ir/range.h"

int64_t greatest_divisor(int64_t a, int64_t b) {
  uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = b < 0 ? -(uint64_t)b : (uint64_t)b;
  while (y > 1) {
    uint64_t rest = x % y;
    x = y;
    y = rest;
  }
  return y ? 1 : x > INT64_MAX ? (int64_t)(x / 2) : (int64_t)x;
}

static bool is_infinite(int64_t bound) { return bound == INT64_MIN || bound == INT64_MAX; }

static int64_t add_bounds(int64_t a, int64_t b, int64_t infinity) {
  int64_t sum = 0;
  return is_infinite(a) || is_infinite(b) || __builtin_add_overflow(a, b, &sum) ? infinity : sum;
}

static int64_t multiply_bounds(int64_t a, int64_t b) {
  int64_t product = 0;
  if (a == 0 || b == 0) return 0;
  if (is_infinite(a) || is_infinite(b) || __builtin_mul_overflow(a, b, &product))
    return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
  return product;
}

int64_t range_count(Range range) {
  int64_t count = 0;
  return !range_is_bounded(range) || __builtin_sub_overflow(range.high + 1, range.low, &count) ? INT64_MAX : count;
}

Range range_add(Range a, Range b) {
  return (Range){add_bounds(a.low, b.low, INT64_MIN), add_bounds(a.high, b.high, INT64_MAX)};
}

Range range_multiply(Range a, Range b) {
  int64_t corners[] = {multiply_bounds(a.low, b.low), multiply_bounds(a.low, b.high), multiply_bounds(a.high, b.low),
                       multiply_bounds(a.high, b.high)};
  Range range = {lesser(lesser(corners[0], corners[1]), lesser(corners[2], corners[3])),
                 greater(greater(corners[0], corners[1]), greater(corners[2], corners[3]))};
  // A bound that overflowed towards the other end still says which sign the product has.
  return (Range){range.low == INT64_MAX ? 1 : range.low, range.high == INT64_MIN ? -1 : range.high};
}

Range range_divide(Range a, Range divisor) {
  int64_t least = greater(divisor.low, 1), most = greater(divisor.high, 1);
  return (Range){is_infinite(a.low) ? a.low : floor_divide(a.low, a.low < 0 ? least : most),
                 is_infinite(a.high) ? a.high : floor_divide(a.high, a.high < 0 ? most : least)};
}

static Congruence reduced(int64_t modulus, int64_t residue) {
  return (Congruence){modulus, modulus ? floor_modulo(residue, modulus) : residue};
}

Congruence congruence_add(Congruence a, Congruence b) {
  int64_t residue = 0;
  if (a.modulus == 1 || b.modulus == 1 || __builtin_add_overflow(a.residue, b.residue, &residue)) return CONGRUENCE_ANY;
  return reduced(greatest_divisor(a.modulus, b.modulus), residue);
}

// (m*i + r) * (n*j + s) = m*n*i*j + m*s*i + n*r*j + r*s
Congruence congruence_multiply(Congruence a, Congruence b) {
  int64_t both = 0, left = 0, right = 0, residue = 0;
  if (__builtin_mul_overflow(a.modulus, b.modulus, &both) || __builtin_mul_overflow(a.modulus, b.residue, &left) ||
      __builtin_mul_overflow(b.modulus, a.residue, &right) || __builtin_mul_overflow(a.residue, b.residue, &residue))
    return CONGRUENCE_ANY;
  return reduced(greatest_divisor(greatest_divisor(both, left), right), residue);
}

Congruence congruence_union(Congruence a, Congruence b) {
  int64_t gap = 0;
  if (__builtin_sub_overflow(a.residue, b.residue, &gap)) return CONGRUENCE_ANY;
  return reduced(greatest_divisor(greatest_divisor(a.modulus, b.modulus), gap), a.residue);
}

int64_t range_nearest(int64_t wanted, Range range, Congruence congruence) {
  int64_t value = greater(lesser(wanted, range.high), range.low), modulus = congruence.modulus;
  if (modulus < 2 || modulus > INT32_MAX || magnitude(value) > INT64_MAX / 4) return value;
  value -= floor_modulo(value - congruence.residue, modulus);
  return value < range.low || (value == 0 && wanted > 0 && modulus <= range.high) ? value + modulus : value;
}

int64_t congruence_alignment(Congruence congruence, int64_t limit) {
  uint64_t bits = (uint64_t)(congruence.modulus | congruence.residue | limit);
  return (int64_t)(bits & -bits);
}
