// Calls. Each is inlined, and gets a Function of its own so that an access knows the calls that led to it.
#include "analysis/lower/cubecl/expander.h"

enum { MOST_CALLS = 48, MOST_HOST_CALLS = 12, LONGEST_HOST_HELPER = 2500 };

static void add_call(Expander *expander, const Phrase *callee, const Code *body, const Phrase *call) {
  Function function = {.name = rust_name(callee),
                       .span = crate_span(expander->crate, callee->span),
                       .is_library = callee->span.file->built_in,
                       .body = body};
  cube_add(expander, step_inlined_call(expander->arena, crate_span(expander->crate, call->span), function));
}

static const Value *argument_at(Expander *expander, ValueList arguments, uint32_t index) {
  return index < arguments.count ? arguments.items[index] : cube_unknown(expander, NULL);
}

static bool is_parameter(const Phrase *phrase) {
  return phrase->named ? !phrase_is(phrase, "attribute_item") : phrase_is(phrase, "_");
}

// First the arguments settle the generic parameters, and then those settle the literals among the arguments.
static void bind_parameters(Expander *expander, const Value *callee, ValueList arguments) {
  const Phrase *parameters = phrase_field(callee->phrase, "parameters");
  cube_open_generics(expander, callee->phrase, callee->parts);
  TypeList types = {0};
  for (const Phrase *parameter = parameters ? parameters->child : NULL; parameter; parameter = parameter->next) {
    if (!is_parameter(parameter)) continue;
    const Type *type =
        phrase_is(parameter, "parameter") ? cube_type(expander, phrase_field(parameter, "type")) : &cube_unknown_type;
    if (types.count < arguments.count) cube_unify(type, cube_open(arguments.items[types.count])->type);
    VEC_PUSH(expander->arena, types, type);
  }
  cube_close_generics(expander->locals, NULL);
  uint32_t index = 0;
  for (const Phrase *parameter = parameters ? parameters->child : NULL; parameter && index < types.count;
       parameter = parameter->next) {
    if (!is_parameter(parameter)) continue;
    const Value *value = argument_at(expander, arguments, index);
    bool is_mutable = phrase_child(parameter, "mutable_specifier") != NULL;
    if (phrase_is(parameter, "self_parameter") && phrase_child(parameter, "&")) {
      cube_declare(expander, "self", value->kind == VALUE_REFERENCE ? value : cube_reference(expander, value));
    } else if (phrase_is(parameter, "self_parameter")) {
      cube_bind(expander, phrase_child(parameter, "self"), cube_get(expander, value), is_mutable);
    } else {
      value = cube_coerce(expander, cube_read(expander, value), types.items[index]);
      cube_bind(expander, phrase_is(parameter, "parameter") ? phrase_field(parameter, "pattern") : parameter, value,
                is_mutable);
    }
    index++;
  }
}

static const Value *run_body(Expander *expander, const Value *callee, ValueList arguments) {
  const Phrase *body = phrase_field(callee->phrase, "body");
  expander->locals = callee->locals;
  bind_parameters(expander, callee, arguments);
  Region region;
  cube_enter(expander, &region, REGION_FUNCTION, NULL);
  const Value *value = cube_leave(expander, &region, cube_operand(expander, body));
  const Phrase *result = phrase_field(callee->phrase, "return_type");
  return result && !expander->is_gone ? cube_coerce(expander, value, cube_type(expander, result)) : value;
}

static bool is_followed(const Expander *expander, const Phrase *function) {
  if (expander->calls >= (expander->hosts ? MOST_HOST_CALLS : MOST_CALLS) || function->broken) return false;
  return !expander->hosts || phrase_is(function, "closure_expression") || function->span.file->built_in ||
         map_get(&expander->hosts->reaching, map_key(function)) ||
         function->span.end - function->span.begin <= LONGEST_HOST_HELPER;
}

