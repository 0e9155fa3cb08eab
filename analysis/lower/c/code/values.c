#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <string.h>

Value value_integer(const Env *env, Scalar type, int64_t number, Span span) {
  return value_scalar(type_scalar(env, type), code_integer(env->arena, type, number), span);
}

Value value_void(const Env *env, const Code *code, Span span) {
  return value_scalar(type_scalar(env, SCALAR_VOID), code, span);
}

const char *fresh_symbol_name(Env *env, const Node *node) {
  const char *name = spelling_of(env, node);
  Map *names = &env->lowerer->symbol_names;
  if (map_get_string(names, name, strlen(name))) name = arena_printf(env->arena, "%s#%u", name, names->count);
  if (env->lowerer->reusing && !env->source->is_in_prefix)
    VEC_PUSH(env->arena, env->lowerer->reusing->own_symbols, name);
  map_put_string(env->arena, names, name, strlen(name), name);
  return name;
}

const Code *unknown_constant(Env *env, const Node *node, const Type *type, const Code *code) {
  const char *name = fresh_symbol_name(env, node), *undecided = undecided_reason(env, code);
  const Code *symbol =
      step_symbol(env->arena, SYMBOL_MACRO, type->scalar, undecided ? arena_strdup(env->arena, name) : name);
  mark_undecided(env, symbol, undecided);
  if (in_trial(env)) cannot_tell(env, arena_printf(env->arena, "the value of `%s` is not known", name));
  if (code) require_number(env, code, &(int64_t){0});
  return symbol;
}

const Code *code_if(const Env *env, const Code *condition, const Code *then, const Code *otherwise, Span span) {
  if (condition->kind == CODE_CONSTANT) return condition->value ? then : otherwise;
  return step_at(span, step_if(env->arena, condition, then, otherwise));
}

static bool is_stable(const Code *code) {
  switch (code->kind) {
  case CODE_CONSTANT:
  case CODE_SYMBOL:
  case CODE_ARGUMENT:
  case CODE_ADDRESS:
  case CODE_FUNCTION:
  case CODE_HELD: return true;
  case CODE_OFFSET: return code->operands[1]->kind == CODE_CONSTANT && is_stable(code->operands[0]);
  default: return false;
  }
}

void emit(const Env *env, CodeList *steps, const Code *code) {
  if (!is_stable(code) && (code->kind != CODE_SEQUENCE || code->operand_count)) VEC_PUSH(env->arena, *steps, code);
}

const Code *code_after(const Env *env, CodeList steps, const Code *last) {
  if (last && steps.count == 0) return last;
  if (!last && steps.count == 1 && steps.items[0]->type == SCALAR_VOID) return steps.items[0];
  // The caller may use the same steps again, so they are not pushed to.
  Code *sequence = code_leaf(env->arena, CODE_SEQUENCE, last ? last->type : SCALAR_VOID);
  sequence->operand_count = steps.count + (last != NULL);
  sequence->operands = ARENA_ARRAY(env->arena, const Code *, sequence->operand_count);
  for (uint32_t i = 0; i < sequence->operand_count; i++)
    sequence->operands[i] = i < steps.count ? steps.items[i] : last;
  return sequence;
}

const Code *hold(const Env *env, CodeList *steps, const Code *code) {
  if (is_stable(code)) return code;
  if (code->type == SCALAR_VOID) {
    emit(env, steps, code);
    return step_nothing(env->arena);
  }
  if (code->kind == CODE_SEQUENCE && is_stable(code->operands[code->operand_count - 1])) {
    emit(env, steps, code);
    return code->operands[code->operand_count - 1];
  }
  return steps_hold(env->arena, steps, code);
}

Value value_pin(Env *env, CodeList *steps, Value value) {
  if (value.kind == VALUE_FUNCTIONS || value.kind == VALUE_LIST) return value;
  if (!is_stable(value.code)) value.loaded = NULL;
  value.code = hold(env, steps, value.code);
  return value;
}

Value value_after(const Env *env, CodeList steps, Value value) {
  if (value.code) value.code = code_after(env, steps, value.code);
  if (value.loaded) value.loaded = code_after(env, steps, value.loaded);
  return value;
}

