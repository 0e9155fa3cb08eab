// draft.h: the state of one explanation while it is put together, for the files of this folder only.
#pragma once
#include "analysis/explain/explain.h"

struct Explainer {
  Arena *arena;
  Model *model;
  const char **names;         // by instruction
  const Term **unclamped;     // by access
  struct GuardProver *guards; // NULL if guards are left out
};

// A variable of the user's, as an atom that stands for an instruction.
typedef struct {
  ValueId id;
  const char *text;
  const Term *atom, *formula;
} Name;

// A term is "spelled" if it may hold the user's variables, as in `row*n + col`, and "real" if it is the model's own, as
// in `(16*blockIdx.y + threadIdx.y)*n + ...`.
typedef struct {
  Explainer *explainer;
  Arena *arena;
  Model *model;
  Terms *terms;
  Explanation *result;

  ValueId condition; // the guard, as an instruction
  uint32_t loop;
  const Term *guard, *value; // real
  TermList formulas;         // spelled: the value's, then those of its definitions

  Map names, names_by_text, spelled;
  Rewrite expansion;
  int spelling_budget, bounding_budget;
} Draft;

static inline bool is_fixed(const Term *real) { return !(real->depends & (ON_POSITION | ON_OPAQUE)); }
// explain.c
void draft_open(Draft *draft, Explainer *explainer, ValueId effect);
// The bytes of an element, as the user counts them.
uint32_t usual_unit(const Access *access);
// NULL unless the access's offset is so many units and a constant.
const Term *spell_index(Draft *draft, const Access *access, uint32_t unit);
// Never NULL.
const char *draft_text(const Draft *draft, const Term *term);
__attribute__((format(printf, 3, 4))) void draft_add_idiom(Draft *draft, IdiomKind kind, const char *format, ...);

// names.c
const char **names_by_instruction(const Model *model);
const Term *spell(Draft *draft, ValueId id);
// As spell, but never the instruction's own name.
const Term *spell_out(Draft *draft, ValueId id);
// NULL if the atom is no name.
const Name *name_defined(Draft *draft, const Atom *atom);
const Term *expand(Draft *draft, const Term *spelled);
// Of a summand, the atoms that differ between threads or trips, and the rest with the coefficient.
void split_summand(Draft *draft, const Summand *summand, AtomList *moving, const Term **factor);

// bounds.c
// A real term over the launch's unknowns that the value does not pass under the guard: above for `sign` 1, and below
// for -1. NULL if none is found.
const Term *draft_bound(Draft *draft, const Term *spelled, int sign);

// steps.c
// What a real term is away from the edges, where no minimum, maximum or choice holds it at a fixed value.
const Term *without_clamps(Terms *terms, const Term *real);
// What adding 1 to the variable adds to the real term.
const Term *step_of(Terms *terms, const Term *real, const Term *variable);
AxisStep describe_step(Draft *draft, const Term *real, const Term *variable, const char *along);
void explain_steps(Draft *draft);

// tiles.c
void explain_splits(Draft *draft);
void explain_merges(Draft *draft);

// halo.c, stages.c
void explain_halo(Draft *draft, const Access *access);
void explain_stage(Draft *draft, const Access *access);

// guards.c
void explain_guards(Draft *draft);

// guard_need.c
typedef struct GuardProver GuardProver;
GuardProver *guard_prover_create(Model *exact);

// A bool instruction, or its negation.
typedef struct {
  ValueId id;
  bool negated;
} Condition;

// Of the last of the conditions, given the others.
GuardNeed guard_need(GuardProver *guards, const Condition *conditions, uint32_t count);
