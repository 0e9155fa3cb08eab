#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"

static bool is_base_of(const Type *base, const Type *derived, int64_t *offset) {
  return base->record && derived->record && record_derives_from(derived->record, base->record, offset);
}

static int referred_rank(Env *env, const Type *from, const Type *to) {
  int64_t offset = 0;
  bool drops = from->qualifiers & ~to->qualifiers & QUALIFIERS_CV;
  if (drops && !is_opencl(env)) return RANK_NONE;
  if (from->plain == to->plain) return from == to ? RANK_EXACT : drops ? RANK_LOOSE : RANK_QUALIFIED;
  if (is_base_of(to, from, &offset)) return RANK_CONVERTED;
  if (to->kind == TYPE_VOID) return RANK_LOOSE;
  if (from->kind == TYPE_POINTER && to->kind == TYPE_POINTER && from->element->plain == to->element->plain)
    return RANK_QUALIFIED;
  bool is_unsure = type_innermost(from)->kind == TYPE_UNKNOWN || type_innermost(to)->kind == TYPE_UNKNOWN ||
                   (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY && (!type_size(from) || !type_size(to)));
  // C only warns about pointers that do not match.
  return is_unsure || is_opencl(env) ? RANK_USER : RANK_NONE;
}

static const Code *known_value(Value value) { return value.kind == VALUE_SCALAR ? value.code : value.loaded; }

static int standard_rank(Env *env, Value value, const Type *to) {
  const Type *from = type_decayed(env, value.type);
  const Code *known = known_value(value);
  // An undeclared name is typed as an int, but may be anything.
  bool is_undeclared = known && known->kind == CODE_SYMBOL;
  int64_t offset = 0;
  if (from == to) return RANK_EXACT;
  if (from->kind == TYPE_UNKNOWN || to->kind == TYPE_UNKNOWN) return RANK_LOOSE;
  switch (to->kind) {
  case TYPE_NUMBER:
    if (from->kind == TYPE_POINTER) return to->scalar == SCALAR_BOOL ? RANK_LOOSE : RANK_NONE;
    if (!type_is_arithmetic(from)) return RANK_NONE;
    if (to->is_half) return RANK_LOOSE;
    if (from->kind == TYPE_NUMBER && from->scalar == to->scalar) return RANK_QUALIFIED;
    return type_promoted(env, from) == to || (from->scalar == SCALAR_F32 && to->scalar == SCALAR_F64) ? RANK_PROMOTED
                                                                                                      : RANK_CONVERTED;
  case TYPE_ENUM: return type_is_integer(from) && (is_opencl(env) || is_undeclared) ? RANK_LOOSE : RANK_NONE;
  case TYPE_POINTER:
    if (from == env->lowerer->null_type) return RANK_CONVERTED;
    if (from->kind == TYPE_POINTER) return referred_rank(env, from->element, to->element);
    if (is_undeclared) return RANK_USER;
    return type_is_integer(from) && known && known->kind == CODE_CONSTANT && known->value == 0 ? RANK_LOOSE : RANK_NONE;
  case TYPE_VECTOR:
    return type_is_arithmetic(from) ? RANK_LOOSE + (from == to->element ? 0 : RANK_QUALIFIED) : RANK_NONE;
  case TYPE_RECORD: return is_base_of(to, from, &offset) ? RANK_CONVERTED : RANK_NONE;
  default: return RANK_NONE;
  }
}

static int list_rank(Env *env, Value list, const Type *to) {
  if (to->record) {
    record_open(to->record);
    if (to->record->constructors.count == 0 || list.items.count == 0) return RANK_USER;
    return find_constructor(env, to->record, list.items, true) ? RANK_USER : RANK_NONE;
  }
  if (type_is_aggregate(to) || to->kind == TYPE_UNKNOWN || list.items.count == 0) return RANK_CONVERTED;
  return list.items.count == 1 ? conversion_rank(env, list.items.items[0], to, true) : RANK_NONE;
}

static bool is_lambda_as_pointer(Value value, const Type *to) {
  const Record *record = value.type->record;
  return record && record->is_closure && to->kind == TYPE_POINTER && to->element->kind == TYPE_FUNCTION &&
         !record->needs_object;
}

static int user_rank(Env *env, Value value, const Type *to) {
  int rank = RANK_EXACT;
  if (is_lambda_as_pointer(value, to)) return RANK_USER;
  if (to->record && find_constructor(env, to->record, VALUES(value), false)) return RANK_USER;
  return value.type->record && find_conversion(env, value, to, false, &rank) ? RANK_USER + rank : RANK_NONE;
}

