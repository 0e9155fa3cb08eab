// Loops. Which cells a loop changes is only known once its body has run, so the body runs again, with those cells
// carried, until a run changes no other. A loop is unrolled only where that makes something exact which would not be:
// an index into private data, or an integer that does not move by a fixed step.
#include "analysis/ir/flatten/flattener.h"

enum {
  MAX_ROUNDS = 24,
  MAX_UNROLLED_TRIPS = 64,
  MAX_HOST_TRIPS = 8,
  PEELED_HOST_TRIPS = 3,
  MAX_UNROLLED_STEPS = 60000,
  MAX_STAGED_STEPS = 1000000,
  MAX_UNROLLED_EFFECTS = 512,
  MAX_SIMULATED_DEPTH = 24
};

// A range of a private object that the loop changes.
typedef struct {
  uint32_t place;
  const Variable *variable;
  int64_t offset, size;
  Scalar type; // SCALAR_VOID for data that is not tracked from trip to trip
  bool is_pointer;
  PlaceList objects; // that a pointer may name at the start of a trip
  Value carried;
} Change;

typedef VEC(Change) ChangeList;

typedef struct {
  Flattener *flattener;
  const Code *code;
  State entry;
  uint32_t effects, launches, departures, endings, memory_versions; // how many there were at the entry
  ChangeList changes;
  uint32_t loop;
} LoopWalk;

static void rewind_to_entry(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  flattener->state = state_copy(flattener, &walk->entry);
  flattener->effects.count = walk->effects;
  flattener->launches.count = walk->launches;
  flattener->departures.count = walk->departures;
  flattener->endings = walk->endings;
}

static bool is_live(const LoopWalk *walk, uint32_t index) {
  const Place *place = &walk->flattener->places.items[index];
  return place->slot < walk->entry.slots.count && walk->entry.slots.items[place->slot]->owner == index;
}

// The changes that this loop made when it last ran save most rounds, which nested loops would multiply.
static void recall_changes(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  const ChangeList *hints = map_get(&flattener->loop_hints, map_key(walk->code));
  if (!hints) return;
  VEC_EACH (hint, *hints) {
    const uint32_t *place = map_get(&flattener->bindings, map_key(hint->variable));
    if (place && is_live(walk, *place))
      VEC_PUSH(flattener->arena, walk->changes,
               (Change){*place, hint->variable, hint->offset, hint->size, hint->type, hint->is_pointer, {0}, {0}});
  }
}

static ValueId carry(LoopWalk *walk, ValueId first, const char *name) {
  Graph *graph = &walk->flattener->graph;
  ValueId id = graph_append(
      graph,
      (Instruction){
          .op = OP_CARRIED, .type = graph_type(graph, first), .operands = {first}, .loop = walk->loop, .text = name});
  VEC_PUSH(graph->arena, graph->loops.items[walk->loop].carried, id);
  return id;
}

static Value carry_scalar(LoopWalk *walk, Change *change, const Contents *contents) {
  Flattener *flattener = walk->flattener;
  Graph *graph = &flattener->graph;
  Value first = contents_read(flattener, contents, change->offset, change->type);
  // What is unset at the entry is written before it is read, so any first value will do.
  if (!first.bits) first.bits = graph_constant(graph, change->type, 0);
  if (!change->is_pointer) return (Value){.bits = carry(walk, value_number(flattener, first), change->variable->name)};
  if (!first.object) first = value_convert(flattener, first, SCALAR_POINTER, NULL);
  Value carried = {carry(walk, graph_cast(graph, change->type, first.bits), change->variable->name), first.object};
  if (change->objects.count) {
    PlaceList *objects = arena_copy(flattener->arena, &change->objects, 1, sizeof *objects);
    objects->capacity = objects->count;
    carried.object = carry(walk, first.object, change->variable->name);
    if (place_candidates(flattener, first.object, objects))
      map_put(flattener->arena, &flattener->carried_places, carried.object, objects);
  }
  return carried;
}

