// Implicit conversions as overload resolution sees them: whether one exists, and which of two is better.
#include "analysis/lower/c/overloads.h"

// A cost only settles what the rules leave open among the prelude's functions.
enum {
  COST_NEAR = 4,
  COST_PROMOTION = 8,
  COST_CONVERSION = 16,
  COST_FAR = 24,
  COST_USER = 256,
  COST_LOST_CONST = 4096
};

static const Conversion impossible = {.rank = RANK_NONE};

static Conversion standard(Rank rank, int cost, const Type *from, const Type *to) {
  return (Conversion){.rank = rank, .last_rank = rank, .from = from, .to = to, .cost = cost};
}

static Conversion doubtful(const char *doubt, int cost, const Type *from, const Type *to) {
  Conversion conversion = standard(RANK_LENIENT, cost, from, to);
  conversion.doubt = doubt;
  return conversion;
}

// An argument of an undeclared type may be anything, but a parameter of one is mostly a class of the toolkit.
static Conversion with_unknown(Env *env, const Type *given, const Type *wanted, int cost, const Type *from,
                               const Type *to) {
  bool is_harmless = given->kind != TYPE_UNKNOWN && is_toolkit_class(env, wanted) && !in_trial(env);
  return doubtful(is_harmless ? NULL : type_doubt(env, given->kind == TYPE_UNKNOWN ? given : wanted), cost, from, to);
}

static bool derives(const Type *derived, const Type *base) {
  return base->record && derived->record && record_derives_from(derived->record, base->record, &(int64_t){0});
}

static unsigned cv_of(const Type *type) { return type->qualifiers & QUALIFIERS_CV; }

// Whether what two pointers point to differs only by qualifiers that may be added, at any depth.
static bool gains_only_qualifiers(const Type *from, const Type *to) {
  for (bool is_const_so_far = true;; from = from->element, to = to->element) {
    if (cv_of(from) & ~cv_of(to) || (cv_of(from) != cv_of(to) && !is_const_so_far)) return false;
    if (from->plain == to->plain) return true;
    if (from->kind != TYPE_POINTER || to->kind != TYPE_POINTER || from->name || to->name) return false;
    is_const_so_far &= to->qualifiers & QUALIFIER_CONST;
  }
}

static Conversion between_pointers(Env *env, const Type *from, const Type *to) {
  const Type *given = from->element, *wanted = to->element;
  bool drops = cv_of(given) & ~cv_of(wanted);
  if (to == env->lowerer->null_type || (drops && !is_opencl(env))) return impossible;
  if (gains_only_qualifiers(given, wanted)) return standard(RANK_EXACT, COST_NEAR, from, to);
  if (given->plain == wanted->plain) return standard(RANK_LENIENT, COST_FAR, from, to);
  if (derives(given, wanted)) return standard(RANK_CONVERSION, COST_CONVERSION, from, to);
  if (wanted->kind == TYPE_VOID) return standard(RANK_CONVERSION, COST_FAR, from, to);
  if (type_innermost(given)->kind == TYPE_UNKNOWN || type_innermost(wanted)->kind == TYPE_UNKNOWN)
    return with_unknown(env, type_innermost(given), type_innermost(wanted), COST_USER, from, to);
  bool has_unknown_length =
      given->kind == TYPE_ARRAY && wanted->kind == TYPE_ARRAY && (!type_size(given) || !type_size(wanted));
  // C only warns about pointers that do not match.
  return has_unknown_length || is_opencl(env) ? standard(RANK_LENIENT, COST_USER, from, to) : impossible;
}

static Conversion to_number(Env *env, const Type *from, const Type *to) {
  if (from->kind == TYPE_POINTER)
    return to->scalar == SCALAR_BOOL && from != env->lowerer->null_type ? standard(RANK_CONVERSION, COST_FAR, from, to)
                                                                        : impossible;
  if (!type_is_arithmetic(from) || (from->is_scoped && !from->enumerators->source->built_in)) return impossible;
  if (to->is_half) return standard(RANK_CONVERSION, COST_FAR, from, to);
  bool is_promotion =
      type_promoted(env, from) == to || (from->has_fixed_base && from->element == to) ||
      (from->scalar == SCALAR_F32 && (to->scalar == SCALAR_F64 || from->is_half) && scalar_is_float(to->scalar));
  bool has_same_bits = from->kind == TYPE_NUMBER && from->scalar == to->scalar;
  return standard(is_promotion ? RANK_PROMOTION : RANK_CONVERSION,
                  has_same_bits  ? COST_NEAR
                  : is_promotion ? COST_PROMOTION
                                 : COST_CONVERSION,
                  from, to);
}

