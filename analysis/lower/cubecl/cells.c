// Variables. A cell's content is followed through branches here, so that comptime and host values stay constants; only
// a loop that is not unrolled moves it into memory of the IR.
#include "analysis/lower/cubecl/expander.h"

// A record or a choice with `change` applied to each part; the same one if no part changes.
static const Value *map_parts(Expander *expander, const Value *whole,
                              const Value *(*change)(Expander *, const Value *, const char *), const char *name) {
  if (!cube_descend(expander)) return &cube_failed;
  const Value **parts = NULL;
  for (uint32_t i = 0; i < whole->parts.count; i++) {
    const Value *part = whole->parts.items[i] ? change(expander, whole->parts.items[i], name) : NULL;
    if (part != whole->parts.items[i] && !parts)
      parts = arena_copy(expander->arena, whole->parts.items, whole->parts.count, sizeof(Value *));
    if (parts) parts[i] = part;
  }
  expander->depth--;
  expander->work += whole->parts.count / 8;
  if (!parts) return whole;
  Value changed = *whole;
  changed.parts = (ValueList){parts, whole->parts.count, whole->parts.count};
  return cube_value(expander, changed);
}

// A struct keeps its fields, so only a list needs a cell of its own too.
const Value *cube_mutable(Expander *expander, const Value *value, const char *name) {
  if (value->kind == VALUE_RECORD) value = map_parts(expander, value, cube_mutable, name);
  if (value->kind == VALUE_RECORD && !cube_is_list(value)) return value;
  Cell cell = {.content = value, .name = name, .birth = expander->cells++};
  return cube_value(expander, (Value){.kind = VALUE_CELL, .cell = arena_copy(expander->arena, &cell, 1, sizeof cell)});
}

// Ill-typed code can tie references in a ring.
const Value *cube_open(const Value *value) {
  enum { MOST_LINKS = 64 };
  for (int links = 0; value->kind == VALUE_CELL || value->kind == VALUE_REFERENCE; links++) {
    if (links == MOST_LINKS) return &cube_failed;
    value = value->kind == VALUE_CELL ? value->cell->content : value->target;
  }
  return value;
}

static const Value *read_part(Expander *expander, const Value *part, const char *name) {
  (void)name;
  return cube_read(expander, part);
}

static const Value *read_cell(Expander *expander, Cell *cell) {
  const Value *value = cube_read(expander, cell->content);
  if (value->kind != VALUE_NUMBER || !value->type->is_literal) return value;
  Value traced = *value;
  traced.cell = cell;
  return cube_value(expander, traced);
}

static const Value *read_lane(Expander *expander, const Value *lane) {
  const Value *vector = cube_get(expander, lane->target);
  if (cube_lanes(vector->type) == 1) return cube_convert(expander, vector, lane->type);
  return cube_pure(expander, "component", lane->type,
                   VALUES(expander, vector, cube_number(expander, &cube_u32, lane->code)));
}

const Value *cube_read(Expander *expander, const Value *value) {
  switch (value->kind) {
  case VALUE_CELL: return read_cell(expander, value->cell);
  case VALUE_PLACE: return cube_load(expander, value);
  case VALUE_LANE: return read_lane(expander, value);
  case VALUE_RECORD: return map_parts(expander, value, read_part, NULL);
  default: return value;
  }
}

const Value *cube_get(Expander *expander, const Value *value) {
  if (cube_open(value)->kind == VALUE_FAILED) return &cube_failed;
  value = cube_read(expander, value);
  while (value->kind == VALUE_REFERENCE) value = cube_read(expander, value->target);
  return value;
}

void cube_write(Expander *expander, Cell *cell, const Value *content) {
  if (content == cell->content || expander->is_gone) return;
  VEC_PUSH(expander->arena, expander->trail, (Write){cell, cell->content});
  cell->content = content;
}

