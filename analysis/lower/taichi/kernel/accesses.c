// Loads, stores and atomics. A vector or a struct whose scalars are neighbours in memory is one access.
#include "analysis/lower/taichi/compiler.h"

static Code *access_at(const Slot *slot, Code *code) {
  code->span = slot->span;
  code->bulk = slot->memory->array && slot->memory->array->kind == ARRAY_TEXTURE;
  return code;
}

static const Code *constant(Evaluator *self, int64_t value) { return code_integer(self->arena, SCALAR_I32, value); }

// The type that memory is accessed with.
static Scalar moved_type(const Slot *slot) {
  if (slot->word_bytes) return scalar_integer(slot->word_bytes, false);
  return slot->type->stored ? slot->type->stored : slot->type->scalar;
}

static Value decode(Evaluator *self, const Slot *slot, Value moved) {
  if (slot->word_bytes || slot->type->stored)
    moved = py_apply(self, "a packed number", slot->type->scalar, moved, py_integer(self, slot->bit));
  moved.untyped = slot->type->untyped;
  return slot->part ? py_untyped_part(self, moved, slot->part) : moved;
}

static const Code *encode(Evaluator *self, const Slot *slot, Value value) {
  bool is_coded = slot->word_bytes || slot->type->stored;
  return is_coded ? py_apply(self, "a packed number", moved_type(slot), value, PY_ABSENT).code : value.code;
}

// Between the loops, what is loaded becomes a symbol, so that the loops can use it without loading it again.
static Value loaded(Evaluator *self, const Slot *slot, const Code *code) {
  if (self->kernel->nesting || !slot->memory->array) return decode(self, slot, py_computed(self, code));
  py_emit(self, code);
  Value symbol = py_symbol(self, slot->type->scalar, span_text(self->arena, slot->span));
  symbol.untyped = slot->type->untyped;
  return symbol;
}

// A private copy of a stretch of memory.
static const Code *temporary(Evaluator *self, int64_t bytes) {
  Variable copy = {.size = bytes, .alignment = 8};
  return steps_declare(self->arena, &self->kernel->steps, arena_copy(self->arena, &copy, 1, sizeof copy));
}

static void emit_copy(Evaluator *self, const Slot *slot, const Code *to, const Code *from, int64_t bytes) {
  Code *copy = access_at(slot, CODE_NEW(self->arena, CODE_COPY, SCALAR_VOID, to, from, constant(self, bytes)));
  copy->alignment = scalar_size(moved_type(slot));
  py_emit(self, copy);
}

static const Code *part_address(Evaluator *self, const Code *copy, const Slot *first, const Slot *slot) {
  return code_offset(self->arena, copy, constant(self, slot->offset - first->offset));
}

// The bytes that the scalars fill, if they lie one after another in an array and are more than one word; else 0.
static int64_t run_bytes(ValueVector scalars) {
  if (!scalars.count || scalars.items[0].kind != VALUE_SLOT) return 0;
  const Slot *first = scalars.items[0].slot;
  int64_t end = first->offset;
  VEC_EACH (scalar, scalars) {
    const Slot *slot = scalar->slot;
    if (scalar->kind != VALUE_SLOT || slot->memory != first->memory || slot->moving != first->moving ||
        slot->offset != end || slot->word_bytes || scalar_size(moved_type(slot)) != scalar_size(moved_type(first)))
      return 0;
    end += ti_scalar_bytes(slot->type);
  }
  return first->memory->array && end - first->offset > scalar_size(moved_type(first)) ? end - first->offset : 0;
}

static Value load_scalar(Evaluator *self, const Slot *slot) {
  Value known = ti_outer_value(self, slot);
  if (known.kind) return slot->part ? py_untyped_part(self, known, slot->part) : known;
  Code *load = access_at(slot, CODE_NEW(self->arena, CODE_LOAD, moved_type(slot), ti_address(self, slot, false)));
  if (slot->shares_word && compilation(self)->is_parallel)
    VEC_PUSH(self->arena, compilation(self)->packed_loads, (PackedLoad){load, slot->memory});
  return loaded(self, slot, load);
}

// `copy` holds the run that starts at `first`, or is NULL.
static Value load_parts(Evaluator *self, Value value, const Code *copy, const Slot *first) {
  if (value.kind == VALUE_SLOT && !copy) return load_scalar(self, value.slot);
  if (value.kind == VALUE_SLOT)
    return loaded(
        self, value.slot,
        CODE_NEW(self->arena, CODE_LOAD, moved_type(value.slot), part_address(self, copy, first, value.slot)));
  if (!py_is_aggregate(value) || !py_enter(self)) return value;
  ValueVector parts = {0};
  VEC_EACH (item, value.items->values)
    VEC_PUSH(self->arena, parts, copy ? load_parts(self, *item, copy, first) : py_load(self, *item));
  py_leave(self);
  return py_items_like(self, value, parts);
}

