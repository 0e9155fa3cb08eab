#include "server/report/explanation_text.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"

#include <inttypes.h>

static const char *describe_amount(Arena *arena, const char *amount) {
  bool is_number = !amount[strspn(amount, "-0123456789")];
  return is_number ? arena_printf(arena, "%s%s", *amount == '-' || *amount == '0' ? "" : "+", amount)
                   : arena_printf(arena, "`%s`", amount);
}

static const char *describe_axis_step(Arena *arena, const AxisStep *step) {
  const char *along = arena_printf(arena, "%s %s",
                                   !step->is_loop ? "along"
                                   : step->amount ? "per trip of"
                                                  : "over the trips of",
                                   step->along);
  if (!step->amount) return arena_printf(arena, "varies %s", along);
  const char *jump = step->period
                         ? arena_printf(arena, " (%s every %u)", describe_amount(arena, step->jump), step->period)
                     : step->is_clamped ? " (until it is clamped)"
                                        : "";
  return arena_printf(arena, "%s %s%s", describe_amount(arena, step->amount), along, jump);
}

static const char *describe_values(Arena *arena, const Profile *profile) {
  static const char *const scopes[] = {[SCOPE_THREAD] = "may differ between lanes",
                                       [SCOPE_WARP] = "uniform in a warp",
                                       [SCOPE_BLOCK] = "uniform in a block",
                                       [SCOPE_GRID] = "uniform in the grid"};
  Text text = {.arena = arena};
  if (profile->low && profile->high && string_equal(profile->low, profile->high))
    text_printf(&text, "always `%s`", profile->low);
  else if (profile->low && profile->high)
    text_printf(&text, "within `%s` to `%s`", profile->low, profile->high);
  else if (profile->low || profile->high)
    text_printf(&text, "at %s `%s`", profile->low ? "least" : "most", profile->low ? profile->low : profile->high);
  else
    text_add(&text, "no bounds known");
  if (profile->modulus > 1 && profile->residue)
    text_printf(&text, " · %" PRId64 " modulo %" PRId64, profile->residue, profile->modulus);
  else if (profile->modulus > 1)
    text_printf(&text, " · a multiple of %" PRId64, profile->modulus);
  text_printf(&text, " · %s", scopes[profile->uniform]);
  return text.bytes;
}

const char *describe_definition(Arena *arena, const Definition *definition) {
  return arena_printf(arena, "stride %s · %s", describe_axis_step(arena, &definition->lane_step),
                      describe_values(arena, &definition->profile));
}

static const char *describe_need(GuardNeed need) {
  static const char *const words[] = {
      [GUARD_UNKNOWN] = "neither proved to hold nor seen to fail",
      [GUARD_ALWAYS_TRUE] = "always true under this launch",
      [GUARD_NEEDED] = "needed, as a thread can fail it",
      [GUARD_TAIL] = "needed only for the tail, in the last block or trip",
      [GUARD_TIGHT_TAIL] = "can fail only in the tail, if the grid has no idle block",
      [GUARD_EDGES] = "needed only at the edges, in the first and last blocks or trips",
      [GUARD_TAIL_ONLY] = "true only in the tail, in the last block or trip",
      [GUARD_TIGHT_TAIL_ONLY] = "true only in the tail, if the grid has no idle block",
      [GUARD_UNIFORM] = "decided by the arguments alone",
      [GUARD_DATA] = "decided by loaded data",
  };
  return words[need];
}

static const char *describe_formula(Arena *arena, const Explanation *explanation) {
  Text text = {.arena = arena};
  text_printf(&text, explanation->profile.formula ? "`%s`" : "%s",
              explanation->profile.formula ? explanation->profile.formula : "no short formula");
  if (explanation->unit)
    text_printf(&text, explanation->unit == 1 ? " in bytes" : " in units of %u B", explanation->unit);
  const char *separator = ", where";
  VEC_EACH (definition, explanation->definitions) {
    const char *formula = definition->profile.formula;
    // A loop that counts from 0 by 1 needs no definition.
    if (!formula || string_equal(formula, arena_printf(arena, "trip(%s)", definition->name))) continue;
    text_printf(&text, "%s `%s = %s`", separator, definition->name, formula);
    separator = ",";
  }
  return text.bytes;
}

static const char *describe_steps(Arena *arena, const Explanation *explanation) {
  StringList steps = {0};
  VEC_EACH (step, explanation->steps) VEC_PUSH(arena, steps, describe_axis_step(arena, step));
  return steps.count ? string_list_join(arena, steps, " · ") : "0";
}

const char *describe_briefly(Arena *arena, const Explanation *explanation) {
  return arena_printf(arena, "stride %s · %s", describe_steps(arena, explanation),
                      describe_values(arena, &explanation->profile));
}

DetailList describe_explanation(Arena *arena, const Explanation *explanation) {
  DetailList details = {0};
  VEC_PUSH(arena, details, (Detail){explanation->unit ? "index" : "value", describe_formula(arena, explanation)});
  // An access has a stride in bytes beside these.
  if (explanation->steps.count || !explanation->unit)
    VEC_PUSH(arena, details, (Detail){explanation->unit ? "steps" : "stride", describe_steps(arena, explanation)});
  VEC_PUSH(arena, details, (Detail){"range", describe_values(arena, &explanation->profile)});
  VEC_EACH (idiom, explanation->idioms) VEC_PUSH(arena, details, (Detail){idiom_kind_name(idiom->kind), idiom->text});
  Text conditions = {.arena = arena};
  VEC_EACH (guard, explanation->guards) {
    text_printf(&conditions, "%s`%s`", conditions.length ? ", " : "", guard->condition);
    if (guard < &VEC_LAST(explanation->guards) && guard[1].need == guard->need) continue;
    VEC_PUSH(arena, details,
             (Detail){"guard", arena_printf(arena, "%s: %s", conditions.bytes, describe_need(guard->need))});
    conditions = (Text){.arena = arena};
  }
  return details;
}
