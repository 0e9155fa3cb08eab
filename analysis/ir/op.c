#include "analysis/ir/op.h"

#include <math.h>
#include <string.h>

uint32_t scalar_size(Scalar type) {
  static const uint32_t sizes[] = {
      [SCALAR_BOOL] = 1, [SCALAR_I8] = 1,  [SCALAR_U8] = 1,  [SCALAR_I16] = 2, [SCALAR_U16] = 2, [SCALAR_I32] = 4,
      [SCALAR_U32] = 4,  [SCALAR_I64] = 8, [SCALAR_U64] = 8, [SCALAR_F32] = 4, [SCALAR_F64] = 8, [SCALAR_POINTER] = 8};
  return sizes[type];
}

const char *space_name(Space space) { return (const char *[]){"global", "shared", "constant", "local"}[space]; }
const char *access_kind_name(AccessKind kind) { return (const char *[]){"load", "store", "atomic"}[kind]; }

const char *op_name(Op op) {
  static const char *const names[] = {
      "add",          "subtract",    "multiply",    "divide",      "remainder",  "and",           "or",
      "xor",          "shift_left",  "shift_right", "min",         "max",        "multiply_high", "equal",
      "less",         "less_equal",  "not",         "cast",        "bitcast",    "popcount",      "leading_zeros",
      "reverse_bits", "floor",       "ceiling",     "square_root", "select",     "apply",         "thread_id",
      "block_id",     "block_size",  "grid_size",   "warp_size",   "lane_id",    "shuffle",       "shuffle_up",
      "shuffle_down", "shuffle_xor", "ballot",      "match",       "reduce_add", "reduce_min",    "reduce_max",
      "reduce_and",   "reduce_or",   "reduce_xor",  "active_mask", "constant",   "parameter",     "unknown",
      "base_address", "extract",     "carried",     "loop_result", "loop",       "access",        "barrier",
      "fence",        "assume",      "exit",        "opaque"};
  _Static_assert(sizeof names / sizeof *names == OP_OPAQUE + 1, "one name per operation");
  return names[op];
}

Scalar scalar_integer(uint32_t size, bool is_signed) {
  Scalar type = size == 1 ? SCALAR_I8 : size == 2 ? SCALAR_I16 : size == 4 ? SCALAR_I32 : SCALAR_I64;
  return is_signed ? type : type + 1;
}

int64_t scalar_wrap(Scalar type, int64_t value) {
  switch (type) {
  case SCALAR_BOOL: return value != 0;
  case SCALAR_I8: return ((value & 0xff) ^ 0x80) - 0x80;
  case SCALAR_U8: return (uint8_t)value;
  case SCALAR_I16: return (int16_t)value;
  case SCALAR_U16: return (uint16_t)value;
  case SCALAR_I32: return (int32_t)value;
  case SCALAR_U32: return (uint32_t)value;
  default: return value;
  }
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

static int64_t multiply_high(Scalar type, int64_t a, int64_t b) {
  uint32_t bits = scalar_size(type) * 8;
  if (scalar_is_signed(type)) return (int64_t)((__int128)a * b >> bits);
  return (int64_t)((unsigned __int128)(uint64_t)a * (uint64_t)b >> bits);
}

static uint64_t reverse_bits(uint64_t value, uint32_t bits) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < bits; i++) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

static int64_t evaluate_integer(Op op, Scalar type, int64_t a, int64_t b) {
  bool is_signed = scalar_is_signed(type);
  uint32_t bits = type == SCALAR_VOID ? 64 : scalar_size(type) * 8;
  uint64_t x = (uint64_t)a, y = (uint64_t)b, own_bits = x & UINT64_MAX >> (64 - bits);
  bool less = is_signed ? a < b : x < y;
  switch (op) {
  case OP_ADD: return (int64_t)(x + y);
  case OP_SUBTRACT: return (int64_t)(x - y);
  case OP_MULTIPLY: return (int64_t)(x * y);
  case OP_DIVIDE: return b == 0 ? 0 : !is_signed ? (int64_t)(x / y) : b == -1 ? (int64_t)-x : a / b;
  case OP_REMAINDER: return b == 0 ? a : !is_signed ? (int64_t)(x % y) : b == -1 ? 0 : a % b;
  case OP_AND: return a & b;
  case OP_OR: return a | b;
  case OP_XOR: return a ^ b;
  case OP_SHIFT_LEFT: return y >= bits ? 0 : (int64_t)(x << y);
  case OP_SHIFT_RIGHT: return is_signed ? a >> (y >= bits ? 63 : y) : y >= bits ? 0 : (int64_t)(x >> y);
  case OP_MIN: return less ? a : b;
  case OP_MAX: return less ? b : a;
  case OP_MULTIPLY_HIGH: return multiply_high(type, a, b);
  case OP_EQUAL: return a == b;
  case OP_LESS: return less;
  case OP_LESS_EQUAL: return less || a == b;
  case OP_NOT: return !a;
  case OP_POPCOUNT: return __builtin_popcountll(own_bits);
  case OP_LEADING_ZEROS: return own_bits ? __builtin_clzll(own_bits) - (int64_t)(64 - bits) : bits;
  case OP_REVERSE_BITS: return (int64_t)reverse_bits(x, bits);
  default: return a;
  }
}

int64_t op_evaluate(Op op, Scalar type, Scalar operand_type, int64_t a, int64_t b, int64_t c) {
  if (op == OP_SELECT) return a ? b : c;
  if (op == OP_BITCAST) return reinterpret(type, operand_type, a);
  if (scalar_is_float(operand_type)) return evaluate_float(op, type, scalar_to_double(a), scalar_to_double(b));
  if (scalar_is_float(type))
    return scalar_from_double(type, operand_type == SCALAR_U64 ? (double)(uint64_t)a : (double)a);
  return scalar_wrap(type, evaluate_integer(op, operand_type, a, b));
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
