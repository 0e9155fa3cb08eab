// op.h: the scalar types and operations that both forms of the IR share, and their meaning on concrete values.
#pragma once
#include "analysis/ir/sync.h"

#include <stdbool.h>
#include <stdint.h>

// Halves and narrower floats are structs around their bits. A pointer takes 8 bytes.
typedef enum {
  SCALAR_VOID,
  SCALAR_BOOL,
  SCALAR_I8,
  SCALAR_U8,
  SCALAR_I16,
  SCALAR_U16,
  SCALAR_I32,
  SCALAR_U32,
  SCALAR_I64,
  SCALAR_U64,
  SCALAR_F32,
  SCALAR_F64,
  SCALAR_POINTER,
} Scalar;

typedef enum { SPACE_GLOBAL, SPACE_SHARED, SPACE_CONSTANT, SPACE_LOCAL } Space;
typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;
// How a copy from global to shared memory travels: through registers, or as cp.async does, with or without L1.
typedef enum { ROUTE_REGISTERS, ROUTE_CACHED, ROUTE_BYPASS } CopyRoute;
// The threads that a barrier or an atomic concerns, or that agree on a value.
typedef enum {
  SCOPE_THREAD,
  SCOPE_WARP,
  SCOPE_BLOCK,
  SCOPE_GRID,
  SCOPE_CLUSTER, // only of a CODE_ATOMIC; flattening makes it the block if that is the whole cluster
} Scope;
// What a barrier orders. An access has flags too, and a barrier orders it before later ones if the two share a flag.
enum {
  FENCE_SHARED = 1, // the first three have the values of OpenCL's flags
  FENCE_GLOBAL = 2,
  FENCE_IMAGE = 4,
  FENCE_ALL = FENCE_SHARED | FENCE_GLOBAL | FENCE_IMAGE,
  FENCE_COLLECTIVE = 8, // what threads move together and then wait for together, as in wait_group_events
  FENCE_PERHAPS = 16,   // of a barrier that orders only some of what came before: no proof or error may rest on it
};

enum { APPLIED_LOAD = '*' };

typedef enum {
  ATOMIC_ADD,
  ATOMIC_SUBTRACT,
  ATOMIC_EXCHANGE,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_INCREMENT, // wraps to 0 at the operand
  ATOMIC_DECREMENT, // wraps from 0 to the operand
  ATOMIC_COMPARE_EXCHANGE,
  ATOMIC_LOAD,
} AtomicOp;

