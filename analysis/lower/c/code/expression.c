#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"
#include "grammar/base/text.h"

Value value_this(Env *env, Span span) {
  const Entity *self = lookup_local(env, env->lowerer->this_name);
  if (self) return value_place(self->type, self->code, span);
  return value_opaque(env, span, (ValueList){0}, "there is no `this` here");
}

Value implicit_object(Env *env, const Type *class, Span span) {
  const Entity *self = lookup_local(env, env->lowerer->this_name);
  int64_t offset = 0;
  if (self && record_derives_from(self->type->record, class->record, &offset))
    return value_part(env, value_this(env, span), class, offset);
  // Without an object a member may still be named for its type or size.
  Value nowhere = value_unfollowed(env, span, (ValueList){0}, type_pointer(env, class), "this member has no object");
  return value_place(class, code_retyped(env, nowhere.code, SCALAR_POINTER), span);
}

static Value as_base(Env *env, Value object, const Type *base) {
  int64_t offset = 0;
  bool derives = base && base->record && object.type->record && object.type->record != base->record &&
                 record_derives_from(object.type->record, base->record, &offset);
  return derives ? value_part(env, object, base->plain, offset) : object;
}

// In `Base::name`, the qualifier says which part of the object is meant.
static const Type *qualifying_class(Env *env, const Node *name) {
  const Entity *scope = kind_of(env, name) == NODE_qualified_identifier ? resolve_qualifier(env, name) : NULL;
  return scope && scope->kind == ENTITY_TYPE && scope->type->record ? scope->type : NULL;
}

Value lower_member(Env *env, Value object, const char *name, Span span) {
  if (object.type->kind == TYPE_VECTOR) return vector_select(env, object, name, span);
  int64_t offset = 0;
  const Member *member = object.type->record ? record_find_member(object.type->record, name, &offset) : NULL;
  object.span = span;
  if (member) return value_member(env, object, member, offset);
  if (object.type->kind == TYPE_POINTER) ill_formed(env);
  reject(env, VALUES(object));
  const char *reason =
      object.type->kind == TYPE_UNKNOWN && !object.type->name
          ? "the object is not understood"
          : arena_printf(env->arena, "`%s` has no member `%s`", type_text(env->arena, object.type->plain), name);
  return value_opaque(env, span, VALUES(object), "%s", unknown_reason(env, object, reason));
}

static Value unless_undecided(Env *env, Value value) {
  const char *reason = undecided_reason(env, value.loaded ? value.loaded : value.code);
  return reason && value.type->scalar != SCALAR_VOID ? value_undecided(env, value.span, (ValueList){0}, reason) : value;
}

Value entity_value(Env *env, const Entity *entity, const Node *name) {
  Span span = span_of(env, name);
  switch (entity->kind) {
  case ENTITY_CONSTANT:
    if (entity->type->record)
      return value_place(type_qualified(env, entity->type, QUALIFIER_CONST), entity->code, span);
    return unless_undecided(env, value_scalar(entity->type, entity->code, span));
  case ENTITY_FIELD: {
    const Type *class = qualifying_class(env, name);
    Value object = implicit_object(env, class ? class->plain : entity->type, span);
    return lower_member(env, as_base(env, object, entity->type), name_key(env, name), span);
  }
  case ENTITY_FUNCTIONS: return value_functions(env, entity, span);
  case ENTITY_VARIABLE: {
    Value place = value_place(entity->type, entity->code, span);
    place.loaded = entity->constant;
    place.declared = entity->declared;
    return unless_undecided(env, place);
  }
  case ENTITY_BROKEN:
    if (entity->doubt) return value_undecided(env, span, (ValueList){0}, entity->doubt);
    return value_opaque(env, span, (ValueList){0}, "the declaration of `%s` could not be read", spelling_of(env, name));
  default:
    ill_formed_if(env,
                  entity->kind == ENTITY_TYPE && !entity->type->is_dependent && entity->type->kind != TYPE_UNKNOWN);
    return value_opaque(env, span, (ValueList){0}, "`%s` is not a value", spelling_of(env, name));
  }
}

// Whether the name is qualified by a class that lacks it for certain, or whose definition is not known at all.
static bool is_missing_member(Env *env, const Node *name) {
  const Entity *scope = kind_of(env, name) == NODE_qualified_identifier ? resolve_qualifier(env, name) : NULL;
  if (!scope || scope->kind != ENTITY_TYPE || scope->type->kind == TYPE_UNKNOWN) return false;
  const Record *record = scope->type->record;
  return !record || !record->is_uncertain || !record->node;
}

