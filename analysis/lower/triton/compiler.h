// compiler.h: the parts of the Triton front end. host/ follows tensors and sizes to each launch, and kernel/ compiles
// the kernel for it.
// Bad input: a function here that gives NULL or an absent value did not understand its arguments, and its caller makes
//            the kernel incomplete.
#pragma once
#include "analysis/ir/range.h"
#include "analysis/lower/python/library.h"
#include "analysis/lower/triton/tile.h"

// The sizes of a tensor, which the tensors like it share.
typedef struct {
  int rank; // -1 until code shows it
  Value along[MAX_AXES];
  Value whole;      // the unknown that `.shape` gives until then; its members are the sizes that were asked for
  const char *name; // of the tensor
  Value elements;   // absent until then, unless it was asked for
} TensorSizes;

typedef struct Tensor {
  UnknownValue identity;
  TensorSizes *sizes;
  Value strides[MAX_AXES];  // absent if it is contiguous
  Value type;               // a VALUE_TYPE or an unknown
  struct Tensor *owner;     // of its memory: itself, unless it is a view
  Value start;              // in the owner, in elements
  bool is_permuted;         // its strides are those of a contiguous one, in another order
  bool is_layout_assumed;   // it comes from a caller that was not seen
  struct Tensor *either[2]; // of an owner that stands for two tensors: theirs, or NULL
  int last_stride;          // the highest axis whose stride was asked for, while the rank is not known
} Tensor;

typedef enum { MEASURE_NONE, MEASURE_AXIS, MEASURE_MERGED_AXES } Measure;

// Something that holds when the host gets to where it is.
typedef struct {
  const Code *condition;
  const Names *scope; // of the function that it holds in, or NULL
  const Guess *guess; // if it only holds for the sizes that were guessed
  bool is_lower_bound;
} Premise;

// What a launch passes for one parameter, or for one part of it, and what the kernel's code shows about that.
struct KernelArgument {
  const char *name;
  Value value;
  const DataType *declared; // by an annotation, or NULL
  uint32_t position;
  bool is_constexpr, is_unspecialized;
  bool is_pointer, holds_pointers, holds_integers, is_size_of_tile, is_unit_stride;
  Value guess;          // the constant that it is taken to be, or absent
  uint64_t hash;        // of its tile
  const DataType *type; // as the kernel gets it; NULL if it is compiled in
};

typedef VEC(KernelArgument *) KernelArguments;

typedef struct {
  Span span;
  Value grid[3]; // absent where it is not known
  KernelArguments arguments;
  uint32_t threads;
} TileLaunch;

// A load, a store or an atomic, whose code is filled in once the whole kernel has been read.
typedef struct TileUse {
  AccessKind kind;
  AtomicOp atomic;
  Scope scope;
  Span span;
  Tile *pointer, *mask, *value, *compared, *result; // all of one shape
  bool is_bulk, is_volatile, is_in_loop, has_open_stride;
  Code *code, *version; // the second is an operand of what a load gives
  // Its layout: the axes from the fastest, and in elements, its own width, a thread's run and the vector.
  uint8_t order[MAX_RANK];
  int64_t width, run, vector;
  const struct TileUse *user; // whose layout it takes, along the user's axis `user_axis`; or NULL
  uint32_t user_axis;
  // Where nothing is guessed there is no layout, and these stand for it.
  const Code *lengths[MAX_RANK];
  bool has_own_threads, is_harmless; // it shares threads with no other access; nothing writes what it reads
} TileUse;

// A return from a helper, in branches.
typedef struct {
  TileList conditions; // the innermost first
  Value value;
} EarlyReturn;

// One attempt at a kernel. Another follows if it `has_learned` something about the arguments.
typedef struct {
  KernelBuilder base;
  KernelArguments arguments;
  uint32_t threads;
  Span launch;
  TileList tiles;   // in the order in which they were made
  TileList lengths; // that are not known
  VEC(TileUse) uses;
  VEC(Code *) exchanges; // where threads hand elements to each other, as in a reduction
  VEC(EarlyReturn) returns;
  Map constants;         // the tiles of unknown globals
  KernelArgument *clash; // a flag that is not known, and whose arms leave a name with values that do not fit together
  Span factor;           // for the product that is being made
  uint32_t loops, visits;
  uint32_t waits; // its atomics and volatile loads so far
  bool has_several_axes, has_learned;
} TileKernel;

