// explain.h: takes an index or another integer apart, for a reader. It changes no fact.
// Memory: explanations live in `arena` and borrow nothing.
#pragma once
#include "analysis/facts/lane_facts.h"
#include "analysis/report/explanation.h"

typedef struct Explainer Explainer;

// `model` keeps the kernel's names. Guards are judged with `exact`, which uses formulas; without it they are left out.
Explainer *explainer_create(Arena *arena, Model *model, Model *exact);
const Explanation *explain_access(Explainer *explainer, AccessGroup group);
// The terms of the index that spread the lanes, in few words; or NULL.
const char *explain_cause(Explainer *explainer, const Access *access);
// `marks` are the OP_MARKs of one site.
const Explanation *explain_marks(Explainer *explainer, ValueList marks, const char *text);
