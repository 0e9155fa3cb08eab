// The memory that pointers name: variables, functions and private objects.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_CANDIDATE_STEPS = 256, MAX_FORGET_DEPTH = 4 };

uint32_t place_add(Flattener *flattener, Place place) {
  uint32_t index = flattener->places.count;
  if (!place.object.storage) place.object.storage = index;
  VEC_PUSH(flattener->arena, flattener->places, place);
  return index;
}

Value place_pointer(Flattener *flattener, uint32_t place) {
  ValueId offset = graph_constant(&flattener->graph, SCALAR_I64, 0);
  return (Value){offset, graph_constant(&flattener->graph, SCALAR_POINTER, place)};
}

static Place variable_place(Flattener *flattener, PlaceKind kind, const Variable *variable, Space space) {
  Object object = {.kind = OBJECT_VARIABLE,
                   .name = variable->name ? variable->name : "temporary",
                   .span = variable->span,
                   .space = space,
                   .alignment = variable->alignment ? variable->alignment : 1,
                   .element_size = variable->element_size,
                   .extents = {variable->extents.items, variable->extents.count, variable->extents.count}};
  if (variable->size > 0 && !variable->may_be_larger && flattener->mode == MODE_KERNEL)
    object.size = graph_constant(&flattener->graph, SCALAR_I64, variable->size);
  if (space == SPACE_SHARED && object.alignment < SHARED_ALIGNMENT) {
    object.alignment = SHARED_ALIGNMENT;
    object.alignment_assumed = true;
  }
  return (Place){.kind = kind, .object = object, .variable = variable};
}

static uint32_t add_private(Flattener *flattener, Place place) {
  place.slot = flattener->state.slots.count;
  uint32_t index = place_add(flattener, place);
  VEC_PUSH(flattener->arena, flattener->state.slots,
           flattener->places.items[index].unwritten = contents_new(flattener, index, NULL, 0));
  return index;
}

// A library's variables come and go by the million, and nothing reports on them, so each keeps its place.
static uint32_t *place_again(Flattener *flattener, const Variable *variable) {
  bool is_hidden =
      flattener->frame.function && flattener->frame.function->is_building_block && !flattener->frame.recursion;
  uint32_t *index = is_hidden ? map_get(&flattener->bindings, map_key(variable)) : NULL;
  if (!index) return NULL;
  Place *place = &flattener->places.items[*index];
  place->slot = flattener->state.slots.count;
  place->has_gaps = false;
  VEC_PUSH(flattener->arena, flattener->state.slots, place->unwritten);
  return index;
}

uint32_t place_declare(Flattener *flattener, const Variable *variable) {
  uint32_t *place = place_again(flattener, variable);
  if (place) return *place;
  place = ARENA_NEW(flattener->arena, uint32_t);
  *place = add_private(flattener, variable_place(flattener, PLACE_PRIVATE, variable, SPACE_LOCAL));
  flattener_bind(flattener, variable, place);
  return *place;
}

// The initializer runs apart from the code that first needs it, since every later use shares the result.
static uint32_t add_folded(Flattener *flattener, const Variable *variable) {
  State outer = flattener->state;
  uint32_t outer_loop = flattener->loop, effects = flattener->effects.count;
  Path *always = ARENA_NEW(flattener->arena, Path);
  always->guard = graph_constant(&flattener->graph, SCALAR_BOOL, true);
  flattener->state = (State){.path = always};
  flattener->loop = 0;
  uint32_t index = add_private(flattener, variable_place(flattener, PLACE_PRIVATE, variable, SPACE_CONSTANT));
  map_put_number(flattener->arena, &flattener->lasting_places, map_key(variable), index);
  if (variable->initializer) flatten_code(flattener, variable->initializer);
  const Contents *contents = place_contents(flattener, index);
  if (!contents->count || flattener->effects.count != effects) {
    ValueId unknown = emit_unknown(flattener, SCALAR_VOID, SCOPE_GRID, "its initializer is not understood");
    contents = contents_new(flattener, index, &(Cell){0, UNBOUNDED_BYTES, {.bits = unknown}}, 1);
  }
  flattener->places.items[index].kind = PLACE_FOLDED;
  flattener->places.items[index].folded = contents;
  flattener->effects.count = effects;
  flattener->state = outer;
  flattener->loop = outer_loop;
  return index;
}

// It outlives every call and branch, so its contents are kept with the place and not in the state.
static uint32_t add_cache(Flattener *flattener, const Variable *variable) {
  uint32_t index = place_add(flattener, variable_place(flattener, PLACE_CACHE, variable, SPACE_CONSTANT));
  flattener->places.items[index].folded = contents_new(flattener, index, NULL, 0);
  map_put_number(flattener->arena, &flattener->lasting_places, map_key(variable), index);
  return index;
}

static uint32_t add_memory(Flattener *flattener, const Variable *variable) {
  bool dynamic = variable->storage == STORAGE_DYNAMIC_SHARED;
  Space space = dynamic || variable->storage == STORAGE_SHARED ? SPACE_SHARED
                : variable->storage == STORAGE_GLOBAL          ? SPACE_GLOBAL
                                                               : SPACE_CONSTANT;
  Place place = variable_place(flattener, PLACE_MEMORY, variable, space);
  if (space == SPACE_GLOBAL && variable->extents.count) {
    place.object.alignment = ALLOCATION_ALIGNMENT;
    place.object.alignment_assumed = true;
  }
  if (dynamic) {
    place.object.storage = flattener->dynamic_shared;
    place.object.size = flattener->shared_bytes;
    place.object.is_dynamic = true;
  }
  place.object.is_layout_guessed = variable->is_layout_guessed;
  if (variable->allocation)
    place.object.storage = map_get_number(&flattener->lasting_places, map_key(variable->allocation));
  uint32_t index = place_add(flattener, place);
  if (variable->allocation && !place.object.storage)
    map_put_number(flattener->arena, &flattener->lasting_places, map_key(variable->allocation), index);
  if (dynamic && !flattener->dynamic_shared) flattener->dynamic_shared = index;
  map_put_number(flattener->arena, &flattener->lasting_places, map_key(variable), index);
  return index;
}

