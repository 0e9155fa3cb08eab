// model.h: a flattened kernel restated in terms: each value as a formula over thread and block ids, loop counters,
// unknowns and loaded data. Values are translated when they are first asked for.
// Memory: all lives in the arena given to model_create, and borrows the kernel.
#pragma once
#include "analysis/ir/kernel.h"
#include "analysis/terms/evaluate.h"

typedef struct {
  Range range;
  Congruence congruence;
  bool is_size;       // the code uses it as a loop bound, a guard's upper limit, a divisor or a launch extent
  bool is_multiplier; // it scales an index
} UnknownModel;

typedef struct {
  enum { LOOP_UNSOLVED, LOOP_SOLVING, LOOP_SOLVED } progress;
  const Term *counter; // how many trips went before this one
  const Term *passes;  // at most this many trips go round again; NULL if that is not known
  bool passes_exact;
  const Term *least_passes; // the least of its tests' bounds, if each has one: then exactly this many trips go round
  bool tests_first;         // no effect runs in the trip that ends the loop, so there `counter < passes`
  bool needs_bound;         // guards alone do not keep the counter within `passes`
} LoopModel;

// Past this, a limit on an unknown size is kept out of its range. It only says that the size fits a type, and products
// of the size would be taken to overflow.
enum { MAX_TELLING_BOUND = 1 << 24 };

// An OP_ACCESS that some thread may run.
typedef struct {
  ValueId id;
  const Site *site;
  const Object *object;
  uint32_t loop;
  const Term *offset; // from the start of the object's allocation
  const Term *guard;
  const Term *partner; // the offset of the other side of an asynchronous copy, or NULL
  bool seeds_exchange; // a load of what a compare-and-swap then checks, which is as good as atomic
} Access;

// The accesses of one site that reach one object, which the user sees as one.
typedef VEC(const Access *) AccessGroup;

// Whether an argument that the launch derives from others stays an unknown of its own, or gives way to its formula as
// a value does to its stand-in.
typedef enum { KEEP_NAMES, USE_FORMULAS } Naming;

typedef struct Model {
  Naming naming;
  Arena *arena;
  const Kernel *kernel;
  Terms terms;
  const Term *thread[3], *block[3], *grid[3];
  const Term *thread_number, *lane, *warp; // in the block
  UnknownModel *unknowns;
  LoopModel *loops;
  VEC(Access) accesses; // in program order
  bool has_warp_operations, has_grid_barriers;
  bool *written;         // by storage
  TermList premises;     // truths about the unknowns, whatever the thread
  TermList divisors;     // those that the launch fixes, which are taken to be positive
  ValueList assumptions; // the OP_ASSUMEs that speak of a thread

  // By instruction: in full, and with the variables of its own loop left as placeholders.
  const Term **values, **open_values;
  uint32_t depth;
  Evaluator lanes; // for what depends on thread ids alone
  uint32_t lanes_warp, split_depth, split_steps;
  Map scopes, warp_excuses;
} Model;

// model.c
Model *model_create(Arena *arena, const Kernel *kernel, Naming naming);
// The condition under which an effect runs, with the bounds of the loops around it.
const Term *model_guard(Model *model, ValueId effect);
// The truths that the kernel's assumptions give for a thread that runs `effect`, the premises aside.
const Term *model_assumed(Model *model, ValueId effect);

// translate.c
// Equal to the value in its low bits; see model_exact.
const Term *model_value(Model *model, ValueId id);
// Equal to the value, wrapped around where it may be negative but unsigned, or is seen to overflow.
const Term *model_exact(Model *model, ValueId id);
// The open form of a value: as model_value, but with a placeholder for each variable of the instruction's own loop.
// For `i += 4`, the next value of i is open as `placeholder(i) + 4`, from which loops.c reads its closed form.
const Term *model_open_value(Model *model, ValueId id);
// A value that is not modelled, on which the threads of `scope` agree in one trip of the loops around `loop`.
const Term *model_opaque(Model *model, Atom atom, const Term *first_argument, Scope scope, uint32_t loop, bool open);
// The threads that read one value at one address of written memory in one trip, unless they race. Only a kernel whose
// blocks wait for each other needs that of more than a block.
Scope model_written_scope(const Model *model, const Object *object);
const Term *model_placeholder(Model *model, ValueId id);

// integers.c
const Term *translate_wrapped(Terms *terms, const Term *term, Scalar type);
// An arithmetic instruction, given its operands' model_value.
const Term *translate_arithmetic(Model *model, const Instruction *instruction, const Term *const *operands);

// warp.c
// After the steps of a butterfly reduction, each aligned run of so many lanes holds one value, if all of them meet the
// guard. Zeros for any other instruction.
typedef struct {
  uint32_t lanes;
  ValueId guard;
} Butterfly;
Butterfly butterfly_at(const Kernel *kernel, ValueId id);
const Term *translate_warp_operation(Model *model, ValueId id, const Term *const *operands, const Term *guard,
                                     bool open);

// loops.c
const LoopModel *model_loop(Model *model, uint32_t index);
const Term *translate_carried(Model *model, ValueId id);
const Term *translate_loop_result(Model *model, ValueId id, bool open);

// unknowns.c
void model_classify_unknowns(Model *model);
void model_find_multipliers(Model *model);

// lanes.c
// The lanes that a warp has, which is all of them but in a block's last warp.
uint64_t model_warp_lanes(const Model *model, uint32_t warp);
void model_thread_ids(const Model *model, uint32_t warp, int64_t axis, Batch *batch);
// The lanes for which the conjuncts of `guard` that depend on thread ids alone hold.
uint64_t model_possible_lanes(Model *model, const Term *guard, uint32_t warp);
// The widest scope whose threads are proved to agree on a term, in one trip of the loops.
Scope model_scope(Model *model, const Term *term);

// A term over the lanes of one warp: a number for each lane, plus something that they all share.
typedef struct {
  int64_t lanes[MAX_LANES];
  Congruence shared;
} LaneSplit;

typedef struct {
  uint32_t warp;
  uint64_t lanes;        // those that matter
  int64_t size_multiple; // what to take each size to be a multiple of, or 0
} LaneQuery;

// False if the term has no such form.
bool model_split_lanes(Model *model, const Term *term, LaneQuery query, LaneSplit *split);
