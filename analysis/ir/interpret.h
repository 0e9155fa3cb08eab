// interpret.h: runs a block of a flattened kernel on concrete values, all its threads in step. It confirms witnesses,
// and is the oracle that tests hold the facts against. Memory that the kernel did not write holds made-up data, and
// whatever depends on that is tainted.
// Bad input: a run stops at its step budget; all that it reported until then stands.
#pragma once
#include "analysis/ir/kernel.h"

enum {
  TAINT_DATA = 1,     // a number computed from made-up data
  TAINT_ORDER = 2,    // it depends on which of two made-up floats is larger, as real data may have either
  TAINT_CHOICE = 4,   // it depends on another test of made-up data, which real data may never meet
  TAINT_INVENTED = 8, // no run need give this value: it is not modelled, or follows from who won an atomic
  TAINT_TICKET = 16,  // a number drawn from a counter, in one of the orders that threads may take
  TAINT_UNSET = 32,   // it is computed from what nobody wrote, whatever the made-up data is
  TAINT_TURN = 128,   // only with `tickets`: it follows from a ticket, or the thread has waited for another
};

typedef struct {
  int64_t value;
  uint8_t taint;
} Datum;

// A trip of a loop, within the trips of the loops around it.
typedef struct Trip {
  uint32_t loop, number;
  const struct Trip *outer;
} Trip;

typedef enum {
  EVENT_ACCESS,
  EVENT_DIVERGENCE,   // `thread` waits at a barrier that `other` does not reach
  EVENT_GRID_BARRIER, // `thread` passes a barrier for the whole grid
  EVENT_BAD_MASK,     // `thread` runs a warp operation whose mask `value` is wrong about `other`
  EVENT_UNSET_READ,   // `thread` makes the last of the run's `unset_reads`
  // Only when tracing:
  EVENT_EFFECT,  // `thread` runs a traced instruction, or with a control taint may run it
  EVENT_SKIPPED, // `thread` skips the remaining trips of a loop in which it waits for nobody
  EVENT_STOPPED, // the same for any other loop; it runs no further
} EventKind;

typedef struct {
  EventKind kind;
  ValueId instruction;
  uint32_t thread, other; // numbers in the block
  const Trip *trip;       // NULL outside loops; valid as long as the machine's arena
  int64_t offset;         // from the start of the allocation
  int64_t value;          // stored, if the instruction is watched with its value
  uint8_t address_taint, control_taint, value_taint;
  Datum operands[2]; // of a traced effect: those of its Sync, a barrier's mask, or second an access's length
  // How many barriers that order the access's space came before it, for each scope from the warp up.
  uint32_t warp_epoch, block_epoch, grid_epoch;
  uint32_t collective_epoch; // the same for the block's barriers with FENCE_COLLECTIVE
} Event;

typedef enum { WATCH_NOT, WATCH_PLACE, WATCH_VALUE } Watch;
typedef enum { FILL_MIXED, FILL_ZEROS, FILL_ONES } Fill;

typedef struct Machine Machine;

typedef enum {
  ROLE_COMPUTED,
  ROLE_OPEN,    // nothing is known of it: it is invented, and its operands are not computed
  ROLE_DECIDED, // by the caller, alike for all threads
  ROLE_BOUNDED, // an OP_LESS whose second operand the caller decides; it is told the greatest value of the first
} TraceRole;

// A run that lists what each thread does, and keeps no memory. A thread goes wherever an invented value might take it.
typedef struct {
  const bool *traced;   // by instruction
  const uint8_t *roles; // by instruction; no load may be ROLE_COMPUTED
  int64_t (*decide)(void *context, ValueId id, const uint32_t block[3], const Trip *trip, int64_t greatest);
  void (*begin_trip)(void *context, const Machine *machine, const Trip *trip); // may be NULL
  void *context;
} Tracing;

// Whether an effect's event needs that operand.
bool trace_reads_operand(const Kernel *kernel, ValueId id, int index);

// The code from one access to another, to be run without what comes before it. All that the kernel writes is invented.
typedef struct {
  uint32_t loop;     // it lies in the first trip of this one, and holds all of any inner loop that an access is in
  ValueId ends[2];   // the accesses, in any order
  bool is_brief;     // every loop stops after its first trip
  ValueList passing; // tests that are taken to hold, as real data may have it
} Stretch;

typedef struct {
  const Stretch *stretch;  // NULL for the whole kernel
  const Tracing *tracing;  // in place of `watched`; or NULL
  const bool *stopped;     // when tracing, by warp: the observer wants no more of it
  const uint8_t *watched;  // a Watch by instruction; only what those depend on is computed
  const int64_t *unknowns; // by number
  // By instruction: what an atomic count in global memory returns. If NULL, that is invented, as is all after a wait.
  const int64_t *tickets;
  Fill fill;
  uint32_t max_trips; // a loop is cut short after this many, and what it would have computed is invented
  // The threads to run, in order; NULL for all. All run anyway if one can see what another did.
  const uint32_t *threads;
  uint32_t thread_count;
  // The first this many reads of what nobody wrote give TAINT_UNSET. Halving it finds the one that did some harm.
  uint64_t unset_reads;
  // By instruction, if there are to be such reads: a value, or an access's address, that real runs need not have.
  const bool *doubtful;
  void (*observe)(void *context, const Event *event);
  void *context;
  bool lacks_options; // each pointer that may be null compares as null
} RunSettings;

typedef enum {
  RUN_FINISHED,
  RUN_OUT_OF_STEPS,
  RUN_EXCLUDED, // an assumption of the kernel failed, so nothing that the run reported counts
} RunOutcome;

Machine *machine_create(Arena *arena, const Kernel *kernel, const RunSettings *settings);
// Each block sees only its own writes. `steps` is counted down, by one for each instruction of each thread.
RunOutcome machine_run(Machine *machine, const uint32_t block[3], int64_t *steps);
// For `begin_trip`: the threads in that trip, and a thread's value of one of the loop's variables.
uint32_t machine_running(const Machine *machine, uint32_t loop, const uint32_t **threads);
Datum machine_read(const Machine *machine, ValueId id, uint32_t thread);
// Whether any run so far has skipped trips.
bool machine_cut_a_loop(const Machine *machine);
// What a run reads at an offset of an allocation that the kernel never writes.
int64_t machine_input(Fill fill, Scalar type, uint32_t storage, int64_t offset);
// How many reads of what nobody wrote its runs have made.
uint64_t machine_unset_reads(const Machine *machine);
// A value that depends on the unknowns alone, such as a size of the grid. False for any other.
bool machine_launch_value(const Kernel *kernel, const int64_t *unknowns, ValueId id, int64_t *value);
