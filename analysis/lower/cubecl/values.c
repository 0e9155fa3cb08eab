// Making and converting values.
#include "analysis/lower/cubecl/expander.h"

#include <inttypes.h>
#include <stdlib.h>

enum { LONGEST_NAME = 120 };

static const Type tuple_type = {.kind = TYPE_NAMED, .name = "()"};
const Value cube_nothing = {.kind = VALUE_RECORD, .type = &tuple_type};
const Value cube_failed = {.kind = VALUE_FAILED, .type = &cube_unknown_type};

const Value *cube_value(Expander *expander, Value value) {
  if (!value.type) value.type = &cube_unknown_type;
  expander->work++;
  return arena_copy(expander->arena, &value, 1, sizeof value);
}

const Value *cube_fail(Expander *expander, Span span, const char *format, ...) {
  if (expander->hosts || expander->is_comptime) return cube_unknown(expander, NULL);
  if (expander->is_gone) return &cube_failed;
  cube_add(expander,
           step_opaque(expander->arena, crate_span(expander->crate, span), FORMATTED(expander->arena, format)));
  return &cube_failed;
}

const Value *cube_fail_on(Expander *expander, const Phrase *phrase, ValueList values) {
  VEC_EACH (value, values) {
    if (cube_open(*value)->kind == VALUE_FAILED) return &cube_failed;
  }
  if (expander->hosts || expander->is_comptime || phrase->span.file->built_in)
    return cube_fail(expander, phrase->span, "the arguments of this call are not understood");
  return cube_fail(expander, phrase->span, "`%.80s` is not understood", span_text(expander->arena, phrase->span));
}

// Host code is run only once through, so each of its unknowns can have a name of its own.
const Value *cube_unknown(Expander *expander, const char *name) {
  if (name && strlen(name) > LONGEST_NAME) name = NULL;
  if (!name && expander->hosts) name = arena_printf(expander->arena, "?%u", ++expander->unknowns);
  return cube_value(expander, (Value){.kind = VALUE_UNKNOWN, .name = name});
}

// NULL if it has no name that means the same everywhere.
static const char *name_of(Expander *expander, const Value *value) {
  value = cube_open(value);
  if (value->kind == VALUE_UNKNOWN) return value->name;
  if (value->kind == VALUE_CHOICE && value->code->kind == CODE_CONSTANT) {
    const Value *payload = value->parts.items[value->code->value];
    return payload && !payload->parts.count ? payload->name : NULL;
  }
  if (value->kind != VALUE_NUMBER) return NULL;
  if (value->code->kind == CODE_SYMBOL) return value->code->text;
  return value->code->kind == CODE_CONSTANT ? arena_printf(expander->arena, "%" PRId64, value->code->value) : NULL;
}

const Value *cube_derived(Expander *expander, const Value *from, const char *operation, const ValueList *operands) {
  const char *first = name_of(expander, from);
  Text name = {.arena = expander->arena};
  if (!first) return cube_unknown(expander, NULL);
  text_printf(&name, "%s%s%s", first, operation, operands ? "(" : "");
  for (uint32_t i = 0; operands && i < operands->count; i++) {
    const char *operand = name_of(expander, operands->items[i]);
    if (!operand) return cube_unknown(expander, NULL);
    text_printf(&name, "%s%s", i ? ", " : "", operand);
  }
  if (operands) text_add(&name, ")");
  return cube_unknown(expander, name.bytes);
}

const Value *cube_number(Expander *expander, const Type *type, const Code *code) {
  code = cube_hold(expander, code_cast(expander->arena, cube_code_type(type), code));
  return cube_value(expander, (Value){.kind = VALUE_NUMBER, .type = type, .code = code});
}

const Value *cube_integer(Expander *expander, const Type *type, int64_t number) {
  return cube_number(expander, type, code_integer(expander->arena, SCALAR_I64, number));
}

const Value *cube_type_value(Expander *expander, const Type *type) {
  return cube_value(expander, (Value){.kind = VALUE_TYPE, .type = type});
}

const Value *cube_reference(Expander *expander, const Value *target) {
  return cube_value(expander, (Value){.kind = VALUE_REFERENCE, .type = cube_open(target)->type, .target = target});
}

const Value *cube_tuple(Expander *expander, ValueList parts) {
  Type *type = arena_copy(expander->arena, &tuple_type, 1, sizeof tuple_type);
  VEC_EACH (part, parts) VEC_PUSH(expander->arena, type->arguments, cube_open(*part)->type);
  return cube_value(expander, (Value){.kind = VALUE_RECORD, .type = type, .parts = parts});
}

const Value *cube_list(Expander *expander, ValueList parts) {
  const Type *type = cube_library_type(expander, "Sequence", parts.count ? cube_open(parts.items[0])->type : NULL);
  return cube_value(expander, (Value){.kind = VALUE_RECORD, .type = type, .parts = parts});
}

int cube_variant_index(const Type *type, const char *name) {
  int index = 0;
  PHRASE_EACH (variant, phrase_is(type->item, "enum_item") ? phrase_field(type->item, "body") : NULL) {
    if (!phrase_is(variant, "enum_variant")) continue;
    if (name_is(rust_name(variant), name)) return index;
    index++;
  }
  return -1;
}

