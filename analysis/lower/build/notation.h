// notation.h: what the languages write alike: operators, swizzles and the alignment of members.
#pragma once
#include "analysis/ir/op.h"

// `a > b` is `b < a`, and `a != b` is `!(a == b)`.
typedef struct {
  const char *sign;
  Op op;
  bool swaps, negates;
} Operator;

// One of C's binary operators other than && and ||, or its compound assignment; otherwise NULL.
const Operator *operator_of(const char *sign);

// The components that a name such as `xy` or `bgra` picks, as a count; 0 if it is no such name, or one lies past
// `width`. All letters come from one of the `alphabets`, which have four each: "xyzw" "rgba".
uint32_t swizzle_of(const char *name, const char *alphabets, uint32_t width, uint32_t positions[4]);

static inline int64_t round_up(int64_t value, int64_t multiple) { return (value + multiple - 1) / multiple * multiple; }
