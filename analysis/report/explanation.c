#include "analysis/report/explanation.h"

static void copy_text(Arena *arena, const char **text) {
  if (*text) *text = arena_strdup(arena, *text);
}

static void copy_step(Arena *arena, AxisStep *step) {
  copy_text(arena, &step->along);
  copy_text(arena, &step->amount);
  copy_text(arena, &step->jump);
}

static void copy_profile(Arena *arena, Profile *profile) {
  copy_text(arena, &profile->formula);
  copy_text(arena, &profile->low);
  copy_text(arena, &profile->high);
}

const Explanation *explanation_copy(Arena *arena, const Explanation *explanation) {
  if (!explanation) return NULL;
  Explanation *copy = arena_copy(arena, explanation, 1, sizeof *copy);
  VEC_DETACH(arena, copy->definitions);
  VEC_DETACH(arena, copy->steps);
  VEC_DETACH(arena, copy->idioms);
  VEC_DETACH(arena, copy->guards);
  copy_profile(arena, &copy->profile);
  VEC_EACH (definition, copy->definitions) {
    copy_text(arena, &definition->name);
    copy_profile(arena, &definition->profile);
    copy_step(arena, &definition->lane_step);
  }
  VEC_EACH (step, copy->steps) copy_step(arena, step);
  VEC_EACH (idiom, copy->idioms) copy_text(arena, &idiom->text);
  VEC_EACH (guard, copy->guards) copy_text(arena, &guard->condition);
  return copy;
}

const char *idiom_kind_name(IdiomKind kind) {
  return (const char *[]){"split", "merge", "halo", "stage", "unrolled"}[kind];
}
const char *scope_name(Scope scope) { return (const char *[]){"thread", "warp", "block", "grid"}[scope]; }

const char *guard_need_name(GuardNeed need) {
  return (const char *[]){"unknown",           "always-true", "needed",    "tail",
                          "tail-if-grid-fits", "edges",       "tail-only", "tail-only-if-grid-fits",
                          "uniform",           "data"}[need];
}
