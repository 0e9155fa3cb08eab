// The functions that fit are gathered, each with a conversion for every argument. One pass finds the only one that can
// be best, and a second checks that it beats all the others, whatever is not known.
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/templates.h"

#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"

enum { COST_OF_ELLIPSIS = 4096 };

typedef struct {
  Instance *instance;
  Conversion *conversions;
  Conversion result;
  const char *doubt; // about its substitution
  int cost;
} Candidate;

typedef struct {
  Env *env;
  const Call *call;
  uint32_t slots; // conversions of each candidate
  VEC(Candidate) candidates;
  Conversion *spare;      // of a function that did not fit
  const char *lost_doubt; // why a template whose arguments could not be deduced might have fitted
} Contest;

static bool is_library(const Instance *instance) { return instance->env->source->built_in; }

static Conversion *fresh_conversions(Contest *contest) {
  if (!contest->spare) contest->spare = ARENA_ARRAY(contest->env->arena, Conversion, contest->slots);
  return contest->spare;
}

static void enter(Contest *contest, Candidate candidate) {
  for (uint32_t i = 0; i < contest->slots; i++) candidate.cost += candidate.conversions[i].cost;
  candidate.cost += candidate.result.cost;
  VEC_PUSH(contest->env->arena, contest->candidates, candidate);
  contest->spare = NULL;
}

static bool takes_own_class(const Instance *constructor) {
  return constructor->formals.count &&
         type_referred(constructor->formals.items[0].type)->record == constructor->callable->owner;
}

// A class inherits no constructor that copies its base, and in T{{x}} none makes a T to copy.
static bool may_construct(const Call *call, const Instance *constructor, bool *allows_user) {
  if (call->arguments.count != 1 || !takes_own_class(constructor)) return true;
  Value only = call->arguments.items[0];
  if (call->is_from_braces && only.kind == VALUE_LIST) *allows_user = false;
  bool is_by_value = constructor->formals.items[0].type->kind != TYPE_REFERENCE;
  return constructor->callable->owner == call->builds && !is_by_value;
}

static bool convert_arguments(Contest *contest, const Instance *instance, ValueList arguments,
                              Conversion *conversions) {
  const Call *call = contest->call;
  bool allows_user = !call->is_standard_only;
  if (arguments.count > instance->formals.count && !instance->callable->is_variadic) return false;
  if (arguments.count < instance->formals.count && !instance->formals.items[arguments.count].default_argument)
    return false;
  if (call->builds && !may_construct(call, instance, &allows_user)) return false;
  for (uint32_t i = 0; i < arguments.count; i++) {
    bool has_formal = i < instance->formals.count;
    if (has_formal)
      conversions[i] =
          implicit_conversion(contest->env, arguments.items[i], instance->formals.items[i].type, allows_user);
    if (has_formal && conversions[i].rank) continue;
    if (has_formal ? !call->guesses : arguments.items[i].kind == VALUE_LIST) return false;
    conversions[i] = (Conversion){.rank = RANK_ELLIPSIS, .cost = COST_OF_ELLIPSIS};
  }
  return true;
}

static void consider(Contest *contest, Callable *callable) {
  const Call *call = contest->call;
  if (callable->unreadable) contest->lost_doubt = callable->unreadable;
  if (callable->function && callable->function->broken && !contest->lost_doubt)
    contest->lost_doubt = "the parameters of one of them could not be read";
  bool is_operator_method = call->is_operator && callable->owner;
  const Value *object = is_operator_method ? call->arguments.items : call->object;
  ValueList arguments =
      values_of(call->arguments.items + is_operator_method, call->arguments.count - is_operator_method);
  if (arguments.count < callable->least_arguments || arguments.count > callable->most_arguments) return;
  if (callable->is_specialisation) return;
  const char *doubt = NULL;
  Instance *instance = instance_for_call(contest->env, callable, call, arguments, &doubt);
  if (!instance && doubt && !callable->env->source->built_in) contest->lost_doubt = doubt;
  if (!instance || (call->skips_explicit && is_explicit(instance))) return;
  Conversion *conversions = fresh_conversions(contest);
  conversions[0] = (Conversion){.rank = RANK_EXACT};
  conversions[is_operator_method] =
      object_conversion(contest->env, object, callable, is_operator_method ? callable->owner->type : NULL);
  if (conversions[is_operator_method].rank &&
      convert_arguments(contest, instance, arguments, conversions + 1 + is_operator_method))
    enter(contest, (Candidate){.instance = instance, .conversions = conversions, .doubt = doubt});
}

