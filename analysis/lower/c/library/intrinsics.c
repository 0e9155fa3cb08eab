// The bodies of the functions that the prelude only declares; prelude/common/intrinsics.cuh has their signatures.
// One that takes or returns a struct, such as a half or a vector, works on its words.
#include "analysis/lower/c/library.h"

typedef struct Intrinsic Intrinsic;

typedef struct {
  Arena *arena;
  const Function *function;
  const Intrinsic *intrinsic;
  uint32_t first;  // the first parameter after any pointer to the result
  Scalar type;     // of the result, or of each word of it
  uint32_t offset; // of the word that is being made
} Call;

struct Intrinsic {
  const char *name; // after "__lanewise_"
  const Code *(*build)(const Call *call);
  uint32_t arguments; // at least
  bool has_value;
  int detail;
  const char *reason;
};

static Scalar word_type(uint32_t size) { return scalar_integer(size % 4 == 0 ? 4 : size % 2 == 0 ? 2 : 1, false); }

static const Code *parameter_value(const Call *call, uint32_t number) {
  return step_argument(call->arena, call->function->parameters.items[number].type, number);
}

static const Code *word_address(const Call *call, uint32_t number, uint32_t offset) {
  return code_offset(call->arena, parameter_value(call, number), code_integer(call->arena, SCALAR_I64, offset));
}

// Of a struct, the word that is being made.
static const Code *argument(const Call *call, uint32_t index) {
  uint32_t number = call->first + index;
  if (!call->function->parameters.items[number].struct_size) return parameter_value(call, number);
  return CODE_NEW(call->arena, CODE_LOAD, call->type, word_address(call, number, call->offset));
}

static const Code *constant(const Call *call, int64_t value) { return code_integer(call->arena, SCALAR_I32, value); }

static Code *with_arguments(const Call *call, CodeKind kind, Scalar type) {
  CodeList operands = {0};
  for (uint32_t i = 0; i < call->intrinsic->arguments; i++) VEC_PUSH(call->arena, operands, argument(call, i));
  return code_new(call->arena, kind, type, operands.count, operands.items);
}

static const Code *build_pure(const Call *call) {
  CodeList operands = {0};
  for (uint32_t number = call->first; number < call->function->parameters.count; number++) {
    uint32_t size = call->function->parameters.items[number].struct_size;
    if (!size) VEC_PUSH(call->arena, operands, parameter_value(call, number));
    for (uint32_t offset = 0; offset < size; offset += scalar_size(word_type(size)))
      VEC_PUSH(call->arena, operands,
               CODE_NEW(call->arena, CODE_LOAD, word_type(size), word_address(call, number, offset)));
  }
  if (call->first) VEC_PUSH(call->arena, operands, constant(call, call->offset));
  return step_apply(call->arena, call->function->name, call->type, operands);
}

static const Code *build_operation(const Call *call) {
  Code *code = with_arguments(call, CODE_OPERATE, call->type);
  code->op = (Op)call->intrinsic->detail;
  return code;
}

// An operation that has no meaning on the words of a struct.
static const Code *build_arithmetic(const Call *call) { return call->first ? build_pure(call) : build_operation(call); }

static Code *atomic_code(const Call *call) {
  const Code *pointer = word_address(call, call->first, call->offset);
  const Code *value = argument(call, 2), *compared = call->intrinsic->arguments > 3 ? argument(call, 3) : value;
  return CODE_NEW(call->arena, CODE_ATOMIC, call->type, pointer, value, compared,
                  constant(call, call->intrinsic->detail), argument(call, 1));
}

static const Code *build_atomic(const Call *call) { return atomic_code(call); }

static const Code *build_barrier(const Call *call) {
  Scope scope = (Scope)call->intrinsic->detail;
  const Code *mask = scope == SCOPE_WARP ? argument(call, 1) : code_integer(call->arena, SCALAR_U64, -1);
  return CODE_NEW(call->arena, CODE_BARRIER, SCALAR_VOID, constant(call, scope), argument(call, 0), mask);
}

static const Code *build_fence(const Call *call) {
  return step_sync(call->arena, SYNC_FENCE, QUEUE_NONE, NULL, NULL, argument(call, 0));
}

static const Code *build_plain(const Call *call) {
  return with_arguments(call, (CodeKind)call->intrinsic->detail, call->type);
}

// The `detail` of an access in bulk has these flags, and those of Code's `fences`.
enum { BULK_FENCES = FENCE_IMAGE | FENCE_COLLECTIVE, BULK_ALIGNED = 0x100, BULK_ASYNC = 0x200 };
enum { MATRIX_ALIGNMENT = 16 };

static const Code *in_bulk(const Call *call, Code *code) {
  int detail = call->intrinsic->detail;
  code->bulk = true;
  code->fences = detail & BULK_FENCES;
  if (detail & BULK_ALIGNED) code->alignment = MATRIX_ALIGNMENT;
  if (detail & BULK_ASYNC) code->queue = QUEUE_COPY;
  return code;
}