static void start_trip(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  Loop loop = {.parent = flattener->loop,
               .depth = flattener->graph.loops.items[flattener->loop].depth + 1,
               .span = walk->code->span,
               .unroll = walk->code->value,
               .is_of_library = flattener->frame.library_call.file != NULL};
  walk->loop = flattener->loop = flattener->graph.loops.count;
  VEC_PUSH(flattener->arena, flattener->graph.loops, loop);
  // Untracked ranges go first, so that scalars inside them stay.
  for (int scalars = 0; scalars < 2; scalars++) {
    VEC_EACH (change, walk->changes) {
      if ((change->type != SCALAR_VOID) != scalars) continue;
      const Contents *at_entry = walk->entry.slots.items[flattener->places.items[change->place].slot];
      change->carried = scalars ? carry_scalar(walk, change, at_entry)
                                : (Value){.bits = emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD,
                                                               "it comes from data that a loop changes")};
      const Contents *contents = place_contents(flattener, change->place);
      place_update(flattener, change->place,
                   contents_write(flattener, contents, (Cell){change->offset, change->size, change->carried}));
    }
  }
}

// Records that a cell differs at the end of a trip; true if the next round must differ for it.
static bool note_change(LoopWalk *walk, uint32_t place, const Cell *cell) {
  Flattener *flattener = walk->flattener;
  Scalar type = graph_type(&flattener->graph, cell->value.bits);
  int64_t end = cell->offset + cell->size;
  if (type == SCALAR_VOID && (cell->size == 4 || cell->size == 8)) type = scalar_integer((uint32_t)cell->size, true);
  VEC_EACH (change, walk->changes) {
    if (change->place != place || change->offset > cell->offset || change->offset + change->size < end) continue;
    if (change->type == SCALAR_VOID || !cell->value.object || change->size != cell->size) return false;
    uint32_t known = change->objects.count;
    bool was_pointer = change->is_pointer;
    change->is_pointer = true;
    if (was_pointer && cell->value.object != change->carried.object &&
        !place_candidates(flattener, cell->value.object, &change->objects) && !known)
      VEC_PUSH(flattener->arena, change->objects, 0);
    return !was_pointer || change->objects.count != known;
  }
  VEC_PUSH(flattener->arena, walk->changes,
           (Change){place,
                    flattener->places.items[place].variable,
                    cell->offset,
                    cell->size,
                    type,
                    cell->value.object != 0,
                    {0},
                    {0}});
  return true;
}

static bool holds_cell(Flattener *flattener, const Contents *contents, const Cell *cell) {
  const Contents *slice = contents_slice(flattener, contents, cell->offset, cell->size);
  return slice->count == 1 && slice->cells[0].size == cell->size && slice->cells[0].value.bits == cell->value.bits &&
         slice->cells[0].value.object == cell->value.object;
}

static bool note_changes(LoopWalk *walk, const State *start) {
  Flattener *flattener = walk->flattener;
  bool grew = false;
  for (uint32_t slot = 0; flattener->state.path && slot < walk->entry.slots.count; slot++) {
    const Contents *before = start->slots.items[slot], *after = flattener->state.slots.items[slot];
    for (uint32_t i = 0; before != after && i < after->count; i++) {
      if (!holds_cell(flattener, before, &after->cells[i])) grew |= note_change(walk, after->owner, &after->cells[i]);
    }
  }
  return grew;
}

static void end_trip(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  Graph *graph = &flattener->graph;
  VEC_EACH (change, walk->changes) {
    if (change->type == SCALAR_VOID) continue;
    Value next = flattener->state.path
                     ? contents_read(flattener, place_contents(flattener, change->place), change->offset, change->type)
                     : (Value){0};
    if (!next.bits) next = change->carried;
    if (change->is_pointer && !next.object) next.object = graph_constant(graph, SCALAR_POINTER, 0);
    graph->instructions.items[change->carried.bits].operands[1] = next.bits;
    if (change->objects.count) graph->instructions.items[change->carried.object].operands[1] = next.object;
  }
  ValueId again = flattener->state.path ? flattener->state.path->guard : graph_constant(graph, SCALAR_BOOL, false);
  graph->loops.items[walk->loop].again = again;
}