static void assign_cell(Expander *expander, Cell *cell, const Value *value) {
  const Value *old = cell->content;
  if (old->kind == VALUE_PLACE) {
    cube_store(expander, old, value);
    return;
  }
  if (old->kind == VALUE_NUMBER && !old->type->is_literal) value = cube_coerce(expander, value, old->type);
  cube_write(expander, cell,
             value->kind == VALUE_RECORD ? map_parts(expander, value, cube_mutable, cell->name) : value);
}

static void assign_lane(Expander *expander, const Value *lane, const Value *value, Span span) {
  const Type *type = cube_open(lane->target)->type;
  if (cube_lanes(type) != 1)
    value = cube_pure(expander, "insert", type,
                      VALUES(expander, lane->target, cube_number(expander, &cube_u32, lane->code), value));
  const Value *vector = lane->target;
  while (vector->kind == VALUE_REFERENCE) vector = vector->target;
  cube_assign(expander, vector, cube_convert(expander, value, type), span);
}

void cube_assign(Expander *expander, const Value *place, const Value *value, Span span) {
  if (!cube_descend(expander)) return;
  if (place->kind == VALUE_CELL) {
    assign_cell(expander, place->cell, value);
  } else if (place->kind == VALUE_PLACE) {
    cube_store(expander, place, value);
  } else if (place->kind == VALUE_LANE) {
    assign_lane(expander, place, value, span);
  } else if (place->kind == VALUE_RECORD) {
    for (uint32_t i = 0; i < place->parts.count; i++) {
      const Value *part = i < place->names.count ? cube_part(value, place->names.items[i])
                          : value->kind == VALUE_RECORD && i < value->parts.count ? value->parts.items[i]
                                                                                  : NULL;
      cube_assign(expander, place->parts.items[i],
                  part ? part : cube_fail(expander, span, "the assigned value is not understood"), span);
    }
  } else if (place->kind != VALUE_FAILED) {
    cube_fail(expander, span, "`%.80s` cannot be assigned to", span_text(expander->arena, span));
  }
  expander->depth--;
}

void cube_forget(Expander *expander, const Value *value) {
  if (!cube_descend(expander)) return;
  const Value *unknown = expander->hosts || expander->is_comptime ? cube_unknown(expander, NULL) : &cube_failed;
  if (value->kind == VALUE_REFERENCE) cube_forget(expander, value->target);
  if (value->kind == VALUE_CELL) assign_cell(expander, value->cell, unknown);
  for (uint32_t i = 0; value->kind == VALUE_RECORD && i < value->parts.count; i++)
    cube_forget(expander, value->parts.items[i]);
  expander->depth--;
}

Mark cube_mark(const Expander *expander) { return (Mark){expander->trail.count, expander->cells}; }

WriteList cube_writes_since(Expander *expander, Mark mark) {
  WriteList writes = {0};
  expander->visits++;
  for (uint32_t i = mark.writes; i < expander->trail.count; i++, expander->work++) {
    Cell *cell = expander->trail.items[i].cell;
    if (cell->birth >= mark.cells || cell->visited == expander->visits) continue;
    cell->visited = expander->visits;
    VEC_PUSH(expander->arena, writes, (Write){cell, cell->content});
  }
  return writes;
}

void cube_undo(Expander *expander, Mark mark) {
  while (expander->trail.count > mark.writes) {
    Write write = expander->trail.items[--expander->trail.count];
    if (write.cell->birth < mark.cells) write.cell->content = write.content;
  }
}

// A CODE_IF and no select, since what an arm holds exists only where that arm ran.
static const Code *merge_code(Expander *expander, const Code *condition, const Code *then, const Code *otherwise) {
  if (!then || !otherwise) return NULL;
  if (then == otherwise ||
      (then->kind == CODE_CONSTANT && otherwise->kind == CODE_CONSTANT && then->value == otherwise->value))
    return then;
  return cube_hold(expander, CODE_NEW(expander->arena, CODE_IF, then->type, condition, then, otherwise));
}

