// study.h: one explanation in the making, for the files of this folder only.
#pragma once
#include "analysis/explain/explain.h"

struct Explainer {
  Arena *arena;
  Model *model;
  const char **names;     // by instruction
  const Term **unclamped; // by access
  struct Judge *judge;    // NULL if guards are left out
};

// A variable of the user's, as an atom that stands for an instruction.
typedef struct {
  ValueId id;
  const char *text;
  const Term *atom, *formula;
} Name;

// A term is "spelled" if it may hold names, and "real" if it is the model's own.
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
} Study;

static inline bool is_fixed(const Term *real) { return !(real->depends & (ON_POSITION | ON_OPAQUE)); }
// explain.c
void study_open(Study *study, Explainer *explainer, ValueId effect);
// The bytes of an element, as the user counts them.
uint32_t usual_unit(const Access *access);
// NULL unless the access's offset is so many units and a constant.
const Term *spell_index(Study *study, const Access *access, uint32_t unit);
// Never NULL.
const char *study_text(const Study *study, const Term *term);
__attribute__((format(printf, 3, 4))) void study_add_idiom(Study *study, IdiomKind kind, const char *format, ...);

// names.c
const char **names_by_instruction(const Model *model);
const Term *spell(Study *study, ValueId id);
// As spell, but never the instruction's own name.
const Term *spell_out(Study *study, ValueId id);
// NULL if the atom is no name.
const Name *name_defined(Study *study, const Atom *atom);
const Term *expand(Study *study, const Term *spelled);
// Of a summand, the atoms that differ between threads or trips, and the rest with the coefficient.
void split_summand(Study *study, const Summand *summand, AtomList *moving, const Term **factor);

// bounds.c
// A real term over the launch's unknowns that the value does not pass under the guard: above for `sign` 1, and below
// for -1. NULL if none is found.
const Term *study_bound(Study *study, const Term *spelled, int sign);

// steps.c
// What a real term is away from the edges, where no minimum, maximum or choice holds it at a fixed value.
const Term *without_clamps(Terms *terms, const Term *real);
// What adding 1 to the variable adds to the real term.
const Term *step_of(Terms *terms, const Term *real, const Term *variable);
AxisStep describe_step(Study *study, const Term *real, const Term *variable, const char *along);
void explain_steps(Study *study);

// tiles.c
void explain_splits(Study *study);
void explain_merges(Study *study);

// halo.c, stages.c
void explain_halo(Study *study, const Access *access);
void explain_stage(Study *study, const Access *access);

// guards.c
void explain_guards(Study *study);

// judge.c
typedef struct Judge Judge;
Judge *judge_create(Model *exact);

// A bool instruction, or its negation.
typedef struct {
  ValueId id;
  bool negated;
} Condition;

// Of the last of the conditions, given the others.
GuardNeed judge_need(Judge *judge, const Condition *conditions, uint32_t count);
