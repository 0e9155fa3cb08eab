// The initialization of a class: which constructor or conversion runs for `T t(a)`, `T t = a` and `T t{a}`.
#include "analysis/lower/c/lifetimes.h"
#include "analysis/lower/c/overloads.h"

bool is_aggregate_class(const Type *type) {
  if (!type->record) return false;
  record_open(type->record);
  VEC_EACH (constructor, type->record->constructors) {
    if (!(*constructor)->is_defaulted && !(*constructor)->is_deleted) return false;
  }
  return !type->record->is_closure && !type_list_element(type);
}

static Choice choose_constructor(Env *env, Record *record, Call call) {
  call.functions = call.functions ? call.functions : &special_members(record)->constructors;
  call.builds = record;
  return resolve_overload(env, &call);
}

static bool takes_list(Callable *constructor) {
  if (constructor->least_arguments > 1) return false;
  const Instance *instance = constructor->template ? NULL : instance_of(constructor, NULL);
  FormalList formals = instance                ? instance->formals
                       : constructor->template ? callable_pattern(constructor)
                                               : (FormalList){0};
  return formals.count && type_list_element(type_referred(formals.items[0].type));
}

// A constructor from a std::initializer_list goes before all others, except that {} means the default one.
Choice choose_list_constructor(Env *env, Record *record, Value list) {
  Entity from_list = {.kind = ENTITY_FUNCTIONS};
  record_open(record);
  VEC_EACH (constructor, record->constructors) {
    if (takes_list(*constructor)) VEC_PUSH(env->arena, from_list.functions, *constructor);
  }
  Call by_items = {.arguments = list.items, .is_from_braces = true};
  Choice choice = list.items.count ? (Choice){0} : choose_constructor(env, record, by_items);
  if (choice.instance) return choice;
  choice = choose_constructor(env, record, (Call){&from_list, .arguments = VALUES(list)});
  choice.takes_whole_list = choice.instance;
  return choice.instance ? choice : choose_constructor(env, record, by_items);
}

static bool is_object_of(Value value, const Record *record, int64_t *offset) {
  return value.kind == VALUE_PLACE && value.type->record && record_derives_from(value.type->record, record, offset);
}

static const Code *run_defaulted(Env *env, const Instance *constructor, Value target, ValueList arguments) {
  if (!arguments.count) return construct_members(env, target, NULL);
  int64_t offset = 0;
  Value source = arguments.items[0];
  if (!is_object_of(source, target.type->record, &offset)) return initialize(env, target, source);
  CodeList steps = {0};
  source = value_pin(env, &steps, value_read(env, source));
  const Type *taken = constructor->formals.items[0].type;
  source = value_part(env, source, type_referred(taken), offset);
  source.is_temporary = taken->is_rvalue;
  return code_after(env, steps, copy_members(env, target, source, false));
}

// All of the object but the base that an inherited constructor has built.
static const Code *construct_heir(Env *env, Value target, const Record *built) {
  VEC_EACH (member, target.type->record->members) {
    Record *base = (*member)->is_base ? (*member)->type->record : NULL;
    if (base == built) break;
    if (base && record_derives_from(base, built, &(int64_t){0}))
      return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID,
                      construct_heir(env, member_target(env, target, *member, (*member)->offset), built),
                      construct_members(env, target, base));
  }
  return construct_members(env, target, built);
}

static const Code *run_constructor(Env *env, const Choice *choice, Value target, ValueList arguments) {
  const Callable *constructor = choice->instance->callable;
  if (constructor->owner != target.type->record) {
    // It is inherited, so it builds a base, and the rest is built by default.
    int64_t offset = 0;
    record_derives_from(target.type->record, constructor->owner, &offset);
    const Code *base =
        run_constructor(env, choice, value_part(env, target, constructor->owner->type, offset), arguments);
    return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID, base, construct_heir(env, target, constructor->owner));
  }
  if (constructor->is_defaulted && !choice_fault(env, choice))
    return run_defaulted(env, choice->instance, target, arguments);
  return value_effects(env, call_choice(env, choice, &target, arguments, target.span));
}

static const Code *run_conversion(Env *env, const Choice *choice, Value target, Value source) {
  if (choice->instance->callable->is_constructor) return run_constructor(env, choice, target, VALUES(source));
  return construct(env, target, VALUES(call_choice(env, choice, &source, (ValueList){0}, source.span)));
}

static bool has_constructor_template(const Record *record) {
  VEC_EACH (constructor, record->constructors) {
    if ((*constructor)->template) return true;
  }
  return false;
}

// NULL unless the source is an object of the class, and no constructor needs to be chosen.
static const Code *plain_copy(Env *env, Value target, Value source) {
  Record *record = target.type->record;
  int64_t offset = 0;
  if (!is_object_of(source, record, &offset)) return NULL;
  bool is_same = source.type->record == record;
  if (is_same && temporary_elide(env, source, target)) return value_effects(env, source);
  bool has_no_rival =
      type_is_of_library(record->type) || (is_same ? !has_constructor_template(record) : !record->constructors.count);
  if (!(is_same && source.is_prvalue) &&
      (!has_no_rival || !special_members(record)->constructs_by_bytes ||
       (in_trial(env) && record->constructors.count && !type_is_of_library(record->type))))
    return NULL;
  return value_copy(env, target, value_part(env, value_read(env, source), record->type, offset));
}