static const Code *build_copy(const Call *call) { return in_bulk(call, with_arguments(call, CODE_COPY, SCALAR_VOID)); }
static const Code *build_fill(const Call *call) { return in_bulk(call, with_arguments(call, CODE_FILL, SCALAR_VOID)); }

// With a reason it is a write, and without one a read.
static const Code *build_untracked(const Call *call) {
  return in_bulk(call, step_untracked(call->arena, argument(call, 0), argument(call, 1), call->intrinsic->reason));
}

static const Code *build_unknown(const Call *call) {
  return code_unknown(call->arena, call->type, (Scope)call->intrinsic->detail, call->intrinsic->reason);
}

static const Code *build_opaque(const Call *call) {
  Code *code = with_arguments(call, CODE_OPAQUE, SCALAR_VOID);
  code->text = call->intrinsic->reason;
  return code;
}

#define FROM_OTHER_THREADS "a library computes it from the values of other threads"

static const Intrinsic intrinsics[] = {
    {"thread_id", build_operation, 1, true, OP_THREAD_ID, NULL},
    {"block_id", build_operation, 1, true, OP_BLOCK_ID, NULL},
    {"block_size", build_operation, 1, true, OP_BLOCK_SIZE, NULL},
    {"grid_size", build_operation, 1, true, OP_GRID_SIZE, NULL},
    {"warp_size", build_operation, 0, true, OP_WARP_SIZE, NULL},
    {"lane_id", build_operation, 0, true, OP_LANE_ID, NULL},
    {"cluster_size", build_plain, 1, true, CODE_CLUSTER_SIZE, NULL},
    {"peer_pointer", build_plain, 2, true, CODE_SHARED_POINTER, NULL},
    {"active_mask", build_operation, 0, true, OP_ACTIVE_MASK, NULL},

    {"min", build_arithmetic, 2, true, OP_MIN, NULL},
    {"max", build_arithmetic, 2, true, OP_MAX, NULL},
    {"multiply_high", build_arithmetic, 2, true, OP_MULTIPLY_HIGH, NULL},
    {"popcount", build_arithmetic, 1, true, OP_POPCOUNT, NULL},
    {"leading_zeros", build_arithmetic, 1, true, OP_LEADING_ZEROS, NULL},
    {"reverse_bits", build_arithmetic, 1, true, OP_REVERSE_BITS, NULL},
    {"floor", build_arithmetic, 1, true, OP_FLOOR, NULL},
    {"ceiling", build_arithmetic, 1, true, OP_CEILING, NULL},
    {"square_root", build_arithmetic, 1, true, OP_SQUARE_ROOT, NULL},

    {"shuffle_index", build_operation, 4, true, OP_SHUFFLE_INDEX, NULL},
    {"shuffle_up", build_operation, 4, true, OP_SHUFFLE_UP, NULL},
    {"shuffle_down", build_operation, 4, true, OP_SHUFFLE_DOWN, NULL},
    {"shuffle_xor", build_operation, 4, true, OP_SHUFFLE_XOR, NULL},
    {"ballot", build_operation, 2, true, OP_BALLOT, NULL},
    {"match", build_operation, 2, true, OP_MATCH, NULL},
    {"reduce_add", build_operation, 2, true, OP_REDUCE_ADD, NULL},
    {"reduce_min", build_operation, 2, true, OP_REDUCE_MIN, NULL},
    {"reduce_max", build_operation, 2, true, OP_REDUCE_MAX, NULL},
    {"reduce_and", build_operation, 2, true, OP_REDUCE_AND, NULL},
    {"reduce_or", build_operation, 2, true, OP_REDUCE_OR, NULL},
    {"reduce_xor", build_operation, 2, true, OP_REDUCE_XOR, NULL},

    {"atomic_add", build_atomic, 3, true, ATOMIC_ADD, NULL},
    {"atomic_subtract", build_atomic, 3, true, ATOMIC_SUBTRACT, NULL},
    {"atomic_exchange", build_atomic, 3, true, ATOMIC_EXCHANGE, NULL},
    {"atomic_min", build_atomic, 3, true, ATOMIC_MIN, NULL},
    {"atomic_max", build_atomic, 3, true, ATOMIC_MAX, NULL},
    {"atomic_and", build_atomic, 3, true, ATOMIC_AND, NULL},
    {"atomic_or", build_atomic, 3, true, ATOMIC_OR, NULL},
    {"atomic_xor", build_atomic, 3, true, ATOMIC_XOR, NULL},
    {"atomic_increment", build_atomic, 3, true, ATOMIC_INCREMENT, NULL},
    {"atomic_decrement", build_atomic, 3, true, ATOMIC_DECREMENT, NULL},
    {"atomic_load", build_atomic, 3, true, ATOMIC_LOAD, NULL},
    {"atomic_compare_exchange", build_atomic, 4, true, ATOMIC_COMPARE_EXCHANGE, NULL},

    {"sync_warp", build_barrier, 2, false, SCOPE_WARP, NULL},
    {"sync_block", build_barrier, 1, false, SCOPE_BLOCK, NULL},
    {"sync_grid", build_barrier, 1, false, SCOPE_GRID, NULL},
    {"fence", build_fence, 1, false, 0, NULL},
    {"assume", build_plain, 1, false, CODE_ASSUME, NULL},
    {"define", build_plain, 2, false, CODE_ASSUME, NULL},
    {"trap", build_plain, 0, false, CODE_TRAP, NULL},
    {"varies", build_plain, 1, true, CODE_VARIES, NULL},
    {"is_private", build_plain, 1, true, CODE_IS_PRIVATE, NULL},
    {"allocate", build_plain, 1, true, CODE_ALLOCATE, NULL},
    {"kernel_arguments", build_plain, 1, true, CODE_KERNEL_ARGUMENTS, NULL},
    {"extent", build_plain, 2, true, CODE_ALLOCATE, NULL},
    {"upload", build_plain, 3, false, CODE_UPLOAD, NULL},

    {"copy", build_copy, 3, false, 0, NULL},
    {"image_copy", build_copy, 3, false, FENCE_IMAGE, NULL},
    {"collective_copy", build_copy, 3, false, FENCE_COLLECTIVE, NULL},
    {"async_copy", build_copy, 3, false, BULK_ASYNC, NULL},
    {"fill", build_fill, 3, false, 0, NULL},
    {"read", build_untracked, 2, false, 0, NULL},
    {"image_read", build_untracked, 2, false, FENCE_IMAGE, NULL},
    {"matrix_read", build_untracked, 2, false, FENCE_COLLECTIVE | BULK_ALIGNED, NULL},
    {"write", build_untracked, 2, false, 0, "a library call writes it"},
    {"matrix_write", build_untracked, 2, false, BULK_ALIGNED, "it is part of a matrix"},

    {"texel", build_unknown, 0, true, SCOPE_THREAD, "it is read from a texture or an image"},
    {"random", build_unknown, 0, true, SCOPE_THREAD, "it is a random number"},
    {"hardware_state", build_unknown, 0, true, SCOPE_THREAD, "it depends on when and where the thread runs"},
    {"thread_result", build_unknown, 0, true, SCOPE_THREAD, FROM_OTHER_THREADS},
    {"warp_result", build_unknown, 0, true, SCOPE_WARP, FROM_OTHER_THREADS},
    {"block_result", build_unknown, 0, true, SCOPE_BLOCK, FROM_OTHER_THREADS},
    {"host_result", build_unknown, 0, true, SCOPE_GRID, "the host sets it at run time"},

    {"host_write", build_opaque, 1, false, 0, "the runtime writes it"},
    {"partial_barrier", build_opaque, 0, false, 0, "this kind of barrier is not modelled"},

    {"grid_collective", build_opaque, 0, false, 0, "a reduction across blocks through a work buffer is not modelled"},
};

