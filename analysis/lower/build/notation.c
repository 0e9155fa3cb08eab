#include "analysis/lower/build/notation.h"

#include "grammar/base/arena.h"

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
