// code.h: the IR as a front end writes it: a tree per function, with structured control flow and no language left.
// Every variable is memory and only scalars are values, so a struct is passed and returned through a pointer, and
// moved with CODE_COPY. flatten.h inlines the calls and turns private memory into SSA values.
// Memory: nodes live in the front end's arena. A node may have several parents; it then runs once for each.
#pragma once
#include "analysis/ir/assumption.h"
#include "analysis/ir/op.h"
#include "analysis/ir/tile.h"
#include "grammar/source.h"

typedef struct Code Code;
typedef struct Function Function;
typedef VEC(const Code *) CodeList;

typedef enum {
  STORAGE_PRIVATE,        // one per thread and per CODE_DECLARE
  STORAGE_SHARED,         // __shared__
  STORAGE_DYNAMIC_SHARED, // extern __shared__: all are one object
  STORAGE_GLOBAL,         // __device__
  STORAGE_CONSTANT,       // __constant__
  STORAGE_FOLDED,         // const or constexpr, outside any function or static: its initializer is its value
  STORAGE_HOST,           // any other variable of the host: what is read from it is unknown
} Storage;

typedef struct Variable {
  const char *name; // NULL for a temporary
  Span span;
  Storage storage;
  int64_t size; // in bytes; 0 if unknown
  uint32_t alignment;
  VEC(int64_t) extents;    // of an array, outermost first
  uint32_t element_size;   // of an array's innermost element, else the variable's size
  const void *allocation;  // if not NULL, the global variables with this key are views of the same bytes
  bool may_be_larger;      // `size` is only that of the parts that are known
  bool is_layout_guessed;  // so its costs are no reason to warn
  bool is_cache;           // of the host: whatever it held before is taken to be what the code that is run stores there
  bool starts_unset;       // a private one that the language leaves undefined until it is written
  const Code *initializer; // of a STORAGE_FOLDED variable: stores to it
  const struct Variable *table; // of memory that nothing can change: a STORAGE_FOLDED variable with the same bytes
} Variable;

// In the comments, brackets hold the operands. They run in order. A node with type SCALAR_VOID has no value.
typedef enum {
  CODE_CONSTANT, // `value`, in the form of op.h; a pointer can only be 0
  CODE_SYMBOL,   // the constant called `text` that the source does not give; `value` is its SymbolKind
  CODE_UNKNOWN,  // a value that is not modelled, for the reason `text`; the threads of scope `value` agree on it
  CODE_ARGUMENT, // the function's argument number `value`
  CODE_ADDRESS,  // a pointer to `variable`
  CODE_FUNCTION, // a pointer to `function`
  CODE_OPERATE,  // `op` [operands]; `text` names an OP_APPLY. A pointer cast to an integer and back keeps its object
                 // `source_span`, or else `span`, places a product or a cast that the user wrote
  CODE_OFFSET,   // [pointer, bytes: i64]
  CODE_HOLD,     // [value]: that value, kept for CODE_HELD
  CODE_HELD,     // what the CODE_HOLD `target` last gave in this call
  // [integer]: whether a kernel is being flattened and knows it only at run time. With `value` 1, it must also follow
  // from the kernel's arguments alone.
  CODE_VARIES,
  CODE_IS_PRIVATE,   // [pointer]: whether it surely points to private memory
  CODE_CLUSTER_SIZE, // [axis]: in blocks, as a u32
  // [address] or [address, rank]: a pointer into shared memory, from any number that was computed from one; with a
  // rank, to the same place in that block of the cluster
  CODE_SHARED_POINTER,
  CODE_ALLOCATE, // [bytes]: a pointer to new global memory. [bytes, pointer]: the host's pointer, which has so many

  // Memory. `span` is the expression that names the place, and `alignment` what its type demands.
  CODE_DECLARE, // starts the life of the private `variable`, until the call or the loop's trip ends
  CODE_LOAD,    // [pointer]
  CODE_PEEK,    // [pointer]: as a load from private memory; any other is not read, and gives what was uploaded or an
                // unknown
  CODE_UPLOAD,  // [to, from, bytes]: the host copies descriptors to device memory
  CODE_STORE,   // [pointer, value]
  CODE_COPY,    // [to, from, bytes]; `span` names `to`, and `source_span` names `from`
  CODE_FILL,    // [pointer, byte, bytes]; a CODE_UNKNOWN byte stores data that is not tracked
  CODE_READ,    // [pointer, bytes]: a load of data that is not tracked
             // [pointer, value, compared value, AtomicOp, Scope]: the old value. With an `alignment` above the value's
             // size, it
  // changes a vector of that many bytes, which are not tracked.
  CODE_ATOMIC,

  // Control.
  CODE_SEQUENCE, // [any number]: the last one's value. `text` is what a probe at `span` is told in place of that
  CODE_IF,       // [bool, then, else]; with a type, the value of the arm that ran
  CODE_BLOCK,    // [body]: a region that CODE_LEAVE can leave
  CODE_LOOP,     // [body]: repeats until something leaves it. `value` is the count of #pragma unroll, or 0
  CODE_LEAVE,    // goes to the end of the enclosing CODE_BLOCK `target`: break, continue, a forward goto
  CODE_CALL,    // [callee, arguments...]. `target`, unless it is NULL, has an operand with the span of each of the last
                // few
  CODE_RETURN,  // [] or [value]
  CODE_EXIT,    // the thread ends as if its kernel returned, however deep in calls it is
  CODE_TRAP,    // the thread or the program ends here: __trap, exit, throw
  CODE_BARRIER, // [Scope, fence flags, mask of lanes: u64, for SCOPE_WARP]
  CODE_SYNC,    // [two integers, the pointer to an mbarrier if it needs one]: the Sync `value`
  CODE_ASSUME,  // [bool], true from here on; `span` is the condition. [OP_APPLY, value]: it has that value
  // [pointers...]: code that is not understood, for the reason `text`. It may read and write whatever the operands
  // reach, and its value is unknown. In a kernel it may also hold accesses and barriers, so the kernel is incomplete.
  CODE_OPAQUE,
  CODE_KERNEL_ARGUMENTS, // [kernel]: host memory of its own, in which the arguments of its next launch are put together
  // [kernel, grid x, y, z, block x, y, z, dynamic shared bytes, arguments...]. `target`, unless it is NULL, has four
  // more as its operands: the cluster's x, y and z, and whether it may start before the launch before it has ended.
  // With `value` 1, one pointer to an array of the arguments' addresses stands for them
  CODE_LAUNCH,
} CodeKind;

