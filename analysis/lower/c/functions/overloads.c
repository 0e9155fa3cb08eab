#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

typedef struct {
  Instance *instance;
  int *ranks; // the object's, then each argument's
  int total;
} Candidate;

static bool give_explicit(Deduction *deduction, const Callable *callable, const Entity *functions) {
  if (!distribute_arguments(deduction->env, callable->template, functions->items, deduction->bindings)) return false;
  for (uint32_t i = 0; i < deduction->placeholders.count && i < 64; i++)
    deduction->given |= (uint64_t)(deduction->bindings[i] != NULL) << i;
  return true;
}

static bool deduce_from_value(Deduction *deduction, const Type *pattern, Value argument) {
  if (argument.kind == VALUE_LIST || !pattern->is_dependent) return true;
  if (argument.kind == VALUE_FUNCTIONS) {
    uint32_t errors = deduction->env->lowerer->errors;
    argument = function_pointer(deduction->env, argument, NULL);
    deduction->env->lowerer->errors = errors;
    if (argument.type->kind != TYPE_POINTER) return true;
  }
  return deduce_parameter(deduction, pattern, argument.type, value_is_lvalue(argument));
}

static bool deduce_from_call(Deduction *deduction, FormalList pattern, ValueList arguments) {
  uint32_t next = 0;
  bool matches = true;
  for (uint32_t i = 0; i < pattern.count && matches && next < arguments.count; i++) {
    const Formal *formal = &pattern.items[i];
    if (!formal->is_pack || !formal->type->is_dependent) {
      matches = deduce_from_value(deduction, formal->type, arguments.items[next++]);
      continue;
    }
    Entity **packs = ARENA_ARRAY(deduction->env->arena, Entity *, deduction->placeholders.count);
    for (uint32_t element = 0; next + (pattern.count - 1 - i) < arguments.count && matches; element++) {
      pack_element_start(deduction, packs, element);
      matches = deduce_from_value(deduction, formal->type, arguments.items[next++]);
      pack_element_finish(deduction, packs, element);
    }
    pack_finish(deduction, packs);
  }
  return matches;
}

static Instance *instance_for_call(Env *env, Callable *callable, const Call *call) {
  if (!callable->template) return call->functions->has_arguments ? NULL : instance_of(callable, NULL);
  Deduction deduction = deduction_start(env, callable->template);
  if (!give_explicit(&deduction, callable, call->functions)) return NULL;
  if (!deduce_from_call(&deduction, callable_pattern(callable), call->arguments) && !call->guesses) return NULL;
  StringList guesses = {0};
  if (call->guesses) guess_bindings(callable->template, deduction.bindings, &guesses);
  Instance *instance = instance_of(callable, deduction.bindings);
  VEC_EACH (guess, guesses) {
    if (instance) function_assume(env->arena, instance_function(instance), ASSUMES_TEMPLATE, *guess);
  }
  return instance;
}

static int object_rank(const Callable *callable, const Value *object) {
  if (!object || !has_object(callable) || callable->is_constructor || callable->owner->is_closure) return RANK_EXACT;
  bool is_const = object->type->qualifiers & QUALIFIER_CONST;
  bool is_volatile = object->type->qualifiers & QUALIFIER_VOLATILE;
  if (is_volatile != has_token(callable->env, callable->function, "volatile")) return RANK_QUALIFIED;
  return is_const == callable->is_const ? RANK_BINDS_BEST : is_const ? RANK_ELLIPSIS : RANK_BINDS_CONST;
}

static bool rank_candidate(Env *env, const Call *call, Candidate *candidate) {
  const Instance *instance = candidate->instance;
  ValueList arguments = call->arguments;
  if (arguments.count > instance->formals.count && !instance->callable->is_variadic) return false;
  if (arguments.count < instance->formals.count && !instance->formals.items[arguments.count].fallback) return false;
  candidate->ranks[0] = object_rank(instance->callable, call->object);
  candidate->total = candidate->ranks[0] & ~RANK_BINDING;
  for (uint32_t i = 0; i < arguments.count; i++) {
    int rank = i < instance->formals.count
                   ? conversion_rank(env, arguments.items[i], instance->formals.items[i].type, !call->is_standard_only)
                   : RANK_ELLIPSIS;
    if (rank == RANK_NONE && !call->guesses) return false;
    candidate->ranks[i + 1] = rank == RANK_NONE ? RANK_ELLIPSIS : rank;
    candidate->total += candidate->ranks[i + 1] & ~RANK_BINDING;
  }
  return true;
}