// The user's definition comes first, but a mere prototype of a library function must not hide its model.
static int provenance(Instance *instance) {
  if (is_library(instance)) return 1;
  return instance_definition(instance)->callable->body || instance->callable->is_deleted ? 2 : 0;
}

// The user's rsqrt<T> may well call the library's rsqrt(double), and C++ has it do so.
static bool is_shadowed_template(const Instance *user, const Instance *library) {
  return user->callable->template && !library->callable->template && is_library(library);
}

// hipcc overloads on __host__ and __device__, and prefers the caller's side.
static int side_preference(const Env *env, const Callable *callable) {
  if (callable->is_device && callable->is_host_too) return 1;
  return callable->is_device == !is_host(env) ? 2 : 0;
}

static bool hides(const Instance *derived, const Instance *base) {
  Record *own = derived->callable->owner, *other = base->callable->owner;
  return own && other && own != other && !derived->callable->template == !base->callable->template &&
         same_signature(derived, base) && record_derives_from(own, other, &(int64_t){0});
}

// Between two whose arguments convert equally well.
static bool wins_tie(const Contest *contest, const Candidate *a, const Candidate *b) {
  Instance *own = a->instance, *other = b->instance;
  int by_result = a->result.rank && b->result.rank ? compare_conversions(&a->result, &b->result) : 0;
  if (by_result) return by_result < 0;
  if (is_library(own) != is_library(other) && !is_shadowed_template(own, other) && !is_shadowed_template(other, own))
    return provenance(own) > provenance(other);
  if (!own->callable->template != !other->callable->template) return other->callable->template;
  const Record *built = contest->call->builds;
  if (built && !contest->call->arguments.count && (own->callable->owner == built) != (other->callable->owner == built))
    return own->callable->owner == built;
  if (hides(own, other) || hides(other, own)) return hides(own, other);
  uint32_t count = contest->call->arguments.count;
  if (a->result.rank && b->result.rank && own->callable->template)
    return gives_more_specialised(own->callable, other->callable);
  if (is_more_specialised(own, other, count, contest->call->is_operator)) return true;
  return !is_library(own) &&
         side_preference(contest->env, own->callable) > side_preference(contest->env, other->callable) &&
         same_signature(own, other) && !is_more_specialised(other, own, count, contest->call->is_operator);
}

static bool beats(const Contest *contest, const Candidate *a, const Candidate *b) {
  bool is_better = false;
  for (uint32_t i = 0; i < contest->slots; i++) {
    int order = compare_conversions(&a->conversions[i], &b->conversions[i]);
    if (order > 0) return false;
    is_better |= order < 0;
  }
  return is_better || wins_tie(contest, a, b);
}

static const char *doubt_about(const Contest *contest, const Candidate *candidate) {
  const char *doubt = candidate->doubt ? candidate->doubt : candidate->result.doubt;
  for (uint32_t i = 0; i < contest->slots && !doubt; i++) doubt = candidate->conversions[i].doubt;
  return doubt;
}

