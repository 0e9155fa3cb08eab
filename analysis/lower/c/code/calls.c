#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <stdio.h>
#include <string.h>

const Code *pass_argument(Env *env, Value argument, const Type *type) {
  if (type->kind == TYPE_REFERENCE) return bind_reference(env, argument, type->element);
  if (!type_is_aggregate(type)) return convert(env, argument, type).code;
  if (argument.is_temporary && argument.type->plain == type->plain && !argument.swizzle) return argument.code;
  CodeList steps = {0};
  Value copy = value_temporary(env, &steps, type, argument.span);
  emit(env, &steps, initialize(env, copy, argument));
  return code_after(env, steps, copy.code);
}

void pass_arguments(Env *env, Instance *instance, ValueList arguments, CodeList *passed, Span span) {
  for (uint32_t i = 0; i < instance->formals.count; i++) {
    const Formal *formal = &instance->formals.items[i];
    Env *scope = i < arguments.count ? env : env_new(instance->env);
    scope->body = env->body;
    Value argument = i < arguments.count ? arguments.items[i] : lower_expression(scope, formal->fallback);
    if (i >= arguments.count) argument.span = span;
    VEC_PUSH(env->arena, *passed, pass_argument(env, argument, formal->type));
  }
}

// `operands` holds the callee, a gap for the result's address, and the arguments.
static Value finish_call(Env *env, CodeList steps, CodeList operands, const Type *result, Span span) {
  Value target = {0};
  bool is_in_memory = type_is_aggregate(result);
  if (is_in_memory) {
    target = value_temporary(env, &steps, result, span);
    operands.items[1] = target.code;
  } else {
    operands.items[1] = operands.items[0];
    operands.items++;
    operands.count--;
  }
  Code *call = code_new(env->arena, CODE_CALL, result->scalar, operands.count, operands.items);
  call->span = span;
  if (is_in_memory) {
    emit(env, &steps, call);
    return value_after(env, steps, target);
  }
  if (result->kind != TYPE_REFERENCE) return value_scalar(result, code_after(env, steps, call), span);
  Value place = value_place(result->element, code_after(env, steps, call), span);
  place.is_temporary = result->is_rvalue;
  return place;
}

static CodeList start_call(Env *env, const Code *callee) {
  CodeList operands = {0};
  VEC_PUSH(env->arena, operands, callee);
  VEC_PUSH(env->arena, operands, callee);
  return operands;
}

static ValueList with_first(Env *env, const Value *first, ValueList rest) {
  ValueList all = {0};
  if (first) VEC_PUSH(env->arena, all, *first);
  VEC_EACH (value, rest) VEC_PUSH(env->arena, all, *value);
  return all;
}

// Configuration is often a long constexpr function, asked the same question in every instance and every loop trip.
static Value with_call_folded(Env *env, Value result) {
  const Code *call = result.code;
  if (call->kind != CODE_CALL || !type_is_arithmetic(result.type) || result.kind != VALUE_SCALAR) return result;
  uint64_t key = 0;
  for (uint32_t i = 0; i < call->operand_count; i++) {
    if (call->operands[i]->kind != (i ? CODE_CONSTANT : CODE_FUNCTION)) return result;
    key = hash_mix(key, symbolic_hash(call->operands[i]));
  }
  const Code *folded = map_get(&env->lowerer->folded_calls, key);
  if (!folded) folded = fold_constant(env, call);
  map_put(env->arena, &env->lowerer->folded_calls, key, folded ? folded : call);
  if (folded && folded->kind == CODE_CONSTANT) result.code = folded;
  return result;
}

Value call_instance(Env *env, Instance *instance, const Value *object, ValueList arguments, Span span) {
  const Callable *callable = instance->callable;
  if (callable->is_virtual)
    return value_opaque(env, span, with_first(env, object, arguments), "the virtual call of `%s` is not followed",
                        callable->name);
  const Code *callee = instance_code(env, instance);
  CodeList steps = {0}, operands = start_call(env, callee);
  if (has_object(callable)) {
    Value self = object ? *object : implicit_object(env, callable->owner->type, span);
    int64_t offset = 0;
    if (self.type->record) record_derives_from(self.type->record, callable->owner, &offset);
    VEC_PUSH(env->arena, operands, value_part(env, value_materialize(env, self), callable->owner->type, offset).code);
  } else if (object) {
    emit(env, &steps, object->code);
  }
  pass_arguments(env, instance, arguments, &operands, span);
  for (uint32_t i = instance->formals.count; i < arguments.count; i++) {
    Value extra = value_read(env, arguments.items[i]);
    if (callee->function->is_library || extra.code->type == SCALAR_VOID)
      emit(env, &steps, extra.code);
    else
      VEC_PUSH(env->arena, operands, extra.code);
  }
  Value result = finish_call(env, steps, operands, instance_result(instance), span);
  return callable->is_constexpr ? with_call_folded(env, result) : result;
}