static bool holds_memory(const Value *value, int depth) {
  value = cube_open(value);
  for (uint32_t i = 0; i < value->parts.count && i < 16; i++) {
    if (value->parts.items[i] && (!depth || holds_memory(value->parts.items[i], depth - 1))) return true;
  }
  return value->buffer || value->kind == VALUE_FUNCTION || value->kind == VALUE_FAILED;
}

// A function without #[cube] can only run while the kernel is compiled. One that is handed memory got its mark in a way
// that is not seen.
static bool runs_at_comptime(const Expander *expander, const Phrase *function, ValueList arguments) {
  VEC_EACH (argument, arguments) {
    if (cube_open(*argument)->buffer) return false;
  }
  return phrase_is(function, "function_item") && !cube_is_device_code(expander, function);
}

static const Value *inline_call(Expander *expander, const Value *callee, ValueList arguments, const Phrase *call) {
  const Phrase *function = callee->phrase;
  if (function->broken)
    return cube_fail(expander, phrase_error(function), "the syntax of `%s` is broken here", callee->name);
  if (!is_followed(expander, function))
    return cube_fail(expander, call->span, "calls are nested more than %d deep", MOST_CALLS);
  const Local *locals = expander->locals;
  CodeList outer = expander->steps;
  uint64_t chain = expander->chain;
  bool was_comptime = expander->is_comptime;
  if (!expander->hosts) expander->steps = (CodeList){0};
  expander->chain = hash_mix(chain, map_key(call));
  expander->is_comptime |= runs_at_comptime(expander, function, arguments);
  expander->calls++;
  const Value *value = run_body(expander, callee, arguments);
  expander->calls--;
  expander->is_comptime = was_comptime;
  expander->chain = chain;
  expander->locals = locals;
  if (expander->hosts) return value;
  CodeList steps = expander->steps;
  expander->steps = outer;
  if (steps.count) add_call(expander, function, code_sequence(expander->arena, steps), call);
  return value;
}

// On the host, a closure that is handed to unknown code may run any number of times.
static const Value *not_followed(Expander *expander, const Call *call) {
  VEC_EACH (argument, call->arguments) {
    const Value *value = cube_open(*argument);
    if (expander->hosts && phrase_is(value->phrase, "closure_expression")) {
      Mark mark = cube_mark(expander);
      Fork fork = cube_fork(expander, cube_code(expander, cube_unknown(expander, NULL), &cube_bool));
      inline_call(expander, value, (ValueList){0}, call->phrase);
      cube_otherwise(expander, &fork, &cube_nothing);
      cube_join(expander, &fork, &cube_nothing);
      WriteList writes = cube_writes_since(expander, mark);
      VEC_EACH (write, writes) cube_write(expander, write->cell, cube_unknown(expander, NULL));
    }
    if (value->kind == VALUE_FAILED) return value;
    cube_forget(expander, *argument);
  }
  if (strncmp(call->name, "tma_", 4) == 0)
    return cube_fail(expander, call->phrase->span, "a copy through a tensor map is not modelled");
  if (call->owner && call->owner->kind == TYPE_UNKNOWN && call->owner != &cube_unknown_type)
    return cube_fail(expander, call->phrase->span, "the type `%s` is not known, so `%s` is not followed",
                     call->owner->name, call->name);
  return cube_fail(expander, call->phrase->span, "`%s` is not found", call->name);
}

static const Value *call_member(Expander *expander, const Type *type, const Call *call) {
  Member member = cube_member(expander, type, call->name, (int)call->arguments.count);
  if (!phrase_is(member.item, "function_item") || (expander->hosts && !is_followed(expander, member.item))) return NULL;
  Value callee = {.name = call->name, .phrase = member.item, .locals = member.locals, .parts = call->types};
  return inline_call(expander, &callee, call->arguments, call->phrase);
}

