// inquiry.h: what has been proved and seen about one kernel so far.
#pragma once
#include "analysis/facts/lane_facts.h"
#include "analysis/proofs/pairing.h"
#include "analysis/proofs/witness.h"

typedef struct {
  Apartness apartness;
  StringList conditions;
} PairProof;

typedef VEC(uint32_t) GroupIndices;

typedef struct {
  Arena *arena;
  Model *model;
  Facts *facts;
  FactsDepth depth;
  const atomic_bool *cancelled;
  Proofs proofs;
  Witnesses witnesses;
  AccessGroup *groups;
  AccessGroup *rolled_groups; // each is empty until a proof needs it
  GroupIndices *by_storage;
  Map pair_proofs;
  Conditions race_conditions, barrier_conditions;
  bool *is_open;        // by storage: some pair of its accesses is not proved free of races
  bool *is_conditional; // by storage
  ValueId uneven_barrier;
  ValueId open_pair[2];
} Inquiry;

static inline const Access *leader(const Inquiry *inquiry, uint32_t group) { return inquiry->groups[group].items[0]; }

// verdicts.c
bool surely_overlap(const Inquiry *inquiry, uint32_t first, uint32_t second);
const PairProof *pair_proof(Inquiry *inquiry, uint32_t first, uint32_t second);
bool has_sure_race(const Inquiry *inquiry, uint32_t storage);

// conclusions.c
void conclude_faults(Inquiry *inquiry);
// Needs the faults.
void conclude_race_freedom(Inquiry *inquiry);
void conclude_needless_atomics(Inquiry *inquiry);
void conclude_uniqueness(Inquiry *inquiry);
