// notation.h: what the languages write alike: operators, atomics, numbers, swizzles and the alignment of members.
#pragma once
#include "analysis/ir/op.h"
#include "grammar/base/text.h"

// The row of a table whose first member, a string, is `name`; NULL if there is none.
#define ROW_NAMED(table, name)                                                                                         \
  ((const __typeof__(*(table)) *)row_named((table), COUNT_OF(table), sizeof *(table), (name)))
const void *row_named(const void *table, size_t count, size_t size, const char *name);

typedef struct {
  const char *name;
  Op op;
} NamedOp;

// `a > b` is `b < a`, and `a != b` is `!(a == b)`.
typedef struct {
  const char *sign;
  Op op;
  bool swaps, negates;
} Operator;

// One of C's binary operators other than && and ||, or its compound assignment; otherwise NULL.
const Operator *operator_of(const char *sign);

typedef struct {
  const char *name;
  AtomicOp operation;
  uint32_t arguments; // with the place
} AtomicName;

// For "add", "Add" or "compare_exchange_weak": the end of a function's name. NULL if it is no atomic.
const AtomicName *atomic_of(Arena *arena, const char *name);

// In lower case and without underscores: 0xFF_FF is "0xffff".
char *plain_spelling(Arena *arena, const char *text);
// Reads a plainly spelt integer of Python or Rust in the base that its prefix gives. `suffix` may be NULL.
int64_t integer_of(const char *digits, char **suffix);

// The components that a name such as `xy` or `bgra` picks, as a count; 0 if it is no such name, or one lies past
// `width`. All letters come from one of the `alphabets`, which have four each: "xyzw" "rgba".
uint32_t swizzle_of(const char *name, const char *alphabets, uint32_t width, uint32_t positions[4]);

static inline int64_t round_up(int64_t value, int64_t multiple) { return (value + multiple - 1) / multiple * multiple; }