static const Code *known_value(Value value) { return value.kind == VALUE_SCALAR ? value.code : value.loaded; }

static Conversion standard_conversion(Env *env, Value value, const Type *to) {
  const Type *from = type_decayed(env, value.type);
  if (from == to) return standard(RANK_EXACT, 0, from, to);
  if (from->kind == TYPE_UNKNOWN || to->kind == TYPE_UNKNOWN) return with_unknown(env, from, to, COST_FAR, from, to);
  // An undeclared name is typed as an int, but may be anything.
  const Code *known = known_value(value);
  bool is_undeclared = known && known->kind == CODE_SYMBOL && type_is_integer(from);
  switch (to->kind) {
  case TYPE_NUMBER: return to_number(env, from, to);
  case TYPE_ENUM:
    return type_is_integer(from) && (is_opencl(env) || is_undeclared) ? standard(RANK_LENIENT, COST_FAR, from, to)
                                                                      : impossible;
  case TYPE_POINTER:
    if (from == env->lowerer->null_type) return standard(RANK_CONVERSION, COST_CONVERSION, from, to);
    // Compilers still let a string literal lose its const.
    if (value.is_literal && from->kind == TYPE_POINTER && from->element->plain == to->element)
      return standard(RANK_LENIENT, COST_FAR, from, to);
    if (from->kind == TYPE_POINTER) return between_pointers(env, from, to);
    if (is_undeclared) return standard(RANK_LENIENT, COST_USER, from, to);
    if (!type_is_integer(from) || !known || known->kind != CODE_CONSTANT || known->value) return impossible;
    // Only a literal 0 is a null pointer, though compilers once took any constant.
    return value.is_literal ? standard(RANK_CONVERSION, COST_FAR, from, to)
           : is_opencl(env) ? standard(RANK_LENIENT, COST_FAR, from, to)
                            : impossible;
  case TYPE_VECTOR:
    return type_is_arithmetic(from) ? standard(RANK_LENIENT, COST_FAR + (from == to->element ? 0 : COST_NEAR), from, to)
                                    : impossible;
  case TYPE_RECORD: return derives(from, to) ? standard(RANK_CONVERSION, COST_CONVERSION, from, to) : impossible;
  default: return impossible;
  }
}

// `route` is what makes two such conversions comparable; a contested one is like no other.
static Conversion through(Env *env, const Choice *choice, const Type *to) {
  if (!choice->instance) return choice->doubt ? doubtful(choice->doubt, COST_USER, NULL, to) : impossible;
  Conversion conversion = choice->result.rank
                              ? choice->result
                              : standard(RANK_EXACT, 0, type_referred(to)->plain, type_referred(to)->plain);
  conversion.rank = RANK_USER;
  conversion.cost = COST_USER + conversion.cost / 8;
  conversion.route = choice->is_contested ? (const void *)ARENA_NEW(env->arena, char) : choice->instance;
  conversion.doubt = choice->doubt;
  return conversion;
}

static Conversion through_class(const Type *to) {
  return (Conversion){RANK_USER, RANK_EXACT, .route = to, .from = to, .to = to, .cost = COST_USER};
}

// The worst conversion of any item.
static Conversion of_elements(Env *env, Value list, const Type *element) {
  Conversion worst = standard(RANK_EXACT, 0, NULL, NULL);
  VEC_EACH (item, list.items) {
    Conversion own = implicit_conversion(env, *item, element, true);
    if (!own.rank) return impossible;
    if (item == list.items.items || compare_conversions(&own, &worst) > 0) worst = own;
  }
  return worst;
}

// Whether the item can start an object of this type, whose braces may be left out.
static bool can_start(Env *env, Value item, const Type *type) {
  if (is_convertible(env, item, type)) return true;
  if (item.kind == VALUE_LIST) return false;
  if (type->kind == TYPE_ARRAY) return item.is_literal || can_start(env, item, type->element);
  if (!is_aggregate_class(type) || type_uncertain_part(type)) return is_aggregate_class(type);
  return type->record->members.count && can_start(env, item, type->record->members.items[0]->type);
}

