// Names and their values, and what becomes of them in code that may or may not run.
#include "analysis/lower/python/library.h"

#include <inttypes.h>

static const char builtins[] = "abs all any bool classmethod dict enumerate float getattr hasattr int isinstance len "
                               "list max min pow print property range reversed round setattr staticmethod sum super "
                               "tuple zip";

Names *py_names(Evaluator *self, Names *parent) {
  Names *names = ARENA_NEW(self->arena, Names);
  names->parent = parent;
  return names;
}

Name *py_find(const Names *names, const char *text) { return map_find(&names->by_text, text); }

Name *py_name(Evaluator *self, Names *names, const char *text) {
  Name *name = py_find(names, text);
  if (name) return name;
  name = ARENA_NEW(self->arena, Name);
  name->name = text;
  map_set(self->arena, &names->by_text, text, name);
  VEC_PUSH(self->arena, names->names, name);
  return name;
}

void py_bind(Evaluator *self, Name *name, Value value) {
  if (self->undecided && !self->kernel) VEC_PUSH(self->arena, self->changes, (Change){name, name->value});
  name->value = value;
}

Value py_look_up(Evaluator *self, const char *text) {
  Names *names = self->frame->names;
  for (;; names = names->parent) {
    const Name *name = py_find(names, text);
    if (name && name->value.kind) return py_resolve_import(self, name->value);
    if (!names->parent) break;
  }
  Value value = py_module_member(self, (Value){.kind = VALUE_MODULE, .module = names}, text);
  if (value.kind) return value;
  if (is_one_of(text, builtins) || is_one_of(text, self->library->implied)) return py_library_member(self, "", text);
  return py_name(self, names, text)->value = py_unknown_named(self, text);
}

static bool is_vague(Value value) { return value.kind <= VALUE_NONE; }

// Absent for objects, of which no unknown says enough.
static Value stand_for_both(Evaluator *self, const char *name, Value first, Value second) {
  Value unknown = name ? py_unknown_named(self, name) : py_unknown(self);
  Value own = PY_ASK(self, either, unknown, first, second);
  if (own.kind || first.kind >= VALUE_ARRAY || second.kind >= VALUE_ARRAY) return own;
  if (first.kind != VALUE_LIST || second.kind != VALUE_LIST || first.items->guess || second.items->guess ||
      first.items->values.count != second.items->values.count || !py_enter(self))
    return unknown;
  ValueVector items = {0};
  for (uint32_t i = 0; i < first.items->values.count; i++)
    VEC_PUSH(self->arena, items, py_merge(self, NULL, first.items->values.items[i], second.items->values.items[i]));
  py_leave(self);
  return py_items(self, VALUE_LIST, items);
}

Value py_merge(Evaluator *self, const char *name, Value first, Value second) {
  if (!first.kind || !second.kind) return first.kind ? first : second;
  if (py_same(self, first, second)) return first.guess ? first : second;
  Value both = py_may_guess(self) ? PY_ABSENT : stand_for_both(self, name, first, second);
  both.guess = first.guess ? first.guess : second.guess;
  if (both.kind) return both;
  Value kept = is_vague(first) && !is_vague(second) ? second : first;
  // An object that is there or is None is there wherever it is used. A library that passes None to kernels says so.
  bool is_object = kept.kind >= VALUE_ARRAY;
  if (is_object && (first.kind == VALUE_NONE || second.kind == VALUE_NONE)) {
    if (self->library->either && kept.kind == VALUE_ARRAY && !kept.guess)
      kept.guess = py_guess(self, false, "%s is not None", name ? name : ((UnknownValue *)kept.foreign)->name);
    return kept;
  }
  Value either = name ? py_unknown_named(self, name) : py_unknown(self);
  name = either.unknown->name;
  if (strcmp(name, "value") == 0 && self->here.file)
    name = arena_printf(self->arena, "the choice at line %u", span_start(self->here).line);
  if (!is_object && (first.kind == VALUE_UNKNOWN || second.kind == VALUE_UNKNOWN)) return either;
  // Only a size is worth a guess, and a number that a loop changes is none.
  if (py_is_constant(kept) && (self->repeating || kept.code->type == SCALAR_BOOL || scalar_is_float(kept.code->type)))
    return either;
  int64_t integer = 0;
  if (py_is_integer(kept, &integer))
    kept.guess = py_guess(self, true, "%s is %" PRId64 ", one of the values that it is given", name, integer);
  else
    kept.guess = py_guess(self, !is_object, "%s has one of the values that it is given", name);
  return kept;
}