static int reference_rank(Env *env, Value value, const Type *reference, bool allows_user) {
  const Type *to = reference->element;
  int64_t offset = 0;
  bool takes_temporary = reference->is_rvalue || to->qualifiers & QUALIFIER_CONST;
  bool is_related = value.type->plain == to->plain || is_base_of(to, value.type, &offset);
  if (value.kind <= VALUE_PLACE && is_related) {
    if (value_is_lvalue(value) ? reference->is_rvalue : !takes_temporary) return RANK_NONE;
    if (value.type->qualifiers & ~to->qualifiers & QUALIFIER_CONST) return RANK_NONE;
    bool is_best = (value.type->qualifiers & QUALIFIERS_CV) == (to->qualifiers & QUALIFIERS_CV);
    return (value.type->plain == to->plain ? RANK_EXACT : RANK_CONVERTED) +
           (is_best ? RANK_BINDS_BEST : RANK_BINDS_CONST);
  }
  if (value.type->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY) return referred_rank(env, value.type, to);
  bool is_unsure = value.type->kind == TYPE_UNKNOWN || to->kind == TYPE_UNKNOWN;
  if (!takes_temporary && !is_unsure && !value.type->record) return RANK_NONE;
  if (!takes_temporary && !is_unsure)
    return allows_user && find_conversion(env, value, reference, false, &(int){0}) ? RANK_USER : RANK_NONE;
  int rank = conversion_rank(env, value, to, allows_user);
  return rank == RANK_NONE ? rank
                           : (rank & ~RANK_BINDING) + (reference->is_rvalue ? RANK_BINDS_BEST : RANK_BINDS_CONST);
}

int conversion_rank(Env *env, Value value, const Type *type, bool allows_user) {
  if (!lowering_enter(env->lowerer)) return RANK_NONE;
  int rank = RANK_NONE;
  if (type->kind == TYPE_REFERENCE) {
    rank = reference_rank(env, value, type, allows_user);
  } else if (value.kind == VALUE_LIST) {
    rank = list_rank(env, value, type->plain);
  } else if (value.kind == VALUE_FUNCTIONS) {
    bool takes_pointer = type->kind == TYPE_POINTER || type->kind == TYPE_UNKNOWN || type->kind == TYPE_FUNCTION;
    rank = takes_pointer ? RANK_EXACT : RANK_NONE;
  } else {
    rank = standard_rank(env, value, type->plain);
    if (rank == RANK_NONE && allows_user) rank = user_rank(env, value, type->plain);
  }
  lowering_leave(env->lowerer);
  return rank;
}

// What is not understood takes the type that is asked of it.
static const Code *retyped(Env *env, const Code *code, Scalar type) {
  bool is_sequence = code->kind == CODE_SEQUENCE && code->operand_count;
  const Code *last = is_sequence ? code->operands[code->operand_count - 1] : code;
  if (last->kind != CODE_OPAQUE) return code_cast(env->arena, type, code);
  Code *opaque = arena_copy(env->arena, last, 1, sizeof *last);
  opaque->type = type;
  return is_sequence ? code_after(env, (CodeList){code->operands, code->operand_count - 1, 0}, opaque) : opaque;
}

static Value not_convertible(Env *env, Value value, const Type *type) {
  const char *reason = arena_printf(env->arena, "no conversion from `%s` to `%s` is known",
                                    type_text(env->arena, value.type), type_text(env->arena, type));
  if (!type_uncertain_part(value.type)) env->lowerer->errors++;
  CodeList steps = {0};
  value = value_pin(env, &steps, value);
  Value opaque = value_opaque(env, value.span, VALUES(value), "%s", unknown_reason(env, value, reason));
  const Code *code = hold(env, &steps, retyped(env, opaque.code, type->scalar));
  // A lambda that is kept, as in a std::function, runs at a time when its captures may hold anything.
  emit(env, &steps, call_if_launching(env, value));
  return value_scalar(type, code_after(env, steps, code), value.span);
}

static const Code *convert_pointer(Env *env, Value value, const Type *to) {
  int64_t offset = 0;
  if (!is_base_of(to->element, value.type->element, &offset) && is_base_of(value.type->element, to->element, &offset))
    offset = -offset;
  return code_offset(env->arena, value.code, code_integer(env->arena, SCALAR_I64, offset));
}