static const char *undeclared_reason(Env *env, const Node *name) {
  const Entity *scope = resolve_qualifier(env, name);
  const Record *class = scope && scope->kind == ENTITY_TYPE ? scope->type->record : NULL;
  return class && class->doubt ? class->doubt
                               : arena_printf(env->arena, "`%s` is not declared", spelling_of(env, name));
}

static Value lower_name(Env *env, const Node *node) {
  const Entity *entity = resolve_name(env, node);
  if (entity) return entity_value(env, entity, node);
  Span span = span_of(env, node);
  if (starts_with(env, node, "NULL") || starts_with(env, node, "__null"))
    return value_scalar(env->lowerer->null_type, code_integer(env->arena, SCALAR_POINTER, 0), span);
  if (in_trial(env)) cannot_tell(env, arena_printf(env->arena, "`%s` is not declared", spelling_of(env, node)));
  if (is_missing_member(env, node) || starts_with(env, node, "operator"))
    return value_opaque(env, span, (ValueList){0}, "%s", undeclared_reason(env, node));
  // With template arguments, one spelling may name many values.
  bool is_plain = true;
  for (uint32_t i = node->first; i < node->end; i++) is_plain &= env->source->tokens[i].text[0] != '<';
  // A trait has one value, so it must not become a symbol that a witness may set.
  if (!is_plain && !is_host(env) && starts_with(env, node, "std"))
    return value_undecided(env, span, (ValueList){0},
                           arena_printf(env->arena, "the value of `%s` is not known", spelling_of(env, node)));
  const char *name = is_plain ? spelling_of(env, node) : fresh_symbol_name(env, node);
  return value_scalar(type_scalar(env, SCALAR_I32), step_symbol(env->arena, SYMBOL_MACRO, SCALAR_I32, name), span);
}

// A private struct may be laid out any way, as long as it is always the same; one in memory may not.
static bool is_misplaced(Env *env, Value object, const Node *name) {
  if (!object.type->record || is_host(env)) return false;
  const Member *member = record_find_member(object.type->record, name_key(env, name), &(int64_t){0});
  return member && member->is_displaced;
}

static Value lower_field(Env *env, const Node *node) {
  Span span = span_of(env, node);
  const Node *name = field_of(node, "field");
  Value object = lower_expression(env, field_of(node, "argument"));
  if (has_token(env, node, ".*"))
    return value_opaque(env, span, VALUES(object), "pointers to members are not followed");
  if (has_token(env, node, "->")) object = apply_arrow(env, object, object.span);
  if (kind_of(env, name) == NODE_destructor_name) return object;
  const Entity *entity = object.type->record ? resolve_member_name(env, object.type->record, name) : NULL;
  if (has_token(env, node, "->") && kind_of(env, node->child) != NODE_this && is_misplaced(env, object, name))
    return value_opaque(env, span, VALUES(object), "%s",
                        unknown_reason(env, object, "the member's place is not known"));
  object = as_base(env, object, qualifying_class(env, name));
  if (!entity || entity->kind == ENTITY_FIELD)
    return lower_member(env, entity ? as_base(env, object, entity->type) : object, name_key(env, name), span);
  Value value = entity_value(env, entity, name);
  value.span = span;
  if (value.kind == VALUE_FUNCTIONS) {
    value.object = arena_copy(env->arena, &object, 1, sizeof object);
    return value;
  }
  // A static member stays a constant when its object is only a name.
  CodeList steps = {0};
  emit(env, &steps, object.code);
  return value_after(env, steps, value);
}

static Value lower_cast(Env *env, const Node *node) {
  const Type *type = resolve_type(env, field_of(node, "type"));
  const Node *operand = field_of(node, "value");
  Span span = span_of(env, node);
  const Node *rest = kind_of(env, operand) == NODE_parenthesized_expression ? first_named(operand) : NULL;
  Value value;
  if (is_opencl(env) && type->kind == TYPE_VECTOR && kind_of(env, rest) == NODE_comma_expression) {
    value = (Value){.kind = VALUE_LIST, .type = env->lowerer->unknown_type, .span = span};
    for (; kind_of(env, rest) == NODE_comma_expression; rest = field_of(rest, "right"))
      VEC_PUSH(env->arena, value.items, lower_expression(env, field_of(rest, "left")));
    VEC_PUSH(env->arena, value.items, lower_expression(env, rest));
  } else {
    value = lower_expression(env, operand);
  }
  if (type->kind == TYPE_ARRAY && !type->length)
    type = type_array(env, type->element,
                      code_integer(env->arena, SCALAR_I64, initializer_length(env, type->element, value)));
  const Entity *template =
      type->kind == TYPE_UNKNOWN && value.kind == VALUE_LIST && is_name(env, field_of(node, "type"))
          ? resolve_name(env, field_of(node, "type"))
          : NULL;
  const Type *deduced =
      template && template->kind == ENTITY_TEMPLATE ? deduce_class(env, template->template, value.items) : NULL;
  if (deduced) type = deduced;
  if (type->is_dependent) type = type_decayed(env, value.type);
  check_cast(env, value, type, false);
  value = convert_by_cast(env, value, type, false);
  value.span = span;
  return value;
}