Value ti_load_slots(Evaluator *self, Value value) {
  ValueVector scalars = {0};
  py_scalars(self, value, &scalars);
  int64_t bytes = run_bytes(scalars);
  if (!bytes) return load_parts(self, value, NULL, NULL);
  const Slot *first = scalars.items[0].slot;
  const Code *copy = temporary(self, bytes);
  emit_copy(self, first, copy, ti_address(self, first, false), bytes);
  return load_parts(self, value, copy, first);
}

static Code *atomic(Evaluator *self, const Slot *slot, AtomicOp op, const Code *operand) {
  map_put(self->arena, &compilation(self)->packed_stores, map_key(slot->memory), slot);
  return access_at(slot,
                   step_atomic(self->arena, op, SCOPE_GRID, ti_address(self, slot, true), operand, constant(self, 0)));
}

static void store_scalar(Evaluator *self, const Slot *slot, Value value) {
  if (slot->part) {
    Slot whole = *slot;
    whole.part = NULL;
    Value rest = slot->memory->array ? py_integer(self, 0) : load_scalar(self, &whole);
    value = py_apply(self, slot->part, slot->type->scalar, rest, value);
  }
  value = ti_convert(self, slot->type, value);
  const Code *bits = encode(self, slot, value);
  if (slot->shares_word && compilation(self)->is_parallel)
    py_emit(self, atomic(self, slot, ATOMIC_EXCHANGE, bits));
  else
    py_emit(self, access_at(slot, CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID, ti_address(self, slot, true), bits)));
  ti_note_outer_store(self, slot, value);
}

// One operand for each slot. A tensor that goes to an element of unknown type shows that type's members.
static ValueVector pair_up(Evaluator *self, Value target, Value value, ValueVector *slots) {
  ValueVector given = {0}, operands = {0};
  py_scalars(self, value, &given);
  if (target.kind == VALUE_SLOT && target.slot->type->is_learned && given.count > 1) {
    for (uint32_t i = 0; i < given.count; i++)
      VEC_PUSH(self->arena, *slots, ti_untyped_slot_part(self, target.slot, arena_printf(self->arena, "%u", i)));
    return given;
  }
  py_scalars(self, target, slots);
  if (given.count == slots->count) return given;
  if (given.count != 1 && slots->count != 1) value = py_fail(self, "the value does not have the shape of its target");
  value = py_number(self, value);
  for (uint32_t i = 0; i < slots->count; i++) {
    bool has_parts = value.untyped == UNTYPED_DATA && slots->count > 1;
    VEC_PUSH(self->arena, operands,
             has_parts ? py_untyped_part(self, value, arena_printf(self->arena, "%u", i)) : value);
  }
  return operands;
}

static bool are_slots(Evaluator *self, ValueVector slots) {
  VEC_EACH (slot, slots) {
    if (slot->kind == VALUE_SLOT && self->kernel) continue;
    py_fail(self, "what is assigned to is not known");
    return false;
  }
  return true;
}

static void store_run(Evaluator *self, ValueVector slots, ValueVector operands, int64_t bytes) {
  const Slot *first = slots.items[0].slot;
  const Code *copy = temporary(self, bytes);
  for (uint32_t i = 0; i < slots.count; i++) {
    const Slot *slot = slots.items[i].slot;
    const Code *bits = encode(self, slot, ti_convert(self, slot->type, operands.items[i]));
    const Code *address = part_address(self, copy, first, slot);
    for (uint32_t at = 0; at < ti_scalar_bytes(slot->type); at += scalar_size(bits->type))
      py_emit(self, CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID,
                             code_offset(self->arena, address, constant(self, at)), bits));
  }
  emit_copy(self, first, ti_address(self, first, true), copy, bytes);
}

void ti_store(Evaluator *self, Value target, Value value) {
  ValueVector slots = {0}, operands = pair_up(self, target, value, &slots);
  if (!are_slots(self, slots)) return;
  int64_t bytes = run_bytes(slots);
  if (bytes) store_run(self, slots, operands, bytes);
  for (uint32_t i = 0; !bytes && i < slots.count; i++) store_scalar(self, slots.items[i].slot, operands.items[i]);
}