typedef struct {
  Evaluator evaluator;
  VEC(Premise) premises;
  bool has_lost_premises;    // past their limit
  Value default_type;        // of a new tensor
  Map tensors, sizes;        // of an unknown that is used as a tensor, and of one that is a tensor's shape
  Map contiguous, originals; // of an unknown that a decorator makes contiguous, the result; and the other way
  Map contiguity_tests;      // the tensor that each symbol says is contiguous
  Map wrappers;              // by definition: which parameters its decorators make contiguous
  struct WrapperProbe *probe;
  Map powers;        // the symbol for each formula's next power of two
  Map measures;      // the Measure of each symbol that is a size of a tensor from a caller
  Map stride_owners; // the tensor of each stride that is a symbol, if it is its highest so far
  Map usual_sizes;   // what each symbol is taken to be, where a tile needs a number
  Map tile_guesses;  // the texts of those guesses
  Map launches;      // by a hash of what tells them apart
  Map launch_counts; // by definition
  VEC(Function *) functions;
} Triton;

static inline Triton *triton(Evaluator *self) { return (Triton *)self; }
static inline TileKernel *tile_kernel(const Evaluator *self) { return (TileKernel *)self->kernel; }

// types.c
extern const DataType tr_bool, tr_int32, tr_int64, tr_float32, tr_guessed_float;
Value tr_find_name(Evaluator *self, const char *module, const char *name);
Value tr_type_value(const DataType *type);
// NULL if the value is no type.
const DataType *tr_as_type(Value value);
const DataType *tr_pointer_to(Evaluator *self, const DataType *pointee);
Value tr_type_member(Evaluator *self, const DataType *type, const char *name);
extern const LibraryEntry tr_type_functions[];

// kernel/tiles.c
// Completes the node, and computes it now if its elements are all the same.
Tile *tr_add_tile(Evaluator *self, Tile tile);
Tile *tr_scalar(Evaluator *self, const DataType *type, const Code *code);
Tile *tr_constant(Evaluator *self, const DataType *type, int64_t value);
// NULL if the value is no number.
Tile *tr_tile(Evaluator *self, Value value);
Tile *tr_broadcast(Evaluator *self, Tile *tile, TileShape shape);
// Gives the tiles that are not NULL one shape. False if theirs do not fit.
bool tr_broadcast_all(Evaluator *self, Tile **tiles, uint32_t count);
Tile *tr_new_axis(Evaluator *self, Tile *tile, int64_t axis);
Value tr_tile_item(Evaluator *self, Tile *tile, ValueVector indices);
// A value that depends on both, either of which may be NULL.
const Code *tr_join_digests(Evaluator *self, const Code *first, const Code *second);

// kernel/operators.c
Tile *tr_cast(Evaluator *self, Tile *tile, const DataType *type);
Tile *tr_binary(Evaluator *self, Op op, Value left, Value right);
Tile *tr_select(Evaluator *self, Tile *condition, Value if_true, Value if_false);
Tile *tr_not(Evaluator *self, Tile *tile);
// An elementwise function of which only the name is known.
Tile *tr_apply(Evaluator *self, const char *name, const DataType *type, ValueVector operands);
Value tr_operate(Evaluator *self, const char *spelling, Value left, Value right);
Value tr_evaluate_product(Evaluator *self, const Phrase *phrase);
Value tr_evaluate_unary(Evaluator *self, const Phrase *phrase);

