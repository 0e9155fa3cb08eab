// Arrays, slices and the places in them.
#include "analysis/lower/cubecl/expander.h"

// Of a longer table only the length is kept.
enum { MOST_ELEMENTS = 1 << 24, MOST_TABLE_ENTRIES = 512 };

static const Code *bytes(Expander *expander, int64_t count) { return code_integer(expander->arena, SCALAR_I64, count); }

static uint32_t alignment_of(const Type *type) {
  int64_t size = cube_size(type);
  return (uint32_t)(size > 16 && size % 16 == 0 ? 16 : size & -size);
}

static const Code *address_at(Expander *expander, const Value *memory, const Code *index) {
  Arena *arena = expander->arena;
  const Code *size = bytes(expander, cube_size(cube_argument_type(memory->type, 0)));
  return cube_hold(expander,
                   code_offset(arena, memory->code,
                               code_binary(arena, OP_MULTIPLY, SCALAR_I64, code_cast(arena, SCALAR_I64, index), size)));
}

const Value *cube_index(Expander *expander, const Value *memory, const Value *index, Span span) {
  if (expander->hosts) return cube_unknown(expander, NULL);
  Arena *arena = expander->arena;
  const Buffer *buffer = memory->buffer;
  const Code *position = cube_code(expander, index, &cube_u32),
             *limit = memory->code == buffer->start ? buffer->checked_length : NULL;
  Value place = {
      .kind = VALUE_PLACE, .type = cube_argument_type(memory->type, 0), .buffer = memory->buffer, .span = span};
  cube_note_guesses(expander, place.type, false);
  if (limit && buffer->clamps)
    position = code_binary(arena, OP_MIN, SCALAR_U32, position, code_integer(arena, SCALAR_U32, limit->value - 1));
  else if (limit)
    place.guard = cube_hold(expander, code_binary(arena, OP_LESS, SCALAR_BOOL, position, limit));
  place.code = address_at(expander, memory, position);
  return cube_value(expander, place);
}

// The checks of a launch are not followed into a slice, so its allocation's size is withheld; see instances.c.
const Value *cube_slice(Expander *expander, const Value *memory, const Value *start, const Value *end) {
  Value slice = *memory;
  const Code *first = cube_code(expander, start, &cube_u32),
             *last = end == &cube_nothing ? memory->length : cube_code(expander, end, &cube_u32);
  slice.code = address_at(expander, memory, first);
  slice.length = cube_hold(expander, code_binary(expander->arena, OP_SUBTRACT, SCALAR_U32, last, first));
  return cube_value(expander, slice);
}

static const Code *guarded(Expander *expander, const Value *place, Code *access) {
  access->span = access->source_span = crate_span(expander->crate, place->span);
  access->alignment = place->buffer ? alignment_of(place->type) : 0;
  if (!place->guard) return access;
  const Code *otherwise =
      access->type == SCALAR_VOID ? step_nothing(expander->arena) : code_integer(expander->arena, access->type, 0);
  return step_if(expander->arena, place->guard, access, otherwise);
}

const Value *cube_variable(Expander *expander, const char *name, const Type *type) {
  const Code *address = steps_temporary(expander->arena, &expander->steps, name, scalar_size(cube_code_type(type)));
  return cube_value(expander, (Value){.kind = VALUE_PLACE, .type = type, .code = address});
}

// A vector moves in one access, through a temporary whose first byte stands for all of it.
const Value *cube_load(Expander *expander, const Value *place) {
  Arena *arena = expander->arena;
  if (expander->is_gone) return &cube_failed;
  if (!place->buffer || cube_is_exact(place->type)) {
    Value number =
        *cube_number(expander, place->type,
                     guarded(expander, place, CODE_NEW(arena, CODE_LOAD, cube_code_type(place->type), place->code)));
    number.loop = place->loop;
    return cube_value(expander, number);
  }
  const Code *staged = steps_temporary(expander->arena, &expander->steps, NULL, cube_size(place->type));
  cube_add(expander, guarded(expander, place,
                             CODE_NEW(arena, CODE_COPY, SCALAR_VOID, staged, place->code,
                                      bytes(expander, cube_size(place->type)))));
  const Code *first = CODE_NEW(arena, CODE_LOAD, SCALAR_U8, staged);
  return cube_number(expander, place->type, step_apply(arena, "bits", SCALAR_F32, (CodeList){&first, 1, 1}));
}