// The value of `id` in a trip whose carried values are `values`, as far as constants decide it.
static ValueId simulate(Graph *graph, const Loop *loop, uint32_t index, const ValueId *values, ValueId id, int depth,
                        int *steps) {
  Instruction instruction = *graph_at(graph, id);
  if (instruction.loop != index) return id;
  if (instruction.op == OP_CARRIED)
    return values[id - loop->carried.items[0]] ? values[id - loop->carried.items[0]] : id;
  if (!op_is_arithmetic(instruction.op) || depth > MAX_SIMULATED_DEPTH || --*steps < 0) return id;
  for (int i = 0; i < 3 && instruction.operands[i]; i++)
    instruction.operands[i] = simulate(graph, loop, index, values, instruction.operands[i], depth + 1, steps);
  return graph_pure(graph, instruction);
}

// How often the body starts, if constants alone end the loop within `limit` trips; else 0.
static uint32_t count_trips(Flattener *flattener, uint32_t index, uint32_t limit) {
  Graph *graph = &flattener->graph;
  const Loop *loop = &graph->loops.items[index];
  if (!loop->carried.count) return 0;
  uint32_t span = VEC_LAST(loop->carried) - loop->carried.items[0] + 1;
  ValueId *values = ARENA_ARRAY(flattener->arena, ValueId, span), *next = ARENA_ARRAY(flattener->arena, ValueId, span);
  for (uint32_t trip = 0; trip <= limit; trip++) {
    int steps = 512;
    VEC_EACH (carried, loop->carried) {
      uint32_t at = *carried - loop->carried.items[0];
      const ValueId *operands = graph_at(graph, *carried)->operands;
      ValueId value = trip == 0    ? operands[0]
                      : values[at] ? simulate(graph, loop, index, values, operands[1], 0, &steps)
                                   : 0;
      next[at] = graph_at(graph, value)->op == OP_CONSTANT && !scalar_is_float(graph_type(graph, value)) ? value : 0;
    }
    ValueId *swapped = values;
    values = next;
    next = swapped;
    if (graph_equals(graph, simulate(graph, loop, index, values, loop->again, 0, &steps), false)) return trip + 1;
  }
  return 0;
}

// Whether a carried integer is multiplied, divided or shifted from trip to trip, as the step of a tree reduction is.
static bool scales_a_counter(const Graph *graph, const Loop *loop) {
  VEC_EACH (carried, loop->carried) {
    const Instruction *variable = graph_at(graph, *carried), *next = graph_at(graph, variable->operands[1]);
    bool scales = next->op == OP_MULTIPLY || next->op == OP_DIVIDE || next->op == OP_SHIFT_LEFT ||
                  next->op == OP_SHIFT_RIGHT || (next->op == OP_ADD && next->operands[0] == next->operands[1]);
    if (scales && !scalar_is_float(variable->type) && graph_at(graph, variable->operands[0])->op == OP_CONSTANT)
      return true;
  }
  return false;
}

// A pipeline's inner loop moves to the next stage in one of its trips. Unrolled, that is a plain step of the outer one.
static bool syncs_in_some_trips(const LoopWalk *walk) {
  const Flattener *flattener = walk->flattener;
  for (uint32_t i = walk->effects; i < flattener->effects.count; i++) {
    const Instruction *effect = graph_at(&flattener->graph, flattener->effects.items[i]);
    if (effect->op == OP_SYNC && effect->loop == walk->loop &&
        flattener->sites.items[effect->value].queue == QUEUE_COPY &&
        effect->guard != flattener->graph.loops.items[walk->loop].again)
      return flattener->loop != 0;
  }
  return false;
}

// False if the loop has not ended after `trips`.
static bool unroll(Flattener *flattener, const Code *code, uint32_t trips) {
  uint32_t slots = flattener->state.slots.count;
  for (uint32_t trip = 0; trip < trips && flattener->state.path; trip++) {
    flatten_code(flattener, code->operands[0]);
    flattener->state.slots.count = slots;
  }
  return !flattener->state.path;
}

