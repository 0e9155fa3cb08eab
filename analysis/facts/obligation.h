// obligation.h: something that has to hold for a verdict to be `yes`. A zeroed one is open, so code that forgets to
// discharge one loses a proof, and cannot invent one.
#pragma once
#include "analysis/ir/assumption.h"
#include "analysis/ir/graph.h"
#include "analysis/report/report.h"

typedef enum {
  OBLIGATION_OPEN,
  OBLIGATION_PROVED,
  OBLIGATION_REFUTED, // by a witness
} ObligationState;

typedef struct {
  ObligationState state;
  AssumptionList assumes;  // what its proof needs
  const char *reason;      // why it is not proved; may be NULL
  ValueId instructions[2]; // that the reason speaks of, or 0
} Obligation;

typedef VEC(Obligation) ObligationList;

// The assumptions and their texts are copied into `arena`.
void obligation_discharge(Arena *arena, Obligation *obligation, AssumptionList assumes);
// That both hold: the first that is refuted, else the first that is open, else proved. It assumes all that both do.
Obligation obligation_join(Arena *arena, Obligation first, Obligation second);
// Open if there are none.
Obligation obligations_join(Arena *arena, ObligationList obligations);
// Every verdict of a report comes from here.
Verdict obligation_verdict(Obligation obligation);
