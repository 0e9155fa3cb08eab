// flattener.h: the state and the parts of the flattener, for the files of this folder only.
#pragma once
#include "analysis/ir/flatten.h"
#include "analysis/ir/range.h"

// A number, or a pointer: an offset into `object`, which is a pointer-typed value. A pointer cast to an integer keeps
// its object, so that arithmetic on it and a cast back still name the same memory.
typedef struct {
  ValueId bits, object;
} Value;

// The conditions under which the current code runs, innermost first.
typedef struct Path {
  const struct Path *parent;
  ValueId condition, guard; // its own, and all of them together
  uint32_t depth;
} Path;

typedef struct {
  int64_t offset, size;
  Value value; // untyped data if it is not exactly one scalar
} Cell;

// The bytes of a private object that have been written, in order. Never changed once made, so states share them.
typedef struct {
  uint32_t owner; // the place that they belong to
  uint32_t count;
  Cell cells[];
} Contents;

// All that control flow carries along. Without a path, the code is not reached.
typedef struct {
  const Path *path;
  VEC(const Contents *) slots;
  uint32_t memory_version; // of the host's memory that is not followed
} State;

// The size of a cell that covers all of an object whose size may not be known.
enum { UNBOUNDED_BYTES = 1 << 30 };

enum { NAMED_PARTS = 4 };

typedef enum { PLACE_MEMORY, PLACE_PRIVATE, PLACE_FOLDED, PLACE_CACHE, PLACE_FUNCTION } PlaceKind;

// What a pointer constant can name.
typedef struct {
  PlaceKind kind;
  Object object;
  const Variable *variable;
  uint32_t slot;             // of a private one
  const Contents *unwritten; // what a private one starts with
  const Contents *folded;    // of a folded one, or a cache
  Function *function;
  const Contents *uploaded;          // of memory: the descriptors that the host has copied there; or NULL
  const Function *uploaded_writer;   // the kernel that may have changed them since
  ValueId first_values[NAMED_PARTS]; // that were stored to a private one: to a scalar, or to a short vector's parts
  bool is_reassigned;
  uint32_t unset_mark; // the place of a bool that holds until any of it is written; or 0
  bool has_gaps;       // a part that has no cell may have been written all the same
} Place;

// A `break` or a `return` that has been taken: its state waits to be joined at the end of its block or call.
typedef struct {
  uint32_t region; // its index in `regions`
  State state;
  Value value;
} PendingExit;

typedef struct {
  const void *key;
  const void *previous;
} Shadowed;

// A pointer to memory in an argument of the user's call of a library.
typedef struct {
  Value pointer;
  Span span;
} HeldPointer;

typedef VEC(HeldPointer) HeldPointerList;

typedef struct Frame {
  const struct Frame *caller;
  Function *function;
  uint32_t recursion; // how many callers are the same function
  const Value *arguments;
  uint32_t argument_count;
  uint32_t region;
  CallChain *via;
  Span library_call;    // where the user called the library function that this frame is inside
  HeldPointerList held; // at that call
  uint32_t depth;
} Frame;

static inline void frame_note_thread_id(const Frame *frame) {
  for (; frame; frame = frame->caller) {
    if (frame->via) frame->via->reads_thread = true;
  }
}

// A launch as the host's values describe it.
typedef struct {
  Function *kernel;
  Span span;
  const Path *path;
  Value shape[LAUNCH_ARGUMENTS];
  ValueId cluster[3], overlaps; // 0 without attributes
  bool follows_directly;        // the launch before it in the list
  VEC(Value) arguments;         // one per Field, then one per upload
  UploadList uploads;
  Map extents; // `host_extents` as it was then: another branch may give a tensor another type
} HostLaunch;

typedef enum { MODE_KERNEL, MODE_HOST, MODE_CONSTANT } Mode;
typedef VEC(uint32_t) PlaceList;

typedef struct {
  Arena *arena;
  Mode mode;
  const Shape *shape;
  Graph graph;
  VEC(Place) places;
  VEC(Site) sites;
  UnknownList unknowns;
  ValueList effects;
  ArithmeticList arithmetic;
  VEC(HostLaunch) launches;
  ValueId grid[3], shared_bytes;
  ValueId block[3];        // along the axes where the shape only gives a limit
  uint32_t dynamic_shared; // the place of the first `extern __shared__` array
  Map host_loads;          // what host code has read from memory, by the place and its version
  uint32_t memory_versions;
  Map last_loads, earlier_loads; // the last of those by the place alone; and by each, the one before it
  bool stores_pointers, follows_null, breaks_host_check, reads_warp_size, reads_cluster, starts_early;
  uint32_t cluster[3]; // zeros if it is too large
  bool cluster_is_guessed;
  bool is_spinning;           // in a loop that only polls an mbarrier, so that each poll is a wait
  const Path *running_launch; // of the last launch, until the host may have waited for it
  uint32_t set_arguments;     // the private place that holds those of all kernels
  PlaceList upload_targets;
  VEC(Function *) skipped; // host functions that reach a launch and were not followed, and all that they were given

  State state;
  Frame frame;
  uint32_t loop;
  VEC(const Code *) regions; // the open blocks; NULL for a call
  VEC(PendingExit) departures;
  uint32_t endings;     // how many paths have ended the thread
  uint32_t unroll_loop; // the innermost loop whose counter has indexed private data that is worth tracking

  Map bindings; // private variables and held values, by their Variable or Code
  VEC(Shadowed) shadowed;
  Map lasting_places; // by Variable, Function or Code
  Map site_indices;
  Map host_extents; // in bytes, by the object of a pointer that the host did not allocate
  Map definitions;  // what an OP_APPLY stands for, such as a size of a tensor that the host made
  Map unset_marks;  // their Variables, by that of what they mark
  Map loop_hints;
  Map unrolled_trips;      // by loop: how many it had when it was last unrolled
  Map forgotten;           // of the host: the Contents that each unknown has replaced
  Map fast_divisors;       // by the magic number
  Map carried_places;      // PlaceList by OP_CARRIED
  VEC(Function *) entered; // the host functions that reach a launch and were run to their end

  HeldPointerList held; // for the call that is about to start
  Span argument;        // for the access that is being emitted
  Span marked;          // of the expression that is running for a probe

  uint32_t steps, step_limit, depth;
  const char *refusal; // the limit that was passed
} Flattener;