// Why `rival` could be chosen over `best` once the unknown is known; NULL if it could not.
static const char *doubt_between(const Contest *contest, const Candidate *best, const Candidate *rival) {
  const char *doubt = NULL;
  bool is_surely_better = false, is_exact = true;
  if (best->doubt) return best->doubt;
  for (uint32_t i = 0; i < contest->slots; i++) {
    const Conversion *own = &best->conversions[i], *other = &rival->conversions[i];
    if (own->to == other->to && own->reference == other->reference && own->route == other->route) continue;
    if (own->doubt) return own->doubt;
    if (other->doubt) doubt = other->doubt, is_exact &= own->rank == RANK_EXACT;
    is_surely_better |= !other->doubt && compare_conversions(own, other) < 0;
  }
  // Then the rival could at most make the call ambiguous, and only a trial has to reckon with that.
  if (is_surely_better && (is_exact || !in_trial(contest->env))) return NULL;
  return is_exact && !best->instance->callable->template ? NULL : doubt;
}

static bool is_same_function(const Candidate *a, const Candidate *b) {
  Instance *own = a->instance, *other = b->instance;
  if (own == other) return true;
  if (!same_signature(own, other) || a->result.from != b->result.from) return false;
  const Callable *first = own->callable, *second = other->callable;
  if (instance_definition(own) == instance_definition(other)) return true;
  // Two declarations of a function that is defined elsewhere.
  return !first->body && !second->body && first->overloads == second->overloads &&
         !first->template == !second->template && instance_written_result(own) == instance_written_result(other) &&
         !(first->template && in_trial(own->env));
}

static bool involves_library(const Contest *contest, const Candidate *candidate) {
  for (uint32_t i = 0; i < contest->slots; i++) {
    const Conversion *conversion = &candidate->conversions[i];
    if (conversion->rank == RANK_LENIENT ||
        (conversion->rank == RANK_USER && conversion->to && type_is_of_library(conversion->to)))
      return true;
  }
  VEC_EACH (argument, contest->call->arguments) {
    if (type_is_of_library(argument->type)) return true;
  }
  return is_library(candidate->instance);
}

static const Candidate *cheapest(const Contest *contest) {
  const Candidate *best = contest->candidates.items;
  VEC_EACH (candidate, contest->candidates) {
    if (candidate->cost < best->cost ||
        (candidate != best && candidate->cost == best->cost && beats(contest, candidate, best)))
      best = candidate;
  }
  return best;
}

static Choice choice_of(const Contest *contest, const Candidate *best) {
  return (Choice){best->instance, best->conversions, best->result, .doubt = doubt_about(contest, best)};
}

static Choice settle(const Contest *contest) {
  if (!contest->candidates.count) return (Choice){.doubt = contest->lost_doubt};
  const Candidate *best = contest->candidates.items;
  VEC_EACH (candidate, contest->candidates) {
    if (candidate != best && beats(contest, candidate, best)) best = candidate;
  }
  Choice choice = choice_of(contest, best);
  const char *doubt = contest->lost_doubt;
  bool is_ambiguous = false, is_modelled = true;
  VEC_EACH (rival, contest->candidates) {
    if (rival == best) continue;
    bool are_library = is_library(best->instance) && is_library(rival->instance),
         is_beaten = beats(contest, best, rival);
    const char *own_doubt = are_library ? NULL : doubt_between(contest, best, rival);
    if ((is_beaten && !own_doubt) || (!are_library && is_same_function(best, rival))) continue;
    // A tie with one that may not fit is no tie in a valid program.
    if (!is_beaten && !own_doubt && !are_library) own_doubt = doubt_about(contest, rival);
    if (own_doubt && !doubt) doubt = own_doubt;
    is_ambiguous |= !is_beaten;
    is_modelled &= is_beaten || are_library ||
                   (!in_trial(contest->env) && (involves_library(contest, best) || involves_library(contest, rival)));
  }
  if (is_ambiguous) choice = choice_of(contest, cheapest(contest));
  choice.is_contested = doubt || (is_ambiguous && !is_modelled);
  if (choice.is_contested) choice.doubt = doubt;
  if (choice.is_contested && !doubt && involves_library(contest, best))
    choice.doubt = "the conversions of a library's type are only modelled";
  return choice;
}