const Code *value_effects(Env *env, Value value) {
  CodeList steps = {0};
  VEC_EACH (item, value.items) emit(env, &steps, value_effects(env, *item));
  if (value.object) emit(env, &steps, value_effects(env, *value.object));
  if (value.code) emit(env, &steps, value.loaded ? value.loaded : value.code);
  return code_after(env, steps, NULL);
}

static bool is_private(const Code *address) {
  while (address->kind == CODE_OFFSET) address = address->operands[0];
  return address->kind == CODE_ADDRESS && address->variable->storage == STORAGE_PRIVATE;
}

// An unknown callee may take any argument by reference, unless it is a constant.
static void expose(Env *env, Value value, CodeList *steps, CodeList *pointers) {
  VEC_EACH (item, value.items) expose(env, *item, steps, pointers);
  if (value.object) expose(env, *value.object, steps, pointers);
  if (!value.code) return;
  bool is_plain_scalar =
      value.type->scalar != SCALAR_VOID && value.type->kind != TYPE_UNKNOWN && !value.type->is_dependent;
  if (value.kind == VALUE_PLACE && is_plain_scalar && (value.type->qualifiers & QUALIFIER_CONST || value.loaded))
    value = value_read(env, value);
  value = value_pin(env, steps, value);
  if (value.kind == VALUE_PLACE && is_plain_scalar && !is_private(value.code))
    emit(env, steps, value_read(env, value).code);
  if (value.code->type == SCALAR_POINTER) VEC_PUSH(env->arena, *pointers, value.code);
}

Value value_opaque(Env *env, Span span, ValueList operands, const char *format, ...) {
  CodeList steps = {0}, pointers = {0};
  VEC_EACH (operand, operands) expose(env, *operand, &steps, &pointers);
  Code *opaque = code_new(env->arena, CODE_OPAQUE, SCALAR_I64, pointers.count, pointers.items);
  opaque->text = FORMATTED(env->arena, format);
  opaque->span = span;
  cannot_tell(env, opaque->text);
  return value_scalar(env->lowerer->unknown_type, code_after(env, steps, opaque), span);
}

Value value_unfollowed(Env *env, Span span, ValueList operands, const Type *type, const char *reason) {
  Validity outer = validity_open(env);
  Value value = value_opaque(env, span, operands, "%s", reason);
  validity_close(env, outer);
  if (!in_trial(env) || type->kind == TYPE_UNKNOWN) return value;
  if (type->kind != TYPE_REFERENCE && !type_is_composite(type))
    return value_scalar(type, code_retyped(env, value.code, type->scalar), span);
  value = value_place(type_referred(type), code_retyped(env, value.code, SCALAR_POINTER), span);
  value.is_prvalue = type->kind != TYPE_REFERENCE;
  value.is_temporary = value.is_prvalue || type->is_rvalue;
  return value;
}

Value value_undecided(Env *env, Span span, ValueList operands, const char *reason) {
  Value value = value_opaque(env, span, operands, "%s", reason);
  mark_undecided(env, value.code, reason);
  value.type = type_undecided(env, reason);
  return value;
}

void reject(Env *env, ValueList operands) {
  if (!in_trial(env)) return;
  const char *doubt = NULL;
  VEC_EACH (operand, operands) {
    const Type *type = type_innermost(operand->type->kind == TYPE_POINTER ? operand->type->element : operand->type);
    if (operand->kind <= VALUE_PLACE && !doubt) doubt = type_doubt(env, type);
  }
  cannot_tell(env, doubt);
  ill_formed_if(env, !doubt && !env->lowerer->validity.doubt);
}

const char *unknown_reason(Env *env, Value value, const char *otherwise) {
  if (value.kind == VALUE_SCALAR && value.code->kind == CODE_SYMBOL)
    return arena_printf(env->arena, "`%s` is not declared", value.code->text);
  const Type *type = value.type->kind == TYPE_POINTER ? value.type->element : value.type;
  type = type_uncertain_part(type);
  if (type && (type->doubt || (type->record && type->record->doubt))) return type_doubt(env, type);
  if (!type || !type->name) return otherwise;
  const char *fault = !type->record        ? "is not declared"
                      : type->record->node ? "is only partly known"
                                           : "is not defined";
  return arena_printf(env->arena, "the type `%s` %s", type->name, fault);
}

