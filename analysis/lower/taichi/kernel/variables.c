// Local variables. One that is declared outside the loops is "outer": Taichi keeps it in global memory between
// launches. Each stage gets a twin of it, which starts with the formula that it is known to hold, and is private to
// each thread unless a parallel loop writes it.
#include "analysis/lower/taichi/evaluator.h"

#include "analysis/lower/build/steps.h"

#include <string.h>

enum { MAX_LOOSE_MEMBERS = 32 };

Value py_slot(Evaluator *self, Slot slot) {
  return (Value){.kind = VALUE_SLOT, .slot = arena_copy(self->arena, &slot, 1, sizeof slot)};
}

static Variable *add_twin(Evaluator *self, Memory *memory) {
  Compilation *kernel = self->kernel;
  memory->variable = arena_copy(self->arena, memory->variable, 1, sizeof(Variable));
  memory->variable->storage = STORAGE_PRIVATE;
  memory->stage = kernel->stage;
  VEC_PUSH(self->arena, kernel->twins, (Twin){.variable = memory->variable});
  return memory->variable;
}

Value py_declare_unset(Evaluator *self, const char *name, Type *type) {
  TypeVector types = {0};
  ValueVector slots = {0};
  py_scalar_types(self, type, &types);
  Memory *memory = ARENA_NEW(self->arena, Memory);
  Variable *variable = memory->variable = ARENA_NEW(self->arena, Variable);
  *variable = (Variable){.name = name, .span = self->here, .alignment = 8};
  VEC_EACH (each, types) {
    Type *scalar = (*each)->stored ? py_scalar_type(self, (*each)->scalar) : *each;
    uint32_t bytes = variable->element_size = scalar_size(scalar->scalar);
    variable->size = (variable->size + bytes - 1) / bytes * bytes;
    VEC_PUSH(self->arena, slots,
             py_slot(self, (Slot){memory, .offset = variable->size, .type = scalar, .span = self->here}));
    if (!self->kernel->nesting) VEC_PUSH(self->arena, memory->outer, (OuterScalar){variable->size, scalar, PY_ABSENT});
    variable->size += bytes;
  }
  if (type->kind == TYPE_TENSOR) VEC_PUSH(self->arena, variable->extents, type->scalars);
  if (memory->outer.count)
    add_twin(self, memory);
  else
    steps_declare(self->arena, &self->kernel->steps, variable);
  return py_assemble(self, type, &(const Value *){slots.items});
}

Value py_declare(Evaluator *self, const char *name, Value value) {
  if (value.kind == VALUE_LIST && py_enter(self)) {
    ValueVector items = {0};
    VEC_EACH (item, value.items->values) VEC_PUSH(self->arena, items, py_declare(self, name, *item));
    py_leave(self);
    return py_items(self, VALUE_LIST, items);
  }
  // A mystery may be an array or an object, so it only gets a variable once it is assigned to.
  Type *type = value.kind == VALUE_UNKNOWN && !py_is_reassigned(self, name) ? NULL : py_type_of(self, value);
  if (!type) return value;
  Value variable = py_declare_unset(self, name, type);
  py_store(self, variable, value);
  return variable;
}

void py_label(Evaluator *self, const char *name, Value value) {
  if (value.kind == VALUE_NUMBER && !value.weight) py_declare(self, name, value);
  for (uint32_t i = 0; value.kind == VALUE_TENSOR && i < value.items->values.count && i < MAX_AXES; i++)
    py_label(self, arena_printf(self->arena, "%s[%u]", name, i), value.items->values.items[i]);
}

static Value formula_of(Evaluator *self, const Memory *memory, OuterScalar *scalar) {
  if (scalar->value.kind) return scalar->value;
  const char *name = memory->variable->name ? memory->variable->name : "value";
  if (memory->outer.count > 1)
    name = arena_printf(self->arena, "%s[%u]", name, (uint32_t)(scalar - memory->outer.items));
  scalar->value = py_symbol(self, scalar->type->scalar, name);
  scalar->value.looseness = scalar->type->looseness;
  return scalar->value;
}