const Code *call_if_launching(Env *env, Value value) {
  const Record *record = value.kind == VALUE_PLACE ? value.type->record : NULL;
  const Callable *lambda = record && record->is_closure && is_host(env) ? lambda_callable(record) : NULL;
  if (!lambda || !reaches_launch(lambda->env, lambda->body)) return step_nothing(env->arena);
  ValueList arguments = {0};
  while (arguments.count < lambda->least_arguments)
    VEC_PUSH(env->arena, arguments, value_opaque(env, value.span, (ValueList){0}, "the lambda's caller is not known"));
  return value_effects(env, call_value(env, value, arguments, value.span));
}

// A dispatcher that no header declares still calls the lambda that it is given, and so reaches its launch.
static Value call_unknown(Env *env, ValueList operands, Span span, const char *reason) {
  CodeList steps = {0};
  VEC_EACH (operand, operands) {
    if (!operand->type->record || !operand->type->record->is_closure) continue;
    *operand = value_pin(env, &steps, *operand);
    emit(env, &steps, call_if_launching(env, *operand));
  }
  return value_after(env, steps, value_opaque(env, span, operands, "%s", reason));
}

static const char *argument_types(Env *env, ValueList arguments) {
  const char *text = "";
  for (uint32_t i = 0; i < arguments.count && i < 8; i++)
    text =
        arena_printf(env->arena, "%s%s%s", text, i ? ", " : "", type_text(env->arena, arguments.items[i].type->plain));
  return text;
}

static Value call_functions(Env *env, Value callee, ValueList arguments, Span span) {
  const Entity *self = callee.object ? NULL : lookup_local(env, env->lowerer->this_name);
  Value implicit = self ? value_this(env, span) : callee;
  Call call = {.functions = callee.functions, .object = self ? &implicit : callee.object, .arguments = arguments};
  Instance *instance = resolve_overload(env, &call).instance;
  if (instance) return call_instance(env, instance, callee.object, arguments, span);
  const char *name = callee.functions->functions.items[0]->name;
  const char *reason = arena_printf(env->arena, "no known `%s` takes (%s)", name, argument_types(env, arguments));
  VEC_EACH (argument, arguments) {
    if (!type_is_arithmetic(argument->type)) reason = unknown_reason(env, *argument, reason);
  }
  env->lowerer->errors++;
  return value_opaque(env, span, with_first(env, callee.object, arguments), "%s", reason);
}

Value call_value(Env *env, Value callee, ValueList arguments, Span span) {
  if (callee.kind == VALUE_FUNCTIONS) return call_functions(env, callee, arguments, span);
  ValueList operands = with_first(env, &callee, arguments);
  Value result;
  if (callee.type->record && call_operator(env, "()", operands, span, &result)) return result;
  const Type *pointer = type_decayed(env, callee.type);
  const Type *function = pointer->kind == TYPE_POINTER ? pointer->element : pointer;
  if (function->kind != TYPE_FUNCTION || function->parameters.count > arguments.count) {
    if (!type_uncertain_part(callee.type)) env->lowerer->errors++;
    const char *reason = arena_printf(env->arena, "a value of type `%s` is called with (%s)",
                                      type_text(env->arena, callee.type->plain), argument_types(env, arguments));
    reason = unknown_reason(env, callee, reason);
    return callee.type->record ? value_opaque(env, span, operands, "%s", reason)
                               : call_unknown(env, operands, span, reason);
  }
  CodeList steps = {0}, passed = start_call(env, value_read(env, callee).code);
  for (uint32_t i = 0; i < arguments.count; i++) {
    const Type *type =
        i < function->parameters.count ? function->parameters.items[i] : type_decayed(env, arguments.items[i].type);
    VEC_PUSH(env->arena, passed, pass_argument(env, arguments.items[i], type));
  }
  return finish_call(env, steps, passed, function->element, span);
}