// Conversions and borrows that leave the value as it is.
static const Value *pass_through(Expander *expander, const Call *call) {
  const Value *receiver = call->arguments.items[0];
  if (is_one_of(call->name,
                "clone into runtime comptime to_owned to_vec copied cloned try_into storage_type elem_type") &&
      call->arguments.count == 1)
    return cube_get(expander, receiver);
  if (is_one_of(call->name, "as_ref as_mut borrow borrow_mut deref deref_mut iter iter_mut into_iter iter_cloned "
                            "as_slice as_mut_slice")) {
    if (receiver->kind == VALUE_CELL && receiver->cell->content->kind == VALUE_REFERENCE)
      return receiver->cell->content;
    return receiver->kind == VALUE_REFERENCE ? receiver : cube_reference(expander, receiver);
  }
  // Only the success of a `Result` is followed, and is the value itself.
  if (cube_open(receiver)->kind == VALUE_UNKNOWN || cube_open(receiver)->kind == VALUE_CHOICE) return NULL;
  if (is_one_of(call->name, "is_ok is_err")) return cube_integer(expander, &cube_bool, name_is(call->name, "is_ok"));
  return is_one_of(call->name, "unwrap expect map_err") ? cube_get(expander, receiver) : NULL;
}

// A method of a comptime value gives another, which is the same whenever its arguments are.
static const Value *unknown_method(Expander *expander, const Call *call) {
  const Value *receiver = cube_open(call->arguments.items[0]);
  const Value *result = receiver->type->item && !receiver->type->item->span.file->built_in
                            ? call_member(expander, receiver->type, call)
                            : NULL;
  if (!result && expander->hosts) result = call_member(expander, cube_library_type(expander, "Unknown", NULL), call);
  if (!result && cube_is_exact_function(call->name)) result = cube_number_function(expander, call);
  if (!result && name_is(call->name, "index") && call->arguments.count == 2)
    result = cube_element(expander, receiver, call->arguments.items[1]);
  if (result) return result;
  ValueList rest = {call->arguments.items + 1, call->arguments.count - 1, call->arguments.count - 1};
  VEC_EACH (argument, rest) {
    if (holds_memory(*argument, 2) || !cube_is_comptime(expander, *argument)) return NULL;
  }
  result = cube_derived(expander, receiver, arena_printf(expander->arena, ".%s", call->name), &rest);
  if (expander->hosts && !is_one_of(call->name, "len size num_elements"))
    cube_forget(expander, call->arguments.items[0]);
  return result;
}

const Value *cube_method(Expander *expander, const Call *call) {
  const Value *receiver = cube_open(call->arguments.items[0]), *result = NULL;
  if (receiver->kind == VALUE_FAILED) return receiver;
  if (receiver->type->is_atomic) result = cube_atomic(expander, call);
  if (!result && cube_is_number(receiver->type) && receiver->kind != VALUE_TYPE)
    result = cube_number_function(expander, call);
  if (!result && receiver->kind == VALUE_TYPE && cube_is_number(receiver->type))
    result =
        cube_number_function(expander, &(Call){.name = call->name, .owner = receiver->type, .phrase = call->phrase});
  if (!result && (cube_is_list(receiver) || (receiver->kind == VALUE_RECORD && name_is(receiver->type->name, "()"))))
    result = cube_list_method(expander, call);
  if (!result) result = pass_through(expander, call);
  if (!result && receiver->kind == VALUE_UNKNOWN) return unknown_method(expander, call);
  if (!result) result = call_member(expander, receiver->type, call);
  if (!result && receiver->kind == VALUE_RECORD && is_one_of(call->name, "eq ne") && call->arguments.count == 2)
    result = cube_binary(expander, *call->name == 'e' ? "==" : "!=", receiver, call->arguments.items[1]);
  return result;
}

// `Enum::Variant(..)`, the `Enum::new_Variant(..)` that CubeType derives, and a tuple struct.
static const Value *construct(Expander *expander, const Call *call) {
  const char *variant = strncmp(call->name, "new_", 4) == 0 ? call->name + 4 : call->name;
  if (cube_variant_index(call->owner, variant) < 0) return NULL;
  Value payload = *cube_tuple(expander, call->arguments);
  PHRASE_EACH (declared, phrase_field(call->owner->item, "body")) {
    PHRASE_EACH (field, name_is(rust_name(declared), variant) ? phrase_field(declared, "body") : NULL) {
      if (phrase_is(field, "field_declaration") && payload.names.count < payload.parts.count)
        VEC_PUSH(expander->arena, payload.names, rust_name(field));
    }
  }
  return cube_variant(expander, call->owner, variant, &payload);
}

