// An access deep inside a library is shown at the argument of the user's call that it goes through, as `tAsA` is in
// `copy(tAgA, tAsA)`.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_CELLS = 64, MAX_STEPS = 256 };

static void add_pointer(Flattener *flattener, HeldPointerList *held, Value pointer, Span span) {
  int64_t place = 0;
  if (graph_is_constant(&flattener->graph, pointer.object, &place) &&
      flattener->places.items[place].kind == PLACE_MEMORY)
    VEC_PUSH(flattener->arena, *held, (HeldPointer){pointer, span});
}

HeldPointerList pointers_in_arguments(Flattener *flattener, const Code *call, const Value *arguments) {
  HeldPointerList held = {0};
  for (uint32_t i = 0; call->target && flattener->mode == MODE_KERNEL && i < call->target->operand_count; i++) {
    Span span = call->target->operands[i]->span;
    Value argument = arguments[call->operand_count - 1 - call->target->operand_count + i];
    int64_t place = 0;
    add_pointer(flattener, &held, argument, span);
    const Contents *contents = graph_is_constant(&flattener->graph, argument.object, &place)
                                   ? place_contents(flattener, (uint32_t)place)
                                   : NULL;
    for (uint32_t cell = 0; contents && cell < contents->count && cell < MAX_CELLS; cell++)
      add_pointer(flattener, &held, contents->cells[cell].value, span);
  }
  return held;
}

// For the first thread in the first trip, with all that is not known as 0.
static int64_t first_value(const Graph *graph, ValueId id, int *steps) {
  const Instruction *value = graph_at(graph, id);
  if (value->op == OP_CONSTANT) return value->value;
  if (--*steps < 0 || (!op_is_arithmetic(value->op) && value->op != OP_CARRIED)) return 0;
  int64_t operands[3] = {0};
  for (int i = 0; i < (value->op == OP_CARRIED ? 1 : 3) && value->operands[i]; i++)
    operands[i] = first_value(graph, value->operands[i], steps);
  if (value->op == OP_CARRIED) return operands[0];
  return op_evaluate(value->op, value->type, graph_type(graph, value->operands[0]), operands[0], operands[1],
                     operands[2]);
}

// Of several views of one allocation, it is the last that starts before the access.
Span argument_of_access(const Flattener *flattener, ValueId object, ValueId offset) {
  const HeldPointer *found = NULL;
  int64_t at = 0, best = 0;
  VEC_EACH (held, flattener->frame.held) {
    if (held->pointer.object != object) continue;
    if (!found) at = first_value(&flattener->graph, offset, &(int){MAX_STEPS});
    int64_t start = first_value(&flattener->graph, held->pointer.bits, &(int){MAX_STEPS});
    if (!found || (start <= at && (best > at || start > best))) found = held, best = start;
  }
  return found ? found->span : (Span){0};
}