// Argument-dependent lookup: the functions of this name beside the arguments' types, and their friends.
static Entity *with_associated(Env *env, Entity *functions, const char *name, ValueList arguments) {
  const Env *last = NULL;
  VEC_EACH (argument, arguments) {
    const Type *type = argument->type->kind == TYPE_POINTER ? argument->type->element : argument->type;
    Env *space = type->record ? type->record->outer : type->enumerators;
    if (!space || type->is_dependent) continue;
    if (type->record) functions = merge_functions(env, functions, find_friends(env, type->record, name));
    while (!space->space) space = space->parent;
    if (space == last) continue;
    last = space;
    // The prelude's templates call the user's overloads for the user's types.
    Env *from = type->record && env->source->built_in ? type->record->outer : env;
    Entity *found = lookup_in_namespace(from, space, name);
    if (found && found->kind == ENTITY_FUNCTIONS) functions = merge_functions(env, functions, found);
  }
  return functions;
}

static Entity *only_functions(Entity *entity) { return entity && entity->kind == ENTITY_FUNCTIONS ? entity : NULL; }

bool call_operator(Env *env, const char *sign, ValueList operands, Span span, Value *result) {
  bool has_record = false, has_enum = false;
  VEC_EACH (operand, operands) {
    has_record |= operand->type->kind == TYPE_RECORD;
    has_enum |= operand->type->kind == TYPE_ENUM;
  }
  if (!has_record && !has_enum) return false;
  char spelled[16];
  snprintf(spelled, sizeof spelled, "operator%s", sign);
  const char *name = intern(env, spelled);
  Value first = operands.items[0];
  ValueList rest = values_of(operands.items + 1, operands.count - 1);
  Entity *methods = first.type->record ? only_functions(lookup_member(env, first.type->record, name)) : NULL;
  Choice method = resolve_overload(env, &(Call){.functions = methods, .object = &first, .arguments = rest}),
         other = {0};
  bool is_plain_assignment = strcmp(sign, "=") == 0;
  if (!is_plain_assignment && !strchr("([", sign[0]) && strcmp(sign, "->") != 0) {
    Entity *functions = with_associated(env, only_functions(lookup_outside_classes(env, name)), name, operands);
    other =
        resolve_overload(env, &(Call){.functions = functions, .arguments = operands, .is_standard_only = !has_record});
  }
  if (other.instance && (!method.instance || other.rank < method.rank)) {
    // Against a conversion to a number, the built-in operator wins over one that needs two constructors.
    if (other.rank >= RANK_USER * (int)operands.count && operands.count > 1) return false;
    *result = call_instance(env, other.instance, NULL, operands, span);
    return true;
  }
  if (!method.instance || method.instance->callable->is_defaulted) return false;
  // The copy assignment that every class has is better than one that converts or is a template.
  bool is_copy = is_plain_assignment && rest.items[0].type->plain == first.type->plain;
  if (is_copy && (method.rank >= RANK_USER || method.instance->callable->template)) return false;
  *result = call_instance(env, method.instance, &first, rest, span);
  return true;
}

static Value construct_value(Env *env, const Type *type, ValueList arguments, Span span) {
  CodeList steps = {0};
  Value value;
  if (arguments.count == 1) {
    value = convert_by_cast(env, arguments.items[0], type, false);
  } else if (type->kind == TYPE_VOID) {
    value = value_void(env, step_nothing(env->arena), span);
  } else if (arguments.count == 0 && !type_is_aggregate(type) && type->kind != TYPE_UNKNOWN) {
    value = value_scalar(type, code_integer(env->arena, type->scalar, 0), span);
  } else {
    value = value_temporary(env, &steps, type, span);
    emit(env, &steps, construct(env, value, arguments));
  }
  value.span = span;
  return value_after(env, steps, value);
}

static Value lower_named_cast(Env *env, const Node *node, const Node *callee) {
  const Entity *argument = template_argument(env, first_named(field_of(callee, "arguments")));
  Value value = lower_expression(env, first_named(field_of(node, "arguments")));
  const Type *type = argument->kind == ENTITY_TYPE ? argument->type : env->lowerer->unknown_type;
  value = convert_by_cast(env, value, type, starts_with(env, callee, "reinterpret_cast"));
  value.span = span_of(env, node);
  return value;
}