// All that a conversion can depend on.
static uint64_t value_hash(const Value *value) {
  const Code *known = value->kind == VALUE_SCALAR ? value->code : value->loaded;
  unsigned number = !known ? 0 : known->kind == CODE_SYMBOL ? 1 : known->kind == CODE_CONSTANT && !known->value ? 2 : 0;
  return hash_mix(map_key(value->type), number << 3 | value->kind << 2 | value->is_temporary << 1 | value->is_literal);
}

// 0 for a call that is too particular to recur.
static uint64_t call_hash(const Env *env, const Call *call) {
  uint64_t hash = call->guesses ? 0 : given_hash(call->functions->items.items, call->functions->items.count);
  if (!hash) return 0;
  VEC_EACH (argument, call->arguments) {
    if (argument->kind > VALUE_PLACE) return 0;
    hash = hash_mix(hash, value_hash(argument));
  }
  VEC_EACH (function, call->functions->functions) hash = hash_step(hash, map_key(*function));
  hash = hash_mix(hash_mix(hash, map_key(call->builds)), call->object ? value_hash(call->object) : 0);
  return hash_mix(hash, call->is_operator | call->is_standard_only << 1 | call->skips_explicit << 2 |
                            call->is_from_braces << 3 | call->functions->has_arguments << 4 | in_trial(env) << 5 |
                            is_host(env) << 6);
}

Choice resolve_overload(Env *env, const Call *call) {
  if (!call->functions) return (Choice){0};
  uint64_t hash = call_hash(env, call);
  const Choice *known = hash ? map_get(&env->lowerer->choices, hash) : NULL;
  if (known) return *known;
  Contest contest = {.env = env, .call = call, .slots = call->arguments.count + 1};
  for (uint32_t i = 0; i < call->functions->functions.count; i++)
    consider(&contest, call->functions->functions.items[i]);
  Choice choice = settle(&contest);
  if (hash && !choice.doubt)
    map_put(env->arena, &env->lowerer->choices, hash, arena_copy(env->arena, &choice, 1, sizeof choice));
  return choice;
}

static void collect_conversions(Env *env, Record *record, CallableList *conversions) {
  record_open(record);
  VEC_EACH (conversion, record->conversions) VEC_PUSH(env->arena, *conversions, *conversion);
  VEC_EACH (member, record->members) {
    if ((*member)->is_base) collect_conversions(env, (*member)->type->record, conversions);
  }
}

static Value result_of(Env *env, Instance *conversion) {
  const Type *result = instance_result(conversion);
  Value value = value_place(type_referred(result), code_integer(env->arena, SCALAR_POINTER, 0), (Span){0});
  value.is_temporary = result->kind != TYPE_REFERENCE || result->is_rvalue;
  return value;
}

static void enter_conversion(Contest *contest, Instance *instance, Conversion result) {
  const Value *object = contest->call->arguments.items;
  Conversion *conversions = fresh_conversions(contest);
  conversions[0] = (Conversion){.rank = RANK_EXACT};
  conversions[1] = object_conversion(contest->env, object, instance->callable, NULL);
  if (!conversions[1].rank || !result.rank) return;
  // Of a library's many conversions, a number that is not floating-point takes the less likely.
  result.cost = result.cost * 8 + (result.rank > RANK_PROMOTION && !scalar_is_float(result.from->scalar));
  enter(contest, (Candidate){instance, conversions, result, .doubt = instance->doubt});
}