// The type that sizeof or alignof asks about.
static const Type *measured_type(Env *env, const Node *node) {
  while (kind_of(env, node) == NODE_parenthesized_expression) node = first_named(node);
  const Node *name = kind_of(env, node) == NODE_type_descriptor ? field_of(node, "type") : node;
  bool is_type = name != node || kind_of(env, node) == NODE_primitive_type;
  if (is_name(env, name) && !keyword_type(env, text_of(env, name))) {
    const Entity *entity = resolve_name(env, name);
    is_type = !entity || entity->kind == ENTITY_TYPE;
  }
  return type_referred(is_type ? resolve_type(env, node) : lower_expression(env, as_expression(env, node)).type);
}

static Value lower_measure(Env *env, const Node *node) {
  Span span = span_of(env, node);
  const Type *size_type = type_scalar(env, SCALAR_U64);
  if (has_token(env, node, "...")) {
    const Entity *pack = lookup_pack(env, map_key(text_of(env, last_named(node))));
    if (pack) return value_integer(env, SCALAR_U64, pack->items.count, span);
  }
  const Type *type = measured_type(env, last_named(node)), *uncertain = type_uncertain_part(type);
  if (uncertain) {
    cannot_tell(env, in_trial(env) ? type_doubt(env, uncertain) : NULL);
    ill_formed_if(env, in_trial(env) && !type_doubt(env, uncertain));
    const char *name = uncertain->name
                           ? arena_printf(env->arena, "%s(%s)", text_of(env, node), type_text(env->arena, type->plain))
                           : fresh_symbol_name(env, node);
    return value_scalar(size_type, step_symbol(env->arena, SYMBOL_MACRO, SCALAR_U64, name), span);
  }
  ill_formed_if(env, type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION);
  if (kind_of(env, node) == NODE_alignof_expression) return value_integer(env, SCALAR_U64, type_alignment(type), span);
  return value_scalar(size_type, code_cast(env->arena, SCALAR_U64, type_size_code(env, type)), span);
}

static Value lower_list(Env *env, const Node *node) {
  Value list = {.kind = VALUE_LIST, .type = env->lowerer->unknown_type, .span = span_of(env, node)};
  const Token *before = env->source->tokens + node->first - (node->first > 0);
  list.is_direct = before->kind == TOKEN_NAME ? strcmp(before->text, "return") != 0
                                              : strchr(">])", before->text[0]) && !strchr(before->text, '=');
  list.items = lower_arguments(env, node);
  list.omitted = node_omitted_elements(env->source, node);
  return list;
}

static Value lower_designated(Env *env, const Node *node) {
  Value value = lower_expression(env, field_of(node, "value"));
  const Node *designator = field_of(node, "designator");
  bool is_simple = kind_of(env, designator) == NODE_field_designator && !in_field(designator->next, "designator");
  // No member has the empty name, so anything else ends up as an initializer that does not fit.
  value.designator = is_simple ? text_of(env, first_named(designator)) : "";
  return value;
}

static Value lower_fold(Env *env, const Node *node) {
  const char *sign = text_of(env, field_of(node, "operator"));
  Span span = span_of(env, node);
  ValueList operands = {0};
  bool is_from_left = !field_of(node, "left")->named;
  EACH_NAMED(part, node) {
    EnvList scopes = expansion_scopes(env, part, true);
    if (in_field(part, "left") && scopes.count == 1 && scopes.items[0] == env) is_from_left = true;
    VEC_EACH (scope, scopes) VEC_PUSH(env->arena, operands, lower_expression(*scope, part));
  }
  if (operands.count == 0)
    return sign[0] == ',' ? value_void(env, step_nothing(env->arena), span)
                          : value_integer(env, SCALAR_BOOL, sign[0] == '&', span);
  Value result = is_from_left ? operands.items[0] : VEC_LAST(operands);
  bool assigns = strchr(sign, '=') && !is_one_of(sign, "== != <= >=");
  for (uint32_t i = 1; i < operands.count; i++) {
    Value left = is_from_left ? result : operands.items[operands.count - 1 - i],
          right = is_from_left ? operands.items[i] : result;
    result = (assigns ? apply_assignment : apply_binary)(env, sign, left, right, span);
  }
  return result;
}