static Value lower_offsetof(Env *env, const Node *node) {
  const Node *type = first_named(field_of(node, "arguments"));
  Record *record = resolve_type(env, type)->record;
  int64_t offset = 0;
  if (record && record_find_member(record, text_of(env, node_next_named(type)), &offset) && !record->is_uncertain)
    return value_integer(env, SCALAR_U64, offset, span_of(env, node));
  return value_scalar(type_scalar(env, SCALAR_U64),
                      step_symbol(env->arena, SYMBOL_MACRO, SCALAR_U64, fresh_symbol_name(env, node)),
                      span_of(env, node));
}

static Value lower_bit_cast(Env *env, const Node *node, const Node *type_node, const Node *operand) {
  const Type *type = resolve_type(env, type_node);
  Value value = value_read(env, lower_expression(env, operand));
  Span span = span_of(env, node);
  if (value.kind == VALUE_SCALAR && type_is_arithmetic(type) && !type->is_half && !value.type->is_half &&
      type_size(type) == type_size(value.type))
    return value_scalar(type, code_unary(env->arena, OP_BITCAST, type->scalar, value.code), span);
  value = value_materialize(env, convert_by_cast(env, value, value.type->plain, false));
  value.type = type;
  return value;
}

// The calls that take a type, which no function could.
static bool lower_builtin(Env *env, const Node *node, const Node *callee, Value *result) {
  static const char *const casts[] = {"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"};
  const char *name = text_of(env, callee);
  const Node *first = first_named(field_of(node, "arguments")), *second = first ? node_next_named(first) : NULL;
  for (size_t i = 0; i < COUNT_OF(casts) && field_of(callee, "arguments"); i++) {
    if (strcmp(name, casts[i]) == 0) return *result = lower_named_cast(env, node, callee), true;
  }
  if (is_launch_function(name)) return *result = lower_launch_function(env, name, node), true;
  if (!second) return false;
  if (strcmp(name, "offsetof") == 0 || strcmp(name, "__builtin_offsetof") == 0)
    *result = lower_offsetof(env, node);
  else if (strcmp(name, "__builtin_bit_cast") == 0)
    *result = lower_bit_cast(env, node, first, second);
  else if (strcmp(name, "__builtin_astype") == 0)
    *result = lower_bit_cast(env, node, second, first);
  else if (strcmp(name, "__builtin_convertvector") == 0)
    *result = vector_convert(env, lower_expression(env, first), resolve_type(env, second));
  else
    return false;
  return true;
}

static Value call_by_name(Env *env, const Node *node, const Node *callee) {
  Span span = span_of(env, node);
  const Type *keyword = callee->end == callee->first + 1 ? keyword_type(env, text_of(env, callee)) : NULL;
  Entity *entity = keyword ? entity_new(env, ENTITY_TYPE, keyword, NULL) : resolve_name(env, callee);
  ValueList arguments = lower_arguments(env, field_of(node, "arguments"));
  if (entity && entity->kind == ENTITY_TYPE) return construct_value(env, entity->type, arguments, span);
  bool is_method = only_functions(entity) && entity->functions.items[0]->owner;
  if ((!entity || only_functions(entity)) && !is_method && kind_of(env, callee) != NODE_qualified_identifier) {
    bool was_declared = entity;
    entity = with_associated(env, entity, name_key(env, callee), arguments);
    if (entity && !was_declared && field_of(callee, "arguments"))
      entity = apply_template_arguments(env, entity, field_of(callee, "arguments"));
  }
  if (!entity)
    return call_unknown(env, arguments, span,
                        arena_printf(env->arena, "`%s` is not declared", spelling_of(env, callee)));
  if (entity->kind == ENTITY_TEMPLATE) {
    const Type *type = deduce_class(env, entity->template, arguments);
    if (type) return construct_value(env, type, arguments, span);
  }
  return call_value(env, entity_value(env, entity, callee), arguments, span);
}

Value lower_call(Env *env, const Node *node) {
  if (child_of_kind(env, node, NODE_kernel_call_syntax)) return lower_launch(env, node);
  const Node *callee = field_of(node, "function");
  Value result;
  if (is_name(env, callee) && lower_builtin(env, node, callee, &result)) return result;
  if (is_name(env, callee) || kind_of(env, callee) == NODE_primitive_type) return call_by_name(env, node, callee);
  Value function = lower_expression(env, callee);
  if (kind_of(env, field_of(callee, "field")) == NODE_destructor_name && function.kind != VALUE_FUNCTIONS)
    return value_void(env, value_effects(env, function), span_of(env, node));
  return call_value(env, function, lower_arguments(env, field_of(node, "arguments")), span_of(env, node));
}