static const Intrinsic *find_intrinsic(const char *name) {
  static const char prefix[] = "__lanewise_";
  static const Intrinsic pure = {.build = build_pure, .has_value = true};
  const Intrinsic *row =
      strncmp(name, prefix, strlen(prefix)) == 0 ? ROW_NAMED(intrinsics, name + strlen(prefix)) : NULL;
  return row ? row : &pure;
}

static const Code *build_struct(Call call) {
  uint32_t size = call.function->parameters.items[0].pointee_size;
  CodeList steps = {0};
  call.type = word_type(size);
  if (call.intrinsic->build == build_atomic && (size == 8 || size == 16)) {
    Code *whole = atomic_code(&call);
    whole->alignment = size;
    return CODE_NEW(call.arena, CODE_SEQUENCE, SCALAR_VOID, whole,
                    step_untracked(call.arena, word_address(&call, 0, 0), constant(&call, size), "an atomic reads it"));
  }
  for (; call.offset < size; call.offset += scalar_size(call.type)) {
    const Code *word = call.intrinsic->build(&call);
    VEC_PUSH(call.arena, steps,
             CODE_NEW(call.arena, CODE_STORE, SCALAR_VOID, word_address(&call, 0, call.offset), word));
  }
  return code_sequence(call.arena, steps);
}

const Code *intrinsic_body(Arena *arena, const Function *function) {
  const Intrinsic *intrinsic = find_intrinsic(function->name);
  bool returns_struct = intrinsic->has_value && function->result == SCALAR_VOID;
  Call call = {arena, function, intrinsic, returns_struct, function->result, 0};
  // A type from a missing header leaves a signature without its shape.
  if (function->parameters.count < call.first + intrinsic->arguments ||
      (returns_struct && !function->parameters.items[0].pointee_size))
    return step_opaque(arena, (Span){0}, "a library call has an argument of unknown type");
  if (returns_struct) return build_struct(call);
  const Code *code = intrinsic->build(&call);
  return intrinsic->has_value ? CODE_NEW(arena, CODE_RETURN, SCALAR_VOID, code) : code;
}
