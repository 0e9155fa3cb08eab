// kernel.h: one instance of a kernel under one launch, as predicated SSA. There are no calls and no branches: every
// effect has a guard, joins are selects, and loops are the only regions. Private memory has become values.
// Memory: a kernel lives in the arena that it was flattened into. It is read-only.
#pragma once
#include "analysis/ir/graph.h"
#include "analysis/ir/positions.h"
#include "analysis/ir/tile.h"
#include "analysis/targets/target.h"

// What allocations are taken to be aligned to, where the language promises less.
enum { ALLOCATION_ALIGNMENT = 256, SHARED_ALIGNMENT = 16 };

typedef enum {
  OBJECT_NULL,
  OBJECT_VARIABLE,
  OBJECT_ARGUMENT, // what a pointer parameter points to
  OBJECT_LOADED,   // what a pointer that came from memory points to; offsets include that pointer, times its alignment
} ObjectKind;

// Memory that the kernel can reach. Objects with one `storage` lie in one allocation, each from its own `start` on.
typedef struct {
  ObjectKind kind;
  const char *name;
  Span span;
  Space space;
  uint32_t storage;       // the index of the first object in the same allocation
  int64_t start;          // in bytes
  ValueId size;           // of the allocation in bytes, if known
  uint32_t alignment;     // of the allocation
  bool alignment_assumed; // the language promises less
  bool is_layout_guessed;
  bool may_be_null;
  bool is_open_to_peers;     // shared memory that other blocks of the cluster reach
  const char *previous_name; // see Argument
  bool is_still_written;     // perhaps, by the launch before this one, until a SYNC_PREVIOUS_GRID
  bool is_dynamic;           // shared memory that the launch sizes
  uint32_t element_size;     // 0 if unknown
  Span element_struct;       // see Field
  VEC(int64_t) extents;      // of a declared array
} Object;

typedef struct CallChain {
  Span span;
  const struct CallChain *caller;
  bool reads_thread; // the callee asks for the thread's id itself
} CallChain;

SpanList calls_outermost_first(Arena *arena, const CallChain *innermost);

// The source of an effect. Unrolling, or a pointer with several objects, gives a site several instructions.
typedef struct {
  Span span;
  const CallChain *via; // the innermost call first
  const char *reason;   // of an OP_OPAQUE, or of an OP_EXIT that is no return
  AccessKind kind;
  uint32_t size, alignment;
  bool bulk, is_volatile;
  bool is_unfused;   // the compiler joins it with no neighbour
  bool by_rows;      // each lane only names a row that the warp loads, as in ldmatrix
  CopyRoute route;   // of both sides of a copy
  Queue queue;       // of an access that completes later, or of a `sync`
  Sync sync;         // of an OP_SYNC, or of an access to an mbarrier
  bool has_length;   // it is known only at run time, and `size` is the least
  uint32_t streamed; // if not 0, a unit beside the lanes moves this many bytes for each, in one run
  AtomicOp atomic;
  Scope scope;            // of an atomic or a barrier
  uint32_t fences;        // that a barrier orders, or that order an access
  const TileAccess *tile; // NULL unless it is an access in a tile language
} Site;

typedef enum {
  UNKNOWN_ARGUMENT,
  UNKNOWN_SIZE,    // an argument that is known to be a size or a pitch
  UNKNOWN_GRID,    // a size of the grid
  UNKNOWN_BLOCK,   // a size of the block, as the host has it
  UNKNOWN_SYMBOL,  // a macro or a template argument
  UNKNOWN_DIVISOR, // what a magic number divides by
} UnknownKind;

// What an OP_PARAMETER stands for.
typedef struct {
  UnknownKind kind;
  const char *name;
  Scalar type;
  // What the host set it to, or the most that it checked it to be, before a call that is not followed may have changed
  // it. An error must hold for it too.
  bool has_former_value;
  int64_t former_value;
} Unknown;

typedef VEC(Unknown) UnknownList;

// A variable that is set once, and so can stand for its value.
typedef struct {
  ValueId value;
  const char *name;
} ValueName;

// A place that makes a product of integers, or that widens a 32-bit integer by choice: a cast, or a 64-bit variable.
typedef struct {
  ValueId value;
  bool is_widened; // there; else it is the product
  Span span;
} Arithmetic;

typedef VEC(Arithmetic) ArithmeticList;

