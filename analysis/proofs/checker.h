// checker.h: the proofs and the counterexamples found so far for one kernel, for the files of this folder only.
#pragma once
#include "analysis/facts/lane_facts.h"
#include "analysis/proofs/pairing.h"
#include "analysis/proofs/witness.h"

typedef struct {
  Disjointness disjointness;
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
} Checker;

static inline const Access *leader(const Checker *checker, uint32_t group) { return checker->groups[group].items[0]; }

// verdicts.c
bool surely_overlap(const Checker *checker, uint32_t first, uint32_t second);
const PairProof *pair_proof(Checker *checker, uint32_t first, uint32_t second);
bool has_sure_race(const Checker *checker, uint32_t storage);

// conclusions.c
void conclude_faults(Checker *checker);
// Needs the faults.
void conclude_race_freedom(Checker *checker);
void conclude_needless_atomics(Checker *checker);
void conclude_uniqueness(Checker *checker);
