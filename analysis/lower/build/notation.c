#include "analysis/lower/build/notation.h"

#include <ctype.h>
#include <stdlib.h>

const void *row_named(const void *table, size_t count, size_t size, const char *name) {
  for (const char *row = table; count--; row += size) {
    const char *own = *(const char *const *)row;
    if (*own == *name && strcmp(own, name) == 0) return row;
  }
  return NULL;
}

const Operator *operator_of(const char *sign) {
  static const Operator operators[] = {
      {"+", OP_ADD, false, false},         {"*", OP_MULTIPLY, false, false},     {"-", OP_SUBTRACT, false, false},
      {"<<", OP_SHIFT_LEFT, false, false}, {">>", OP_SHIFT_RIGHT, false, false}, {"<=", OP_LESS_EQUAL, false, false},
      {">=", OP_LESS_EQUAL, true, false},  {"<", OP_LESS, false, false},         {">", OP_LESS, true, false},
      {"/", OP_DIVIDE, false, false},      {"%", OP_REMAINDER, false, false},    {"==", OP_EQUAL, false, false},
      {"!=", OP_EQUAL, false, true},       {"&", OP_AND, false, false},          {"|", OP_OR, false, false},
      {"^", OP_XOR, false, false}};
  for (const Operator *row = operators; row < operators + COUNT_OF(operators); row++) {
    if (*sign != *row->sign || (row->sign[1] && sign[1] != row->sign[1])) continue;
    const char *rest = sign + strlen(row->sign);
    return !*rest || *rest == '=' ? row : NULL;
  }
  return NULL;
}

char *plain_spelling(Arena *arena, const char *text) {
  char *plain = arena_alloc(arena, strlen(text) + 1, 1);
  for (char *end = plain; *text; text++) {
    if (*text != '_') *end++ = (char)tolower((unsigned char)*text);
  }
  return plain;
}

const AtomicName *atomic_of(Arena *arena, const char *name) {
  static const AtomicName atomics[] = {
      {"load", ATOMIC_LOAD, 1},
      {"store", ATOMIC_EXCHANGE, 2},
      {"swap", ATOMIC_EXCHANGE, 2},
      {"exchange", ATOMIC_EXCHANGE, 2},
      {"add", ATOMIC_ADD, 2},
      {"sub", ATOMIC_SUBTRACT, 2},
      {"min", ATOMIC_MIN, 2},
      {"max", ATOMIC_MAX, 2},
      {"and", ATOMIC_AND, 2},
      {"or", ATOMIC_OR, 2},
      {"xor", ATOMIC_XOR, 2},
      {"compareandswap", ATOMIC_COMPARE_EXCHANGE, 3},
      {"compareexchangeweak", ATOMIC_COMPARE_EXCHANGE, 3},
  };
  return ROW_NAMED(atomics, plain_spelling(arena, name));
}

int64_t integer_of(const char *digits, char **suffix) {
  int base = digits[0] != '0' ? 10 : digits[1] == 'x' ? 16 : digits[1] == 'o' ? 8 : digits[1] == 'b' ? 2 : 10;
  return (int64_t)strtoull(digits + (base == 10 ? 0 : 2), suffix, base);
}

uint32_t swizzle_of(const char *name, const char *alphabets, uint32_t width, uint32_t positions[4]) {
  const char *first = *name ? strchr(alphabets, *name) : NULL;
  uint32_t count = 0;
  for (; first && name[count]; count++) {
    const char *alphabet = first - (first - alphabets) % 4, *letter = memchr(alphabet, name[count], 4);
    if (!letter || count == 4 || letter - alphabet >= width) return 0;
    positions[count] = (uint32_t)(letter - alphabet);
  }
  return count;
}