// run.c
void flattener_init(Flattener *flattener, Arena *arena, Mode mode, const Shape *shape);
Value flatten_code(Flattener *flattener, const Code *code);
Value flatten_call(Flattener *flattener, Function *function, const Value *arguments, uint32_t count, Span span);
// Runs `code` and converts its value; a pointer gives its address.
ValueId flatten_number(Flattener *flattener, const Code *code, Scalar type);
void flattener_bind(Flattener *flattener, const void *key, const void *value);
// `formula` may be 0.
ValueId unknown_named(Flattener *flattener, Unknown unknown, ValueId formula);

// effect.c
// The number of the site, placed where the user wrote it.
uint32_t site_here(Flattener *flattener, Site site);
// Places the site where the user wrote it, and appends the instruction under the current path.
ValueId emit_effect(Flattener *flattener, Instruction instruction, Site site);
ValueId emit_unknown(Flattener *flattener, Scalar type, Scope agreeing, const char *reason);
Value unknown_value(Flattener *flattener, Scalar type, const char *reason, const Code *origin);
void emit_opaque(Flattener *flattener, Span span, const char *reason);

// Marks the value of `code` for the probe, if it is an integer.
void emit_mark(Flattener *flattener, const Code *code, Value value);

// state.c
static inline void state_change_memory(Flattener *flattener, State *state) {
  state->memory_version = ++flattener->memory_versions;
}
const Path *path_extend(Flattener *flattener, const Path *path, ValueId condition);
// The conditions of `path` that its ancestor lacks.
ValueId path_since(Flattener *flattener, const Path *path, const Path *ancestor);
// Replaces selects that the current path decides.
ValueId path_simplify(const Flattener *flattener, ValueId id);
// False if the current path plainly rules the condition out.
bool path_may_meet(const Flattener *flattener, ValueId condition);
State state_copy(Flattener *flattener, const State *state);
// Joins another state, and its value, into the current one.
void state_join(Flattener *flattener, Value *value, const State *other, Value other_value);
Value value_select(Flattener *flattener, ValueId condition, Value if_true, Value if_false);

// A point where control splits, and comes together again.
typedef struct {
  const Path *path;
  uint32_t departures, endings;
} Fork;
Fork fork_open(const Flattener *flattener);
// Goes back to the fork's own path if no thread has left for somewhere else.
void fork_close(Flattener *flattener, Fork fork);

// feasible.c
// False if its comparisons of one number with constants contradict each other.
bool path_is_feasible(const Graph *graph, const Path *path);

// contents.c
const Contents *contents_new(Flattener *flattener, uint32_t owner, const Cell *cells, uint32_t count);
// No value if nothing was written there.
Value contents_read(Flattener *flattener, const Contents *contents, int64_t offset, Scalar type);
// The cells that lie in a range, with offsets from its start.
const Contents *contents_slice(Flattener *flattener, const Contents *contents, int64_t offset, int64_t size);
// Replaces a range with the cells of `slice`.
const Contents *contents_splice(Flattener *flattener, const Contents *contents, int64_t offset, int64_t size,
                                const Contents *slice);
const Contents *contents_write(Flattener *flattener, const Contents *contents, Cell cell);
const Contents *contents_select(Flattener *flattener, ValueId condition, const Contents *if_true,
                                const Contents *if_false);
// One value that depends on all the cells.
ValueId contents_digest(Flattener *flattener, const Contents *contents);

// place.c
uint32_t place_add(Flattener *flattener, Place place);
Value place_pointer(Flattener *flattener, uint32_t place);
uint32_t place_declare(Flattener *flattener, const Variable *variable);
uint32_t place_of_variable(Flattener *flattener, const Variable *variable);
uint32_t place_of_function(Flattener *flattener, Function *function);
// The contents of a private or folded place; NULL for any other.
const Contents *place_contents(Flattener *flattener, uint32_t index);
void place_update(Flattener *flattener, uint32_t index, const Contents *contents);
// Forgets the private memory that a pointer reaches, directly or through other pointers.
void place_forget(Flattener *flattener, Value pointer, const char *reason);
// Adds the places that `object` may be; false if it may also be one that is not known.
bool place_candidates(Flattener *flattener, ValueId object, PlaceList *places);