// Whether `b` takes whatever `a` does.
static bool is_as_specialised(Env *env, Callable *a, Callable *b, uint32_t count) {
  FormalList own = callable_pattern(a), other = callable_pattern(b);
  Deduction deduction = deduction_start(env, b->template);
  for (uint32_t i = 0; i < own.count && i < other.count && i < count && !other.items[i].is_pack; i++) {
    const Type *pattern = type_referred(other.items[i].type)->plain, *type = type_referred(own.items[i].type)->plain;
    if (own.items[i].is_pack || !deduce_type(&deduction, pattern, type)) return false;
  }
  return !(own.count && VEC_LAST(own).is_pack) || (other.count && VEC_LAST(other).is_pack);
}

// The user's definition comes first, but a mere prototype of a library function must not hide its model.
static int provenance(Instance *instance) {
  if (instance->env->source->built_in) return 1;
  return instance_definition(instance)->callable->body ? 2 : 0;
}

// The user's rsqrt<T> may well call the library's rsqrt(double), and C++ has it do so.
static bool is_shadowed_template(const Callable *user, const Callable *library) {
  return user->template && !library->template && library->env->source->built_in;
}

// The best candidate is no worse in any argument, so it is also the one with the least total.
static bool is_better(Env *env, const Candidate *a, const Candidate *b, uint32_t count) {
  if (a->total != b->total) return a->total < b->total;
  Callable *first = a->instance->callable, *second = b->instance->callable;
  if (first->env->source->built_in != second->env->source->built_in && !is_shadowed_template(first, second) &&
      !is_shadowed_template(second, first))
    return provenance(a->instance) > provenance(b->instance);
  int binding = 0;
  for (uint32_t i = 0; i <= count; i++) {
    int own = a->ranks[i] & RANK_BINDING, other = b->ranks[i] & RANK_BINDING;
    if (own && other) binding += own - other;
  }
  if (binding) return binding < 0;
  if (!first->template || !second->template) return second->template && !first->template;
  return is_as_specialised(env, first, second, count) && !is_as_specialised(env, second, first, count);
}

Choice resolve_overload(Env *env, const Call *call) {
  if (!call->functions) return (Choice){0};
  uint32_t count = call->arguments.count;
  int *ranks = ARENA_ARRAY(env->arena, int, 2 * ((size_t)count + 1));
  Candidate best = {.ranks = ranks}, next = {.ranks = ranks + count + 1};
  for (uint32_t i = 0; i < call->functions->functions.count; i++) {
    Callable *callable = call->functions->functions.items[i];
    if (count < callable->least_arguments || count > callable->most_arguments || callable->is_specialisation) continue;
    if (callable->is_explicit && call->skips_explicit) continue;
    next.instance = instance_for_call(env, callable, call);
    if (!next.instance || !rank_candidate(env, call, &next)) continue;
    if (best.instance && !is_better(env, &next, &best, count)) continue;
    Candidate loser = best;
    best = next;
    next = loser;
  }
  return (Choice){best.instance, best.total};
}

Instance *find_constructor(Env *env, Record *record, ValueList arguments, bool is_direct) {
  record_open(record);
  Entity constructors = {.kind = ENTITY_FUNCTIONS, .functions = record->constructors};
  Call call = {.functions = &constructors, .arguments = arguments};
  call.is_standard_only = call.skips_explicit = !is_direct;
  return resolve_overload(env, &call).instance;
}

static Instance *conversion_instance(Env *env, Callable *callable, const Type *type) {
  if (!callable->template) return instance_of(callable, NULL);
  Deduction deduction = deduction_start(env, callable->template);
  const Type *pattern = type_referred(written_result(pattern_env(callable->template), callable));
  if (type && !deduce_parameter(&deduction, pattern, type_referred(type), false)) return NULL;
  return instance_of(callable, deduction.bindings);
}

static int result_rank(Env *env, Instance *instance, const Type *type) {
  const Type *result = instance_result(instance), *referred = type_referred(result);
  if (!type) {
    // Halves convert to every number type, and compute as floats.
    if (referred->scalar == SCALAR_VOID && referred->kind != TYPE_ARRAY) return RANK_NONE;
    return referred->scalar == SCALAR_F32 ? RANK_EXACT : referred->scalar == SCALAR_BOOL ? RANK_LOOSE : RANK_PROMOTED;
  }
  if (type->kind == TYPE_REFERENCE && result->kind != TYPE_REFERENCE) return RANK_NONE;
  Value value = value_place(referred, code_integer(env->arena, SCALAR_POINTER, 0), (Span){0});
  if (type->kind == TYPE_REFERENCE && referred->plain != type->element->plain) return RANK_NONE;
  int rank = conversion_rank(env, value, type, false);
  return rank == RANK_NONE ? rank
                           : (rank & ~RANK_BINDING) + (scalar_is_float(referred->scalar) ? 0 : rank > RANK_PROMOTED);
}