// Whether the items suit the members. From where braces are left out, the rest is taken to fit.
static bool fits_aggregate(Env *env, Value list, Record *record) {
  record_layout(record);
  if (record->is_uncertain || (list.items.count && list.items.items[0].designator)) return true;
  uint32_t next = 0;
  VEC_EACH (member, record->members) {
    if ((*member)->is_padding || next == list.items.count) continue;
    if (!is_convertible(env, list.items.items[next], (*member)->type))
      return can_start(env, list.items.items[next], (*member)->type);
    next++;
  }
  return next == list.items.count;
}

static Conversion list_conversion(Env *env, Value list, const Type *to, bool allows_user) {
  if (type_list_element(to)) {
    Conversion conversion = of_elements(env, list, type_list_element(to));
    conversion.makes_list = true;
    return conversion;
  }
  if (list.items.count == 1 && derives(list.items.items[0].type, to))
    return implicit_conversion(env, list.items.items[0], to, false);
  if (to->record) {
    if (!allows_user) return impossible;
    if (is_aggregate_class(to)) return fits_aggregate(env, list, to->record) ? through_class(to) : impossible;
    Choice choice = choose_list_constructor(env, to->record, list);
    return through(env, &choice, to);
  }
  if (to->kind == TYPE_ARRAY && !type_is_composite(to->element))
    return type_length(to) >= 0 && type_length(to) < list.items.count ? impossible
                                                                      : of_elements(env, list, to->element);
  if (type_is_composite(to) || to->kind == TYPE_UNKNOWN) return standard(RANK_LENIENT, COST_CONVERSION, NULL, to);
  if (list.items.count == 0) return standard(RANK_EXACT, 0, to, to);
  bool is_single = list.items.count == 1 && list.items.items[0].kind != VALUE_LIST;
  return is_single ? implicit_conversion(env, list.items.items[0], to, allows_user) : impossible;
}

static Conversion user_conversion(Env *env, Value value, const Type *to) {
  if (is_lambda_as_pointer(value, to)) return through_class(to);
  if (!to->record && !value.type->record) return impossible;
  Choice choice = choose_conversion(env, value, to, false, true);
  Conversion conversion = through(env, &choice, to);
  if (conversion.rank || !in_trial(env)) return conversion;
  const char *doubt = value.type->record ? record_doubt(value.type->record) : NULL;
  return doubt ? doubtful(doubt, COST_USER, NULL, to) : impossible;
}

static bool is_similar(const Type *a, const Type *b) {
  while (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER && !a->name && !b->name) a = a->element, b = b->element;
  return a->plain == b->plain;
}

static Conversion reference_conversion(Env *env, Value value, const Type *reference, bool allows_user) {
  const Type *from = value.type, *to = reference->element;
  if (value.kind == VALUE_LIST && value.items.count == 1 &&
      (value.items.items[0].type->plain == to->plain || derives(value.items.items[0].type, to)))
    return reference_conversion(env, value.items.items[0], reference, allows_user);
  bool takes_rvalue = reference->is_rvalue || cv_of(to) == QUALIFIER_CONST;
  bool is_same = from->plain == to->plain;
  if (value.kind <= VALUE_PLACE && (is_same || derives(from, to))) {
    if ((value_is_lvalue(value) ? reference->is_rvalue && from->kind != TYPE_FUNCTION : !takes_rvalue))
      return impossible;
    // The prelude's references stand for those to volatile too.
    if (cv_of(from) & ~cv_of(to) & (type_is_of_library(from) ? QUALIFIER_CONST : QUALIFIERS_CV)) return impossible;
    return standard(is_same ? RANK_EXACT : RANK_CONVERSION, is_same ? 0 : COST_CONVERSION, from->plain, to->plain);
  }
  if (from->kind == TYPE_ARRAY && to->kind == TYPE_ARRAY)
    return between_pointers(env, type_pointer(env, from), type_pointer(env, to));
  if (value.kind == VALUE_FUNCTIONS && to->kind == TYPE_FUNCTION) return standard(RANK_EXACT, 0, to, to);
  bool is_unknown = (value.kind <= VALUE_PLACE && from->kind == TYPE_UNKNOWN) || to->kind == TYPE_UNKNOWN;
  if (from->record && allows_user && !is_unknown) {
    Choice direct = choose_conversion(env, value, reference, false, false);
    if (direct.instance) return through(env, &direct, reference);
  }
  if (from->kind == TYPE_POINTER && is_similar(from, to) &&
      (cv_of(from) & ~cv_of(to) || (reference->is_rvalue && value_is_lvalue(value))))
    return impossible;
  // Or `mask << C<0>{}` would print to `mask`.
  if (!takes_rvalue && type_is_arithmetic(from) && to->kind == TYPE_UNKNOWN && is_toolkit_class(env, to))
    return impossible;
  return takes_rvalue || is_unknown ? implicit_conversion(env, value, to, allows_user) : impossible;
}

