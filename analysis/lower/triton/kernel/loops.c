// Loops. A short `static_range` is unrolled. In any other, each name that the body sets is carried from trip to trip:
//   a scalar                          in a variable
//   a tile that moves as a whole      as its first value, and a variable for how far it has moved
//   any other tile                    as data, with a variable for what it depends on
#include "analysis/lower/triton/compiler.h"

enum { MAX_UNROLLED_TRIPS = 32, MAX_STEP_DEPTH = 32 };

// A tuple or a block pointer has one for each of its numbers.
typedef struct {
  Name *name;
  uint32_t part;
  Tile *first, *inside;
  const Code *variable, *digest; // their addresses; a scalar has no digest
} Carried;

typedef VEC(Carried) CarriedList;
typedef VEC(Value *) Places;

static Scalar variable_type(const Tile *tile) {
  return tile->shape.rank && tile_is_pointer(tile) ? SCALAR_I64 : tile->type->scalar;
}

static void set(Evaluator *self, const Code *variable, const Code *value) {
  py_emit(self, CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID, variable, value));
}

static const Code *get(Evaluator *self, const Code *variable, Scalar type) {
  return steps_hold(self->arena, &self->kernel->steps, CODE_NEW(self->arena, CODE_LOAD, type, variable));
}

static const Code *declare(Evaluator *self, const char *name, const Code *first) {
  const Code *variable = steps_temporary(self->arena, &self->kernel->steps, name, scalar_size(first->type));
  set(self, variable, first);
  return variable;
}

static const Code *digest_number(Evaluator *self, const Tile *tile) {
  const Code *parts[] = {code_integer(self->arena, SCALAR_U64, (int64_t)tile->hash), tile->digest};
  return step_apply(self->arena, "a tile", SCALAR_U32, (CodeList){parts, 1 + (tile->digest != NULL), 2});
}

static Carried declare_carried(Evaluator *self, const char *name, Tile *first) {
  if (!first->shape.rank) return (Carried){.first = first, .variable = declare(self, name, first->code)};
  return (Carried){.first = first,
                   .variable = declare(self, name, code_integer(self->arena, variable_type(first), 0)),
                   .digest = declare(self, NULL, digest_number(self, first))};
}

static Tile *read_carried(Evaluator *self, const Carried *carried) {
  Tile *first = carried->first;
  Tile tile = {TILE_CARRIED, first->type, first->shape, {first}, .name = "a variable of a loop"};
  *(carried->digest ? &tile.shift : &tile.code) = get(self, carried->variable, variable_type(first));
  if (carried->digest) tile.digest = get(self, carried->digest, SCALAR_U32);
  return tr_add_tile(self, tile);
}

// A list is copied first, so that its numbers can be replaced.
static void find_numbers(Evaluator *self, Value *value, Places *places) {
  if (value->kind == VALUE_TILE || value->kind == VALUE_NUMBER) VEC_PUSH(self->arena, *places, value);
  if ((value->kind != VALUE_LIST && value->kind != VALUE_BLOCK_POINTER) || !py_enter(self)) return;
  value->items = arena_copy(self->arena, value->items, 1, sizeof *value->items);
  VEC_DETACH(self->arena, value->items->values);
  self->steps_left -= value->items->values.count;
  // Of a block pointer, only the offsets move.
  uint32_t step = value->kind == VALUE_LIST ? 1 : BLOCK_PARTS;
  for (uint32_t i = value->kind == VALUE_LIST ? 0 : step; i < value->items->values.count; i += step)
    find_numbers(self, &value->items->values.items[i], places);
  py_leave(self);
}

// NULL if the name no longer has such a part.
static Value *place_of(Evaluator *self, const Carried *carried) {
  Places places = {0};
  find_numbers(self, &carried->name->value, &places);
  return carried->part < places.count ? places.items[carried->part] : NULL;
}

static void declare_targets(Evaluator *self, const Phrase *phrase, bool is_target, CarriedList *all) {
  Name *name = is_target && phrase_is(phrase, "identifier") ? py_find(self->frame->own_names, phrase->text) : NULL;
  VEC_EACH (known, *all) name = known->name == name ? NULL : name;
  Places places = {0};
  if (name) find_numbers(self, &name->value, &places);
  for (uint32_t part = 0; part < places.count; part++) {
    VEC_PUSH(self->arena, *all, declare_carried(self, name->name, tr_tile(self, *places.items[part])));
    VEC_LAST(*all).name = name;
    VEC_LAST(*all).part = part;
  }
  // A constexpr is only ever set to what it was.
  bool assigns = strstr(phrase->kind, "assignment") && !phrase_field(phrase, "type");
  PHRASE_EACH (part, phrase) declare_targets(self, part, is_target || (assigns && part == phrase_first(phrase)), all);
}

