// flatten.h: runs the tree IR on symbolic values, which inlines calls, folds constants and turns private memory into
// SSA values. Run on host code it finds launches; run on a kernel it gives the form of kernel.h.
// Bad input: never fails. Past a limit, a kernel gets an OP_OPAQUE that names it, and host code is not followed.
#pragma once
#include "analysis/ir/code.h"
#include "analysis/ir/kernel.h"
#include "analysis/ir/probe.h"

// What a launch passes for one Field of the kernel's parameters.
typedef struct {
  ValueId value; // of a number
  // Of a pointer:
  bool is_null;
  bool is_still_written;     // perhaps, by the launch before, which this one may overlap
  const char *previous_name; // of the same pointer in the launch before, if this one may overlap it; or NULL
  bool is_allocated;         // so it is not null
  uint32_t storage;          // the first argument that points into the same allocation
  int64_t start;             // its offset in that allocation
  ValueId size;              // of the allocation, if known
  Function *function;        // if it points to one
} Argument;

// A word of a descriptor that the host has copied to where an argument points, or to a device variable.
typedef struct {
  Field field; // with the name of that argument or variable
  uint32_t holder;
  const Variable *symbol; // in place of a holder
} Upload;

typedef VEC(Upload) UploadList;

// What an extent of a launch comes to for a size that the host's checks let pass. Zeros unless that is past a limit.
typedef struct {
  int64_t size, extent;
  const char *name; // of the kernel's parameter that gets the size, or NULL
  bool has_others;  // more sizes than one were given that value
} Growth;

// What the host says about one launch, as pure instructions over unknowns. Values that it does not give are 0.
typedef struct Launch {
  Function *kernel;
  Span span;
  bool starts_early;             // it asks to start before the launch before it has ended
  const struct Launch *previous; // that launch, if it is in sight
  Graph graph;
  UnknownList unknowns;
  VEC(Argument) arguments; // one per Field, then one per upload
  UploadList uploads;
  ValueId grid[3], block[3], shared_bytes;
  uint32_t cluster[3];                 // zeros if it is not known
  bool hands_block_on;                 // the block is a `dim3` from a caller that is not in sight
  uint32_t likely_block[3];            // of an axis that is not constant: a size that the host's formula can give, or 0
  ValueList conditions;                // that hold whenever it runs
  uint64_t hash;                       // of all but `kernel` and `span`
  Growth block_growth, grid_growth[3]; // the block's extent is its number of threads
  Growth shared_growth;                // past what a block gets without asking
  bool asks_device;                    // the host first holds a large constant against a number that is not known
} Launch;

typedef VEC(const Launch *) LaunchList;

// Runs each of `hosts` that no earlier one has entered, with unknown arguments.
LaunchList flatten_hosts(Arena *arena, Function *const *hosts, uint32_t count, const Target *target);
// The launch of a kernel about which nothing is known.
const Launch *launch_unknown(Arena *arena, Function *kernel);

typedef struct {
  const char *name;
  int64_t value;
} Binding;

// What is settled about a launch before its kernel is flattened.
typedef struct {
  const Target *target;
  const PositionNames *positions; // may be NULL
  bool lanes_guessed;             // neither the language nor the user says how wide a warp is
  bool exited_threads_excused, zeroes_shared;
  bool block_is_guessed;
  uint32_t block[3];     // zeros leave it symbolic
  bool has_no_cluster;   // where its size is not known, in place of the usual guess
  bool is_limit[3];      // the block has any size up to that along the axis
  bool distrusts_nulls;  // an argument that the host seems to leave null is taken for any pointer
  bool replaces_block;   // so the dynamic shared size of the launch no longer holds
  uint32_t grid[3];      // a zero leaves that axis to the launch
  VEC(Binding) bindings; // values of unknowns
  bool is_explained;
  int64_t max_elements;
  const Probe *probe; // each integer expression that it hits gets an OP_MARK; may be NULL
} Shape;

static inline const PositionNames *shape_positions(const Shape *shape) {
  return shape->positions ? shape->positions : &default_position_names;
}

// The kernel lives in `arena`, and borrows the names and spans of the code.
const Kernel *flatten_kernel(Arena *arena, const Launch *launch, const Shape *shape);
