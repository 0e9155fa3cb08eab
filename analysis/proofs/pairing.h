// pairing.h: two threads of one launch, each with its own copy of the variables, and what keeps their accesses apart.
#pragma once
#include "analysis/ir/assumption.h"
#include "analysis/model/model.h"
#include "analysis/solver/prover.h"

// A tile's number, and the digits that grouped_order.c takes it apart into.
typedef struct {
  const Term *number, *group, *height, *row, *column; // `row` is within the group
  const Term *rows, *columns;
} GroupedOrder;

// What all the proofs about one kernel share.
typedef struct {
  Model *model;
  Prover *prover;
  int64_t enumeration_budget;
  uint64_t steps;                    // spent outside the prover
  ValueList barriers, grid_barriers; // in program order; only the latter order threads of different blocks
  uint32_t
      *phases; // by effect: how many barriers come before it that every thread runs once, and that order shared memory
  Map refuted; // conjectures that have been, by their hash
  Map views, unknown_sets;
  struct Digits *digits;
  VEC(GroupedOrder) grouped_orders;
  VEC(const struct Turn *) turns;
} Proofs;

void proofs_init(Proofs *proofs, Model *model);
bool proofs_are_exhausted(const Proofs *proofs);

// digits.c
void find_digit_chains(Proofs *proofs);
// The same term, with its divisions in the form that proofs need.
const Term *in_chain_form(const Proofs *proofs, const Term *term);
// Where its guard holds.
const Term *offset_in_chain_form(const Proofs *proofs, const Access *access);

// grouped_order.c
void find_grouped_orders(Proofs *proofs);
// turns.c
void find_turns(Proofs *proofs);

// rolling.c
// Rolls unrolled copies back into a loop: a[t], a[t + 32], a[t + 64] become a[t + 32*k] for k < 3. The result has the
// right addresses, but not the stored values. Its counters belong to no loop, and have negative numbers.
AccessGroup roll_copies(Proofs *proofs, AccessGroup group);

typedef enum { RELATION_SAME_BLOCK, RELATION_OTHER_BLOCK } Relation;

// Restates terms for one of the two threads: `threadIdx.x` becomes that thread's own variable, while what both share,
// such as `blockIdx.x` within one block, stays common.
typedef struct {
  uint32_t side; // ON_FIRST or ON_SECOND
  Relation relation;
  uint32_t common_loop; // both threads are in the same trip of this loop and of those around it
  uint32_t later_loop;  // this thread is one trip further in this loop than the first thread is; or 0
  const Term *differs;  // threads_differ for this view as the second, once it is known
  Rewrite rewrite;
} View;

// pairing.c
View *proofs_view(Proofs *proofs, uint32_t side, Relation relation, uint32_t common_loop, uint32_t later_loop);
static inline const Term *view_term(View *view, const Term *term) { return term_rewrite(&view->rewrite, term); }
// That the two threads are not the same one.
const Term *threads_differ(Proofs *proofs, View *const views[2]);
// Of two threads of one block.
const Term *share_a_warp(Proofs *proofs, View *first, View *second);
// That the other thread is among the lanes that this one's mask names.
const Term *mask_names(Proofs *proofs, const Term *mask, View *own, View *other);
// Whether the truths are impossible under the kernel's premises.
bool proofs_refute(Proofs *proofs, TermList truths);
// The same with equations of addresses. On a failure it sets `condition`, unless that is NULL, as prover.h says.
bool proofs_refute_overlap(Proofs *proofs, TermList truths, TermList equations, const Term **condition);

// An access pair: two accesses by two threads, with one relation between their trips, such as "the same trip" or "the
// second is one trip later". `truths` say that no barrier lies between them, so both are in one barrier interval.
typedef struct {
  const Access *accesses[2];
  View *views[2];
  TermList truths;
} AccessPair;

typedef VEC(AccessPair) AccessPairList;

// intervals.c
// Every access pair of the two that a barrier does not plainly separate. If each is disjoint, they cannot race.
AccessPairList unordered_pairs(Proofs *proofs, const Access *first, const Access *second, Relation relation,
                               bool ignores_barriers);

typedef enum {
  DISJOINT_NOT_PROVED,
  DISJOINT_OR_SAME_VALUE, // where two stores overlap, they store the same
  DISJOINT_PROVED,
} Disjointness;

// What a proof may assume. It adds to them.
typedef struct {
  TermList truths;        // about the unknowns
  AssumptionList assumes; // those, and what is assumed about layouts and loaded indices
  bool were_used;         // set by a proof that needed any
  bool are_barred;        // none may be added
} Conditions;

// Drops what a proof that failed has added.
static inline void conditions_restore(Conditions *conditions, const Conditions *before) {
  conditions->truths.count = before->truths.count;
  conditions->assumes.count = before->assumes.count;
}

// conditions.c
// Those of the `used` assumptions that do not follow from the others, as `n >= 4` does from `n >= 32`.
AssumptionList conditions_pruned(Proofs *proofs, const Conditions *conditions, AssumptionList used);

typedef struct {
  bool accept_same_value;
  bool is_for_race; // so threads that conflicts.h excuses may overlap
  bool was_seen;    // to collide, for some arguments
  bool may_skip_plain_proof;
  Conditions *conditions; // NULL to assume nothing
} DisjointQuery;

// disjoint.c
// Whether two threads never touch one byte through these accesses without a barrier between.
Disjointness prove_disjoint(Proofs *proofs, const Access *first, const Access *second, DisjointQuery query);

// checks.c
// It may assume that a guard leaves no partial block, and adds that to `conditions`.
bool prove_barrier_uniform(Proofs *proofs, ValueId barrier, Conditions *conditions);
bool prove_mask_right(Proofs *proofs, ValueId operation);
// False if the size is not known.
bool prove_in_bounds(Proofs *proofs, const Access *access);