Choice choose_conversion(Env *env, Value value, const Type *type, bool allows_explicit, bool adds_constructors) {
  Record *target = adds_constructors ? type->record : NULL;
  if (target) record_open(target);
  Entity constructors = {.kind = ENTITY_FUNCTIONS, .functions = target ? target->constructors : (CallableList){0}};
  Call call = {&constructors, .arguments = {&value, 1, 0}, .is_standard_only = true, .skips_explicit = true,
               .builds = target};
  Contest contest = {.env = env, .call = &call, .slots = 2};
  for (uint32_t i = 0; i < constructors.functions.count; i++) consider(&contest, constructors.functions.items[i]);
  CallableList conversions = {0};
  if (value.type->record) collect_conversions(env, value.type->record, &conversions);
  VEC_EACH (callable, conversions) {
    Instance *instance = conversion_instance(env, *callable, type);
    if (!instance || (is_explicit(instance) && !allows_explicit)) continue;
    Value result = result_of(env, instance);
    // A reference must bind to the result itself, and an explicit operator serves only its own type.
    bool is_related = result.type->plain == type_referred(type)->plain ||
                      (result.type->record && type_referred(type)->record &&
                       record_derives_from(result.type->record, type_referred(type)->record, &(int64_t){0}));
    if (type->kind == TYPE_REFERENCE && (!is_related || (result.is_temporary && !type->is_rvalue))) continue;
    Conversion rest = implicit_conversion(env, result, type, false);
    if (!is_explicit(instance) || rest.rank == RANK_EXACT || is_related || is_library(instance))
      enter_conversion(&contest, instance, rest);
  }
  return settle(&contest);
}

Choice choose_operand_conversion(Env *env, Value value) {
  Call call = {.arguments = {&value, 1, 0}};
  Contest contest = {.env = env, .call = &call, .slots = 2};
  CallableList conversions = {0};
  collect_conversions(env, value.type->record, &conversions);
  VEC_EACH (callable, conversions) {
    Instance *instance = conversion_instance(env, *callable, NULL);
    const Type *type = instance && !is_explicit(instance) ? type_decayed(env, result_of(env, instance).type) : NULL;
    if (!type || type->scalar == SCALAR_VOID || type->is_scoped) continue;
    // Halves convert to every number type, and compute as floats.
    bool is_wanted = is_library(instance) && type->scalar == SCALAR_F32;
    Rank rank = is_wanted ? RANK_EXACT : type->scalar == SCALAR_BOOL ? RANK_CONVERSION : RANK_PROMOTION;
    enter_conversion(&contest, instance, (Conversion){rank, rank, .from = type, .cost = (int)rank});
  }
  Choice choice = settle(&contest);
  // Which of several types is wanted depends on the operator, and that is not weighed.
  VEC_EACH (other, contest.candidates) {
    if (!is_library(other->instance) && other->result.from != choice.result.from &&
        other->result.rank == choice.result.rank)
      choice.is_contested = true;
  }
  return choice;
}

// The prelude's `atomicAdd`, for one, is a template where the toolkit has a few overloads.
static bool is_loose_model(const Instance *instance) {
  const Namespace *scope = instance->env->source->scope;
  return is_library(instance) && instance->callable->template && !(scope && scope->parent);
}

const char *choice_fault(Env *env, const Choice *choice) {
  const Callable *callable = choice->instance->callable;
  const char *name = callable->name;
  cannot_tell(env, choice->doubt);
  if (in_trial(env) && !env->source->built_in && is_loose_model(choice->instance))
    cannot_tell(env, arena_printf(env->arena, "the types that `%s` takes are not known exactly", name));
  if (choice->is_contested && choice->doubt) {
    // The host's calls are followed for their launches, which an argument of an undeclared type must not hide.
    if (is_host(env) && !in_trial(env) && instance_function(choice->instance)->reaches_launch) return NULL;
    return arena_printf(env->arena, "it is not clear which `%s` is called, since %s", name, first_cause(choice->doubt));
  }
  check_access(env, callable->is_private ? callable->owner : NULL);
  bool is_deleted =
      callable->is_deleted || (callable->template && instance_definition(choice->instance)->callable->is_deleted);
  if (!choice->is_contested && !is_deleted) return NULL;
  ill_formed_if(env, !choice->doubt);
  return arena_printf(env->arena,
                      choice->is_contested ? "several overloads of `%s` fit equally well" : "`%s` is deleted", name);
}
