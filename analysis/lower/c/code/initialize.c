#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"

static const Code *fill(Env *env, Value target, const Code *byte) {
  Code *code = CODE_NEW(env->arena, CODE_FILL, SCALAR_VOID, target.code, byte, type_size_code(env, target.type));
  code->span = target.span;
  code->alignment = type_access_alignment(target.type);
  return code;
}

static const Code *fill_unknown(Env *env, Value target, const char *reason) {
  return fill(env, target, code_unknown(env->arena, SCALAR_U8, SCOPE_GRID, reason));
}

static bool needs_construction(const Type *type) {
  Record *record = type_innermost(type)->record;
  if (record) record_layout(record);
  return record && record->needs_construction;
}

static const Code *construct_elements(Env *env, Value array, int64_t first, const Code *(*make)(Env *, Value)) {
  CodeList steps = {0}, body = {0};
  Span span = array.span;
  Value index = value_temporary(env, &steps, type_scalar(env, SCALAR_I64), span);
  emit(env, &steps, value_store(env, index, code_integer(env->arena, SCALAR_I64, first)));
  emit(env, &body, full_expression(env, make(env, value_pin(env, &body, apply_subscript(env, array, index, span)))));
  emit(env, &body, value_effects(env, apply_increment(env, "++", index, false, span)));
  const Code *goes_on = code_binary(env->arena, OP_LESS, SCALAR_BOOL, value_read(env, index).code, array.type->length);
  emit(env, &steps, code_while(env, goes_on, code_after(env, body, NULL), span));
  return code_after(env, steps, NULL);
}

// An array whose length is a symbol is cleared element by element, so that each store has a known size.
static const Code *fill_zero(Env *env, Value target) {
  // An empty class may share its byte with another member.
  if (target.type->record && !type_uncertain_part(target.type) && target.type->record->is_empty)
    return step_nothing(env->arena);
  if (target.type->kind == TYPE_ARRAY && target.type->length && !type_size(target.type))
    return construct_elements(env, target, 0, fill_zero);
  return fill(env, target, code_integer(env->arena, SCALAR_U8, 0));
}

// A few elements are built one by one, which keeps what they hold exact.
static const Code *construct_rest(Env *env, Value array, int64_t first) {
  enum { MAX_WRITTEN_OUT = 16 };
  const Type *element = array.type->element;
  int64_t length = type_length(array.type);
  if (!array.type->length) return step_nothing(env->arena);
  if (length < 0 || length - first > MAX_WRITTEN_OUT || !element->record || type_is_of_library(element))
    return construct_elements(env, array, first, construct_default);
  CodeList steps = {0};
  for (int64_t i = first; i < length; i++)
    emit(env, &steps,
         full_expression(env, construct_default(env, value_part(env, array, element, i * type_size(element)))));
  return code_after(env, steps, NULL);
}

const Code *construct_member(Env *env, Value object, const Member *member) {
  Value target = member_target(env, object, member, member->offset);
  if (!member->initializer) return construct_default(env, target);
  Env *scope = env_new(object.type->record->env);
  scope->body = env->body;
  bind_this(scope, object.type->plain, object.code);
  return initialize_from(scope, target, member->initializer);
}

const Code *construct_members(Env *env, Value target, const Record *except) {
  CodeList steps = {0};
  Record *record = target.type->record;
  VEC_EACH (member, record->members) {
    if ((*member)->is_base && (*member)->type->record == except) continue;
    if (!record->is_union || (*member)->initializer)
      emit(env, &steps, full_expression(env, construct_member(env, target, *member)));
  }
  return code_after(env, steps, NULL);
}

const Code *construct_default(Env *env, Value target) {
  ill_formed_if(env, target.type->kind == TYPE_REFERENCE);
  if (!needs_construction(target.type) && !(in_trial(env) && target.type->record)) return step_nothing(env->arena);
  if (!lowering_enter(env->lowerer))
    return value_effects(env, value_opaque(env, target.span, VALUES(target), "%s", lowering_limit(env->lowerer)));
  const Code *code = NULL;
  if (target.type->kind == TYPE_ARRAY) {
    code = construct_rest(env, target, 0);
  } else {
    code = construct_record(env, target, (ValueList){0});
  }
  lowering_leave(env->lowerer);
  return code;
}