static const Code *offset_by(Evaluator *self, const Code *pointer, int64_t bytes) {
  return code_offset(self->arena, pointer, code_integer(self->arena, SCALAR_I64, bytes));
}

static void start_twin(Evaluator *self, Memory *memory) {
  const Code *address = code_address(self->arena, add_twin(self, memory));
  CodeList stores = {0};
  VEC_EACH (scalar, memory->outer) {
    VEC_PUSH(self->arena, stores,
             CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID, offset_by(self, address, scalar->offset),
                      formula_of(self, memory, scalar).code));
  }
  VEC_LAST(self->kernel->twins).initializer = code_sequence(self->arena, stores);
}

const Code *py_address(Evaluator *self, const Slot *slot, bool writes) {
  Memory *memory = slot->memory;
  if (memory->outer.count && memory->stage != self->kernel->stage) start_twin(self, memory);
  if (memory->outer.count && writes && self->kernel->is_parallel) memory->variable->storage = STORAGE_GLOBAL;
  self->kernel->has_effects |= memory->array != NULL;
  const Code *address = code_address(self->arena, memory->variable);
  return offset_by(self, slot->moving ? code_offset(self->arena, address, slot->moving) : address, slot->offset);
}

Value py_outer_value(Evaluator *self, const Slot *slot) {
  VEC_EACH (scalar, slot->memory->outer) {
    if (!self->kernel->nesting && !slot->moving && scalar->offset == slot->offset)
      return formula_of(self, slot->memory, scalar);
  }
  return PY_ABSENT;
}

void py_note_outer_store(Evaluator *self, const Slot *slot, Value value) {
  bool is_certain = !self->kernel->nesting && !slot->moving && value.weight;
  VEC_EACH (scalar, slot->memory->outer) {
    if (slot->moving || scalar->offset == slot->offset) scalar->value = is_certain ? value : PY_ABSENT;
  }
}

bool py_is_shared_by_threads(const Evaluator *self, const Slot *slot) {
  return self->kernel->is_parallel && (slot->memory->array || slot->memory->outer.count);
}

Value py_at_here(Evaluator *self, Value value) {
  if (value.kind == VALUE_SLOT) {
    Slot slot = *value.slot;
    slot.span = self->here;
    return py_slot(self, slot);
  }
  if ((value.kind != VALUE_TENSOR && value.kind != VALUE_STRUCT) || !py_first_slot(value)) return value;
  ValueVector items = {0};
  VEC_EACH (item, value.items->values) VEC_PUSH(self->arena, items, py_at_here(self, *item));
  return py_items_like(self, value, items);
}

// An element of unknown type is taken to hold just the members that the kernel uses, a word each.
static Slot learn_member(Evaluator *self, Slot slot, const char *name) {
  Type *whole = slot.type;
  VEC_EACH (member, whole->members) {
    slot.type = member->type;
    if (strcmp(member->name, name) == 0) return slot;
    slot.offset += py_scalar_bytes(member->type);
  }
  slot.type = py_loose_type(self, SCALAR_I32, LOOSE_DATA);
  slot.type->depth = whole->depth + 1;
  VEC_PUSH(self->arena, whole->members, (Member){name, slot.type});
  self->kernel->has_learned = true;
  return slot;
}

Value py_loose_slot_part(Evaluator *self, const Slot *whole, const char *name) {
  Slot slot = *whole;
  slot.span = self->here;
  bool is_learned = slot.memory->array && slot.type->is_learned;
  if (is_learned && name && !slot.part && slot.type->members.count < MAX_LOOSE_MEMBERS &&
      slot.type->depth < MAX_TYPE_DEPTH) {
    slot = learn_member(self, slot, name);
    slot.type->is_learned = true;
    return py_slot(self, slot);
  }
  if (slot.memory->array)
    py_rely(self, py_guess(self, true, "`%s` may be any part of its element", py_unknown(self).mystery->name));
  slot.part = name && !slot.part ? name : arena_printf(self->arena, "number %u", self->kernel->steps.count);
  return py_slot(self, slot);
}