typedef struct {
  Graph graph;
  VEC(ValueName) names;
  ArithmeticList arithmetic;
  VEC(Object) objects;
  VEC(Site) sites;
  UnknownList unknowns;
  ValueList effects; // every instruction with a guard, in program order; an OP_LOOP follows its body
  uint32_t block[3]; // zeros while the shape is being guessed
  ValueId grid[3];
  uint32_t cluster[3]; // in blocks; ones if the kernel does not depend on it
  bool cluster_is_guessed;
  bool starts_early;                    // see Launch
  bool has_pending_accesses;            // some complete later than they are issued
  bool has_partial_barriers;            // threads wait for some others, and not for the whole block
  bool reads_thread[3], reads_block[3]; // it depends on the id or the size along that axis
  bool reads_lanes;                     // it depends on how wide a warp is
  bool grid_assumed[3];                 // to be 1
  bool stores_pointers;                 // so a loaded pointer may point anywhere
  bool breaks_host_check;               // the host would not launch it with this shape
  bool follows_null;                    // it uses a pointer that is null
  bool is_explained;                    // its facts include each index, taken apart
  uint32_t steps;                       // that flattening it took
  const Target *target;
  int64_t max_elements; // that a buffer may hold, if the user says; or 0
  const PositionNames *positions;
  bool exited_threads_excused; // a barrier does not wait for a thread that has returned
  bool zeroes_shared;
  bool shape_is_guessed; // the block, or the width of a warp
  bool block_is_limit;   // it stands for every block up to that size, so it can be proved but not run
} Kernel;

static inline const Instruction *kernel_at(const Kernel *kernel, ValueId id) { return graph_at(&kernel->graph, id); }
static inline const Loop *kernel_loop(const Kernel *kernel, uint32_t loop) { return &kernel->graph.loops.items[loop]; }
static inline const Site *kernel_site(const Kernel *kernel, ValueId id) {
  return &kernel->sites.items[kernel_at(kernel, id)->value];
}
// The object of an OP_ACCESS or an OP_BASE_ADDRESS.
static inline const Object *kernel_object(const Kernel *kernel, ValueId id) {
  return &kernel->objects.items[kernel_at(kernel, kernel_at(kernel, id)->operands[0])->value];
}
// Whether the effect is a barrier, or part of one.
static inline bool kernel_waits_for_others(const Kernel *kernel, ValueId id) {
  Op op = kernel_at(kernel, id)->op;
  return op == OP_BARRIER || ((op == OP_SYNC || op == OP_ACCESS) && sync_is_partial(kernel_site(kernel, id)->sync));
}
// Whether it is shared memory whose size the code fixes.
static inline bool object_is_static_shared(const Kernel *kernel, const Object *object, int64_t *size) {
  return object->space == SPACE_SHARED && !object->is_dynamic && graph_is_constant(&kernel->graph, object->size, size);
}
static inline uint32_t kernel_threads(const Kernel *kernel) {
  return kernel->block[0] * kernel->block[1] * kernel->block[2];
}
static inline uint32_t kernel_warps(const Kernel *kernel) {
  return (kernel_threads(kernel) + kernel->target->lanes - 1) / kernel->target->lanes;
}
// Which threads share a warp follows from the block's width, unless it has one row.
static inline bool kernel_knows_warps(const Kernel *kernel) {
  return !kernel->block_is_limit || kernel_threads(kernel) == kernel->block[0];
}
static inline uint32_t kernel_cluster_blocks(const Kernel *kernel) {
  return kernel->cluster[0] * kernel->cluster[1] * kernel->cluster[2];
}
// Splits a thread's number in its block into its ids.
void kernel_thread_ids(const Kernel *kernel, uint32_t thread, uint32_t ids[3]);
// The OP_CARRIED that a loop counts with: the first that its condition reads. 0 if there is none.
ValueId kernel_loop_variable(const Kernel *kernel, uint32_t loop);
// The name of that variable; NULL if it has none.
const char *kernel_loop_name(const Kernel *kernel, uint32_t loop);
// Whether the OP_THREAD_ID or OP_BLOCK_ID along an axis goes into nothing but a test for 0.
bool kernel_only_tests_zero(const Kernel *kernel, Op id, int axis);
// The first OP_OPAQUE, or 0 if the kernel is understood in full.
ValueId kernel_first_opaque(const Kernel *kernel);
// The OP_EXIT at which every thread traps before it touches memory, or 0.
ValueId kernel_certain_trap(const Kernel *kernel);
// Of all that facts depend on, which leaves out where things are written.
uint64_t kernel_hash(const Kernel *kernel);