static AtomicOp atomic_for(Op op) {
  switch (op) {
  case OP_ADD: return ATOMIC_ADD;
  case OP_SUBTRACT: return ATOMIC_SUBTRACT;
  case OP_MIN: return ATOMIC_MIN;
  case OP_MAX: return ATOMIC_MAX;
  case OP_AND: return ATOMIC_AND;
  case OP_OR: return ATOMIC_OR;
  case OP_XOR: return ATOMIC_XOR;
  default: return ATOMIC_EXCHANGE; // a product is made by compare-and-swap
  }
}

static Value atomic_scalar(Evaluator *self, AtomicOp op, Slot slot, Value operand) {
  const Code *bits = encode(self, &slot, ti_convert(self, slot.type, operand));
  ti_address(self, &slot, true);
  ti_note_outer_store(self, &slot, PY_ABSENT);
  Value old = PY_ABSENT;
  uint32_t bytes = slot.word_bytes ? slot.word_bytes : ti_scalar_bytes(slot.type),
           word = scalar_size(moved_type(&slot));
  for (uint32_t at = 0; at < bytes; at += word, slot.offset += word)
    old = py_computed(self, atomic(self, &slot, op, bits));
  return decode(self, &slot, old);
}

static Value atomic_each(Evaluator *self, AtomicOp op, Value target, Value operand) {
  ValueVector slots = {0}, operands = pair_up(self, target, operand, &slots), olds = {0};
  if (!are_slots(self, slots) || !slots.count) return py_integer(self, 0);
  for (uint32_t i = 0; i < slots.count; i++)
    VEC_PUSH(self->arena, olds, atomic_scalar(self, op, *slots.items[i].slot, operands.items[i]));
  return target.kind == VALUE_TENSOR ? py_items_like(self, target, olds)
                                     : py_number(self, py_items(self, VALUE_LIST, olds));
}

// Taichi gives up the atomicity of a quantised float.
static bool stays_atomic(const Evaluator *self, Value target) {
  const Slot *slot = py_first_slot(target);
  return ti_is_shared_by_threads(self, slot) && !slot->type->is_quantised_float;
}

Value ti_atomic(Evaluator *self, Op op, Value target, Value operand) {
  if (!self->kernel || !py_first_slot(target)) return py_fail(self, "what is updated is not known");

  if (!stays_atomic(self, target)) {
    Value old = py_load(self, target);
    if (target.kind != VALUE_SLOT || target.slot->type->kind == TYPE_SCALAR) {
      Type *type = ti_type_of(self, old);
      if (type && type->kind != TYPE_STRUCT) operand = ti_convert(self, type, operand);
    }
    ti_store(self, target, py_elementwise(self, op, old, operand));
    return old;
  }
  return atomic_each(self, atomic_for(op), target, operand);
}

void ti_exchange(Evaluator *self, Value target, Value value) {
  if (py_first_slot(target) && compilation(self)->is_parallel)
    atomic_each(self, ATOMIC_EXCHANGE, target, value);
  else
    ti_store(self, target, value);
}

Value ti_as_target(Evaluator *self, Value value) {
  if (value.kind != VALUE_UNKNOWN || !self->kernel) return value;
  // The first subscript of the chain is the array's; the next attempt evaluates the rest.
  const UnknownValue *element = NULL;
  for (const UnknownValue *part = value.unknown; part->parent; part = part->parent) {
    if (part->indices.count && part->indices.items[0].kind != VALUE_STRING) element = part;
  }
  if (!element || ti_is_known_as_array(self, element->parent)) return value;
  compilation(self)->has_learned = true;
  return ti_element(self, (Value){.kind = VALUE_UNKNOWN, .unknown = element->parent}, element->indices, NULL);
}

// The other operators are a plain load and store, although Taichi's manual calls them atomic.
Value ti_update(Evaluator *self, const Phrase *left, const char *sign, const Phrase *right) {
  Value target = py_evaluate(self, left);
  self->here = left->span;
  if (self->frame->is_device && !phrase_is(left, "identifier")) target = ti_as_target(self, target);
  Value operand = py_value(self, right);
  if (!py_first_slot(target))
    py_assign(self, left, py_operator(self, sign, target, operand));
  else if (is_one_of(sign, "+ - & | ^"))
    return ti_atomic(self, operator_of(sign)->op, target, operand);
  else
    ti_store(self, target, py_operator(self, sign, py_load(self, target), operand));
  return PY_NONE;
}