static const Value *call_by_name(Expander *expander, const Call *call) {
  const Type *owner = call->owner;
  const Value *result = construct(expander, call);
  if (!result && call->phrase->span.file->built_in && strncmp(call->name, "__", 2) == 0)
    result = cube_intrinsic(expander, call);
  if (!result && name_is(owner->name, "Launched")) result = cube_tuple(expander, call->arguments);
  if (!result && call->arguments.count && cube_open(call->arguments.items[0])->type->is_atomic)
    result = cube_atomic(expander, call);
  if (!result && (cube_is_number(owner) || owner->kind == TYPE_COUNT)) result = cube_number_function(expander, call);
  if (!result && !phrase_is(owner->item, "trait_item")) result = call_member(expander, owner, call);
  if (result) return result;
  // `Trait::method(receiver)`, and the functions on numbers that stand alone.
  if (!call->arguments.count) return NULL;
  const Value *first = cube_open(call->arguments.items[0]);
  Call method = {.name = call->name, .types = call->types, .arguments = call->arguments, .phrase = call->phrase};
  bool is_numeric =
      owner == &cube_unknown_type ? cube_is_number_function(call->name) : !owner->guess && cube_is_number(first->type);
  if (is_numeric && first->kind != VALUE_FAILED) result = cube_number_function(expander, &method);
  bool is_receiver =
      owner->item && first->kind != VALUE_UNKNOWN &&
      (phrase_is(owner->item, "trait_item") || owner->item->span.file->built_in || owner->item == first->type->item);
  return !result && is_receiver ? cube_method(expander, &method) : result;
}

const Value *cube_invoke(Expander *expander, const Value *callee, ValueList arguments, const Phrase *phrase) {
  callee = cube_open(callee);
  if (callee->kind == VALUE_FAILED || expander->is_gone) return &cube_failed;
  Call call = {callee->name ? callee->name : callee->type->name, callee->type, callee->parts, arguments, phrase};
  if (callee->kind == VALUE_TYPE && phrase_is(callee->type->item, "struct_item"))
    return cube_value(expander, (Value){.kind = VALUE_RECORD, .type = callee->type, .parts = arguments});
  if (callee->kind == VALUE_FUNCTION && callee->phrase && (!expander->hosts || is_followed(expander, callee->phrase)))
    return inline_call(expander, callee, arguments, phrase);
  const Value *result = callee->kind == VALUE_FUNCTION && !callee->phrase ? call_by_name(expander, &call) : NULL;
  return result ? result : not_followed(expander, &call);
}

const Value *cube_call(Expander *expander, const Phrase *phrase) {
  const Phrase *callee = phrase_field(phrase, "function"),
               *path = phrase_is(callee, "generic_function") ? phrase_field(callee, "function") : callee;
  const Value *launched = expander->hosts ? cube_launch(expander, path, phrase) : NULL;
  if (launched) return launched;
  Call call = {.name = rust_name(path), .phrase = phrase};
  bool is_method = phrase_is(path, "field_expression");
  const Value *first = cube_evaluate(expander, is_method ? phrase_field(path, "value") : callee);
  if (is_method) VEC_PUSH(expander->arena, call.arguments, first);
  PHRASE_EACH (argument, phrase_field(phrase, "arguments")) {
    if (!phrase_is(argument, "attribute_item"))
      VEC_PUSH(expander->arena, call.arguments, cube_operand(expander, argument));
  }
  expander->here = phrase->span;
  if (!is_method || expander->is_gone) return cube_invoke(expander, first, call.arguments, phrase);
  call.types = cube_type_arguments(expander, phrase_field(callee, "type_arguments"));
  const Value *result = cube_method(expander, &call);
  return result ? result : not_followed(expander, &call);
}