const Code *construct_zeroed(Env *env, Value target) {
  if (!type_is_composite(target.type))
    return value_store(env, target, code_integer(env->arena, target.type->scalar, 0));
  return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, fill_zero(env, target), construct_default(env, target));
}

// The items of one pair of braces, which may serve several nested aggregates.
typedef struct {
  ValueList items;
  uint32_t next;
  CodeList steps;
} Items;

static void take_parts(Env *env, Value target, Items *items, bool is_braced);

static bool elides_braces(Env *env, const Type *type, Value item) {
  if (!type_is_composite(type) || item.kind == VALUE_LIST || (type->record && !is_aggregate_class(type))) return false;
  if (type->kind == TYPE_ARRAY) return item.type->kind != TYPE_ARRAY || type_size(type->element) != 1;
  if (type->kind == TYPE_VECTOR) return false;
  return !is_convertible(env, item, type) || item.type->kind == TYPE_UNKNOWN;
}

static void take_one(Env *env, Value target, Items *items) {
  Value item = items->items.items[items->next];
  uint32_t before = items->next;
  if (!item.designator && elides_braces(env, target.type, item) && lowering_enter(env->lowerer)) {
    take_parts(env, target, items, false);
    lowering_leave(env->lowerer);
  }
  if (items->next != before) return;
  items->next++;
  if (!type_is_composite(target.type)) check_conversion(env, item, target.type, true);
  emit(env, &items->steps, initialize(env, target, item));
}

static void take_elements(Env *env, Value array, Items *items) {
  int64_t length = type_length(array.type), size = type_size(array.type->element), i = 0;
  for (; (length < 0 || i < length) && items->next < items->items.count && size; i++)
    take_one(env, value_part(env, array, array.type->element, i * size), items);
  if (i < length && needs_construction(array.type)) emit(env, &items->steps, construct_rest(env, array, i));
}

static void take_members(Env *env, Value object, Items *items, bool is_braced) {
  Record *record = object.type->record;
  record_layout(record);
  VEC_EACH (member, record->members) {
    if ((*member)->is_padding) continue;
    const char *designator = items->next < items->items.count ? items->items.items[items->next].designator : NULL;
    bool is_given = items->next < items->items.count && (!designator || (is_braced && designator == (*member)->name));
    if (is_given)
      take_one(env, member_target(env, object, *member, (*member)->offset), items);
    else if (!record->is_union)
      emit(env, &items->steps, construct_member(env, object, *member));
    if (is_given && record->is_union) break;
  }
  // C allows designators in any order, and into unnamed members.
  while (is_braced && items->next < items->items.count) {
    int64_t offset = 0;
    const char *designator = items->items.items[items->next].designator;
    const Member *member = designator ? record_find_member(record, designator, &offset) : NULL;
    if (!member) break;
    take_one(env, member_target(env, object, member, offset), items);
  }
}

static void take_parts(Env *env, Value target, Items *items, bool is_braced) {
  if (target.type->kind == TYPE_ARRAY)
    take_elements(env, target, items);
  else
    take_members(env, target, items, is_braced);
}

const Code *initialize_aggregate(Env *env, Value target, ValueList given) {
  Items items = {.items = given};
  emit(env, &items.steps, fill_zero(env, target));
  take_parts(env, target, &items, true);
  if (items.next < given.count) {
    ValueList rest = {0};
    VEC_PUSH(env->arena, rest, target);
    for (uint32_t i = items.next; i < given.count; i++) VEC_PUSH(env->arena, rest, given.items[i]);
    reject(env, rest);
    const char *reason = unknown_reason(env, target, "this initializer does not fit its type");
    emit(env, &items.steps, value_opaque(env, target.span, rest, "%s", reason).code);
  }
  return code_after(env, items.steps, NULL);
}

int64_t initializer_length(Env *env, const Type *element, Value source) {
  if (source.kind != VALUE_LIST) return source.type->kind == TYPE_ARRAY ? type_length(source.type) : -1;
  if (source.omitted) return source.omitted;
  Items items = {.items = source.items};
  int64_t length = 0;
  if (!type_is_composite(element)) return source.items.count;
  for (; items.next < source.items.count; length++)
    take_one(env, value_place(element, code_integer(env->arena, SCALAR_POINTER, 0), source.span), &items);
  return length;
}

