#include "analysis/ir/op.h"

#include "analysis/ir/integer_ops.h"

#include <math.h>
#include <string.h>

const char *space_name(Space space) { return (const char *[]){"global", "shared", "constant", "local"}[space]; }
const char *access_kind_name(AccessKind kind) { return (const char *[]){"load", "store", "atomic"}[kind]; }

const char *op_name(Op op) {
  static const char *const names[] = {
      "add",         "subtract",   "multiply",      "divide",       "remainder",   "and",           "or",
      "xor",         "shift_left", "shift_right",   "min",          "max",         "multiply_high", "floor_divide",
      "modulo",      "stand_in",   "equal",         "less",         "less_equal",  "not",           "cast",
      "bitcast",     "popcount",   "leading_zeros", "reverse_bits", "floor",       "ceiling",       "square_root",
      "select",      "apply",      "thread_id",     "block_id",     "block_size",  "grid_size",     "warp_size",
      "lane_id",     "shuffle",    "shuffle_up",    "shuffle_down", "shuffle_xor", "ballot",        "match",
      "reduce_add",  "reduce_min", "reduce_max",    "reduce_and",   "reduce_or",   "reduce_xor",    "active_mask",
      "constant",    "parameter",  "unknown",       "base_address", "extract",     "unset",         "carried",
      "loop_result", "loop",       "access",        "barrier",      "sync",        "assume",        "exit",
      "mark",        "opaque"};
  _Static_assert(sizeof names / sizeof *names == OP_OPAQUE + 1, "one name per operation");
  return names[op];
}

Scalar scalar_integer(uint32_t size, bool is_signed) {
  Scalar type = size == 1 ? SCALAR_I8 : size == 2 ? SCALAR_I16 : size == 4 ? SCALAR_I32 : SCALAR_I64;
  return is_signed ? type : type + 1;
}

double scalar_to_double(int64_t value) {
  double number = 0;
  memcpy(&number, &value, sizeof number);
  return number;
}

int64_t scalar_from_double(Scalar type, double value) {
  if (type == SCALAR_BOOL) return value != 0;
  if (scalar_is_float(type)) {
    double rounded = type == SCALAR_F32 ? (float)value : value;
    int64_t bits = 0;
    memcpy(&bits, &rounded, sizeof bits);
    return bits;
  }
  // GPUs saturate a conversion to an integer.
  if (isnan(value) || type == SCALAR_VOID) return 0;
  bool is_signed = scalar_is_signed(type);
  int bits = (int)scalar_size(type) * 8 - is_signed;
  uint64_t largest = UINT64_MAX >> (64 - bits);
  if (value >= ldexp(1, bits)) return (int64_t)largest;
  if (!is_signed) return value <= 0 ? 0 : (int64_t)(uint64_t)value;
  return value <= -ldexp(1, bits) ? (int64_t)~largest : (int64_t)value;
}

static int64_t evaluate_float(Op op, Scalar type, double a, double b) {
  switch (op) {
  case OP_ADD: return scalar_from_double(type, a + b);
  case OP_SUBTRACT: return scalar_from_double(type, a - b);
  case OP_MULTIPLY: return scalar_from_double(type, a * b);
  case OP_DIVIDE: return scalar_from_double(type, a / b);
  case OP_REMAINDER: return scalar_from_double(type, fmod(a, b));
  case OP_MIN: return scalar_from_double(type, fmin(a, b));
  case OP_MAX: return scalar_from_double(type, fmax(a, b));
  case OP_EQUAL: return a == b;
  case OP_LESS: return a < b;
  case OP_LESS_EQUAL: return a <= b;
  case OP_FLOOR: return scalar_from_double(type, floor(a));
  case OP_CEILING: return scalar_from_double(type, ceil(a));
  case OP_SQUARE_ROOT: return scalar_from_double(type, sqrt(a));
  default: return scalar_from_double(type, a);
  }
}

static int64_t reinterpret(Scalar to, Scalar from, int64_t value) {
  float single = 0;
  uint32_t word = 0;
  if (from == SCALAR_F32) {
    single = (float)scalar_to_double(value);
    memcpy(&word, &single, sizeof word);
    value = word;
  }
  if (to != SCALAR_F32) return scalar_wrap(to, value);
  word = (uint32_t)value;
  memcpy(&single, &word, sizeof single);
  return scalar_from_double(to, single);
}

int64_t op_evaluate(Op op, Scalar type, Scalar operand_type, int64_t a, int64_t b, int64_t c) {
  if (op == OP_SELECT) return a ? b : c;
  if (op == OP_BITCAST) return reinterpret(type, operand_type, a);
  if (scalar_is_float(operand_type)) return evaluate_float(op, type, scalar_to_double(a), scalar_to_double(b));
  if (scalar_is_float(type))
    return scalar_from_double(type, operand_type == SCALAR_U64 ? (double)(uint64_t)a : (double)a);
  return scalar_wrap(type, op_on_integers(op, operand_type, a, b));
}

uint32_t op_shuffle_source(Op op, uint32_t lane, int64_t selector, int64_t width, uint32_t lanes) {
  uint32_t size = width > 0 && width <= lanes && (width & (width - 1)) == 0 ? (uint32_t)width : lanes;
  uint32_t first = lane & ~(size - 1), step = (uint32_t)selector & (lanes - 1);
  switch (op) {
  case OP_SHUFFLE_UP: return lane - first >= step ? lane - step : lane;
  case OP_SHUFFLE_DOWN: return lane + step < first + size ? lane + step : lane;
  case OP_SHUFFLE_XOR: return (lane ^ step) < first + size ? lane ^ step : lane;
  default: return first + (step & (size - 1));
  }
}
