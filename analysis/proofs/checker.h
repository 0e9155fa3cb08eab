// checker.h: the obligations of one kernel while they are worked on, for the files of this folder only.
#pragma once
#include "analysis/facts/lane_facts.h"
#include "analysis/order/slice.h"
#include "analysis/proofs/pairing.h"
#include "analysis/proofs/witness.h"

// Of two groups of accesses.
typedef struct {
  Disjointness disjointness;
  AssumptionList assumes;
} PairProof;

typedef VEC(uint32_t) GroupIndices;

typedef struct {
  Arena *arena; // of the facts
  Model *model;
  Facts *facts;
  const atomic_bool *cancelled;
  Proofs proofs;
  Witnesses witnesses;
  AccessGroup *groups;
  AccessGroup *rolled_groups; // each is empty until a proof needs it
  GroupIndices *by_storage;
  Map pair_proofs, noted_waits;
  Conditions race_conditions; // each proof may use those of the ones before it, so that the user gets few

  Obligation premises; // they do not contradict each other
  Obligation barriers; // all threads of its scope reach each
  Obligation waits;    // none is seen to hang, and none is beyond the model
  Obligation *races;   // by storage: none of its access pairs conflicts and overlaps
} Checker;

static inline const Access *leader(const Checker *checker, uint32_t group) { return checker->groups[group].items[0]; }
static inline bool is_cancelled(const Checker *checker) { return checker->cancelled && *checker->cancelled; }
static inline bool is_proved(const Obligation *obligation) { return obligation->state == OBLIGATION_PROVED; }

// obligations.c
// Each of these also marks for the search what it could not prove.
void prove_barriers(Checker *checker);
void prove_single_instructions(Checker *checker);
// False if they contradict each other.
bool prove_premises(Checker *checker);
// Lists what race freedom needs in the facts.
void list_obligations(Checker *checker);
void count_filled_arrays(Checker *checker);

// races.c
void prove_storage(Checker *checker, uint32_t storage);
// Tries again where every open storage has a collision that needs particular arguments, which suggests a condition.
void retry_with_witnesses(Checker *checker);
// Leaves out the conditions that follow from others.
void prune_race_conditions(Checker *checker);
bool surely_overlap(const Checker *checker, uint32_t first, uint32_t second);
// Whether two groups ever overlap, under conditions of their own.
const PairProof *pair_proof(Checker *checker, uint32_t first, uint32_t second);
bool has_sure_race(const Checker *checker, uint32_t storage);
// Whether a collision in the storage could be a race: it is not proved free of them, or only under conditions.
bool may_race(const Checker *checker, uint32_t storage);

// pipelines.c
// Whether barrier intervals say too little about the storage for any proof of it.
bool needs_replay(const Checker *checker, uint32_t storage);
// Adds it to the facts, once for each two sites.
void note_wait(Checker *checker, ValueId wait, ValueId source);
// Proves what is still open of shared memory by replaying the kernel, and where that fails looks for faults.
void check_pipeline(Checker *checker);
// The last resort for shared memory in any kernel: a replay takes swizzles and long unrolled code in its stride.
void replay_open_storages(Checker *checker);

// hazards.c
// Adds the faults that short runs show in these storages, and any deadlock. True if there is one of the latter.
bool search_hazards(Checker *checker, const Slice *for_proof, const bool *storages);

// stretches.c
void search_stretches(Checker *checker);

// faults.c
void list_faults(Checker *checker);

// overflow.c
void find_overflows(Checker *checker);

// unwritten.c
void find_unwritten_reads(Checker *checker);

// uniqueness.c
void prove_atomics_exclusive(Checker *checker);
void prove_uniqueness(Checker *checker);