Variable *variable_new(const Env *env, const char *name, const Type *type, Span span) {
  Variable *variable = ARENA_NEW(env->arena, Variable);
  *variable = (Variable){.name = name, .span = span, .size = type_size(type), .alignment = type_alignment(type)};
  for (; type->kind == TYPE_ARRAY; type = type->element)
    VEC_PUSH(env->arena, variable->extents, type_length(type) < 0 ? 0 : type_length(type));
  variable->element_size = (uint32_t)type_size(type);
  return variable;
}

// Objects without data need no memory of their own.
static const Code *address_of_nothing(Env *env, const Type *type) {
  if (!type->record || type_uncertain_part(type) || !type->record->is_empty || !is_trivially_copied(type)) return NULL;
  if (!env->lowerer->nothing) {
    Variable *variable = variable_new(env, NULL, type, (Span){0});
    variable->storage = STORAGE_FOLDED;
    env->lowerer->nothing = code_address(env->arena, variable);
  }
  return env->lowerer->nothing;
}

Value value_temporary(Env *env, CodeList *steps, const Type *type, Span span) {
  const Code *nothing = address_of_nothing(env, type);
  if (nothing)
    return (Value){VALUE_PLACE,         .is_temporary = true, .is_prvalue = true,
                   .type = type->plain, .code = nothing,      .span = span};
  Variable *variable = variable_new(env, NULL, type, span);
  Code *declaration = step_declare(env->arena, variable);
  emit(env, steps, declaration);
  Value place = value_place(type->plain, code_address(env->arena, variable), span);
  place.is_temporary = place.is_prvalue = true;
  temporary_declared(env, place, declaration);
  return place;
}

Value value_materialize(Env *env, Value value) {
  if (value.kind == VALUE_PLACE && !value.bit_field && !value.swizzle) return value;
  value = value_read(env, value);
  if (value.kind == VALUE_PLACE) return value;
  if (value.type->kind == TYPE_VOID) value = value_opaque(env, value.span, VALUES(value), "a void value is used");
  CodeList steps = {0};
  Value place = value_temporary(env, &steps, value.type, value.span);
  emit(env, &steps, value_store(env, place, value.code));
  return value_after(env, steps, place);
}

Code *access_of(Code *code, Value place) {
  code->span = place.span;
  code->alignment = type_access_alignment(place.type);
  code->is_volatile = place.type->qualifiers & QUALIFIER_VOLATILE;
  return code;
}

static const Code *load(Env *env, Value place, Scalar type) {
  return access_of(CODE_NEW(env->arena, CODE_LOAD, type, place.code), place);
}

static const Code *apply(Env *env, const char *function, Scalar type, const Code *operand) {
  return step_apply(env->arena, function, type, (CodeList){&operand, 1, 1});
}

// On the host an undeclared type is carried as a number, which keeps handles and sizes apart at no risk to a verdict.
static bool is_unusable(const Env *env, const Type *type) {
  if (type->kind == TYPE_VOID || type->is_dependent) return true;
  return type->kind == TYPE_UNKNOWN && type->name && !(env->body && env->body->is_host);
}

static Value unusable(Env *env, Value place, ValueList operands) {
  return value_opaque(env, place.span, operands, "%s", unknown_reason(env, place, "this place has no usable type"));
}

static Value read_swizzle(Env *env, Value value) {
  CodeList steps = {0};
  Value copy = value_temporary(env, &steps, value.type, value.span);
  value = value_pin(env, &steps, value);
  emit(env, &steps, value_copy(env, copy, value));
  return value_after(env, steps, copy);
}

