// explanation_text.h: an explanation in words. What stands between backticks is code.
#pragma once
#include "analysis/report/explanation.h"

typedef struct {
  const char *label, *text;
} Detail;

typedef VEC(Detail) DetailList;

// The formula and its variables, the steps, the values, then any idioms and guards.
DetailList describe_explanation(Arena *arena, const Explanation *explanation);
// Its steps and its values, on one line.
const char *describe_briefly(Arena *arena, const Explanation *explanation);
// "stride +1 along threadIdx.x · within `0` to `n - 1` · may differ between lanes"
const char *describe_definition(Arena *arena, const Definition *definition);