// unset.c
void unset_declare(Flattener *flattener, uint32_t place);
// `leaves_gaps` unless the write makes a cell of all that it covers.
void unset_note_write(Flattener *flattener, uint32_t place, bool leaves_gaps);
void unset_note_library_call(Flattener *flattener, const Function *function, const Value *arguments, uint32_t count);
// What a load of a private place gives, as an OP_UNSET if some threads may not have written it.
Value unset_read(Flattener *flattener, uint32_t place, Value value, Scalar type, Span span);

// operate.c
// The representation of a scalar: pointers have i64 offsets.
static inline Scalar bits_type(Scalar type) { return type == SCALAR_POINTER ? SCALAR_I64 : type; }
// A value as a plain number: a pointer's address.
ValueId value_number(Flattener *flattener, Value value);
// For value_convert alone, when there is something to do.
Value value_change_type(Flattener *flattener, Value value, Scalar type, const Code *origin);
// Converts a value. `origin` is the code that a pointer made from a plain number is named after.
static inline Value value_convert(Flattener *flattener, Value value, Scalar type, const Code *origin) {
  bool has_type = value.bits && graph_type(&flattener->graph, value.bits) == bits_type(type) &&
                  (type == SCALAR_POINTER) == (value.object != 0);
  return has_type || type == SCALAR_VOID ? value : value_change_type(flattener, value, type, origin);
}
Value flatten_operation(Flattener *flattener, const Code *code);
// Lists `value` among the kernel's arithmetic if `code`, which gave it, is a product or widens an integer.
void note_arithmetic(Flattener *flattener, const Code *code, Value value, Span span);

// fast_division.c
// The division that `left op right` completes, or 0.
ValueId fast_division(Flattener *flattener, Op op, ValueId left, ValueId right);

// access.c
Value flatten_access(Flattener *flattener, const Code *code);
// An operation on the mbarrier that `pointer` names.
void access_mbarrier(Flattener *flattener, Value pointer, Site site, ValueId first, ValueId second);

// arguments.c
// `arguments` are the values of the CODE_CALL's.
HeldPointerList pointers_in_arguments(Flattener *flattener, const Code *call, const Value *arguments);
// Nowhere if the frame's library call has no argument that points into the object.
Span argument_of_access(const Flattener *flattener, ValueId object, ValueId offset);

// sync.c
void flatten_barrier(Flattener *flattener, const Code *code);
Value flatten_sync(Flattener *flattener, const Code *code);
Value flatten_cluster_size(Flattener *flattener, const Code *code);
Value flatten_shared_pointer(Flattener *flattener, const Code *code);
// How many blocks the cluster has. If that is past the limit, the kernel becomes incomplete.
uint32_t cluster_blocks(Flattener *flattener, Span span);

// loop.c
void flatten_loop(Flattener *flattener, const Code *code);

// host.c
void flatten_launch(Flattener *flattener, const Code *code);
Value flatten_kernel_arguments(Flattener *flattener, const Code *code);
// Notes a call of `function` that is not followed.
void host_skip_call(Flattener *flattener, Function *function, const Value *arguments, uint32_t count);
// Whether it passes one object for two pointers.
bool launch_has_aliases(const Flattener *flattener, const HostLaunch *launch);

// uploads.c
void flatten_upload(Flattener *flattener, const Code *code);
void pass_uploads(Flattener *flattener, HostLaunch *launch);
// What private memory, or an upload, holds `offset` bytes past a constant pointer; or no value.
Value read_fixed(Flattener *flattener, Value pointer, int64_t offset, Scalar type);

// host_values.c
// The bounds of an integer wherever the path leads, if nothing overflows.
Range host_range(const Flattener *host, const Path *path, ValueId id);
// The constant that it would be, had the calls that were not followed changed nothing.
bool host_former_value(Flattener *host, const Path *path, ValueId id, int64_t *value);

// growth.c
// Why a host's value is not known, where it may be any size.
#define FROM_CALLER "the caller decides it"
#define FROM_CALLERS_MEMORY "it is read from the caller's memory"
bool host_points_to_callers(const Flattener *host, ValueId object);
// The one size that both values are computed from; or 0.
ValueId host_common_size(const Flattener *host, ValueId first, ValueId second);
// Fills in how the launch's extents grow, and whether it asks the device.
void launch_find_growth(Launch *launch, const Flattener *host, const HostLaunch *source);

// launch.c
static inline const char *block_size_name(int axis) {
  return axis == 0 ? "blockDim.x" : axis == 1 ? "blockDim.y" : "blockDim.z";
}
// `previous` is the import of the launch that it follows directly, or NULL.
const Launch *launch_import(Arena *arena, Flattener *host, const HostLaunch *source, const Launch *previous);

// compact.c
const Kernel *kernel_compact(Arena *arena, const Flattener *flattener);
