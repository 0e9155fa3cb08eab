// Loops. One is lowered once for all its trips where that works, whatever #[unroll] says: a trial run finds the
// variables that it changes, and those move to memory. It is unrolled if something must be a constant in each trip.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_UNROLLED_TRIPS = 256, MOST_HOST_TRIPS = 16, MOST_ATTEMPTS = 16 };

typedef struct {
  Expander *expander;
  const Phrase *phrase;
  const Value *source;        // what a `for` walks: a list, memory or an unknown; NULL for a range
  const Value *start, *step;  // of a range
  const Value *end, *counter; // NULL unless it is a `for`
  bool is_reversed, is_enumerated;
  WriteList changed; // the outer cells that a trip writes, and what it left in them
} Loop;

static const Value *item_at(const Loop *loop, const Value *position) {
  Expander *expander = loop->expander;
  const Value *item = position;
  if (loop->is_reversed) {
    const Value *last = cube_binary(expander, "-", loop->end, cube_integer(expander, &cube_integer_literal, 1));
    item = cube_binary(expander, "-", last, cube_binary(expander, "-", position, loop->start));
  }
  if (loop->source && loop->source->kind == VALUE_MEMORY) {
    item = cube_index(expander, loop->source, item, phrase_field(loop->phrase, "value")->span);
    item = cube_reference(expander, item);
  } else if (loop->source) {
    item = cube_element(expander, loop->source, item);
    if (item->kind == VALUE_CELL || item->kind == VALUE_RECORD) item = cube_reference(expander, item);
  }
  return loop->is_enumerated
             ? cube_tuple(expander, VALUES(expander, cube_binary(expander, "-", position, loop->start), item))
             : item;
}

// False if the loop's condition is not a constant.
static bool run_trip(const Loop *loop, Region *whole) {
  Expander *expander = loop->expander;
  const Local *outer = expander->locals;
  const Phrase *condition = phrase_field(loop->phrase, "condition");
  const Value *position = loop->counter ? cube_read(expander, loop->counter) : NULL;
  const Code *goes_on = position    ? cube_code(expander, cube_binary(expander, "<", position, loop->end), &cube_bool)
                        : condition ? cube_condition(expander, condition)
                                    : code_integer(expander->arena, SCALAR_BOOL, true);
  Fork fork = cube_fork(expander, cube_not(expander, goes_on));
  cube_exit(expander, whole, &cube_nothing);
  cube_otherwise(expander, &fork, &cube_nothing);
  cube_join(expander, &fork, &cube_nothing);
  if (!expander->is_gone) {
    Region trip;
    cube_enter(expander, &trip, REGION_TRIP, loop->phrase);
    if (position) cube_bind(expander, phrase_field(loop->phrase, "pattern"), item_at(loop, position), false);
    cube_evaluate(expander, phrase_field(loop->phrase, "body"));
    cube_leave(expander, &trip, &cube_nothing);
    if (position)
      cube_assign(expander, loop->counter, cube_binary(expander, "+", position, loop->step), loop->phrase->span);
  }
  expander->locals = outer;
  return goes_on->kind == CODE_CONSTANT;
}

typedef struct {
  Mark mark;
  uint32_t steps, declarations;
  Map exits; // how many each enclosing region has
} Checkpoint;

static Checkpoint checkpoint(Expander *expander) {
  Checkpoint point = {cube_mark(expander), expander->steps.count, expander->declarations->count, {0}};
  for (const Region *region = expander->region; region; region = region->outer) {
    if (region->exits.count) map_put_number(expander->arena, &point.exits, map_key(region), region->exits.count);
  }
  return point;
}

static void go_back(Expander *expander, const Checkpoint *point) {
  cube_undo(expander, point->mark);
  expander->steps.count = point->steps;
  expander->declarations->count = point->declarations;
  expander->is_gone = false;

  for (Region *region = expander->region; region; region = region->outer)
    region->exits.count = map_get_number(&point->exits, map_key(region));
}

