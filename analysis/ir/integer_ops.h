// integer_ops.h: the operations on concrete integers, inline so that a loop over one of them holds only its code.
#pragma once
#include "analysis/ir/op.h"

static inline int64_t multiply_high(Scalar type, int64_t a, int64_t b) {
  uint32_t bits = scalar_size(type) * 8;
  if (scalar_is_signed(type)) return (int64_t)((__int128)a * b >> bits);
  return (int64_t)((unsigned __int128)(uint64_t)a * (uint64_t)b >> bits);
}

static inline int64_t floor_quotient(bool is_signed, int64_t a, int64_t b) {
  if (b == 0 || !is_signed) return b == 0 ? 0 : (int64_t)((uint64_t)a / (uint64_t)b);
  return b == -1 ? (int64_t) - (uint64_t)a : a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline uint64_t reverse_bits(uint64_t value, uint32_t bits) {
  uint64_t reversed = 0;
  for (uint32_t i = 0; i < bits; i++) reversed = reversed << 1 | (value >> i & 1);
  return reversed;
}

// As op_evaluate on integers of this type, but the result is not yet wrapped.
__attribute__((always_inline)) static inline int64_t op_on_integers(Op op, Scalar type, int64_t a, int64_t b) {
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
  case OP_FLOOR_DIVIDE: return floor_quotient(is_signed, a, b);
  case OP_MODULO: return (int64_t)(x - (uint64_t)floor_quotient(is_signed, a, b) * y);
  case OP_STAND_IN: return b;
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