static Value after_loop(Flattener *flattener, uint32_t loop, Value value) {
  ValueId *parts[] = {&value.bits, &value.object};
  for (size_t i = 0; i < COUNT_OF(parts); i++) {
    Instruction result = {
        .op = OP_LOOP_RESULT, .type = graph_type(&flattener->graph, *parts[i]), .operands = {*parts[i]}, .value = loop};
    if (*parts[i]) *parts[i] = graph_pure(&flattener->graph, result);
  }
  return value;
}

static void leave_loop(LoopWalk *walk, PendingExit *departure, bool only_way_out) {
  Flattener *flattener = walk->flattener;
  State *state = &departure->state;
  ValueId taken =
      after_loop(flattener, walk->loop, (Value){.bits = path_since(flattener, state->path, walk->entry.path)}).bits;
  state->path = only_way_out ? walk->entry.path : path_extend(flattener, walk->entry.path, taken);
  departure->value = after_loop(flattener, walk->loop, departure->value);
  if (flattener->memory_versions != walk->memory_versions) state_change_memory(flattener, state);
  state->slots.count = walk->entry.slots.count;
  for (uint32_t slot = 0; slot < state->slots.count; slot++) {
    const Contents *inside = state->slots.items[slot];
    if (inside == walk->entry.slots.items[slot]) continue;
    Cell *cells = arena_copy(flattener->arena, inside->cells, inside->count, sizeof *cells);
    for (uint32_t i = 0; i < inside->count; i++) cells[i].value = after_loop(flattener, walk->loop, cells[i].value);
    state->slots.items[slot] = contents_new(flattener, inside->owner, cells, inside->count);
  }
}

static void finish(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  Instruction start = {.op = OP_LOOP, .guard = walk->entry.path->guard, .loop = flattener->loop, .value = walk->loop};
  ValueId id = graph_append(&flattener->graph, start);
  flattener->graph.loops.items[walk->loop].start = id;
  VEC_PUSH(flattener->arena, flattener->effects, id);
  bool only_way_out = flattener->departures.count == walk->departures + 1 && flattener->endings == walk->endings;
  for (uint32_t i = walk->departures; i < flattener->departures.count; i++)
    leave_loop(walk, &flattener->departures.items[i], only_way_out);
  flattener->state.path = NULL;
}

// Runs the body until its changes are all carried, and returns the steps of one run.
static uint32_t roll(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  uint32_t parent = flattener->loop;
  for (int round = 0;; round++) {
    uint32_t steps = flattener->steps;
    rewind_to_entry(walk);
    flattener->unroll_loop = 0;
    start_trip(walk);
    State start = state_copy(flattener, &flattener->state);
    flatten_code(flattener, walk->code->operands[0]);
    bool grew = note_changes(walk, &start);
    if (grew && round == MAX_ROUNDS) flattener->refusal = "the variables that a loop changes did not settle";
    if (!grew || flattener->refusal) end_trip(walk);
    flattener->loop = parent;
    if (!grew || flattener->refusal) return flattener->steps - steps;
  }
}

// A rolled loop only knows that each of two pointers is one of two buffers. Its first trips show whether they are ever
// the same one, as after `from = to` without a swap; such launches are kept beside the loop's own.
static void peel_aliased_launches(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  bool moves_pointers = false;
  VEC_EACH (change, walk->changes) moves_pointers |= change->objects.count > 0;
  if (!moves_pointers || flattener->launches.count == walk->launches) return;
  rewind_to_entry(walk);
  unroll(flattener, walk->code, PEELED_HOST_TRIPS);
  for (uint32_t i = walk->launches; i < flattener->launches.count; i++) {
    flattener->launches.items[i].follows_directly = false;
    if (launch_has_aliases(flattener, &flattener->launches.items[i]))
      flattener->launches.items[walk->launches++] = flattener->launches.items[i];
  }
  roll(walk);
}