// NULL, with nothing done, unless constants end it within `limit` trips.
static const Value *unroll(const Loop *loop, uint32_t limit) {
  Expander *expander = loop->expander;
  int64_t start = 0, end = 0, step = 1;
  if (loop->counter) {
    bool is_known = cube_want_constant(expander, loop->start, &start);
    is_known &= cube_want_constant(expander, loop->end, &end) && cube_want_constant(expander, loop->step, &step);
    if (!is_known || step < 1 || (start < end && ((uint64_t)end - (uint64_t)start - 1) / (uint64_t)step >= limit))
      return NULL;
  }
  Checkpoint point = checkpoint(expander);
  Region whole;
  cube_enter(expander, &whole, REGION_LOOP, loop->phrase);
  for (uint32_t trip = 0; trip <= limit && !expander->is_gone && !expander->refusal && run_trip(loop, &whole);) trip++;
  bool has_ended = expander->is_gone;
  const Value *value = cube_leave(expander, &whole, &cube_nothing);
  if (!has_ended) go_back(expander, &point);
  return has_ended ? value : NULL;
}

static const Value *emit_loop(const Loop *loop) {
  Expander *expander = loop->expander;
  CodeList *outer = expander->declarations, declarations = {0};
  Region whole;
  cube_enter(expander, &whole, REGION_RUN_TIME_LOOP, loop->phrase);
  expander->declarations = &declarations;
  run_trip(loop, &whole);
  expander->declarations = outer;
  VEC_EACH (step, expander->steps) VEC_PUSH(expander->arena, declarations, *step);
  const Code *body = steps_close(expander->arena, &declarations, (CodeList){0});
  const Code *repeated = step_loop(expander->arena, crate_span(expander->crate, loop->phrase->span), body);
  expander->steps = (CodeList){0};
  // On the host one trip stands for any.
  cube_add(expander, expander->hosts ? body : repeated);
  const Value *value = cube_leave(expander, &whole, &cube_nothing);
  expander->is_gone = false;
  return value == &cube_nothing ? value : cube_fail(expander, loop->phrase->span, "this loop gives a value");
}

// A literal takes the type that it met, and a number gives way to the vector that a trip made of it.
static const Type *carried_type(const Cell *cell, const Value *written) {
  const Type *type = cell->content->type;
  if (!cube_size(type) || type->is_literal) type = cube_is_number(written->type) ? written->type : type;
  if (type->is_literal) type = cell->met ? cell->met : cube_scalar_named(type->name);
  return cube_is_number(type) ? type : &cube_u32;
}

// False if the cell holds what memory cannot.
static bool carry(Expander *expander, Write change, RunTimeLoop *run_time) {
  Cell *cell = change.cell;
  bool is_number = cell->content->kind <= VALUE_NUMBER && change.content->kind <= VALUE_NUMBER;
  if (expander->hosts || !is_number) {
    cube_write(expander, cell, expander->hosts || expander->is_comptime ? cube_unknown(expander, NULL) : &cube_failed);
    return expander->hosts || expander->is_comptime;
  }
  Value place = *cube_variable(expander, cell->name, carried_type(cell, change.content));
  place.loop = run_time;
  cube_store(expander, &place, cell->content);
  cube_write(expander, cell, cube_value(expander, place));
  return true;
}

static void end_carrying(Expander *expander, WriteList changed) {
  VEC_EACH (change, changed) {
    Value after = *cube_read(expander, change->cell->content);
    after.loop = NULL;
    cube_write(expander, change->cell, expander->hosts ? cube_unknown(expander, NULL) : cube_value(expander, after));
  }
}

// True if the trip wrote a cell that is not yet carried.
static bool note_changes(Loop *loop, Mark mark) {
  uint32_t known = loop->changed.count;
  WriteList writes = cube_writes_since(loop->expander, mark);
  VEC_EACH (write, writes) {
    bool is_known = false;
    for (uint32_t i = 0; i < known; i++) is_known |= loop->changed.items[i].cell == write->cell;
    loop->expander->work += known / 8;
    if (!is_known) VEC_PUSH(loop->expander->arena, loop->changed, *write);
  }
  return loop->changed.count > known;
}

