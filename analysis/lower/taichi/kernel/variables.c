// Local variables. One that is declared outside the loops is "outer": Taichi keeps it in global memory between
// launches. Each stage gets a copy of it, which starts with the formula that it is known to hold, and is private to
// each thread unless a parallel loop writes it.
#include "analysis/lower/taichi/compiler.h"

enum { MAX_UNTYPED_MEMBERS = 32 };

Value ti_slot(Evaluator *self, Slot slot) {
  return (Value){.kind = VALUE_SLOT, .slot = arena_copy(self->arena, &slot, 1, sizeof slot)};
}

static Variable *add_copy(Evaluator *self, Memory *memory) {
  Compilation *kernel = compilation(self);
  memory->variable = arena_copy(self->arena, memory->variable, 1, sizeof(Variable));
  memory->variable->storage = STORAGE_PRIVATE;
  memory->stage = kernel->base.stage;
  VEC_PUSH(self->arena, kernel->stage_copies, (StageCopy){.variable = memory->variable});
  return memory->variable;
}

Value ti_declare_unset(Evaluator *self, const char *name, Type *type) {
  TypeVector types = {0};
  ValueVector slots = {0};
  ti_scalar_types(self, type, &types);
  Memory *memory = ARENA_NEW(self->arena, Memory);
  Variable *variable = memory->variable = ARENA_NEW(self->arena, Variable);
  *variable = (Variable){.name = name, .span = self->here, .alignment = 8};
  VEC_EACH (each, types) {
    Type *scalar = (*each)->stored ? ti_scalar_type(self, (*each)->scalar) : *each;
    uint32_t bytes = variable->element_size = scalar_size(scalar->scalar);
    variable->size = round_up(variable->size, bytes);
    VEC_PUSH(self->arena, slots,
             ti_slot(self, (Slot){memory, .offset = variable->size, .type = scalar, .span = self->here}));
    if (!self->kernel->nesting) VEC_PUSH(self->arena, memory->outer, (OuterScalar){variable->size, scalar, PY_ABSENT});
    variable->size += bytes;
  }
  if (type->kind == TYPE_TENSOR) VEC_PUSH(self->arena, variable->extents, type->scalars);
  if (memory->outer.count)
    add_copy(self, memory);
  else
    steps_declare(self->arena, &self->kernel->steps, variable);
  return ti_assemble(self, type, &(const Value *){slots.items});
}

// With `in_part`, a subscript or a member of the name counts too.
static bool is_target(const Phrase *target, const char *name, bool in_part) {
  while (in_part && (phrase_is(target, "subscript") || phrase_is(target, "attribute"))) target = phrase_first(target);
  if (!target || !py_is_pattern(target)) return phrase_says(target, name);
  PHRASE_EACH (part, target) {
    if (is_target(part, name, in_part)) return true;
  }
  return false;
}

// How often the statements assign to the name.
static uint32_t count_assignments(const Phrase *statement, const char *name, bool in_part) {
  if (strstr(statement->kind, "assignment")) return is_target(phrase_first(statement), name, in_part);
  uint32_t count = 0;
  PHRASE_EACH (part, statement) count += count_assignments(part, name, in_part);
  return count;
}

static bool is_reassigned(Evaluator *self, const char *name) {
  const Phrase *definition = self->frame->closure ? self->frame->closure->definition : NULL;
  if (!definition) return true;
  self->steps_left -= (definition->span.end - definition->span.begin) / 256;
  // Only a parameter can be a field without `ti.static`.
  bool is_parameter = self->frame->is_starting;
  return count_assignments(definition, name, !is_parameter) > !is_parameter;
}

Value ti_declare(Evaluator *self, const char *name, Value value) {
  if (value.kind == VALUE_LIST && py_enter(self)) {
    ValueVector items = {0};
    VEC_EACH (item, value.items->values) VEC_PUSH(self->arena, items, ti_declare(self, name, *item));
    py_leave(self);
    return py_items(self, VALUE_LIST, items);
  }
  // An unknown may be an array or an object, so it only gets a variable once it is assigned to.
  Type *type = value.kind == VALUE_UNKNOWN && !is_reassigned(self, name) ? NULL : ti_type_of(self, value);
  if (!type) return value;
  Value variable = ti_declare_unset(self, name, type);
  ti_store(self, variable, value);
  return variable;
}

void ti_label(Evaluator *self, const char *name, Value value) {
  if (value.kind == VALUE_NUMBER && !value.formula_size) ti_declare(self, name, value);
  for (uint32_t i = 0; value.kind == VALUE_TENSOR && i < value.items->values.count && i < MAX_AXES; i++)
    ti_label(self, arena_printf(self->arena, "%s[%u]", name, i), value.items->values.items[i]);
}

static Name *local_named(const Frame *frame, const char *text) {
  for (const Names *names = frame->names;; names = names->parent) {
    Name *name = py_find(names, text);
    if (name || names == frame->own_names) return name;
  }
}

