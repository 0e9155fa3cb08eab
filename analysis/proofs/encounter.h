// encounter.h: one meeting of two accesses, as the truths and the equation that an overlap would need.
#pragma once
#include "analysis/proofs/pairing.h"

typedef struct {
  Proofs *proofs;
  Model *model;
  Terms *terms;
  const Meeting *meeting;
  const Term *offsets[2], *equation;
  TermList equations; // that one, or its parts
  TermList truths;
  AtomList atoms[2]; // of each offset, that belong to its thread
} Encounter;

// apart.c
void add_truth(Encounter *encounter, const Term *truth);

// lemmas.c
// Lists the offsets' atoms, and adds what relates those of the two threads.
void add_lemmas(Encounter *encounter);

// same_value.c
// Whether both are stores, which store the same wherever they overlap.
bool store_the_same(Encounter *encounter);

// conditions.c
// Refutes the overlap under the query's conditions, adding to them as the failures suggest.
bool refute_under_conditions(Encounter *encounter, ApartQuery query);