void cube_store(Expander *expander, const Value *place, const Value *value) {
  Arena *arena = expander->arena;
  value = cube_get(expander, value);
  if (expander->is_gone) return;
  if (place->buffer && value->kind == VALUE_NUMBER) cube_learn_element(expander, place, value->type);
  if (value->kind > VALUE_NUMBER) cube_fail(expander, place->span, "what is stored here is no number");
  const Code *code = cube_code(expander, value, place->type);
  if (!place->buffer || cube_is_exact(place->type)) {
    cube_add(expander, guarded(expander, place, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, place->code, code)));
    return;
  }
  const Code *byte = step_apply(arena, "bits", SCALAR_U8, (CodeList){&code, 1, 1});
  cube_add(expander, guarded(expander, place,
                             CODE_NEW(arena, CODE_FILL, SCALAR_VOID, place->code, byte,
                                      bytes(expander, cube_size(place->type)))));
}

static const Type *guessed(Expander *expander, Type type, const char *guess) {
  type.guess = guess;
  return arena_copy(expander->arena, &type, 1, sizeof type);
}

const Type *cube_complete(Expander *expander, const Type *element, const char *owner) {
  const Type *scalar = cube_scalar_of(element);
  if (cube_size(element)) return element;
  if (!cube_size(scalar)) {
    Type single = cube_f32;
    single.is_atomic = element->is_atomic;
    scalar = guessed(expander, single, arena_printf(expander->arena, "%s holds f32 (the source does not say)", owner));
  }
  if (element->kind != TYPE_VECTOR) return scalar;
  const Type *lanes = element->arguments.items[1];
  if (!cube_lanes(element))
    lanes = guessed(expander, *cube_count(expander, expander->usual_lanes),
                    arena_printf(expander->arena, "a vector of %s has %u components (the source does not say)", owner,
                                 expander->usual_lanes));
  Type vector = *cube_vector(expander, scalar, lanes);
  vector.is_atomic = element->is_atomic;
  return guessed(expander, vector, NULL);
}

static int knowledge(const Type *type) {
  if (!type || !cube_is_number(type)) return 0;
  return type->is_literal
             ? 1
             : 2 + (cube_size(cube_scalar_of(type)) > 0) + (cube_lanes(type) > 0) + (type->kind == TYPE_VECTOR) * 2;
}

void cube_learn_element(Expander *expander, const Value *memory, const Type *element) {
  uint64_t inference_key = memory->buffer->inference_key;
  if (!inference_key || knowledge(element) <= knowledge(map_get(&expander->inferred, inference_key))) return;
  map_put(expander->arena, &expander->inferred, inference_key, element);
  expander->has_learned = true;
}

// What the declaration says goes before what was learned.
static const Type *element_type(Expander *expander, const Type *declared, const Type *learned) {
  if (learned && learned->is_literal) learned = cube_scalar_named(learned->name);
  if (learned && declared->kind == TYPE_VECTOR) {
    const Type *scalar = cube_size(cube_scalar_of(declared)) > 0 ? declared : learned;
    learned = cube_vector(expander, scalar, cube_argument_type(cube_lanes(declared) ? declared : learned, 1));
  }
  return cube_complete(expander, learned ? learned : declared, "a shared or local array");
}