// kernel/inference.c. Each gives something of the kind that is needed, and may ask for another attempt.
Tile *tr_as_pointer(Evaluator *self, Value value);
Tile *tr_as_integer(Evaluator *self, Tile *tile);
// Of an argument that is a tuple, though no launch shows its items. NULL if it cannot be one.
Tile *tr_tuple_item(Evaluator *self, Tile *tuple, Value index);
bool tr_as_size(Evaluator *self, Value value, int64_t *size);
// For pointers that are not known to be neighbours along any axis. True if a stride that is not known spreads them.
bool tr_infer_unit_stride(Evaluator *self, Tile *pointer);
bool tr_depends_on(Evaluator *self, Tile *tile, const Tile *source);
// Adds the arguments that a pointer may come from.
void tr_find_bases(Evaluator *self, Tile *pointer, KernelArguments *bases);

// kernel/lengths.c
// From a list of sizes, or from the sizes themselves.
bool tr_as_shape(Evaluator *self, ValueVector sizes, TileShape *shape);
// The value of one of a shape's sizes.
Value tr_length(Evaluator *self, int64_t size);

// kernel/functions.c and kernel/shapes.c
extern const LibraryEntry tr_tile_functions[], tr_shape_functions[];
Value tr_call_elementwise(Evaluator *self, Call *call);
Value tr_tile_member(Evaluator *self, Value value, const char *name);
// The arguments from `first` on.
static inline ValueVector tr_arguments_from(const Call *call, uint32_t first) {
  uint32_t count = call->arguments.count > first ? call->arguments.count - first : 0;
  return (ValueVector){count ? call->arguments.items + first : NULL, count, count};
}

// kernel/accesses.c
extern const LibraryEntry tr_access_functions[];
// `other` is what a load gives where its mask is off; it may be absent.
Value tr_access(Evaluator *self, TileUse use, Value other);
void tr_note_exchange(Evaluator *self);

// kernel/blocks.c
extern const LibraryEntry tr_block_functions[];
Value tr_block_access(Evaluator *self, Call *call, AccessKind kind);
Value tr_block_member(Evaluator *self, Value block, const char *name);
void tr_set_block_member(Evaluator *self, Value block, const char *name, Value value);

// kernel/branches.c
Flow tr_compile_branch(Evaluator *self, const Phrase *branch, Value condition, bool is_static);
Flow tr_compile_return(Evaluator *self, const Phrase *statement);
Value tr_evaluate_choice(Evaluator *self, const Phrase *phrase);
Value tr_evaluate_logic(Evaluator *self, const Phrase *phrase);
Value tr_call_helper(Evaluator *self, Value helper, Call *call);
// As a scalar bool that every thread needs.
Tile *tr_condition(Evaluator *self, Value value);

// kernel/loops.c
Flow tr_compile_loop(Evaluator *self, const Phrase *loop);

// kernel/axis_facts.c and kernel/layouts.c
void tr_find_axis_facts(TileKernel *kernel);
void tr_choose_layouts(Evaluator *self);
TileAccess *tr_describe_layout(Evaluator *self, const TileUse *use);

// strides.c
void tr_describe_stride(Arena *arena, const Tile *pointer, uint32_t axis, TileAxis *described);

// kernel/elements.c
typedef struct {
  Evaluator *evaluator;
  CodeList *steps;
  Map known;
} Elements;
// Adds what computes the element to the steps.
const Code *tr_element(Elements *elements, const Tile *tile, const Code *const *coordinates);
// The code of a TILE_OPERATE or a TILE_OFFSET, given its operands'.
const Code *tr_operation(Evaluator *self, const Tile *tile, const Code *const *operands);
// What a load gives where its mask is off and it has no `other`.
const Code *tr_undefined(Evaluator *self, CodeList *steps, const Tile *loaded);

// kernel/ordering.c and kernel/emit.c
void tr_order_threads(Evaluator *self, Function *function);
void tr_emit_accesses(Evaluator *self, Function *function);

// kernel/instances.c
KernelArguments tr_kernel_arguments(Evaluator *self, PassedVector passed, Value unspecialized);
// The function still lacks its parameters, which are the arguments that now have a type.
Function *tr_compile(Evaluator *self, const Closure *kernel, PassedVector passed, const TileLaunch *launch);
void tr_assume_guess(Evaluator *self, Function *function, const Guess *guess);

