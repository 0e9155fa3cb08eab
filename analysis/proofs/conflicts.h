// conflicts.h: when two threads that touch one byte in one barrier interval race. The proofs and the search for
// witnesses both ask here, so that they cannot disagree.
#pragma once
#include "analysis/proofs/pairing.h"

// `scope` is the narrowest that holds both threads. One access must write, and they must not both be atomic in it.
bool accesses_conflict(const Access *first, const Access *second, Scope scope);

// How two lanes of one warp are kept from racing, where threads of different warps would.
typedef enum {
  EXCUSE_NONE,
  EXCUSE_POSSIBLE,  // as the next, but it is not proved that both lanes take part; so it is neither a race nor a proof
  EXCUSE_SAME_TRIP, // the store needs what the load gave, through a warp operation, so that load cannot see it
  EXCUSE_ALWAYS,    // they are atomic within the warp, or the chip runs its lanes in step
} WarpExcuse;

// `are_one_request` says that they are one instruction in one trip.
WarpExcuse warp_excuse(Model *model, const Access *first, const Access *second, bool are_one_request);
// That the two threads of a pair within one block are excused.
const Term *pair_is_excused(Proofs *proofs, const AccessPair *pair);
// Whether a proof that the two do not race says less than that they do not overlap.
bool excuses_some_threads(Model *model, const Access *first, const Access *second, bool are_one_request);