static void collect_conversions(Env *env, Record *record, CallableList *conversions) {
  record_open(record);
  VEC_EACH (conversion, record->conversions) VEC_PUSH(env->arena, *conversions, *conversion);
  VEC_EACH (member, record->members) {
    if ((*member)->is_base) collect_conversions(env, (*member)->type->record, conversions);
  }
}

Instance *find_conversion(Env *env, Value value, const Type *type, bool allows_explicit, int *rank) {
  CallableList conversions = {0};
  collect_conversions(env, value.type->record, &conversions);
  Instance *best = NULL;
  int least = 0;
  VEC_EACH (callable, conversions) {
    Instance *instance =
        (*callable)->is_explicit && !allows_explicit ? NULL : conversion_instance(env, *callable, type);
    int own = instance ? result_rank(env, instance, type) : RANK_NONE;
    int total = own * 8 + object_rank(*callable, &value);
    if (own == RANK_NONE || (best && total >= least)) continue;
    best = instance;
    least = total;
    *rank = own & ~RANK_BINDING;
  }
  return best;
}

Instance *instance_for_type(Env *env, Callable *callable, const Entity *functions, const Type *function) {
  if (!callable->template) return functions->has_arguments ? NULL : instance_of(callable, NULL);
  Deduction deduction = deduction_start(env, callable->template);
  if (!give_explicit(&deduction, callable, functions)) return NULL;
  FormalList pattern = callable_pattern(callable);
  for (uint32_t i = 0; function && i < pattern.count && i < function->parameters.count; i++) {
    if (!pattern.items[i].is_pack) deduce_type(&deduction, pattern.items[i].type->plain, function->parameters.items[i]);
  }
  return instance_of(callable, deduction.bindings);
}

Value function_pointer(Env *env, Value functions, const Type *type) {
  const Type *wanted =
      type && type->kind == TYPE_POINTER && type->element->kind == TYPE_FUNCTION ? type->element : NULL;
  Instance *found = NULL;
  bool is_ambiguous = false;
  for (uint32_t i = 0; i < functions.functions->functions.count; i++) {
    Callable *callable = functions.functions->functions.items[i];
    if (callable->is_specialisation || has_object(callable)) continue;
    Instance *instance = instance_for_type(env, callable, functions.functions, wanted);
    if (!instance) continue;
    is_ambiguous |= found && instance_type(found) != instance_type(instance);
    if (!found || instance_type(instance) == wanted) found = instance;
  }
  if (found && (!is_ambiguous || instance_type(found) == wanted)) {
    const Code *code = instance_code(env, found);
    if (found->callable->template && code->function->reaches_launch && !code->function->is_kernel)
      VEC_PUSH(env->arena, env->lowerer->pointed_hosts, code->function);
    return value_scalar(type_pointer(env, instance_type(found)), code, functions.span);
  }
  return value_opaque(env, functions.span, VALUES(functions), "it is not clear which `%s` is meant",
                      functions.functions->functions.items[0]->name);
}

const Type *deduce_class(Env *env, Template *template, ValueList arguments) {
  if (arguments.count == 1 && arguments.items[0].type->record && arguments.items[0].type->record->template == template)
    return arguments.items[0].type->plain;
  Template *definition = template->definition ? template->definition : template;
  Env *scope = definition->env;
  EACH_NAMED(node, field_of(definition->node, "body")) {
    const Node *declarator = field_of(node, "declarator");
    if (kind_of(scope, declarator) != NODE_function_declarator || text_of(scope, declarator) != template->name)
      continue;
    Callable *guide = callable_new(scope, node, declarator, definition);
    if (arguments.count < guide->least_arguments || arguments.count > guide->most_arguments) continue;
    Deduction deduction = deduction_start(env, definition);
    if (!deduce_from_call(&deduction, callable_pattern(guide), arguments)) continue;
    EntityList deduced = {0};
    for (uint32_t i = 0; i < definition->parameters.count && deduction.bindings[i]; i++) {
      if (deduction.bindings[i]->kind != ENTITY_PACK)
        VEC_PUSH(env->arena, deduced, deduction.bindings[i]);
      else
        VEC_EACH (item, deduction.bindings[i]->items) VEC_PUSH(env->arena, deduced, *item);
    }
    const Entity *instance = instantiate_template(env, template, deduced);
    if (instance->kind == ENTITY_TYPE) return instance->type;
  }
  const Entity *defaulted = instantiate_template(env, template, (EntityList){0});
  return defaulted->kind == ENTITY_TYPE ? defaulted->type : NULL;
}