static Value convert_to_scalar(Env *env, Value value, const Type *type) {
  if (value.kind == VALUE_FUNCTIONS) value = function_pointer(env, value, type);
  if (is_lambda_as_pointer(value, type)) value = lambda_pointer(env, value, type);
  if (value.kind == VALUE_LIST && value.items.count == 0)
    return value_scalar(type, code_integer(env->arena, type->scalar, 0), value.span);
  value = value_read(env, value);
  if (value.type->record && type->kind != TYPE_UNKNOWN) {
    Instance *conversion = find_conversion(env, value, type, true, &(int){0});
    if (conversion) value = value_read(env, call_instance(env, conversion, &value, (ValueList){0}, value.span));
  }
  if (value.kind != VALUE_SCALAR || value.type->kind == TYPE_VOID) return not_convertible(env, value, type);
  if (value.type->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
    return value_scalar(type, convert_pointer(env, value, type), value.span);
  const Code *code = value.code;
  bool is_number_as_pointer = type->kind == TYPE_POINTER && code->kind == CODE_CONSTANT && code->value;
  if (is_number_as_pointer || (type->kind == TYPE_POINTER && scalar_is_float(code->type)))
    return value_scalar(type, code_unknown(env->arena, SCALAR_POINTER, SCOPE_GRID, "a number is used as an address"),
                        value.span);
  return value_scalar(type, retyped(env, code, type->scalar), value.span);
}

Value convert(Env *env, Value value, const Type *type) {
  if (type->kind == TYPE_VOID) return value_void(env, value_effects(env, value), value.span);
  if (type->scalar != SCALAR_VOID) return convert_to_scalar(env, value, type->plain);
  if (value.kind == VALUE_PLACE && value.type->plain == type->plain && type->kind != TYPE_ARRAY)
    return value_read(env, value);
  CodeList steps = {0};
  Value target = value_temporary(env, &steps, type, value.span);
  emit(env, &steps, initialize(env, target, value));
  return value_after(env, steps, target);
}

const Code *bind_reference(Env *env, Value value, const Type *type) {
  int64_t offset = 0;
  if (value.kind == VALUE_LIST && value.items.count == 1 && value.items.items[0].type->plain == type->plain)
    value = value.items.items[0];
  if (value.kind == VALUE_FUNCTIONS && type->kind == TYPE_FUNCTION)
    return function_pointer(env, value, type_pointer(env, type)).code;
  bool is_direct = value.kind == VALUE_PLACE && !value.bit_field && !value.swizzle;
  if (is_direct && value.loaded && type->qualifiers & QUALIFIER_CONST) is_direct = false;
  bool is_unsure = value.type->kind == TYPE_UNKNOWN || type->kind == TYPE_UNKNOWN ||
                   (value.type->kind == TYPE_ARRAY && type->kind == TYPE_ARRAY);
  if (is_direct && (value.type->plain == type->plain || is_unsure || is_base_of(type, value.type, &offset)))
    return value_part(env, value, type, offset).code;
  if (value.kind == VALUE_SCALAR && value.type == env->lowerer->unknown_type)
    return retyped(env, value.code, SCALAR_POINTER);
  if (value.kind == VALUE_PLACE && value.type->record && value.type->plain != type->plain) {
    Instance *conversion = find_conversion(env, value, type_reference(env, type, false), true, &(int){0});
    if (conversion) return call_instance(env, conversion, &value, (ValueList){0}, value.span).code;
  }
  return value_materialize(env, convert(env, value, type)).code;
}

Value convert_to_number(Env *env, Value value) {
  value = value_read(env, value);
  Instance *conversion = value.type->record ? find_conversion(env, value, NULL, false, &(int){0}) : NULL;
  return conversion ? value_read(env, call_instance(env, conversion, &value, (ValueList){0}, value.span)) : value;
}

static Value cast_to_reference(Env *env, Value value, const Type *type, bool reinterprets) {
  int64_t offset = 0;
  const Type *to = type->element;
  const Code *address = NULL;
  if (!reinterprets && is_base_of(value.type, to, &offset) && value.kind == VALUE_PLACE)
    address = value_part(env, value, to, -offset).code;
  else if (!reinterprets && conversion_rank(env, value, type_reference(env, to, false), true) != RANK_NONE)
    address = bind_reference(env, value, to);
  else
    address = value_materialize(env, value).code;
  Value place = value_place(to, address, value.span);
  place.is_temporary = type->is_rvalue;
  return place;
}

Value convert_by_cast(Env *env, Value value, const Type *type, bool reinterprets) {
  if (type->kind == TYPE_REFERENCE) return cast_to_reference(env, value, type, reinterprets);
  if (type->kind == TYPE_UNKNOWN && type->name && !(env->body && env->body->is_host))
    return value_opaque(env, value.span, VALUES(value), "the type `%s` is not declared", type->name);
  if (reinterprets && type->kind == TYPE_POINTER && value.kind <= VALUE_PLACE &&
      type_decayed(env, value.type)->kind == TYPE_POINTER)
    return value_scalar(type, value_read(env, value).code, value.span);
  if (!type_is_aggregate(type) || value.kind == VALUE_LIST) return convert(env, value, type);
  CodeList steps = {0};
  Value target = value_temporary(env, &steps, type, value.span);
  emit(env, &steps, construct(env, target, VALUES(value)));
  return value_after(env, steps, target);
}