// How far `tile` lies from `start`, as the carried variable counts; NULL unless that is the same for every element.
static const Code *distance_from(Evaluator *self, const Tile *tile, const Tile *start, int depth) {
  Arena *arena = self->arena;
  Scalar type = variable_type(start);
  if (tile == start) return code_integer(arena, type, 0);
  if (depth > MAX_STEP_DEPTH || --self->steps_left < 0 || tile_is_float(tile)) return NULL;
  Tile *const *operands = tile->operands;
  if (tile->kind == TILE_OPERATE && tile->op == OP_SELECT && operands[0]->code) {
    const Code *first = distance_from(self, operands[1], start, depth + 1),
               *second = distance_from(self, operands[2], start, depth + 1);
    return first && second ? STEP_OPERATE(arena, OP_SELECT, type, operands[0]->code, first, second) : NULL;
  }
  bool is_sum =
      tile->kind == TILE_OFFSET || (tile->kind == TILE_OPERATE && (tile->op == OP_ADD || tile->op == OP_SUBTRACT));
  bool is_swapped = is_sum && tile->kind == TILE_OPERATE && tile->op == OP_ADD && operands[0]->code;
  const Code *step = is_sum                                     ? operands[!is_swapped]->code
                     : tile->kind == TILE_CARRIED && tile->next ? tile->shift
                                                                : NULL;
  const Code *before = step ? distance_from(self, operands[is_swapped], start, depth + 1) : NULL;
  if (!before) return NULL;
  step = code_cast(arena, type, step);
  if (tile->kind == TILE_OFFSET)
    step = code_binary(arena, OP_MULTIPLY, type, step, code_integer(arena, type, tile->type->pointee->size));
  return code_binary(arena, tile->kind == TILE_OPERATE ? tile->op : OP_ADD, type, before, step);
}

static void end_trip(Evaluator *self, Carried *carried, Tile *next) {
  Tile *inside = carried->inside;
  if (next && tile_is_pointer(next) && !tile_is_pointer(inside)) tr_as_pointer(self, tile_value(inside));
  if (next && !tile_is_float(inside) && !tile_is_pointer(inside)) next = tr_as_integer(self, next);
  next = tr_broadcast(self, next, inside->shape);
  if (!next || (tile_is_pointer(inside) && !tile_is_pointer(next))) {
    py_fail(self, "the loop changes the type of `%s`", carried->name->name);
    next = inside;
  }
  inside->next = next = tile_is_pointer(inside) ? next : tr_cast(self, next, inside->type);
  if (!carried->digest) {
    set(self, carried->variable, next->code);
    return;
  }
  const Code *distance = distance_from(self, next, inside, 0);
  set(self, carried->digest, digest_number(self, next));
  if (distance && next != inside)
    set(self, carried->variable, code_binary(self->arena, OP_ADD, distance->type, inside->shift, distance));
  if (!distance) inside->shift = NULL;
}

typedef struct {
  const Phrase *loop;
  Carried counter; // of a `for`
  Value end, step;
} Header;

static Value test_of(Evaluator *self, Header *header) {
  if (!header->counter.first) return py_value(self, phrase_field(header->loop, "condition"));
  int64_t step = 0;
  Value counter = tile_value(header->counter.inside = read_carried(self, &header->counter));
  py_bind_targets(self, phrase_field(header->loop, "left"), counter);
  return py_operator(self, py_is_integer(header->step, &step) && step < 0 ? ">" : "<", counter, header->end);
}

// A loop that waits for memory to change may order the programs, which the proofs know nothing of.
static void compile_trip(Evaluator *self, Header *header, CarriedList all, Code *region) {
  TileKernel *kernel = tile_kernel(self);
  uint32_t waits = kernel->waits, returns = kernel->returns.count;
  VEC_EACH (carried, all) {
    Value *place = place_of(self, carried);
    carried->inside = read_carried(self, carried);
    if (place) *place = tile_value(carried->inside);
  }
  const Code *again = tr_condition(self, test_of(self, header))->code;
  py_emit(self, step_if(self->arena, again, NULL, step_leave(self->arena, region)));
  if (py_run(self, phrase_field(header->loop, "body")) || kernel->returns.count > returns)
    py_fail(self, "Triton has no `return` in a loop");
  if (kernel->waits > waits && !header->counter.first)
    py_rely(self, py_guess(self, true, "the loop at line %u waits for no other program",
                           span_start(header->loop->span).line));
  VEC_EACH (carried, all) {
    const Value *place = place_of(self, carried);
    end_trip(self, carried, place ? tr_tile(self, *place) : NULL);
  }
  if (header->counter.first)
    end_trip(self, &header->counter, tr_binary(self, OP_ADD, tile_value(header->counter.inside), header->step));
}

