// overlap.h: the question whether one access pair touches a common byte, as the truths and the equation of addresses
// that would have to hold. Refuting them proves the pair disjoint.
#pragma once
#include "analysis/proofs/pairing.h"

typedef struct {
  Proofs *proofs;
  Model *model;
  Terms *terms;
  const AccessPair *pair;
  const Term *offsets[2], *equation;
  TermList equations; // that one, or its parts
  TermList truths;
  AtomList atoms[2]; // of each offset, that belong to its thread
} OverlapQuery;

// disjoint.c
void add_truth(OverlapQuery *overlap, const Term *truth);
// One that can change while the original stays.
OverlapQuery overlap_copy(const OverlapQuery *overlap);
// In the offsets, the equations and the truths.
void overlap_substitute(OverlapQuery *overlap, const Term *variable, const Term *value);

// lemmas.c
// Lists the offsets' atoms, and adds what relates those of the two threads.
void add_lemmas(OverlapQuery *overlap);

// turns.c

// If a ticket, a lock or a semaphore orders the two, adds that they do not share it, and what that rests on.
bool assume_turns(OverlapQuery *overlap, Conditions *conditions);

// grouped_order.c
void add_order_lemmas(OverlapQuery *overlap);

// steps.c
// The `size` of a mask `size - 1` in the offsets. It is 0 or a power of two, under `condition` unless that is NULL.
typedef struct {
  const Term *size;
  const char *condition;
} Step;
// It has no size if there is no such mask.
Step masking_step(const OverlapQuery *overlap);
// The same for the `s` of a loop such as `for (s = 1; s < n; s *= 2)`, in one trip of which both threads are.
Step doubling_step(const OverlapQuery *overlap);
bool refute_for_each_step(const OverlapQuery *overlap, Step step);

// same_value.c
// Whether both are stores, which store the same wherever they overlap.
bool store_the_same(OverlapQuery *overlap);

// multiples.c
typedef struct {
  const Term *size; // NULL if there is none
  int64_t factor;
  bool is_surely_needed;
} Multiple;
const Term *multiple_condition(Terms *terms, Multiple multiple);
// A grid of whole tiles over a size that is also the pitch stays within the rows if the tiles fill them exactly.
Multiple tiled_pitch(const OverlapQuery *overlap);
// The size in `(row*n + column) / 4`, which comes apart only if 4 divides it.
Multiple divided_pitch(const OverlapQuery *overlap);
// The size in `i / (n / 2)`: halves and quarters of a row add up to it only if they divide it.
Multiple parted_size(const OverlapQuery *overlap);
// Writes a size that a condition makes a multiple as one, which the prover sees through far more easily.
void write_as_multiple(OverlapQuery *overlap, const Term *size, const Term *factor);

// tables.c
// A truth about the arguments that decides whether an offset comes from a table, such as its being null; or NULL.
const Term *table_switch(const OverlapQuery *overlap);
// The first thread's loads of an index that the second makes elsewhere. Those that lead to others come first.
AtomList index_tables(const OverlapQuery *overlap);
// "Unique if the indices are": threads that make that load from different places are taken not to meet.
void assume_distinct_indices(OverlapQuery *overlap, Conditions *conditions, const Atom *load);
void assume_index_in_row(OverlapQuery *overlap, Conditions *conditions);

// ordinary.c
enum { ORDINARY_SIZE = 64 };
// Whether ordinary sizes can meet the condition together with those already assumed.
bool is_reasonable(OverlapQuery *overlap, const Conditions *conditions, const Term *condition);

// conditions.c
// Refutes the overlap under the query's conditions, adding to them as the failures suggest.
Disjointness refute_under_conditions(OverlapQuery *overlap, DisjointQuery query);
// The same for a step that must be a power of two.
bool refute_under_power(OverlapQuery *overlap, Conditions *conditions, Step step);