Value value_read(Env *env, Value value) {
  if (value.kind == VALUE_SCALAR) return value;
  if (value.kind == VALUE_FUNCTIONS) return function_pointer(env, value, NULL);
  if (value.kind == VALUE_LIST) {
    if (value.items.count == 1) return value_read(env, value.items.items[0]);
    return value_opaque(env, value.span, value.items, "this list in braces has no type to take");
  }
  if (value.swizzle) return read_swizzle(env, value);
  TypeKind kind = value.type->kind;
  if (kind == TYPE_ARRAY || kind == TYPE_FUNCTION)
    return value_scalar(type_decayed(env, value.type), value.code, value.span);
  if (type_is_composite(value.type)) {
    if (value.loaded) value.code = value.loaded, value.loaded = NULL;
    return value;
  }
  if (value.bit_field) {
    const Type *promoted = bit_field_promoted(env, value);
    return value_scalar(
        promoted, code_cast(env->arena, promoted->scalar, value.loaded ? value.loaded : load_bit_field(env, value)),
        value.span);
  }
  if (value.loaded) return value_scalar(value.type, value.loaded, value.span);
  if (is_unusable(env, value.type)) return unusable(env, value, VALUES(value));
  if (value.type->is_half)
    return value_scalar(value.type, apply(env, "half to float", SCALAR_F32, load(env, value, SCALAR_U16)), value.span);
  return value_scalar(value.type, load(env, value, value.type->scalar), value.span);
}

const Code *value_store(Env *env, Value place, const Code *code) {
  if (is_unusable(env, place.type))
    return value_effects(env, unusable(env, place, VALUES(value_scalar(place.type, code, place.span), place)));
  if (place.bit_field) return store_bit_field(env, place, code);
  if (place.type->is_half) code = apply(env, "float to half", SCALAR_U16, code);
  return access_of(CODE_NEW(env->arena, CODE_STORE, SCALAR_VOID, place.code, code), place);
}

const Code *value_copy(Env *env, Value to, Value from) {
  CodeList steps = {0};
  if (to.swizzle || from.swizzle) {
    from = value_pin(env, &steps, from);
    to = value_pin(env, &steps, to);
    for (int64_t i = 0; i < type_length(to.type); i++)
      emit(env, &steps, initialize(env, vector_component(env, to, i), vector_component(env, from, i)));
    return code_after(env, steps, NULL);
  }
  if (from.loaded) from.code = from.loaded;
  if (type_uncertain_part(to.type) && !(env->body && env->body->is_host))
    return value_effects(env, unusable(env, to, VALUES(to, from)));
  // An empty class may share its byte with another member.
  if (to.type->record && to.type->record->is_empty) {
    emit(env, &steps, from.code);
    emit(env, &steps, to.code);
    return code_after(env, steps, NULL);
  }
  const Record *record = to.type->record;
  const Code *size = record && record->lends_padding ? code_integer(env->arena, SCALAR_I64, record->data_size)
                                                     : type_size_code(env, to.type);
  const Code *source = is_stable(to.code) ? from.code : hold(env, &steps, from.code);
  Code *copy = access_of(CODE_NEW(env->arena, CODE_COPY, SCALAR_VOID, to.code, source, size), to);
  copy->source_span = from.span;
  if (from.type->qualifiers & QUALIFIERS_ALIGNED && type_access_alignment(from.type) < copy->alignment)
    copy->alignment = type_access_alignment(from.type);
  copy->is_volatile |= from.type->qualifiers & QUALIFIER_VOLATILE;
  return code_after(env, steps, copy);
}

Value value_part(Env *env, Value place, const Type *type, int64_t offset) {
  const Code *address = place.code;
  if (address->kind == CODE_OFFSET && address->operands[1]->kind == CODE_CONSTANT) {
    offset = (int64_t)((uint64_t)offset + (uint64_t)address->operands[1]->value);
    address = address->operands[0];
  }
  address = code_offset(env->arena, address, code_integer(env->arena, SCALAR_I64, offset));
  unsigned inherited = place.type->qualifiers;
  if (inherited & QUALIFIERS_ALIGNED && type_alignment(place.type) >= type_alignment(type))
    inherited &= ~(unsigned)QUALIFIERS_ALIGNED;
  Value part = value_place(type_qualified(env, type, inherited), address, place.span);
  part.is_temporary = place.is_temporary;
  return part;
}

Value member_target(Env *env, Value object, const Member *member, int64_t offset) {
  if (member->is_mutable) object.type = type_without(env, object.type, QUALIFIER_CONST);
  Value target = value_part(env, object, member->type, offset);
  target.bit_field = member->bit_width ? member : NULL;
  return target;
}

Value value_member(Env *env, Value place, const Member *member, int64_t offset) {
  Value part = member_target(env, place, member, offset);
  if (member->type->kind == TYPE_REFERENCE)
    part = value_place(member->type->element, load(env, part, SCALAR_POINTER), place.span);
  part.declared = member->type;
  return part;
}