// The prelude's is_constructible is a `new`.
static void check_creation(Env *env, const Type *type, ValueList arguments, Span span) {
  construct(env, value_temporary(env, &(CodeList){0}, type, span), arguments);
  const Record *record = type->record;
  ill_formed_if(env, record && record->destructor && record->destructor->is_deleted);
  if (record && record->has_virtual) cannot_tell(env, "it is not checked whether a class is abstract");
}

static Value lower_new(Env *env, const Node *node) {
  Span span = span_of(env, node);
  const Type *type = resolve_type(env, field_of(node, "type"));
  ValueList placement = lower_arguments(env, field_of(node, "placement"));
  CodeList steps = {0};
  if (placement.count == 1 && !field_of(node, "declarator") &&
      type_decayed(env, placement.items[0].type)->kind == TYPE_POINTER) {
    Value target = value_place(type, hold(env, &steps, value_read(env, placement.items[0]).code), span);
    const Node *given = field_of(node, "arguments");
    emit(env, &steps, given ? initialize_from(env, target, given) : construct_default(env, target));
    return value_scalar(type_pointer(env, type), code_after(env, steps, target.code), span);
  }
  ValueList operands = lower_arguments(env, field_of(node, "arguments"));
  const Node *length = field_of(field_of(node, "declarator"), "length");
  if (length) VEC_PUSH(env->arena, operands, value_read(env, lower_expression(env, length)));
  for (uint32_t i = 0; length && i < placement.count; i++) VEC_PUSH(env->arena, operands, placement.items[i]);
  if (in_trial(env) && !length) check_creation(env, type, operands, span);
  const Type *pointer = type_pointer(env, type);
  return convert(env, value_unfollowed(env, span, operands, pointer, "memory from `new` is not followed"), pointer);
}

static Value lower_conditional(Env *env, const Node *node) {
  Value condition = lower_expression(env, field_of(node, "condition"));
  CodeList steps = {0};
  const Node *consequence = field_of(node, "consequence");
  if (!consequence) condition = value_pin(env, &steps, value_read(env, condition));
  Value then = consequence ? lower_expression(env, consequence) : condition;
  Value otherwise = lower_expression(env, field_of(node, "alternative"));
  return value_after(env, steps, apply_conditional(env, condition, then, otherwise, span_of(env, node)));
}

static Value lower_two_operands(Env *env, const Node *node) {
  const char *sign = kind_of(env, node) == NODE_comma_expression ? "," : text_of(env, field_of(node, "operator"));
  Value left = lower_expression(env, field_of(node, "left")), right = lower_expression(env, field_of(node, "right"));
  return kind_of(env, node) == NODE_assignment_expression ? apply_assignment(env, sign, left, right, span_of(env, node))
                                                          : apply_binary(env, sign, left, right, span_of(env, node));
}

static Value lower_one_operand(Env *env, const Node *node) {
  const char *sign = text_of(env, field_of(node, "operator"));
  Value operand = lower_expression(env, field_of(node, "argument"));
  if (kind_of(env, node) != NODE_update_expression) return apply_unary(env, sign, operand, span_of(env, node));
  return apply_increment(env, sign, operand, node->child->named, span_of(env, node));
}

static Value lower_subscript(Env *env, const Node *node) {
  Value base = lower_expression(env, field_of(node, "argument"));
  ValueList indices = lower_arguments(env, field_of(node, "indices"));
  Span span = span_of(env, node);
  if (indices.count == 0) return value_opaque(env, span, VALUES(base), "this subscript is empty");
  Value index = indices.items[0];
  for (uint32_t i = 1; i < indices.count; i++) index = apply_binary(env, ",", index, indices.items[i], span);
  return apply_subscript(env, base, index, span);
}

static Value lower_keyword(Env *env, const Node *node) {
  Span span = span_of(env, node);
  if (starts_with(env, node, "true") || starts_with(env, node, "false"))
    return value_integer(env, SCALAR_BOOL, starts_with(env, node, "true"), span);
  return value_opaque(env, span, named_variables(env, node), "`%s` is not understood", spelling_of(env, node));
}