Value py_merge_results(Evaluator *self, const Frame *frame) {
  bool has_both = frame->closure && frame->early_result.kind && frame->result.kind;
  const char *name =
      has_both ? arena_printf(self->arena, "%s()", py_definition_name(frame->closure->definition)) : NULL;
  return py_merge(self, name, frame->early_result, frame->result);
}

Value py_merge_under(Evaluator *self, Value condition, const char *name, Value first, Value second) {
  if (py_may_guess(self) || first.kind != VALUE_NUMBER || second.kind != VALUE_NUMBER || py_same(self, first, second) ||
      (condition.kind != VALUE_NUMBER && condition.kind != VALUE_UNKNOWN))
    return py_merge(self, name, first, second);
  Value chosen = py_select(self, condition, first, second);
  chosen.guess = first.guess ? first.guess : second.guess ? second.guess : condition.guess;
  return chosen;
}

typedef struct {
  Name *name;
  Value after[2];
} Outcome;

typedef struct {
  VEC(Outcome *) list;
  Map by_name;
} Outcomes;

// Records what an arm did to each name, and takes it back.
static void undo_arm(Evaluator *self, uint32_t start, int arm, Outcomes *outcomes) {
  for (uint32_t i = start; i < self->changes.count; i++) {
    const Change *change = &self->changes.items[i];
    Outcome *outcome = map_get(&outcomes->by_name, map_key(change->name));
    if (!outcome) {
      outcome = arena_copy(self->arena, &(Outcome){change->name, {change->before, change->before}}, 1, sizeof *outcome);
      map_put(self->arena, &outcomes->by_name, map_key(change->name), outcome);
      VEC_PUSH(self->arena, outcomes->list, outcome);
    }
    outcome->after[arm] = change->name->value;
  }
  self->steps_left -= (self->changes.count - start) / 4;
  for (; self->changes.count > start; self->changes.count--)
    VEC_LAST(self->changes).name->value = VEC_LAST(self->changes).before;
}

Flow py_run_undecided(Evaluator *self, Value condition, Arm arm, const void *context) {
  Frame *frame = self->frame;
  Outcomes outcomes = {0};
  uint32_t start = self->changes.count, outer = self->arm;
  Flow flows[2];
  self->undecided++;
  for (int i = 0; i < 2; i++) {
    self->arm = ++self->arms;
    flows[i] = arm(self, context, i == 0);
    self->arm = outer;
    undo_arm(self, start, i, &outcomes);
    if (flows[i] == FLOW_RETURN) frame->early_result = py_merge_results(self, frame);
    frame->result = PY_ABSENT;
  }
  self->undecided--;
  bool may_jump = flows[0] != flows[1] && flows[0] < FLOW_RETURN && flows[1] < FLOW_RETURN;
  if (may_jump && frame->jumps && frame->jumps->is_static)
    frame->jumps->doubt = py_guess(self, false, "the jump at line %u is not taken", span_start(self->here).line);
  // The code after the branch sees what the arms that reach it did.
  int only = -1;
  if (flows[0] != flows[1] && (flows[0] >= FLOW_RETURN || flows[1] >= FLOW_RETURN)) only = flows[0] > flows[1];
  VEC_EACH (each, outcomes.list) {
    const Outcome *outcome = *each;
    bool keeps_one = only >= 0 && (outcome->after[only].kind || flows[!only] == FLOW_RAISE);
    py_bind(self, outcome->name,
            keeps_one ? outcome->after[only]
                      : py_merge_under(self, condition, outcome->name->name, outcome->after[0], outcome->after[1]));
  }
  return only >= 0 ? flows[only] : flows[0] == flows[1] ? flows[0] : FLOW_NEXT;
}