typedef enum { SYMBOL_MACRO, SYMBOL_ARGUMENT, SYMBOL_SIZE } SymbolKind;
enum { LAUNCH_GRID = 1, LAUNCH_BLOCK = 4, LAUNCH_SHARED = 7, LAUNCH_ARGUMENTS = 8 };

struct Code {
  CodeKind kind;
  Scalar type;
  Op op;
  uint32_t alignment;
  // An operand that the comment gives as an enum, a flag or a byte count is any integer code that folds to a constant.
  const Code **operands;
  uint32_t operand_count;
  // Of an access: the library cuts it into requests as it likes, so it has a footprint but no cost.
  bool bulk;
  // Of an access: it is volatile, so the compiler neither fuses nor removes it.
  bool is_volatile, is_in_assembly;
  // Of an access: FENCE_IMAGE, which replaces the flag of its space, or FENCE_COLLECTIVE, which adds to it.
  uint8_t fences;
  CopyRoute route; // of a CODE_COPY
  // Of an access that completes later, or of a CODE_SYNC. Such an access to shared memory may have any length.
  Queue queue;
  int64_t value;
  const char *text;
  union {
    const Variable *variable;
    Function *function;
    const Code *target;
    const TileAccess *tile; // of an access in a tile language
  };
  Span span, source_span;
};

// The code that an address is an offset or a copy of; NULL if there is none.
static inline const Code *code_address_source(const Code *address) {
  if (address->kind == CODE_HELD) return address->target;
  if (address->kind == CODE_OFFSET || address->kind == CODE_HOLD) return address->operands[0];
  return address->kind == CODE_SEQUENCE && address->operand_count ? address->operands[address->operand_count - 1]
                                                                  : NULL;
}

// A scalar that a kernel receives: a whole parameter, or a member of a struct passed by value.
typedef struct {
  const char *name; // as the kernel would write it: "n", "args.strides[1]"
  Scalar type;
  uint32_t offset;       // in the struct
  Space space;           // that a pointer points into
  uint32_t pointee_size; // 0 if unknown
  bool is_size;          // the host shows that it is one
  Span pointee_struct;   // the definition of the struct that it points to; or nowhere
} Field;