const Value *cube_allocate(Expander *expander, Storage storage, const Type *element, const Value *length, Span span) {
  Arena *arena = expander->arena;
  if (element->kind == TYPE_NAMED)
    return cube_fail(expander, span, "an array of `%s` is not understood", element->name);
  Buffer *buffer = ARENA_NEW(arena, Buffer);
  if (!cube_size(element)) buffer->inference_key = expander->chain;
  element = element_type(expander, element,
                         buffer->inference_key ? map_get(&expander->inferred, buffer->inference_key) : NULL);
  int64_t count = 0;
  if (!cube_want_constant(expander, length, &count) || count < 0 || count > MOST_ELEMENTS) count = 0;
  Variable *variable = buffer->variable = ARENA_NEW(arena, Variable);
  *variable = (Variable){.name = storage == STORAGE_SHARED ? "shared memory" : "array",
                         .storage = storage,
                         .size = count * cube_size(element),
                         .alignment = alignment_of(element),
                         .element_size = (uint32_t)cube_size(element)};
  if (count) VEC_PUSH(arena, variable->extents, count);
  buffer->start = storage == STORAGE_PRIVATE ? steps_declare(arena, expander->declarations, variable)
                                             : code_address(arena, variable);
  return cube_value(expander, (Value){.kind = VALUE_MEMORY,
                                      .type = cube_library_type(expander, "Array", element),
                                      .code = buffer->start,
                                      .length = cube_code(expander, length, &cube_u32),
                                      .buffer = buffer});
}

const Value *cube_table(Expander *expander, const Value *list, const Type *element) {
  if (!element || !cube_size(element)) element = cube_argument_type(list->type, 0);
  if (element->is_literal) element = cube_scalar_named(element->name);
  bool is_known = list->kind == VALUE_RECORD, is_constant = is_known && list->parts.count <= MOST_TABLE_ENTRIES;
  VEC_EACH (part, list->parts)
    is_constant &= cube_open(*part)->kind == VALUE_NUMBER && cube_open(*part)->code->kind == CODE_CONSTANT;
  const Value *length =
      is_known ? cube_integer(expander, &cube_u32, list->parts.count) : cube_derived(expander, list, ".len()", NULL);
  const Value *table =
      cube_allocate(expander, is_constant ? STORAGE_FOLDED : STORAGE_CONSTANT, element, length, expander->here);
  if (!is_constant || table->kind != VALUE_MEMORY) return table;
  CodeList outer = steps_open(&expander->steps);
  for (uint32_t i = 0; i < list->parts.count; i++)
    cube_store(expander, cube_index(expander, table, cube_integer(expander, &cube_u32, i), (Span){0}),
               list->parts.items[i]);
  table->buffer->variable->initializer = code_sequence(expander->arena, expander->steps);
  expander->steps = outer;
  return table;
}

static const Value *atomic_access(Expander *expander, const Value *place, AtomicOp operation, const Value *value,
                                  const Value *compared) {
  Arena *arena = expander->arena;
  const Type *scalar = cube_scalar_of(place->type),
             *bits = cube_is_exact(scalar) ? scalar : cube_scalar_named(scalar->size == 1 ? "u8" : "u16");
  Value lane = *place;
  lane.type = bits;
  ValueList olds = {0};
  for (int64_t i = 0; i < cube_lanes(place->type); i++) {
    Code *code =
        step_atomic(arena, operation, SCOPE_GRID, code_offset(arena, place->code, bytes(expander, i * scalar->size)),
                    cube_code(expander, value, bits), cube_code(expander, compared, bits));
    VEC_PUSH(arena, olds, cube_number(expander, bits, guarded(expander, &lane, code)));
  }
  Type plain = *place->type;
  plain.is_atomic = false;
  const Type *type = guessed(expander, plain, plain.guess);
  return olds.count == 1 ? cube_convert(expander, olds.items[0], type) : cube_pure(expander, "bits", type, olds);
}

const Value *cube_atomic(Expander *expander, const Call *call) {
  const AtomicName *row =
      atomic_of(expander->arena, strncmp(call->name, "fetch_", 6) == 0 ? call->name + 6 : call->name);
  const Value *place = cube_open(call->arguments.items[0]), *zero = cube_integer(expander, &cube_integer_literal, 0);
  if (place->kind != VALUE_PLACE || !place->buffer || !row || call->arguments.count != row->arguments) return NULL;
  return atomic_access(expander, place, row->operation, row->arguments > 1 ? VEC_LAST(call->arguments) : zero,
                       row->arguments > 2 ? call->arguments.items[1] : zero);
}