// A loop that was unrolled when it last ran need not be rolled first to find that out, which nested loops would
// multiply.
static bool unroll_as_before(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  uint32_t trips = map_get_number(&flattener->unrolled_trips, map_key(walk->code));
  if (!trips) return false;
  rewind_to_entry(walk);
  if (unroll(flattener, walk->code, trips)) return true;
  map_put_number(flattener->arena, &flattener->unrolled_trips, map_key(walk->code), 0);
  return false;
}

// A loop that polls an mbarrier, touches nothing else, and ends once a poll succeeds is one wait.
static bool unroll_spin(LoopWalk *walk) {
  Flattener *flattener = walk->flattener;
  uint32_t polls = 0, others = 0;
  for (uint32_t i = walk->effects; i < flattener->effects.count; i++) {
    const Instruction *effect = graph_at(&flattener->graph, flattener->effects.items[i]);
    bool is_poll = effect->op == OP_ACCESS && flattener->sites.items[effect->value].sync == SYNC_POLL;
    polls += is_poll;
    others += !is_poll && (effect->op == OP_ACCESS || effect->op == OP_SYNC || effect->op == OP_BARRIER);
  }
  if (!polls || others || flattener->is_spinning || count_trips(flattener, walk->loop, MAX_UNROLLED_TRIPS))
    return false;
  rewind_to_entry(walk);
  flattener->is_spinning = true;
  bool has_ended = unroll(flattener, walk->code, 2);
  flattener->is_spinning = false;
  if (!has_ended) roll(walk);
  return has_ended;
}

void flatten_loop(Flattener *flattener, const Code *code) {
  if (flattener->mode == MODE_CONSTANT) {
    if (!unroll(flattener, code, flattener->step_limit / 256)) flattener->refusal = "the loop does not end";
    return;
  }
  LoopWalk walk = {flattener,
                   code,
                   flattener->state,
                   flattener->effects.count,
                   flattener->launches.count,
                   flattener->departures.count,
                   flattener->endings,
                   flattener->memory_versions,
                   {0},
                   0};
  uint32_t outer_request = flattener->unroll_loop;
  if (unroll_as_before(&walk)) return;
  recall_changes(&walk);
  uint32_t steps = roll(&walk), effects = flattener->effects.count - walk.effects;
  if (unroll_spin(&walk)) {
    flattener->unroll_loop = outer_request;
    return;
  }
  map_put(flattener->arena, &flattener->loop_hints, map_key(code),
          arena_copy(flattener->arena, &walk.changes, 1, sizeof walk.changes));

  bool is_staged = syncs_in_some_trips(&walk);
  bool wanted = flattener->unroll_loop == walk.loop || is_staged ||
                scales_a_counter(&flattener->graph, &flattener->graph.loops.items[walk.loop]);
  if (flattener->mode == MODE_HOST)
    wanted &= flattener->launches.count > walk.launches || steps < MAX_UNROLLED_STEPS / 64;
  if (flattener->unroll_loop >= walk.loop) flattener->unroll_loop = 0;
  bool runs_once = graph_equals(&flattener->graph, flattener->graph.loops.items[walk.loop].again, false);
  uint32_t limit =
      flattener->mode == MODE_HOST && flattener->launches.count > walk.launches ? MAX_HOST_TRIPS : MAX_UNROLLED_TRIPS;
  uint32_t trips = runs_once ? 1 : wanted ? count_trips(flattener, walk.loop, limit) : 0;
  bool affordable = trips <= 2 || ((uint64_t)trips * steps <= (is_staged ? MAX_STAGED_STEPS : MAX_UNROLLED_STEPS) &&
                                   (trips - 1) * effects <= MAX_UNROLLED_EFFECTS);
  if (trips && affordable && !flattener->refusal) {
    rewind_to_entry(&walk);
    if (unroll(flattener, code, trips)) {
      map_put_number(flattener->arena, &flattener->unrolled_trips, map_key(code), trips);
    } else {
      roll(&walk);
      finish(&walk);
    }
  } else {
    if (steps < MAX_UNROLLED_STEPS / 8) peel_aliased_launches(&walk);
    finish(&walk);
  }
  if (outer_request > flattener->unroll_loop) flattener->unroll_loop = outer_request;
}