const Code *not_constructible(Env *env, Value target, ValueList arguments) {
  ValueList operands = {0};
  VEC_PUSH(env->arena, operands, target);
  VEC_EACH (argument, arguments) VEC_PUSH(env->arena, operands, *argument);
  const char *reason =
      arena_printf(env->arena, "no constructor of `%s` fits", type_text(env->arena, target.type->plain));
  if (arguments.count == 1) reason = unknown_reason(env, arguments.items[0], reason);
  reject(env, operands);
  return value_effects(env, value_opaque(env, target.span, operands, "%s", unknown_reason(env, target, reason)));
}

// Constructors and conversions may need each other without end.
static const Code *build_record(Env *env, Value target, ValueList arguments, bool is_direct) {
  if (!lowering_enter(env->lowerer))
    return value_effects(env, value_opaque(env, target.span, VALUES(target), "%s", lowering_limit(env->lowerer)));
  const Code *code =
      is_direct ? construct_record(env, target, arguments) : initialize_record(env, target, arguments.items[0]);
  lowering_leave(env->lowerer);
  return code;
}

const Code *construct(Env *env, Value target, ValueList arguments) {
  const Type *type = target.type;
  if (type->kind == TYPE_UNKNOWN && arguments.count != 1) return not_constructible(env, target, arguments);
  if (arguments.count == 0) return construct_zeroed(env, target);
  if (type->kind == TYPE_VECTOR) return vector_fill(env, target, arguments);
  if (type->kind == TYPE_RECORD) return build_record(env, target, arguments, true);
  if (arguments.count > 1) return not_constructible(env, target, arguments);
  Value source = arguments.items[0];
  bool may_be_explicit = source.type->record && (type_is_arithmetic(type) || type->kind == TYPE_POINTER);
  return initialize(env, target, may_be_explicit ? convert_by_cast(env, source, type, false) : source);
}

static const Code *initialize_from_list(Env *env, Value target, Value list) {
  const Type *type = target.type;
  if (list.omitted) return fill_unknown(env, target, "the table is too large to follow");
  if (type->kind == TYPE_RECORD) return build_record(env, target, VALUES(list), false);
  bool is_whole = list.items.count == 1 && list.items.items[0].type->plain == type->plain;
  if (type->kind == TYPE_ARRAY && list.items.count && !is_whole) return initialize_aggregate(env, target, list.items);
  if (list.items.count != 1 || type->scalar == SCALAR_VOID) return construct(env, target, list.items);
  return value_store(env, target, convert(env, list, type).code);
}

bool is_in_variable(Value target) {
  const Code *address = target.code;
  while (address->kind == CODE_OFFSET) address = address->operands[0];
  return address->kind == CODE_ADDRESS && address->variable->name;
}

const Code *initialize(Env *env, Value target, Value source) {
  const Type *type = target.type;
  if (type->kind == TYPE_REFERENCE) {
    check_conversion(env, source, type, false);
    const Code *address = bind_reference(env, source, type->element);
    if (is_in_variable(target)) temporary_extend(env, address);
    return value_store(env, target, address);
  }
  if (source.kind == VALUE_LIST) return initialize_from_list(env, target, source);
  if (type->kind == TYPE_RECORD) return build_record(env, target, VALUES(source), false);
  if (type->kind == TYPE_VECTOR) return construct(env, target, VALUES(source));
  if (type->kind == TYPE_ARRAY) {
    if (source.type->kind != TYPE_ARRAY) return not_constructible(env, target, VALUES(source));
    if (source.type->plain != type->plain)
      return fill_unknown(env, target, "the characters of a string are not followed");
    CodeList steps = {0};
    if (is_trivially_copied(type)) return value_copy(env, target, source);
    source = value_pin(env, &steps, source);
    return code_after(env, steps, copy_part(env, target, source, false));
  }
  if (type->scalar == SCALAR_VOID) return not_constructible(env, target, VALUES(source));
  check_conversion(env, source, type, false);
  return value_store(env, target, convert(env, source, type).code);
}

const Code *initialize_from(Env *env, Value target, const Node *initializer) {
  if (kind_of(env, initializer) == NODE_argument_list) return construct(env, target, lower_arguments(env, initializer));
  return initialize(env, target, lower_expression(env, initializer));
}