const Value *cube_variant(Expander *expander, const Type *type, const char *name, const Value *payload) {
  int index = cube_variant_index(type, name);
  uint32_t count = phrase_count(phrase_field(type->item, "body"));
  Value named = *payload;
  named.name = name;
  ValueList parts = {ARENA_ARRAY(expander->arena, const Value *, count), count, count};
  parts.items[index] = cube_value(expander, named);
  expander->work += count / 8;
  return cube_value(expander, (Value){.kind = VALUE_CHOICE,
                                      .type = type,
                                      .code = code_integer(expander->arena, SCALAR_U32, index),
                                      .parts = parts});
}

const Value *cube_part(const Value *record, const char *name) {
  if (record->kind != VALUE_RECORD) return NULL;
  for (uint32_t i = 0; i < record->names.count; i++) {
    if (name_is(record->names.items[i], name)) return record->parts.items[i];
  }
  unsigned long index = *name >= '0' && *name <= '9' ? strtoul(name, NULL, 10) : record->parts.count;
  return index < record->parts.count ? record->parts.items[index] : NULL;
}

bool cube_constant(const Value *value, int64_t *number) {
  value = cube_open(value);
  if (value->kind != VALUE_NUMBER || value->code->kind != CODE_CONSTANT || scalar_is_float(value->code->type))
    return false;
  *number = value->code->value;
  return true;
}

bool cube_want_constant(Expander *expander, const Value *value, int64_t *number) {
  value = cube_get(expander, value);
  if (value->loop) value->loop->wants_unrolling = true;
  return cube_constant(value, number);
}

bool cube_is_comptime(Expander *expander, const Value *value) {
  int64_t number = 0;
  value = cube_open(value);
  if (expander->hosts || expander->is_comptime || value->kind == VALUE_UNKNOWN || value->kind == VALUE_TYPE)
    return true;
  return cube_want_constant(expander, value, &number) || name_of(expander, value);
}

const Value *cube_pure(Expander *expander, const char *name, const Type *type, ValueList operands) {
  CodeList codes = {0};
  VEC_EACH (operand, operands) {
    const Value *value = cube_get(expander, *operand);
    VEC_PUSH(expander->arena, codes, cube_code(expander, value, cube_is_number(value->type) ? value->type : &cube_u32));
  }
  return cube_number(expander, type, step_apply(expander->arena, name, cube_code_type(type), codes));
}

static const Code *stand_in(Expander *expander, const Value *value, Scalar type) {
  if (value->kind == VALUE_CHOICE)
    return step_apply(expander->arena, "discriminant", type, (CodeList){(const Code *[]){value->code}, 1, 1});
  if (value->kind != VALUE_UNKNOWN && !expander->hosts)
    return code_unknown(expander->arena, type, SCOPE_THREAD, "it is not understood");
  if (value->kind != VALUE_UNKNOWN) value = cube_unknown(expander, NULL);
  return value->name ? step_symbol(expander->arena, SYMBOL_ARGUMENT, type, value->name)
                     : code_unknown(expander->arena, type, SCOPE_GRID, "it is computed when the kernel is compiled");
}

const Value *cube_convert(Expander *expander, const Value *value, const Type *type) {
  value = cube_get(expander, value);
  if (value->kind != VALUE_NUMBER) return cube_number(expander, type, stand_in(expander, value, cube_code_type(type)));
  if (value->type->is_literal && value->cell && !type->is_literal && cube_is_exact(type)) value->cell->met = type;
  if (value->type == type) return value;
  const Type *from = cube_scalar_of(value->type), *to = cube_scalar_of(type);
  bool keeps_bits = from->size && !cube_is_exact(value->type) && !cube_is_exact(type) && name_is(from->name, to->name);
  if (!keeps_bits && (!cube_is_exact(value->type) || !cube_is_exact(type)))
    return cube_pure(expander, to->name, type, VALUES(expander, value));
  Value result = *cube_number(expander, type, value->code);
  result.loop = value->loop;
  result.cell = value->cell;
  return cube_value(expander, result);
}

const Code *cube_code(Expander *expander, const Value *value, const Type *type) {
  return cube_convert(expander, value, type)->code;
}

const Value *cube_coerce(Expander *expander, const Value *value, const Type *type) {
  if (cube_open(value)->buffer) {
    const Type *element = type;
    while (element->kind == TYPE_NAMED && element->item && element->item->span.file->built_in)
      element = cube_argument_type(element, 0);
    cube_learn_element(expander, cube_open(value), element);
  }
  if (value->kind == VALUE_RECORD && !value->type->item && !type->item && value->parts.count &&
      value->parts.count == type->arguments.count) {
    ValueList parts = {0};
    for (uint32_t i = 0; i < value->parts.count; i++)
      VEC_PUSH(expander->arena, parts, cube_coerce(expander, value->parts.items[i], type->arguments.items[i]));
    return cube_tuple(expander, parts);
  }
  if (value->kind == VALUE_UNKNOWN && type->kind == TYPE_NAMED)
    return cube_value(expander, (Value){.kind = VALUE_UNKNOWN, .type = type, .name = value->name});
  bool is_vague = value->kind == VALUE_UNKNOWN ||
                  (value->kind == VALUE_NUMBER && (value->type->is_literal || !cube_size(value->type)));
  return is_vague && cube_size(type) ? cube_convert(expander, value, type) : value;
}