static const Value *lower_at_run_time(Loop *loop) {
  Expander *expander = loop->expander;
  Checkpoint point = checkpoint(expander);
  bool may_unroll = !expander->hosts;
  for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    RunTimeLoop *run_time = ARENA_NEW(expander->arena, RunTimeLoop);
    run_time->depth = expander->depth;
    bool fits = true;
    VEC_EACH (change, loop->changed) fits &= carry(expander, *change, run_time);
    Mark mark = cube_mark(expander);
    expander->is_trial = attempt == 0;
    const Value *value = emit_loop(loop);
    expander->is_trial = false;
    bool is_settled = !note_changes(loop, mark) && attempt > 0,
         should_unroll = may_unroll && (run_time->wants_unrolling || !fits);
    if (is_settled && !should_unroll) {
      end_carrying(expander, loop->changed);
      return fits ? value
                  : cube_fail(expander, loop->phrase->span,
                              "this loop changes a sequence, a slice or an enum, and its trips are not known");
    }
    go_back(expander, &point);
    may_unroll &= !should_unroll;
    if (should_unroll && (value = unroll(loop, MOST_UNROLLED_TRIPS))) return value;
  }
  return cube_fail(expander, loop->phrase->span, "the variables that this loop changes did not settle");
}

// `rev`, `enumerate` and `step_by` wrap what they are called on; see the prelude.
static void read_source(Loop *loop, const Value *source) {
  Expander *expander = loop->expander;
  loop->start = cube_integer(expander, &cube_u32, 0);
  loop->step = cube_integer(expander, &cube_integer_literal, 1);
  source = cube_open(source);
  if ((loop->is_enumerated = name_is(source->type->name, "Enumerate") && source->parts.count == 1))
    source = cube_open(source->parts.items[0]);
  if ((loop->is_reversed = name_is(source->type->name, "Rev") && source->parts.count == 1))
    source = cube_open(source->parts.items[0]);
  if (cube_is_range(source)) {
    loop->end = cube_get(expander, source->parts.items[1]);
    loop->start = cube_coerce(expander, cube_get(expander, source->parts.items[0]),
                              loop->end->kind == VALUE_NUMBER ? loop->end->type : &cube_u32);
    loop->step = cube_get(expander, source->parts.items[2]);
    return;
  }
  bool is_list = cube_is_list(source);
  if (!is_list && source->kind != VALUE_MEMORY && source->kind != VALUE_UNKNOWN)
    source = cube_fail_on(expander, phrase_field(loop->phrase, "value"), VALUES(expander, source));
  loop->source = source;
  loop->end = is_list          ? cube_integer(expander, &cube_u32, source->parts.count)
              : source->length ? cube_number(expander, &cube_u32, source->length)
                               : cube_derived(expander, source, ".len()", NULL);
}

const Value *cube_loop(Expander *expander, const Phrase *phrase) {
  Loop loop = {.expander = expander, .phrase = phrase};
  if (phrase_field(phrase, "value")) {
    read_source(&loop, cube_evaluate(expander, phrase_field(phrase, "value")));
    const Value *start = cube_is_number(loop.start->type) ? loop.start : cube_convert(expander, loop.start, &cube_u32);
    loop.counter = cube_mutable(expander, start, rust_name(phrase_field(phrase, "pattern")));
  }
  if (expander->is_gone) return &cube_nothing;
  bool is_run_now = expander->hosts || expander->is_comptime || (loop.source && loop.source->kind == VALUE_RECORD);
  const Value *value = is_run_now ? unroll(&loop, expander->hosts ? MOST_HOST_TRIPS : MOST_UNROLLED_TRIPS) : NULL;
  if (value) return value;
  return expander->is_trial ? emit_loop(&loop) : lower_at_run_time(&loop);
}
