// machine.h: the interpreter's state, for the files of this folder only.
#pragma once
#include "analysis/ir/interpret.h"

// An instruction's value in each running thread. Most are the same in all, and are then computed once.
typedef struct {
  bool varies;
  bool is_settled; // it is the same in every block, and has been computed
  Datum common;
  Datum *each; // by slot; made when it first varies
} Register;

// Threads by their slot, which is their index among those that run.
typedef struct {
  uint32_t count;
  uint32_t *slots;
} ThreadSet;

typedef struct {
  ValueList steps, carried, results; // those that are needed
  bool is_needed, has_barrier, has_grid_barrier, has_exit, has_sync;
  bool runs_once;       // it lies around a stretch
  bool waits;           // it goes round until another thread changes something
  VEC(uint32_t) writes; // storages
  Register *next;       // the carried values of the next trip
  ThreadSet running;
  uint8_t *entry_taints;
} LoopPlan;

// How many barriers have passed that have each flag, from FENCE_SHARED to FENCE_COLLECTIVE.
typedef struct {
  uint32_t counts[4];
} Epochs;

static inline void epochs_advance(Epochs *epochs, uint32_t fences) {
  for (uint32_t i = 0; i < COUNT_OF(epochs->counts); i++) epochs->counts[i] += fences >> i & 1;
}
static inline uint32_t epochs_of(const Epochs *epochs, uint32_t flag) { return epochs->counts[__builtin_ctz(flag)]; }

struct Machine {
  Arena *arena;
  const Kernel *kernel;
  RunSettings settings;
  bool *needed, *value_needed; // by instruction: it runs; its value is read
  bool *tracked;               // by storage: something needed reads it
  bool *written;               // by storage
  bool threads_interact, was_cut;
  bool has_waited;
  bool is_first_poll; // the first trip of a loop that waits is running, and has not yet seen what it waits for
  LoopPlan *loops;
  Register *registers;

  uint32_t count, *threads; // those that run, by slot
  uint8_t *control_taints;  // by slot: why it is where it is
  bool *exited;             // by slot
  ThreadSet active;         // of the current instruction
  uint32_t block[3];
  const Trip *trip;
  Epochs *warp_epochs, block_epochs; // the first by warp
  uint32_t grid_epoch;
  Map memory;
  uint8_t *storage_taints; // of all that is read from it
  int64_t *steps;
  uint64_t unset_reads;
  RunOutcome outcome;
};

static inline Datum register_at(const Register *source, uint32_t slot) {
  return source->varies ? source->each[slot] : source->common;
}
// Whether a thread goes where the condition leads.
static inline bool is_taken(const Machine *machine, Datum condition) {
  return condition.value || (condition.taint && machine->settings.tracing);
}
static inline Datum operand_at(const Machine *machine, const Instruction *instruction, int index, uint32_t slot) {
  return register_at(&machine->registers[instruction->operands[index]], slot);
}

// plan.c
void machine_plan(Machine *machine);

// run.c
// Makes room for a value in each thread, and returns it. The old values are lost.
Datum *register_spread(Machine *machine, Register *target);
Event machine_event(const Machine *machine, EventKind kind, ValueId id, uint32_t slot);

// values.c
// Made-up data of a type, the same for the same key.
Datum made_up(const Machine *machine, Scalar type, uint64_t key, uint8_t taint);
void run_pure(Machine *machine, ValueId id, ThreadSet running);

// memory.c
void run_access(Machine *machine, ValueId id, ThreadSet running);

// tracing.c
// These act on `machine->active`.
void trace_effect(Machine *machine, ValueId id);
void trace_decision(Machine *machine, ValueId id, ThreadSet running);
// Reports that the threads skip the rest of the loop.
void trace_cut(Machine *machine, uint32_t loop, ThreadSet running);

// unset.c
// Counts a read of what nobody wrote, and returns the taint of its value.
uint8_t note_unset_read(Machine *machine, ValueId id, uint32_t slot, int64_t offset);
// The taint of a value that only arrives under a condition.
uint8_t taint_under(uint8_t value, uint8_t condition);
// Settles TAINT_UNSET in the result of a pure instruction.
void follow_unset(Machine *machine, ValueId id, ThreadSet running);

// together.c
// These act on `machine->active`.
void run_barrier(Machine *machine, ValueId id, ThreadSet running);
void run_warp_operation(Machine *machine, ValueId id);
