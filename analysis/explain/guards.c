// The conditions under which code runs, as the user wrote them.
#include "analysis/explain/draft.h"

enum { MAX_CONDITIONS = 32, MAX_SHOWN = 6, MAX_NESTING = 64, MAX_SPELLED_DEPTH = 4 };

typedef struct {
  Condition items[MAX_CONDITIONS];
  uint32_t count;
} Conditions;

// Those that all hold if `condition` does, outermost first.
static void gather(const Kernel *kernel, Condition condition, int depth, Conditions *conditions) {
  const Instruction *test = kernel_at(kernel, condition.id);
  if (test->op == OP_CONSTANT || depth > MAX_NESTING) return;
  if (test->op == OP_NOT) {
    gather(kernel, (Condition){test->operands[0], !condition.negated}, depth + 1, conditions);
  } else if (test->op == (condition.negated ? OP_OR : OP_AND)) {
    for (int i = 0; i < 2; i++)
      gather(kernel, (Condition){test->operands[i], condition.negated}, depth + 1, conditions);
  } else if (conditions->count < MAX_CONDITIONS) {
    conditions->items[conditions->count++] = condition;
  }
}

// The first condition of a loop's own that it needs to go round again.
static bool is_loop_test(const Kernel *kernel, ValueId id) {
  uint32_t loop = kernel_at(kernel, id)->loop;
  Conditions again = {0};
  if (loop) gather(kernel, (Condition){kernel_loop(kernel, loop)->again, false}, 0, &again);
  for (uint32_t i = 0; i < again.count; i++) {
    if (kernel_at(kernel, again.items[i].id)->loop == loop) return again.items[i].id == id;
  }
  return false;
}

// NULL if it is too long, or holds a value that has no formula.
static const char *side_text(Draft *draft, ValueId id) {
  const Term *side = spell(draft, id);
  const Atom *atom = term_as_atom(side);
  const char *text = side->depends & ON_UNKNOWN ? NULL : term_text(draft->arena, side);
  bool binds_loosely = atom && (atom->kind == ATOM_SELECT || (atom->kind >= ATOM_AND && atom->kind <= ATOM_XOR) ||
                                (atom->kind >= ATOM_NONNEGATIVE && atom->kind <= ATOM_ALL));
  return text && binds_loosely ? arena_printf(draft->arena, "(%s)", text) : text;
}

// From the instructions, since the term of a condition that always holds is just 1. NULL if the user wrote no such
// test.
static const char *condition_text(Draft *draft, Condition condition, int depth) {
  const Kernel *kernel = draft->model->kernel;
  const Instruction *test = kernel_at(kernel, condition.id);
  const ValueId *operands = test->operands;
  Scalar type = kernel_at(kernel, operands[0])->type;
  if (test->op == OP_NOT) return condition_text(draft, (Condition){operands[0], !condition.negated}, depth);
  if ((test->op == OP_AND || test->op == OP_OR) && depth < MAX_SPELLED_DEPTH) {
    const char *left = condition_text(draft, (Condition){operands[0], condition.negated}, depth + 1),
               *right = condition_text(draft, (Condition){operands[1], condition.negated}, depth + 1);
    bool is_either = (test->op == OP_OR) != condition.negated;
    return left && right ? arena_printf(draft->arena, is_either && depth ? "(%s %s %s)" : "%s %s %s", left,
                                        is_either ? "||" : "&&", right)
                         : NULL;
  }
  if ((test->op != OP_LESS && test->op != OP_EQUAL) || type == SCALAR_POINTER || scalar_is_float(type)) return NULL;
  static const char *const relations[2][2][2] = {{{"==", "=="}, {"!=", "!="}}, {{"<", ">"}, {">=", "<="}}};
  // What moves goes on the left.
  int flip = is_fixed(model_value(draft->model, operands[0])) && !is_fixed(model_value(draft->model, operands[1]));
  if (term_is_constant(spell(draft, operands[0])) && term_is_constant(spell(draft, operands[1]))) return NULL;
  const char *left = side_text(draft, operands[flip]), *right = side_text(draft, operands[!flip]);
  return left && right ? arena_printf(draft->arena, "%s %s %s", left,
                                      relations[test->op == OP_LESS][condition.negated][flip], right)
                       : NULL;
}

void explain_guards(Draft *draft) {
  const Kernel *kernel = draft->model->kernel;
  Conditions conditions = {0};
  gather(kernel, (Condition){draft->condition, false}, 0, &conditions);
  for (uint32_t i = 0; i < conditions.count && draft->result->guards.count < MAX_SHOWN; i++) {
    const char *text =
        is_loop_test(kernel, conditions.items[i].id) ? NULL : condition_text(draft, conditions.items[i], 0);
    if (text)
      VEC_PUSH(draft->arena, draft->result->guards,
               (GuardUse){text, guard_need(draft->explainer->guards, conditions.items, i + 1)});
  }
}
