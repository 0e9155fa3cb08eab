#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/library.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"
#include "grammar/base/text.h"

#include <string.h>

const Code *pass_argument(Env *env, Value argument, const Type *type) {
  if (type->kind == TYPE_REFERENCE) return bind_reference(env, argument, type->element);
  if (!type_is_composite(type)) return convert(env, argument, type).code;
  if (argument.is_prvalue && argument.type->plain == type->plain && !argument.swizzle) return argument.code;
  CodeList steps = {0};
  Value copy = value_temporary(env, &steps, type, argument.span);
  emit(env, &steps, initialize(env, copy, argument));
  return temporary_built(env, steps, copy).code;
}

static bool is_ignored(Instance *instance, uint32_t index) {
  const Instance *defined = instance_definition(instance);
  const Node *body = defined->callable->body, *name = defined->formals.items[index].name;
  if (!body || defined->callable->is_constructor || !holds_building_blocks(defined->env->source->scope)) return false;
  for (uint32_t i = body->first; name && i < body->end; i++) {
    if (defined->env->source->tokens[i].text == text_of(defined->env, name)) return false;
  }
  return true;
}

// A library fills a tile by mapping it with a function that ignores the old element, and no compiler reads that.
static Value unless_ignored(Env *env, Instance *instance, uint32_t index, Value argument) {
  const Type *type = instance->formals.items[index].type;
  if (!value_is_lvalue(argument) || argument.type->plain != type->plain ||
      argument.type->qualifiers & QUALIFIER_VOLATILE || !is_trivially_copied(type) || !is_ignored(instance, index))
    return argument;
  CodeList steps = {0};
  emit(env, &steps, argument.code);
  Value unread = value_temporary(env, &steps, type, argument.span);
  return value_after(env, steps, unread);
}

void pass_arguments(Env *env, Instance *instance, ValueList arguments, CodeList *passed, Span span) {
  for (uint32_t i = 0; i < instance->formals.count; i++) {
    const Formal *formal = &instance->formals.items[i];
    Env *scope = i < arguments.count ? env : env_new(instance->env);
    scope->body = env->body;
    Value argument = i < arguments.count ? arguments.items[i] : lower_expression(scope, formal->default_argument);
    if (i >= arguments.count) argument.span = span;
    VEC_PUSH(env->arena, *passed, pass_argument(env, unless_ignored(env, instance, i, argument), formal->type));
  }
}

// `operands` holds the callee, a gap for the result's address, and the arguments.
static Value finish_call(Env *env, CodeList steps, CodeList operands, const Code *places, const Type *result,
                         Span span) {
  Value target = {0};
  bool is_in_memory = type_is_composite(result);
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
  call->target = places;
  if (is_in_memory) {
    emit(env, &steps, call);
    target.type = result;
    return temporary_built(env, steps, target);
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

static bool is_assignment(const Callable *callable) {
  const char *sign =
      strncmp(callable->name, "operator", strlen("operator")) == 0 ? callable->name + strlen("operator") : "";
  return *sign && !callable->env->source->built_in && is_one_of(sign, "= += -= *= /= %= &= |= ^= <<= >>=");
}

static const Code *places_of(Env *env, ValueList arguments) {
  CodeList places = {0};
  VEC_EACH (argument, arguments)
    VEC_PUSH(env->arena, places, step_at(argument->span, code_integer(env->arena, SCALAR_I32, 0)));
  return places.count ? code_sequence(env->arena, places) : NULL;
}

Value call_instance(Env *env, Instance *instance, const Value *object, ValueList arguments, Span span) {
  const Callable *callable = instance->callable;
  if (callable->is_virtual)
    return value_unfollowed(env, span, with_first(env, object, arguments), instance_result(instance),
                            arena_printf(env->arena, "the virtual call of `%s` is not followed", callable->name));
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
  // The right side of an assignment runs first, even if the operator is a function.
  if (is_assignment(callable) && operands.count == 4) operands.items[3] = hold(env, &steps, operands.items[3]);
  for (uint32_t i = instance->formals.count; i < arguments.count; i++) {
    Value extra = value_read(env, arguments.items[i]);
    if (callee->function->is_library || extra.code->type == SCALAR_VOID)
      emit(env, &steps, extra.code);
    else
      VEC_PUSH(env->arena, operands, extra.code);
  }
  bool enters_library = callee->function->is_building_block && arguments.count == instance->formals.count &&
                        !holds_building_blocks(env->source->scope);
  Value result = finish_call(env, steps, operands, enters_library ? places_of(env, arguments) : NULL,
                             instance_result(instance), span);
  if (callable->is_noreturn && result.type->kind == TYPE_VOID)
    result.code = CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, result.code,
                           step_at(span, code_leaf(env->arena, CODE_TRAP, SCALAR_VOID)));
  return callable->is_constexpr && !(env->lowerer->unfolded_depth && in_trial(env)) ? with_call_folded(env, result)
                                                                                    : result;
}

Value call_choice(Env *env, const Choice *choice, const Value *object, ValueList arguments, Span span) {
  const char *fault = choice_fault(env, choice);
  return fault ? value_undecided(env, span, with_first(env, object, arguments), fault)
               : call_instance(env, choice->instance, object, arguments, span);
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
  Choice choice = resolve_overload(env, &call);
  if (choice.instance) return call_choice(env, &choice, callee.object, arguments, span);
  const char *name = callee.functions->functions.items[0]->name;
  const char *reason = arena_printf(env->arena, "no known `%s` takes (%s)", name, argument_types(env, arguments));
  VEC_EACH (argument, arguments) {
    if (!type_is_arithmetic(argument->type)) reason = unknown_reason(env, *argument, reason);
  }
  if (choice.doubt) reason = choice.doubt;
  cannot_tell(env, choice.doubt);
  reject(env, (ValueList){0});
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
    reject(env, VALUES(callee));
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
    check_conversion(env, arguments.items[i], type, false);
    VEC_PUSH(env->arena, passed, pass_argument(env, arguments.items[i], type));
  }
  return finish_call(env, steps, passed, NULL, function->element, span);
}

