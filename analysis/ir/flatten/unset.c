// Private variables that are read before they are written. A join takes an unwritten value to be the other one, which
// keeps indices simple. So whether there has been a write is a hidden variable, joined and carried like any other.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_MARK_DEPTH = 4 };

static void set_mark(Flattener *flattener, uint32_t mark, bool is_unset) {
  Cell cell = {0, 1, {.bits = graph_constant(&flattener->graph, SCALAR_BOOL, is_unset)}};
  const Contents *contents = place_contents(flattener, mark);
  if (contents->count != 1 || contents->cells[0].value.bits != cell.value.bits)
    place_update(flattener, mark, contents_new(flattener, mark, &cell, 1));
}

void unset_declare(Flattener *flattener, uint32_t place) {
  const Variable *variable = flattener->places.items[place].variable;
  if (!variable->starts_unset || flattener->mode != MODE_KERNEL) return;
  Variable *hidden = map_get(&flattener->unset_marks, map_key(variable));
  if (!hidden)
    map_put(flattener->arena, &flattener->unset_marks, map_key(variable),
            hidden = ARENA_NEW(flattener->arena, Variable));
  uint32_t mark = place_declare(flattener, hidden);
  flattener->places.items[place].unset_mark = mark;
  set_mark(flattener, mark, true);
}

void unset_note_write(Flattener *flattener, uint32_t place, bool leaves_gaps) {
  Place *written = &flattener->places.items[place];
  written->has_gaps |= leaves_gaps;
  if (written->unset_mark && flattener->state.path) set_mark(flattener, written->unset_mark, false);
}

// A library's model leaves out the results that no index depends on.
void unset_note_library_call(Flattener *flattener, const Function *function, const Value *arguments, uint32_t count) {
  for (uint32_t i = 0; i < count && flattener->unset_marks.count; i++) {
    PlaceList places = {0};
    if (arguments[i].object && (i >= function->parameters.count || !function->parameters.items[i].points_to_const))
      place_candidates(flattener, arguments[i].object, &places);
    VEC_EACH (place, places) unset_note_write(flattener, *place, true);
  }
}

// A loop that writes the variable is taken to have done so once it ends, or every array that one fills would be
// suspect.
static ValueId without_loop_results(Graph *graph, ValueId mark, int depth) {
  Instruction test = *graph_at(graph, mark);
  if (test.op == OP_LOOP_RESULT || test.type != SCALAR_BOOL) return graph_constant(graph, SCALAR_BOOL, false);
  if ((test.op != OP_AND && test.op != OP_OR) || depth > MAX_MARK_DEPTH) return mark;
  ValueId left = without_loop_results(graph, test.operands[0], depth + 1);
  return graph_binary(graph, test.op, left, without_loop_results(graph, test.operands[1], depth + 1));
}

Value unset_read(Flattener *flattener, uint32_t place, Value value, Scalar type, Span span) {
  Graph *graph = &flattener->graph;
  const Place *source = &flattener->places.items[place];
  if (!source->unset_mark || value.object || type == SCALAR_VOID || type == SCALAR_POINTER) return value;
  ValueId mark =
      !value.bits && !source->has_gaps
          ? graph_constant(graph, SCALAR_BOOL, true)
          : without_loop_results(graph, place_contents(flattener, source->unset_mark)->cells[0].value.bits, 0);
  if (!path_may_meet(flattener, mark)) return value;
  Instruction unset = {.op = OP_UNSET,
                       .type = type,
                       .operands = {value_convert(flattener, value, type, NULL).bits, mark},
                       .value = site_here(flattener, (Site){.span = span}),
                       .text = source->variable->name};
  return (Value){.bits = graph_pure(graph, unset)};
}