static Conversion function_conversion(Env *env, Value functions, const Type *to) {
  if (to->kind == TYPE_UNKNOWN || to->kind == TYPE_FUNCTION) return standard(RANK_EXACT, 0, NULL, to);
  if (to->kind != TYPE_POINTER || to->element->kind != TYPE_FUNCTION)
    return to->kind == TYPE_POINTER || to->scalar == SCALAR_BOOL
               ? standard(to->kind == TYPE_POINTER ? RANK_LENIENT : RANK_CONVERSION, COST_FAR, NULL, to)
               : impossible;
  Validity outer = validity_open_trial(env);
  bool matches = function_pointer(env, functions, to).type == to;
  validity_close(env, outer);
  return matches         ? standard(RANK_EXACT, 0, to, to)
         : in_trial(env) ? impossible
                         : standard(RANK_LENIENT, COST_FAR, NULL, to);
}

Conversion implicit_conversion(Env *env, Value value, const Type *type, bool allows_user) {
  if (!lowering_enter(env->lowerer)) return impossible;
  Conversion conversion;
  if (type->kind == TYPE_REFERENCE) {
    conversion = reference_conversion(env, value, type, allows_user);
    conversion.reference = type;
  } else if (value.kind == VALUE_LIST) {
    conversion = list_conversion(env, value, type->plain, allows_user);
  } else {
    conversion = (value.kind == VALUE_FUNCTIONS ? function_conversion : standard_conversion)(env, value, type->plain);
    if (!conversion.rank && allows_user) conversion = user_conversion(env, value, type->plain);
  }
  lowering_leave(env->lowerer);
  return conversion;
}

Conversion object_conversion(Env *env, const Value *object, const Callable *method, const Type *class) {
  if (!object || !has_object(method) || method->is_constructor || method->owner->is_closure)
    return (Conversion){.rank = RANK_EXACT};
  const Type *from = object->type->plain;
  if (!class) class = from;
  unsigned dropped = cv_of(object->type) & ~method->object_qualifiers;
  bool takes_rvalue = !method->wants_lvalue || method->object_qualifiers == QUALIFIER_CONST;
  if (value_is_lvalue(*object) ? method->wants_rvalue : !takes_rvalue) return impossible;
  // The prelude leaves out many a `const` and `volatile`.
  if (dropped && !method->env->source->built_in) return impossible;
  Conversion conversion = dropped & QUALIFIER_CONST  ? standard(RANK_LENIENT, COST_LOST_CONST, from, class)
                          : dropped || from != class ? standard(RANK_CONVERSION, COST_NEAR, from, class)
                                                     : standard(RANK_EXACT, 0, from, class);
  conversion.reference =
      type_reference(env, type_qualified(env, class, method->object_qualifiers), method->wants_rvalue);
  conversion.takes_any_category = !method->wants_lvalue && !method->wants_rvalue;
  return conversion;
}

static int prefer(bool a_has, bool b_has) { return b_has - a_has; }

// Fewer qualifiers are better, if the other has all of them.
static int by_qualifiers(unsigned a, unsigned b) { return prefer(!(a & ~b), !(b & ~a)); }

// The nearer base class is better, and any is better than void.
static int by_ancestry(const Type *a, const Type *b) {
  if (a->kind == TYPE_POINTER && b->kind == TYPE_POINTER) a = a->element, b = b->element;
  if (a->plain == b->plain) return 0;
  if ((a->record && b->kind == TYPE_VOID) || (b->record && a->kind == TYPE_VOID)) return prefer(a->record, b->record);
  return prefer(derives(a, b), derives(b, a));
}