uint32_t place_of_variable(Flattener *flattener, const Variable *variable) {
  if (variable->storage == STORAGE_PRIVATE) {
    const uint32_t *place = map_get(&flattener->bindings, map_key(variable));
    return place ? *place : place_declare(flattener, variable);
  }
  uint32_t known = map_get_number(&flattener->lasting_places, map_key(variable));
  const Contents *folded = known ? flattener->places.items[known].folded : NULL;
  for (uint32_t i = 0; folded && i < folded->count && i < 3; i++) {
    if (graph_at(&flattener->graph, folded->cells[i].value.bits)->op == OP_THREAD_ID)
      frame_note_thread_id(&flattener->frame);
  }
  if (known) return known;
  if (variable->is_cache && flattener->mode == MODE_HOST) return add_cache(flattener, variable);
  return variable->storage == STORAGE_FOLDED ? add_folded(flattener, variable) : add_memory(flattener, variable);
}

uint32_t place_of_function(Flattener *flattener, Function *function) {
  uint32_t index = map_get_number(&flattener->lasting_places, map_key(function));
  if (index) return index;
  index = place_add(flattener, (Place){.kind = PLACE_FUNCTION,
                                       .object = {.kind = OBJECT_VARIABLE, .name = function->name, .alignment = 1},
                                       .function = function});
  map_put_number(flattener->arena, &flattener->lasting_places, map_key(function), index);
  return index;
}

const Contents *place_contents(Flattener *flattener, uint32_t index) {
  Place *place = &flattener->places.items[index];
  if (place->kind != PLACE_PRIVATE) return place->folded;
  State *state = &flattener->state;
  if (place->slot < state->slots.count && state->slots.items[place->slot]->owner == index)
    return state->slots.items[place->slot];
  // A jump past its declaration, or a pointer that outlived it: it gets a new slot, and holds anything.
  place->slot = state->slots.count;
  ValueId unknown = emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, "it is used outside its scope");
  VEC_PUSH(flattener->arena, state->slots,
           contents_new(flattener, index, &(Cell){0, UNBOUNDED_BYTES, {.bits = unknown}}, 1));
  return VEC_LAST(state->slots);
}

void place_update(Flattener *flattener, uint32_t index, const Contents *contents) {
  Place *place = &flattener->places.items[index];
  if (place->kind == PLACE_PRIVATE) flattener->state.slots.items[place->slot] = contents;
  if (place->kind == PLACE_CACHE && flattener->state.path)
    place->folded = contents_select(flattener, flattener->state.path->guard, contents, place->folded);
}

static void forget(Flattener *flattener, ValueId object, const char *reason, int depth) {
  PlaceList places = {0};
  if (object && depth < MAX_FORGET_DEPTH) place_candidates(flattener, object, &places);
  VEC_EACH (place, places) {
    flattener->places.items[*place].uploaded = NULL;
    if (flattener->places.items[*place].kind != PLACE_PRIVATE && flattener->places.items[*place].kind != PLACE_CACHE)
      continue;
    const Contents *old = place_contents(flattener, *place);
    unset_note_write(flattener, *place, true);
    ValueId unknown = emit_unknown(flattener, SCALAR_VOID, SCOPE_THREAD, reason);
    if (flattener->mode == MODE_HOST) map_put(flattener->arena, &flattener->forgotten, unknown, old);
    place_update(flattener, *place, contents_new(flattener, *place, &(Cell){0, UNBOUNDED_BYTES, {.bits = unknown}}, 1));
    for (uint32_t i = 0; i < old->count; i++) forget(flattener, old->cells[i].value.object, reason, depth + 1);
  }
}

void place_forget(Flattener *flattener, Value pointer, const char *reason) {
  if (flattener->state.path) forget(flattener, pointer.object, reason, 0);
}

static void add_candidate(Flattener *flattener, PlaceList *places, uint32_t place) {
  VEC_EACH (known, *places) {
    if (*known == place) return;
  }
  VEC_PUSH(flattener->arena, *places, place);
}

static bool collect_candidates(Flattener *flattener, ValueId object, PlaceList *places, int *steps) {
  const Instruction *instruction = graph_at(&flattener->graph, path_simplify(flattener, object));
  if (++*steps > MAX_CANDIDATE_STEPS) return false;
  switch (instruction->op) {
  case OP_CONSTANT: add_candidate(flattener, places, (uint32_t)instruction->value); return true;
  case OP_SELECT: {
    bool first_known = collect_candidates(flattener, instruction->operands[1], places, steps);
    return collect_candidates(flattener, instruction->operands[2], places, steps) && first_known;
  }
  case OP_LOOP_RESULT: return collect_candidates(flattener, instruction->operands[0], places, steps);
  case OP_CARRIED: {
    const PlaceList *carried = map_get(&flattener->carried_places, path_simplify(flattener, object));
    if (!carried) return false;
    VEC_EACH (place, *carried) add_candidate(flattener, places, *place);
    return true;
  }
  default: return false;
  }
}

bool place_candidates(Flattener *flattener, ValueId object, PlaceList *places) {
  int steps = 0;
  return collect_candidates(flattener, object, places, &steps);
}