static Value lower_by_kind(Env *env, const Node *node) {
  if (is_name(env, node)) return lower_name(env, node);
  switch (kind_of(env, node)) {
  case NODE_number_literal: return lower_number(env, node);
  case NODE_char_literal: return lower_character(env, node);
  case NODE_string_literal:
  case NODE_raw_string_literal:
  case NODE_concatenated_string: return lower_string(env, node);
  case NODE_null:
    return value_scalar(env->lowerer->null_type, code_integer(env->arena, SCALAR_POINTER, 0), span_of(env, node));
  case NODE_this: return value_address(env, value_this(env, span_of(env, node)), span_of(env, node));
  case NODE_parenthesized_expression:
  case NODE_extension_expression: return lower_expression(env, first_named(node));
  case NODE_compound_statement: return lower_statement_expression(env, node);
  case NODE_binary_expression:
  case NODE_comma_expression:
  case NODE_assignment_expression: return lower_two_operands(env, node);
  case NODE_unary_expression:
  case NODE_pointer_expression:
  case NODE_update_expression: return lower_one_operand(env, node);
  case NODE_conditional_expression: return lower_conditional(env, node);
  case NODE_subscript_expression: return lower_subscript(env, node);
  case NODE_field_expression: return lower_field(env, node);
  case NODE_call_expression: return lower_call(env, node);
  case NODE_cast_expression:
  case NODE_compound_literal_expression: return lower_cast(env, node);
  case NODE_sizeof_expression:
  case NODE_alignof_expression: return lower_measure(env, node);
  case NODE_initializer_list: return lower_list(env, node);
  case NODE_initializer_pair: return lower_designated(env, node);
  case NODE_lambda_expression: return lower_lambda(env, node);
  case NODE_requires_expression: return lower_requires_expression(env, node);
  case NODE_fold_expression: return lower_fold(env, node);
  case NODE_new_expression: return lower_new(env, node);
  case NODE_gnu_asm_expression: return lower_assembly(env, node);
  default: return lower_keyword(env, node);
  }
}

// Operations have no place of their own unless a probe needs one. A constant must stay one.
static Value placed_for_probe(Env *env, Value value, Span span) {
  CodeList steps = {0};
  if (value.kind == VALUE_PLACE && value.type->record) emit(env, &steps, probed_layout(env, value.type, span));
  if (steps.count) return value_after(env, steps, value);
  if (value.kind != VALUE_SCALAR || !probe_hits(env->lowerer->options->probe, PROBE_VALUE, span) ||
      code_is_symbolic(value.code))
    return value;
  value.code = step_at(span, CODE_NEW(env->arena, CODE_SEQUENCE, value.code->type, value.code));
  return value;
}

// So that an overflow can be shown, and mended, where the product or the cast is written.
static void place_arithmetic(Env *env, Value value, const Node *node) {
  Code *code = value.kind == VALUE_SCALAR ? (Code *)value.code : NULL;
  if (code && code->kind == CODE_OPERATE && !code->source_span.file &&
      (code->op == OP_MULTIPLY || code->op == OP_SHIFT_LEFT || code->op == OP_CAST))
    code->source_span = span_of(env, node);
}

Value lower_expression(Env *env, const Node *node) {
  if (!node || node->first == node->end)
    return value_opaque(env, span_of(env, NULL), (ValueList){0}, "an expression is missing");
  if (!lowering_enter(env->lowerer))
    return value_opaque(env, span_of(env, node), (ValueList){0}, "%s", lowering_limit(env->lowerer));
  Value value = lower_by_kind(env, repair_casts(env, node));
  place_arithmetic(env, value, node);
  lowering_leave(env->lowerer);
  return env->lowerer->options->probe ? placed_for_probe(env, value, span_of(env, node)) : value;
}

ValueList lower_arguments(Env *env, const Node *list) {
  ValueList values = {0};
  EACH_NAMED(node, list) {
    if (kind_of(env, node) != NODE_parameter_pack_expansion) {
      VEC_PUSH(env->arena, values, lower_expression(env, node));
      continue;
    }
    EnvList scopes = expansion_scopes(env, first_named(node), true);
    VEC_EACH (scope, scopes) VEC_PUSH(env->arena, values, lower_expression(*scope, first_named(node)));
  }
  return values;
}

const Code *lower_condition(Env *env, const Node *node) { return convert_to_truth(env, lower_expression(env, node)); }

const Code *lower_constant(Env *env, const Node *node, const Type *type) {
  const Code *code = convert(env, lower_expression(env, node), type).code, *folded = fold_constant(env, code);
  return folded ? folded : unknown_constant(env, node, type, code);
}

const Code *array_length(Env *env, const Node *node) {
  if (env->is_pattern && node && node->end > node->first + 1) {
    Code *unknown = step_symbol(env->arena, SYMBOL_MACRO, SCALAR_I64, "?");
    unknown->value = 1;
    return unknown;
  }
  return lower_constant(env, node, type_scalar(env, SCALAR_I64));
}