static Value construct_temporary(Env *env, const Type *type, ValueList arguments, Span span) {
  CodeList steps = {0};
  Value value = value_temporary(env, &steps, type, span);
  emit(env, &steps, construct(env, value, arguments));
  return temporary_built(env, steps, value);
}

static Value construct_value(Env *env, const Type *type, ValueList arguments, Span span) {
  Value value;
  if (arguments.count == 1) {
    check_cast(env, arguments.items[0], type, false);
    value = arguments.items[0].kind == VALUE_LIST && type->record
                ? construct_temporary(env, type, arguments, span)
                : convert_by_cast(env, arguments.items[0], type, false);
  } else if (type->kind == TYPE_VOID) {
    value = value_void(env, step_nothing(env->arena), span);
  } else if (arguments.count == 0 && !type_is_composite(type) && type->kind != TYPE_UNKNOWN) {
    value = value_scalar(type, code_integer(env->arena, type->scalar, 0), span);
  } else {
    value = construct_temporary(env, type, arguments, span);
  }
  value.span = span;
  return value;
}

// Whether no header that was left unread can declare a function of this name for these arguments.
static bool is_surely_undeclared(Env *env, const Node *callee, ValueList arguments) {
  const char *name = name_key(env, callee);
  if (env->lowerer->unit->missing_headers.count || name[0] == '_') return false;
  DeclarationList declarations = unit_find(env->lowerer->unit, name);
  if (kind_of(env, callee) == NODE_qualified_identifier) return false;
  bool is_users = declarations.count && !declarations.items[0]->built_in;
  VEC_EACH (argument, arguments) {
    const Type *type = argument->type->kind == TYPE_POINTER ? argument->type->element : argument->type;
    if (type_is_of_library(type) || type_doubt(env, type)) return false;
    is_users |= type->record || type->kind == TYPE_ENUM;
  }
  return is_users;
}

static Value call_by_name(Env *env, const Node *node, const Node *callee) {
  Span span = span_of(env, node);
  bool is_plain = kind_of(env, callee) == NODE_identifier || callee->end == callee->first + 1;
  const Type *keyword = is_plain ? keyword_type(env, text_of(env, callee)) : NULL;
  Entity *entity = keyword    ? entity_new(env, ENTITY_TYPE, keyword, NULL)
                   : is_plain ? lookup_visible(env, name_key(env, callee))
                              : resolve_name(env, callee);
  ValueList arguments = lower_arguments(env, field_of(node, "arguments"));
  bool is_method = only_functions(entity) && entity->functions.items[0]->owner;
  if ((!entity || only_functions(entity)) && !is_method && kind_of(env, callee) != NODE_qualified_identifier) {
    bool was_declared = entity;
    entity = with_associated(env, entity, name_key(env, callee), arguments, may_be_dependent(env, node));
    if (entity && !was_declared && field_of(callee, "arguments"))
      entity = apply_template_arguments(env, entity, field_of(callee, "arguments"));
  }
  if (!entity && is_plain) entity = resolve_name(env, callee);
  if (!entity) {
    ill_formed_if(env, in_trial(env) && is_surely_undeclared(env, callee, arguments));
    return call_unknown(env, arguments, span,
                        arena_printf(env->arena, "`%s` is not declared", spelling_of(env, callee)));
  }
  const Type *type = entity->kind == ENTITY_TYPE       ? entity->type
                     : entity->kind == ENTITY_TEMPLATE ? deduce_class(env, entity->template, arguments)
                                                       : NULL;
  return type ? construct_value(env, type, arguments, span)
              : call_value(env, entity_value(env, entity, callee), arguments, span);
}

// p->~T()
static Value call_destructor(Env *env, Value object, Span span) {
  CodeList steps = {0};
  object = value_pin(env, &steps, object);
  const Record *record = object.type->record;
  if (record && record->destructor && record->destructor->is_virtual)
    return value_opaque(env, span, VALUES(object), "the virtual call of `~%s` is not followed", record->name);
  if (object.kind == VALUE_PLACE) emit(env, &steps, destroy(env, object));
  return value_void(env, code_after(env, steps, NULL), span);
}

Value lower_call(Env *env, const Node *node) {
  if (child_of_kind(env, node, NODE_kernel_call_syntax)) return lower_launch(env, node);
  const Node *callee = field_of(node, "function");
  Value result;
  if (is_name(env, callee) && lower_builtin(env, node, callee, &result)) return result;
  if (is_name(env, callee) || kind_of(env, callee) == NODE_primitive_type) return call_by_name(env, node, callee);
  Value function = lower_expression(env, callee);
  if (kind_of(env, field_of(callee, "field")) == NODE_destructor_name)
    return call_destructor(env, function, span_of(env, node));
  return call_value(env, function, lower_arguments(env, field_of(node, "arguments")), span_of(env, node));
}