// host/sizes.c
TensorSizes *tr_unknown_sizes(Evaluator *self, const char *tensor);
TensorSizes *tr_known_sizes(Evaluator *self, ValueVector along);
void tr_settle_rank(Evaluator *self, TensorSizes *sizes, int64_t rank);
Value tr_new_size(Evaluator *self, const char *name, Measure measure);
Value tr_size_along(Evaluator *self, TensorSizes *sizes, int64_t axis);
Value tr_element_count(Evaluator *self, TensorSizes *sizes);
Value tr_shape_value(Evaluator *self, TensorSizes *sizes);
Value tr_stride_along(Evaluator *self, Tensor *tensor, int64_t axis);

// host/tensors.c and host/views.c
extern const LibraryEntry tr_tensor_functions[], tr_view_functions[];
Tensor *tr_new_tensor(Evaluator *self, TensorSizes *sizes, Value type);
// An unknown becomes a tensor that a caller gave. NULL for anything else that is none.
Tensor *tr_as_tensor(Evaluator *self, Value value);
// NULL unless it is a tensor, or an unknown that has been used as one.
Tensor *tr_known_tensor(Evaluator *self, Value value);
static inline Value tensor_value(Tensor *tensor) {
  return tensor ? (Value){.kind = VALUE_ARRAY, .foreign = tensor} : PY_ABSENT;
}
Value tr_tensor_member(Evaluator *self, Value object, const char *name, bool is_called);
Value tr_tensor_item(Evaluator *self, Tensor *tensor, ValueVector indices);
void tr_note_unpacking(Evaluator *self, const Phrase *assignment);
// The tensor itself, if it is known to be.
Tensor *tr_contiguous(Evaluator *self, Tensor *tensor);
// From a shape, a list of sizes, or the sizes themselves.
TensorSizes *tr_as_sizes(Evaluator *self, ValueVector given);

// host/wrappers.c
void tr_apply_wrappers(Evaluator *self, const Closure *closure, PassedVector arguments);
// False unless the callee is what a decorator was given to wrap.
bool tr_call_wrapped(Evaluator *self, Value callee, const Call *call);

// host/alternatives.c
Value tr_either_tensor(Evaluator *self, Value unknown, Value first, Value second);
// Gives arguments that may be one tensor the same memory. False if that cannot be said.
bool tr_share_alternatives(Evaluator *self, KernelArguments arguments);

// host/premises.c
void tr_add_premise(Evaluator *self, Value condition);
Flow tr_run_host_branch(Evaluator *self, const Phrase *branch, Value condition);
Value tr_evaluate_host_logic(Evaluator *self, const Phrase *phrase);
// What a tile's length is taken to be, in this variant of the guesses.
int64_t tr_usual_length(const Evaluator *self, bool is_one_of_several);
// The power of two that a size is taken to round up to. Its symbols that have no usual value yet get `usual`.
Value tr_guess_power_of_two(Evaluator *self, Value size, int64_t usual, const char *name);
// A descriptor's length along one axis, which is guessed unless it is a constant.
Value tr_settle_length(Evaluator *self, Value length);
bool tr_usual_value(Evaluator *self, const Code *formula, int64_t *value);
bool tr_premise_applies(const Evaluator *self, const Premise *premise);
extern const LibraryEntry tr_size_functions[];

// host/launches.c
extern const LibraryEntry tr_launch_functions[];
// Absent unless the value is a kernel.
Value tr_launcher(Evaluator *self, Value kernel, Value grid);
Value tr_decorate(Evaluator *self, Value decorator, Value kernel);
void tr_launch(Evaluator *self, Value launcher, const Call *call);

// host/hosts.c
uint64_t tr_launch_hash(Evaluator *self, const TileLaunch *launch);
// Gives the kernel its parameters, and the program a host function that launches it.
void tr_add_host(Evaluator *self, Function *kernel, const TileLaunch *launch);