typedef enum {
  // Two operands of the result's type, which decides the signedness; a shift's count may be any integer.
  OP_ADD,
  OP_SUBTRACT,
  OP_MULTIPLY,
  OP_DIVIDE,
  OP_REMAINDER,
  OP_AND,
  OP_OR,
  OP_XOR,
  OP_SHIFT_LEFT,
  OP_SHIFT_RIGHT,
  OP_MIN,
  OP_MAX,
  OP_MULTIPLY_HIGH,
  OP_FLOOR_DIVIDE, // these two round down, as Python does
  OP_MODULO,
  // (value, stand-in): strides and costs are those of the value. Proofs and witnesses see the stand-in, because the
  // language promises that two threads' values differ wherever their stand-ins do.
  OP_STAND_IN,
  // Two operands of one type, pointers too; the result is a bool.
  OP_EQUAL,
  OP_LESS,
  OP_LESS_EQUAL,
  // One operand.
  OP_NOT,     // of a bool
  OP_CAST,    // converts the value; to a bool, it compares with zero
  OP_BITCAST, // keeps the bits
  OP_POPCOUNT,
  OP_LEADING_ZEROS,
  OP_REVERSE_BITS,
  OP_FLOOR,
  OP_CEILING,
  OP_SQUARE_ROOT,
  OP_SELECT, // (bool, if true, if false)
  // A pure function of any operands, of which only the name is known. With APPLIED_LOAD before an object's name, it is
  // what another thread loaded from the address that is its first operand.
  OP_APPLY,
  // The operand is the axis, from 0 to 2; the result is a u32.
  OP_THREAD_ID,
  OP_BLOCK_ID,
  OP_BLOCK_SIZE,
  OP_GRID_SIZE,
  // No operand; a u32.
  OP_WARP_SIZE,
  OP_LANE_ID,
  // Warp operations. A mask of all ones, cast to 64 bits, names every lane; OP_ACTIVE_MASK serves where there is none.
  OP_SHUFFLE_INDEX,
  OP_SHUFFLE_UP,
  OP_SHUFFLE_DOWN,
  OP_SHUFFLE_XOR, // (mask, value, lane or delta, width)
  OP_BALLOT,      // (mask, bool)
  OP_MATCH,
  OP_REDUCE_ADD,
  OP_REDUCE_MIN,
  OP_REDUCE_MAX,
  OP_REDUCE_AND,
  OP_REDUCE_OR,
  OP_REDUCE_XOR,  // (mask, value)
  OP_ACTIVE_MASK, // no operand
  // Only in flattened kernels; kernel.h describes them.
  OP_CONSTANT,
  OP_PARAMETER,
  OP_UNKNOWN,
  OP_BASE_ADDRESS,
  OP_EXTRACT,
  OP_UNSET,
  OP_CARRIED,
  OP_LOOP_RESULT,
  OP_LOOP,
  OP_ACCESS,
  OP_BARRIER,
  OP_SYNC,
  OP_ASSUME,
  OP_EXIT,
  OP_MARK,
  OP_OPAQUE,
} Op;

static inline uint32_t scalar_size(Scalar type) {
  static const uint32_t sizes[] = {
      [SCALAR_BOOL] = 1, [SCALAR_I8] = 1,  [SCALAR_U8] = 1,  [SCALAR_I16] = 2, [SCALAR_U16] = 2, [SCALAR_I32] = 4,
      [SCALAR_U32] = 4,  [SCALAR_I64] = 8, [SCALAR_U64] = 8, [SCALAR_F32] = 4, [SCALAR_F64] = 8, [SCALAR_POINTER] = 8};
  return sizes[type];
}
static inline bool scalar_is_float(Scalar type) { return type == SCALAR_F32 || type == SCALAR_F64; }
static inline bool scalar_is_signed(Scalar type) {
  return type == SCALAR_I8 || type == SCALAR_I16 || type == SCALAR_I32 || type == SCALAR_I64;
}
Scalar scalar_integer(uint32_t size, bool is_signed);

// A concrete value is 64 bits: an integer extended by its type's sign, or any float as a double's bits.
static inline int64_t scalar_wrap(Scalar type, int64_t value) {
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
int64_t scalar_from_double(Scalar type, double value);
double scalar_to_double(int64_t value);

static inline bool op_is_arithmetic(Op op) { return op <= OP_SELECT; }
static inline bool op_commutes(Op op) {
  return op == OP_ADD || op == OP_MULTIPLY || op == OP_AND || op == OP_OR || op == OP_XOR || op == OP_MIN ||
         op == OP_MAX || op == OP_EQUAL;
}
static inline bool op_is_warp_wide(Op op) { return op >= OP_SHUFFLE_INDEX && op <= OP_ACTIVE_MASK; }
// The result of an arithmetic operation whose first operand has `operand_type`. It is total: dividing by zero gives 0,
// and a shift by the width or more shifts everything out, as the hardware does.
int64_t op_evaluate(Op op, Scalar type, Scalar operand_type, int64_t a, int64_t b, int64_t c);
// The lane that `lane` reads in a shuffle: its own where the source is out of range.
uint32_t op_shuffle_source(Op op, uint32_t lane, int64_t selector, int64_t width, uint32_t lanes);

const char *op_name(Op op);
const char *space_name(Space space);
const char *access_kind_name(AccessKind kind);