static const Value *merge_numbers(Expander *expander, const Code *condition, const Value *then,
                                  const Value *otherwise) {
  bool is_vague = then->kind != VALUE_NUMBER ||
                  (otherwise->kind == VALUE_NUMBER && (then->type->is_literal || !cube_size(then->type)));
  const Type *type = is_vague ? otherwise->type : then->type;
  Value merged = {.kind = VALUE_NUMBER, .type = type, .loop = then->loop ? then->loop : otherwise->loop};
  merged.code = merge_code(expander, condition, cube_code(expander, then, type), cube_code(expander, otherwise, type));
  return cube_value(expander, merged);
}

static bool have_one_shape(const Value *a, const Value *b) {
  bool is_compound = a->kind == VALUE_RECORD || a->kind == VALUE_CHOICE || a->kind == VALUE_MEMORY ||
                     a->kind == VALUE_REFERENCE || a->kind == VALUE_PLACE;
  if (a->buffer && (cube_size(a->type) != cube_size(b->type) ||
                    cube_size(cube_argument_type(a->type, 0)) != cube_size(cube_argument_type(b->type, 0))))
    return false;
  return is_compound && a->kind == b->kind && a->type->item == b->type->item && a->parts.count == b->parts.count &&
         !a->guard && !b->guard;
}

static const Value *merge_compounds(Expander *expander, const Code *condition, const Value *then,
                                    const Value *otherwise) {
  Value merged = *then;
  merged.code = merge_code(expander, condition, then->code, otherwise->code);
  merged.length = merge_code(expander, condition, then->length, otherwise->length);
  if (then->buffer != otherwise->buffer) merged.buffer = ARENA_NEW(expander->arena, Buffer);
  if (then->target) merged.target = cube_merge(expander, condition, then->target, otherwise->target);
  merged.parts = (ValueList){0};
  for (uint32_t i = 0; i < then->parts.count; i++) {
    const Value *a = then->parts.items[i],
                *b = i < then->names.count ? cube_part(otherwise, then->names.items[i]) : otherwise->parts.items[i];
    VEC_PUSH(expander->arena, merged.parts, a && b ? cube_merge(expander, condition, a, b) : a ? a : b);
  }
  return cube_value(expander, merged);
}

const Value *cube_merge(Expander *expander, const Code *condition, const Value *then, const Value *otherwise) {
  if (condition->kind == CODE_CONSTANT) return condition->value ? then : otherwise;
  if (then == otherwise) return then;
  // A call such as an atomic store gives nothing in Rust, whatever it gives here.
  if (then == &cube_nothing || otherwise == &cube_nothing) return &cube_nothing;
  // The branch that failed may turn out never to run, and then nothing else would say that its value is missing.
  if (then->kind == VALUE_FAILED || otherwise->kind == VALUE_FAILED)
    return cube_fail(expander, expander->here, "a branch here gives a value that is not understood");
  if (!cube_descend(expander)) return &cube_failed;
  const Value *merged = NULL;
  if (then->kind == VALUE_CELL && otherwise->kind == VALUE_CELL && then->cell == otherwise->cell)
    merged = then;
  else if (then->kind == VALUE_CELL && otherwise->kind == VALUE_CELL)
    merged = cube_merge(expander, condition, cube_read(expander, then), cube_read(expander, otherwise));
  else if (then->kind <= VALUE_NUMBER && otherwise->kind <= VALUE_NUMBER && (then->code || otherwise->code))
    merged = merge_numbers(expander, condition, then, otherwise);
  else if (have_one_shape(then, otherwise))
    merged = merge_compounds(expander, condition, then, otherwise);
  else if (expander->hosts || (then->kind == VALUE_UNKNOWN && otherwise->kind == VALUE_UNKNOWN))
    merged = cube_unknown(expander, NULL);
  else
    merged = cube_fail(expander, expander->here, "the branches here give values of different shapes");
  expander->depth--;
  return merged;
}