typedef struct {
  const char *name;
  Scalar type; // SCALAR_POINTER for a reference, and for a struct, which the caller copies first
  uint32_t pointee_size, pointee_alignment; // of what a pointer points to; 0 if unknown
  bool points_to_const;                     // so a callee that is not followed leaves it alone
  uint32_t struct_size;                     // nonzero for a struct passed by value
  VEC(Field) fields;                        // for kernels only: one for a scalar, each scalar member for a struct
} Parameter;

struct Function {
  const char *name;     // unqualified
  const char *instance; // with its template arguments: "transpose<float, 32>"
  Span span;            // of the name in the definition; with the line, it identifies a kernel across instances
  // A method's object comes first, and before that the pointer through which a struct is returned.
  VEC(Parameter) parameters;
  Scalar result;
  bool is_kernel;
  bool is_parallel_loop;  // each thread is an iteration of a loop, and the compiler chooses the instructions
  bool is_tile_program;   // its code speaks of a block's tiles, and the compiler chooses the threads (tile.h)
  bool is_block_assumed;  // by the front end, which needed it to lower the body
  bool is_library;        // from the prelude
  bool is_building_block; // of a library that is read from its headers. As for the prelude, the user's call stands for
                          // its accesses
  bool builds_first;      // its first argument is where it puts its result, or the object that it constructs
  bool builds_nothing;    // and that has no data
  struct {
    uint8_t purity, shortcut;
    uint32_t argument;
    int64_t number;
  } summary;                    // purity.c finds it on first use
  bool reaches_launch;          // host code that is always worth following
  uint32_t token_count;         // host code that reaches no launch is followed only if it is short
  uint32_t max_threads;         // from launch bounds, or 0
  uint32_t required_block[3];   // or zeros
  uint32_t required_cluster[3]; // zeros if it names none; UINT32_MAX along an axis that is not understood
  uint32_t required_lanes;      // or 0
  AssumptionList assumes;       // what the front end had to settle, in the user's terms: "T is float (no launch says)"
  uint64_t route;               // of a tile program: a hash of the calls that led to its launch, equal in all variants
  const char *unread_instances; // of a kernel with other instances or launches that were left out: says why
  // Bodies are lowered on first use, by function_body. `lower` may also set the bounds and the guesses above.
  const Code *body;
  void (*lower)(Function *function);
  void *lower_context;
};

// NULL for a function that is only declared.
const Code *function_body(Function *function);
static inline void function_assume(Arena *arena, Function *function, AssumptionKind kind, const char *text) {
  assumptions_add(arena, &function->assumes, (Assumption){kind, text, NULL});
}
// Whether its code may not be that of any instance that runs.
static inline bool function_is_guessed(const Function *function) {
  return assumptions_have(function->assumes, ASSUMES_TEMPLATE) || assumptions_have(function->assumes, ASSUMES_GUESS);
}

// Builders. They copy the operand array; set any other member on the result.
Code *code_new(Arena *arena, CodeKind kind, Scalar type, uint32_t count, const Code *const *operands);
#define CODE_NEW(arena, kind, type, ...)                                                                               \
  code_new((arena), (kind), (type), COUNT_OF(((const Code *[]){__VA_ARGS__})), (const Code *[]){__VA_ARGS__})
Code *code_leaf(Arena *arena, CodeKind kind, Scalar type);
Code *code_integer(Arena *arena, Scalar type, int64_t value);
Code *code_unknown(Arena *arena, Scalar type, Scope agreeing, const char *reason);
Code *code_address(Arena *arena, const Variable *variable);
Code *code_sequence(Arena *arena, CodeList steps);
// These fold constant operands.
const Code *code_unary(Arena *arena, Op op, Scalar type, const Code *operand);
const Code *code_binary(Arena *arena, Op op, Scalar type, const Code *left, const Code *right);
const Code *code_cast(Arena *arena, Scalar type, const Code *operand);
const Code *code_offset(Arena *arena, const Code *pointer, const Code *bytes);

// Runs `code` at compile time, through calls, loops and folded variables. False unless its value is a constant number.
// A private variable that it does not itself declare is unknown.
bool code_evaluate(const Code *code, int64_t *value);