// The first assignment to a name declares a variable.
void ti_assign_variable(Evaluator *self, const Phrase *target, Value value, bool is_binding) {
  Span outer = self->here;
  self->here = target->span;
  Name *known = local_named(self->frame, target->text);
  if (is_binding)
    ti_label(self, target->text, value);
  else if (!phrase_is(target, "identifier"))
    ti_store(self, ti_as_target(self, py_evaluate(self, target)), value);
  else if (known && py_first_slot(known->value))
    ti_store(self, py_first_slot(known->value)->memory->array ? known->value : ti_at_here(self, known->value), value);
  else
    (known ? known : py_name(self, self->frame->names, target->text))->value = ti_declare(self, target->text, value);
  self->here = outer;
}

static Value formula_of(Evaluator *self, const Memory *memory, OuterScalar *scalar) {
  if (scalar->value.kind) return scalar->value;
  const char *name = memory->variable->name ? memory->variable->name : "value";
  if (memory->outer.count > 1)
    name = arena_printf(self->arena, "%s[%u]", name, (uint32_t)(scalar - memory->outer.items));
  scalar->value = py_symbol(self, scalar->type->scalar, name);
  scalar->value.untyped = scalar->type->untyped;
  return scalar->value;
}

static const Code *offset_by(Evaluator *self, const Code *pointer, int64_t bytes) {
  return code_offset(self->arena, pointer, code_integer(self->arena, SCALAR_I64, bytes));
}

static void start_copy(Evaluator *self, Memory *memory) {
  const Code *address = code_address(self->arena, add_copy(self, memory));
  CodeList stores = {0};
  VEC_EACH (scalar, memory->outer) {
    VEC_PUSH(self->arena, stores,
             CODE_NEW(self->arena, CODE_STORE, SCALAR_VOID, offset_by(self, address, scalar->offset),
                      formula_of(self, memory, scalar).code));
  }
  VEC_LAST(compilation(self)->stage_copies).initializer = code_sequence(self->arena, stores);
}

const Code *ti_address(Evaluator *self, const Slot *slot, bool writes) {
  Memory *memory = slot->memory;
  if (memory->outer.count && memory->stage != self->kernel->stage) start_copy(self, memory);
  if (memory->outer.count && writes && compilation(self)->is_parallel) memory->variable->storage = STORAGE_GLOBAL;
  self->kernel->has_effects |= memory->array != NULL;
  const Code *address = code_address(self->arena, memory->variable);
  return offset_by(self, slot->moving ? code_offset(self->arena, address, slot->moving) : address, slot->offset);
}

Value ti_outer_value(Evaluator *self, const Slot *slot) {
  VEC_EACH (scalar, slot->memory->outer) {
    if (!self->kernel->nesting && !slot->moving && scalar->offset == slot->offset)
      return formula_of(self, slot->memory, scalar);
  }
  return PY_ABSENT;
}

void ti_note_outer_store(Evaluator *self, const Slot *slot, Value value) {
  bool is_certain = !self->kernel->nesting && !slot->moving && value.formula_size;
  VEC_EACH (scalar, slot->memory->outer) {
    if (slot->moving || scalar->offset == slot->offset) scalar->value = is_certain ? value : PY_ABSENT;
  }
}

bool ti_is_shared_by_threads(const Evaluator *self, const Slot *slot) {
  return compilation(self)->is_parallel && (slot->memory->array || slot->memory->outer.count);
}

Value ti_at_here(Evaluator *self, Value value) {
  if (value.kind == VALUE_SLOT) {
    Slot slot = *value.slot;
    slot.span = self->here;
    return ti_slot(self, slot);
  }
  if ((value.kind != VALUE_TENSOR && value.kind != VALUE_STRUCT) || !py_first_slot(value)) return value;
  ValueVector items = {0};
  VEC_EACH (item, value.items->values) VEC_PUSH(self->arena, items, ti_at_here(self, *item));
  return py_items_like(self, value, items);
}

// An element of unknown type is taken to hold just the members that the kernel uses, a word each.
static Slot learn_member(Evaluator *self, Slot slot, const char *name) {
  Type *whole = slot.type;
  VEC_EACH (member, whole->members) {
    slot.type = member->type;
    if (strcmp(member->name, name) == 0) return slot;
    slot.offset += ti_scalar_bytes(member->type);
  }
  slot.type = ti_untyped_type(self, SCALAR_I32, UNTYPED_DATA);
  slot.type->depth = whole->depth + 1;
  VEC_PUSH(self->arena, whole->members, (Member){name, slot.type});
  compilation(self)->has_learned = true;
  return slot;
}

Value ti_untyped_slot_part(Evaluator *self, const Slot *whole, const char *name) {
  Slot slot = *whole;
  slot.span = self->here;
  bool is_learned = slot.memory->array && slot.type->is_learned;
  if (is_learned && name && !slot.part && slot.type->members.count < MAX_UNTYPED_MEMBERS &&
      slot.type->depth < MAX_TYPE_DEPTH) {
    slot = learn_member(self, slot, name);
    slot.type->is_learned = true;
    return ti_slot(self, slot);
  }
  if (slot.memory->array)
    py_rely(self, py_guess(self, true, "`%s` may be any part of its element", py_unknown(self).unknown->name));
  slot.part = name && !slot.part ? name : arena_printf(self->arena, "number %u", self->kernel->steps.count);
  return ti_slot(self, slot);
}
