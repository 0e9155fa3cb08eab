// What looks like a call and is none: named casts, and the compiler's questions about types.
#include "analysis/lower/build/steps.h"
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <string.h>

static Value lower_named_cast(Env *env, const Node *node, const Node *callee) {
  const Entity *argument = template_argument(env, first_named(field_of(callee, "arguments")));
  Value value = lower_expression(env, first_named(field_of(node, "arguments")));
  const Type *type = argument->kind == ENTITY_TYPE ? argument->type : env->lowerer->unknown_type;
  bool reinterprets = starts_with(env, callee, "reinterpret_cast") || starts_with(env, callee, "const_cast");
  check_cast(env, value, type, !reinterprets);
  value = convert_by_cast(env, value, type, reinterprets);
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

static bool has_trait(const char *trait, const Type *type, const Type *other) {
  Record *record = type_innermost(type)->record;
  if (strcmp(trait, "enum") == 0) return type->kind == TYPE_ENUM;
  if (strcmp(trait, "function") == 0) return type->kind == TYPE_FUNCTION;
  if (strcmp(trait, "trivially_copyable") == 0)
    return type->kind != TYPE_REFERENCE && type->kind != TYPE_VOID && is_trivially_copied(type) &&
           (!record || (!record->has_virtual && !special_members(record)->runs_assignment));
  if (!type->record) return false;
  if (strcmp(trait, "base_of") == 0) return other->record && record_derives_from(other->record, record, &(int64_t){0});
  record_layout(record);
  if (strcmp(trait, "empty") == 0) return record->is_empty && !record->is_union;
  return record->is_union == (strcmp(trait, "union") == 0);
}

static const Type *type_argument(const Env *env, const Entity *argument) {
  return argument->type ? argument->type : env->lowerer->unknown_type;
}

// __lanewise_trait<T, U>("name"), for the traits that the prelude cannot write in C++. "underlying" gives a value of
// an enum's number type.
static Value lower_trait(Env *env, const Node *node, const Node *callee) {
  EntityList arguments = template_arguments(env, field_of(callee, "arguments"));
  const char *trait = string_contents(env, field_of(node, "arguments"));
  Span span = span_of(env, node);
  const char *doubt = arguments.count ? NULL : "a trait lacks its type";
  VEC_EACH (argument, arguments) {
    const Type *type = type_argument(env, *argument);
    if (!doubt && (!type->record || !is_one_of(trait, "enum function class"))) doubt = type_doubt(env, type);
  }
  if (doubt) return value_opaque(env, span, (ValueList){0}, "%s", doubt);
  const Type *type = type_argument(env, arguments.items[0]);
  if (strcmp(trait, "underlying") != 0)
    return value_integer(env, SCALAR_BOOL, has_trait(trait, type, type_argument(env, VEC_LAST(arguments))), span);
  ill_formed_if(env, type->kind != TYPE_ENUM);
  bool is_unsigned = type->kind == TYPE_ENUM && !type->has_fixed_base && !type->is_scoped && !type->plain->has_negative;
  const Type *number = is_unsigned               ? type_scalar(env, scalar_integer(scalar_size(type->scalar), false))
                       : type->kind == TYPE_ENUM ? type->element
                                                 : type_scalar(env, SCALAR_I32);
  return value_scalar(number, code_integer(env->arena, number->scalar, 0), span);
}

// Whether the code calls a function that does not promise to throw nothing.
static bool may_throw(const Code *code) {
  const Instance *callee = code->kind == CODE_FUNCTION ? code->function->lower_context : NULL;
  const Node *promise = NULL;
  EACH_CHILD(part, callee ? callee->callable->function : NULL)
  promise = starts_with(callee->env, part, "noexcept") ? part : promise;
  const Code *holds = callee && first_named(promise)
                          ? lower_constant(callee->env, first_named(promise), type_scalar(callee->env, SCALAR_BOOL))
                          : NULL;
  bool throws = callee && !code->function->is_library && (!promise || (holds && !holds->value));
  for (uint32_t i = 0; i < code->operand_count && !throws; i++)
    throws = code->operands[i] && may_throw(code->operands[i]);
  return throws;
}

static Value lower_noexcept(Env *env, const Node *node, const Node *operand) {
  Validity outer = validity_open_trial(env);
  env->lowerer->unfolded_depth++;
  const Code *code = value_effects(env, lower_expression(env, operand));
  env->lowerer->unfolded_depth--;
  Validity found = validity_close(env, outer);
  ill_formed_if(env, found.is_ill_formed);
  if (found.doubt) return value_undecided(env, span_of(env, node), (ValueList){0}, found.doubt);
  return value_integer(env, SCALAR_BOOL, !may_throw(code), span_of(env, node));
}

bool lower_builtin(Env *env, const Node *node, const Node *callee, Value *result) {
  static const char *const casts[] = {"static_cast", "reinterpret_cast", "const_cast", "dynamic_cast"};
  const char *name = text_of(env, callee);
  const Node *first = first_named(field_of(node, "arguments")), *second = first ? node_next_named(first) : NULL;
  for (size_t i = 0; i < COUNT_OF(casts) && field_of(callee, "arguments"); i++) {
    if (strcmp(name, casts[i]) == 0) return *result = lower_named_cast(env, node, callee), true;
  }
  if (strcmp(name, "__lanewise_trait") == 0) return *result = lower_trait(env, node, callee), true;
  if (strcmp(name, "noexcept") == 0 && first) return *result = lower_noexcept(env, node, first), true;
  if (is_launch_function(name)) return *result = lower_launch_function(env, name, node), true;
  if (!second) return false;
  if (strcmp(name, "clCreateKernel") == 0)
    *result = lower_kernel_creation(env, node, second);
  else if (strcmp(name, "offsetof") == 0 || strcmp(name, "__builtin_offsetof") == 0)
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