// The constructor copies the result of a conversion operator, which can as well build the object itself.
static bool copies_conversion(const Choice *choice, Value source) {
  const Instance *constructor = choice->instance;
  return !choice->is_contested && source.type->record && choice->conversions[1].rank == RANK_USER &&
         type_referred(constructor->formals.items[0].type)->record == constructor->callable->owner;
}

static const Code *construct_from_one(Env *env, Value target, Value source) {
  Record *record = target.type->record;
  if (source.type->kind == TYPE_UNKNOWN && source.kind <= VALUE_PLACE)
    return not_constructible(env, target, VALUES(source));
  const Code *copy = plain_copy(env, target, source);
  if (copy) return copy;
  bool may_convert = source.type->record && !is_object_of(source, record, &(int64_t){0});
  Choice conversion = may_convert ? choose_conversion(env, source, record->type, true, false) : (Choice){0};
  if (conversion.instance && !conversion.instance->callable->template && type_is_of_library(record->type))
    return run_conversion(env, &conversion, target, source);
  Choice choice = choose_constructor(env, record, (Call){.arguments = VALUES(source)});
  if (conversion.instance &&
      (!choice.instance || (choice.is_contested && !choice.doubt) || copies_conversion(&choice, source)))
    return run_conversion(env, &conversion, target, source);
  return choice.instance ? run_constructor(env, &choice, target, VALUES(source)) : NULL;
}

const Code *construct_record(Env *env, Value target, ValueList arguments) {
  Record *record = target.type->record;
  Choice choice = arguments.count == 1 ? (Choice){0} : choose_constructor(env, record, (Call){.arguments = arguments});
  const Code *code = choice.instance        ? run_constructor(env, &choice, target, arguments)
                     : arguments.count == 1 ? construct_from_one(env, target, arguments.items[0])
                                            : NULL;
  if (code) return code;
  bool is_aggregate = is_aggregate_class(target.type) && !record->is_uncertain;
  if (arguments.count && !is_aggregate) return not_constructible(env, target, arguments);
  // C++20 lets parentheses initialize an aggregate, and the prelude leaves out some default constructors.
  if (arguments.count || !type_is_of_library(target.type)) reject(env, VALUES(target));
  return arguments.count ? initialize_aggregate(env, target, arguments) : construct_members(env, target, NULL);
}

// The items go into an array, which the list only points to.
static const Code *make_list(Env *env, Value target, Value list) {
  Record *record = target.type->record;
  record_layout(record);
  CodeList steps = {0};
  const Code *count = code_integer(env->arena, SCALAR_I64, list.items.count);
  Value array = value_temporary(env, &steps, type_array(env, type_list_element(target.type), count), list.span);
  if (list.items.count) emit(env, &steps, initialize_aggregate(env, array, list.items));
  const Code *address = temporary_built(env, steps, array).code;
  if (is_in_variable(target)) temporary_extend(env, address);
  const Member *first = record->members.items[0], *size = record->members.items[1];
  return CODE_NEW(env->arena, CODE_SEQUENCE, SCALAR_VOID,
                  value_store(env, member_target(env, target, first, first->offset), address),
                  value_store(env, member_target(env, target, size, size->offset),
                              code_cast(env->arena, size->type->scalar, count)));
}

static const Code *initialize_from_braces(Env *env, Value target, Value list) {
  Record *record = target.type->record;
  bool is_whole = list.items.count == 1 && is_object_of(list.items.items[0], record, &(int64_t){0});
  if (type_list_element(target.type) && !is_whole) return make_list(env, target, list);
  if (is_aggregate_class(target.type) || type_list_element(target.type)) {
    if (is_whole) return construct_record(env, target, list.items);
    return list.items.count ? initialize_aggregate(env, target, list.items) : construct_zeroed(env, target);
  }
  Choice choice = choose_list_constructor(env, record, list);
  ill_formed_if(env, choice.instance && is_explicit(choice.instance) && !list.is_direct);
  if (choice.instance && choice.takes_whole_list) return run_constructor(env, &choice, target, VALUES(list));
  if (!list.items.count) return construct_zeroed(env, target);
  for (uint32_t i = 0; choice.instance && i < list.items.count && i < choice.instance->formals.count; i++)
    check_conversion(env, list.items.items[i], choice.instance->formals.items[i].type, true);
  // With one item it may be a copy to elide.
  bool is_single = list.items.count == 1 && list.items.items[0].kind != VALUE_LIST;
  return choice.instance && !is_single ? run_constructor(env, &choice, target, list.items)
                                       : construct_record(env, target, list.items);
}

const Code *initialize_record(Env *env, Value target, Value source) {
  Record *record = target.type->record;
  if (source.kind == VALUE_LIST) return initialize_from_braces(env, target, source);
  if (source.type->kind == TYPE_UNKNOWN && source.kind <= VALUE_PLACE)
    return not_constructible(env, target, VALUES(source));
  const Code *copy = plain_copy(env, target, source);
  if (copy) return copy;
  Choice choice = is_object_of(source, record, &(int64_t){0})
                      ? choose_constructor(env, record, (Call){.arguments = VALUES(source), .skips_explicit = true})
                      : choose_conversion(env, source, record->type, false, true);
  if (choice.instance) return run_conversion(env, &choice, target, source);
  // The prelude and an unknown constant may need what C++ would only do when asked.
  reject(env, VALUES(target, source));
  return construct_record(env, target, VALUES(source));
}