static int by_target(const Conversion *a, const Conversion *b) {
  const Type *from = a->from;
  if (!from || !a->to || !b->to || a->to == b->to) return 0;
  if (from->has_fixed_base && a->last_rank == RANK_PROMOTION)
    return prefer(a->to == from->element, b->to == from->element);
  if (from->kind != TYPE_POINTER) return from->record ? by_ancestry(a->to, b->to) : 0;
  if (a->to->scalar == SCALAR_BOOL || b->to->scalar == SCALAR_BOOL)
    return prefer(a->to->kind == TYPE_POINTER, b->to->kind == TYPE_POINTER);
  if (a->to->kind != TYPE_POINTER || b->to->kind != TYPE_POINTER || from->name) return 0;
  if (!is_similar(a->to, b->to)) return by_ancestry(a->to, b->to);

  return prefer(gains_only_qualifiers(a->to->element, b->to->element),
                gains_only_qualifiers(b->to->element, a->to->element));
}

// Between the results of two conversion operators, the one nearer to the wanted base is better.
static int by_source(const Conversion *a, const Conversion *b) {
  if (!a->from || !b->from || a->from == b->from || a->to != b->to || !a->to) return 0;
  return -by_ancestry(a->from, b->from);
}

static int by_binding(const Conversion *a, const Conversion *b) {
  if (!a->reference || !b->reference) return 0;
  int order =
      a->takes_any_category || b->takes_any_category ? 0 : prefer(a->reference->is_rvalue, b->reference->is_rvalue);
  const Type *own = a->reference->element, *other = b->reference->element;
  return order || own->plain != other->plain ? order : by_qualifiers(cv_of(own), cv_of(other));
}

static bool adds_qualifiers(const Conversion *conversion) {
  return conversion->from && conversion->from->kind == TYPE_POINTER && conversion->from != conversion->to;
}

int compare_conversions(const Conversion *a, const Conversion *b) {
  if (a->makes_list != b->makes_list) return prefer(a->makes_list, b->makes_list);
  // A static method has no conversion of its object.
  if (!a->last_rank != !b->last_rank && a->rank != RANK_ELLIPSIS && b->rank != RANK_ELLIPSIS) return 0;
  if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
  if (a->route != b->route) return 0;
  if (a->last_rank != b->last_rank) return a->last_rank < b->last_rank ? -1 : 1;
  if (a->rank == RANK_LENIENT && a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
  int order = a->last_rank == RANK_EXACT ? prefer(!adds_qualifiers(a), !adds_qualifiers(b)) : 0;
  if (!order) order = by_target(a, b);
  if (!order) order = by_source(a, b);
  return order ? order : by_binding(a, b);
}

static bool narrows(Value value, const Type *to) {
  const Type *from = value.type;
  if (to->kind != TYPE_NUMBER || from->plain == to) return false;
  if (!type_is_arithmetic(from)) return from->kind == TYPE_POINTER || from->kind == TYPE_ARRAY;
  const Code *known = known_value(value);
  bool is_constant = known && known->kind == CODE_CONSTANT;
  if (scalar_is_float(from->scalar)) return !scalar_is_float(to->scalar) || (to->scalar < from->scalar && !is_constant);
  if (scalar_is_float(to->scalar)) return !is_constant;
  if (is_constant)
    return scalar_wrap(to->scalar, known->value) != known->value ||
           (known->value < 0 && scalar_is_signed(from->scalar) != scalar_is_signed(to->scalar));
  // Without a base, an enum has only the values that its enumerators need.
  if (from->kind == TYPE_ENUM && !from->has_fixed_base && !from->plain->has_negative)
    return scalar_size(to->scalar) < scalar_size(from->scalar);
  bool is_signed = scalar_is_signed(from->scalar);
  if (from->scalar == SCALAR_BOOL || to->scalar == SCALAR_BOOL) return from->scalar != SCALAR_BOOL;
  if (is_signed == scalar_is_signed(to->scalar)) return scalar_size(to->scalar) < scalar_size(from->scalar);
  return is_signed || scalar_size(to->scalar) <= scalar_size(from->scalar);
}

void check_conversion(Env *env, Value value, const Type *type, bool is_in_braces) {
  if (!in_trial(env)) return;
  // E{1}
  if (is_in_braces && (type->has_fixed_base || type->is_scoped) && value.type->plain != type->plain)
    type = type->element;
  Conversion conversion = implicit_conversion(env, value, type, true);
  cannot_tell(env, conversion.doubt);
  if (!conversion.rank) reject(env, VALUES(value));
  if (conversion.rank == RANK_USER && conversion.from) value = value_place(conversion.from, value.code, value.span);
  ill_formed_if(env, is_in_braces && value.kind <= VALUE_PLACE && narrows(value, type_referred(type)->plain));
}