// What only the body sets has no value after the loop.
static void compile_rolled(Evaluator *self, Header *header) {
  Names *names = self->frame->own_names;
  CarriedList all = {0};
  ValueVector before = {0};
  declare_targets(self, phrase_field(header->loop, "body"), false, &all);
  VEC_EACH (name, names->names) VEC_PUSH(self->arena, before, (*name)->value);
  Code *region = step_region(self->arena);
  Mark start = py_open_arm(self);
  tile_kernel(self)->loops++;
  compile_trip(self, header, all, region);
  tile_kernel(self)->loops--;
  py_emit(self, step_close(region, step_loop(self->arena, header->loop->child->span, py_close_arm(self, start))));
  for (uint32_t i = 0; i < names->names.count; i++)
    names->names.items[i]->value = i < before.count ? before.items[i] : PY_ABSENT;
  VEC_EACH (carried, all) {
    Value *place = place_of(self, carried);
    Tile *after = read_carried(self, carried);
    after->next = carried->inside->next;
    if (!carried->inside->shift) after->shift = NULL;
    if (place) *place = tile_value(after);
  }
}

static Flow compile_unrolled(Evaluator *self, const Phrase *loop, ValueVector values) {
  Flow flow = FLOW_NEXT;
  for (uint32_t i = 0; i < values.count && !flow; i++) {
    py_bind_targets(self, phrase_field(loop, "left"), values.items[i]);
    flow = py_run(self, phrase_field(loop, "body"));
  }
  return flow;
}

static bool list_trips(Evaluator *self, const Value bounds[3], ValueVector *values) {
  int64_t at = 0, end = 0, step = 0;
  if (!py_is_integer(bounds[0], &at) || !py_is_integer(bounds[1], &end) || !py_is_integer(bounds[2], &step))
    return false;
  while (step > 0 ? at < end : at > end) {
    VEC_PUSH(self->arena, *values, py_integer(self, at));
    if (values->count > MAX_UNROLLED_TRIPS || __builtin_add_overflow(at, step, &at)) return false;
  }
  return true;
}

// The begin, the end and the step.
static void read_bounds(Evaluator *self, const Phrase *call, Value bounds[3]) {
  uint32_t count = 0;
  bounds[0] = bounds[1] = bounds[2] = PY_ABSENT;
  PHRASE_EACH (argument, phrase_field(call, "arguments")) {
    if (!phrase_is(argument, "keyword_argument") && count < 3) bounds[count++] = py_value(self, argument);
    if (phrase_is(argument, "keyword_argument") && phrase_says(phrase_first(argument), "step"))
      bounds[2] = py_value(self, phrase_field(argument, "value"));
  }
  if (count == 1) bounds[1] = bounds[0], bounds[0] = py_integer(self, 0);
  if (!py_is_given(bounds[2])) bounds[2] = py_integer(self, 1);
}

// The counter has the widest type of the three.
static void compile_range(Evaluator *self, const Phrase *loop, Value bounds[3]) {
  const DataType *type = &tr_int32;
  Tile *tiles[3];
  for (int i = 0; i < 3; i++) {
    tiles[i] = tr_as_integer(self, tr_tile(self, bounds[i]));
    if (!tiles[i] || tiles[i]->shape.rank || tile_is_pointer(tiles[i]))
      tiles[i] = tr_tile(self, py_fail(self, "the bounds of the loop are no integers"));
    if (tiles[i]->type->size == 8) type = &tr_int64;
    if (!py_is_constant(bounds[i])) bounds[i] = tile_value(tiles[i]);
    tiles[i]->is_shared = true;
  }
  const Phrase *target = phrase_field(loop, "left");
  Name *name = py_name(self, self->frame->own_names, target ? target->text : "");
  Header header = {loop, declare_carried(self, name->name, tr_cast(self, tiles[0], type)), bounds[1], bounds[2]};
  header.counter.name = name;
  name->value = PY_ABSENT;
  compile_rolled(self, &header);
}

Flow tr_compile_loop(Evaluator *self, const Phrase *loop) {
  if (phrase_is(loop, "while_statement")) {
    compile_rolled(self, &(Header){.loop = loop});
    return FLOW_NEXT;
  }
  const Phrase *over = phrase_field(loop, "right");
  Value callee = phrase_is(over, "call") ? py_evaluate(self, phrase_first(over)) : PY_ABSENT, bounds[3];
  ValueVector values = {0};
  if (callee.kind != VALUE_LIBRARY || !is_one_of(callee.text, "range tl.range tl.static_range")) {
    if (py_enumerate(self, py_value(self, over), MAX_STATIC_TRIPS, &values))
      return compile_unrolled(self, loop, values);
    py_fail(self, "what the loop runs over is not known");
    return FLOW_NEXT;
  }
  read_bounds(self, over, bounds);
  if (strstr(callee.text, "static") && list_trips(self, bounds, &values)) return compile_unrolled(self, loop, values);
  compile_range(self, loop, bounds);
  return FLOW_NEXT;
}
