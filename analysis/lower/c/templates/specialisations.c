// Which definition a class or variable template has for given arguments: a specialisation, or the primary one.
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

typedef struct {
  Template *template;
  Env *scope;        // NULL if it only may match
  const char *doubt; // and then why
} Match;

typedef VEC(Match) MatchList;

static bool is_open_ended(EntityList pattern) { return pattern.count && VEC_LAST(pattern)->is_expansion; }

// Its arguments, with the defaults of the primary template.
static EntityList full_pattern(Template *primary, Template *special) {
  pattern_env(special);
  if (!special->has_full_pattern && !is_open_ended(special->pattern)) complete_arguments(primary, &special->pattern);
  special->has_full_pattern = true;
  return special->pattern;
}

// Deduction skips what it cannot see through, so the specialisation's arguments are read again and compared.
static Env *try_specialisation(Template *primary, Template *special, EntityList arguments) {
  Env *env = special->env;
  if (has_broken_head(special) || special->specialised->broken)
    cannot_tell(env, "the syntax of a specialisation is broken");
  Deduction deduction = deduction_start(env, special);
  ill_formed_if(env, !deduce_arguments(&deduction, special->pattern, arguments));
  if (env->lowerer->validity.is_ill_formed || env->lowerer->validity.doubt) return NULL;
  Env *scope = bind_parameters(env, special, deduction.bindings);
  EntityList own = scope ? template_arguments(scope, special->specialised) : (EntityList){0};
  ill_formed_if(env, !scope || !complete_arguments(primary, &own) || !may_be_same_arguments(env, own, arguments));
  if (!env->lowerer->validity.is_ill_formed) check_constraints(scope, special, NULL);
  return scope;
}

static MatchList find_matches(Template *primary, EntityList arguments) {
  MatchList matches = {0};
  Env *env = primary->env;
  for (uint32_t i = 0; i < primary->specialisations.count; i++) {
    Template *special = primary->specialisations.items[i];
    Validity outer = validity_open(env);
    full_pattern(primary, special);
    validity_open_trial(env);
    Env *scope = try_specialisation(primary, special, arguments);
    Validity found = validity_close(env, outer);
    if (!found.is_ill_formed) VEC_PUSH(env->arena, matches, (Match){special, found.doubt ? NULL : scope, found.doubt});
  }
  return matches;
}

// Whether `b` takes whatever `a` does.
static bool is_as_specialised(const Template *a, Template *b) {
  Deduction deduction = deduction_start(b->env, b);
  return deduce_arguments(&deduction, b->pattern, a->pattern);
}

static bool is_preferred(const Match *a, const Match *b) {
  // Of two explicit specialisations that both match, one only declares the other.
  if (!a->template->parameters.count || !b->template->parameters.count) return !a->template->parameters.count;
  if (!is_as_specialised(a->template, b->template)) return false;
  if (!is_as_specialised(b->template, a->template)) return true;
  return a->scope && b->scope &&
         is_more_constrained((Constrained){a->scope, a->template, NULL}, (Constrained){b->scope, b->template, NULL});
}

static bool only_declares(const Match *match) {
  return !field_of(match->template->node, "body") && !field_of(match->template->node, "declarator");
}

static const Match *best_match(MatchList matches) {
  const Match *best = NULL;
  VEC_EACH (match, matches) {
    if (match->scope && (!best || is_preferred(match, best) || (only_declares(best) && !is_preferred(best, match))))
      best = match;
  }
  return best;
}

// Why another match may be the one, or NULL.
static const char *rival_doubt(Template *primary, MatchList matches, const Match *best) {
  VEC_EACH (match, matches) {
    if (match == best || (best && (is_preferred(best, match) || only_declares(match)))) continue;
    return match->doubt ? match->doubt
                        : arena_printf(primary->env->arena, "several specialisations of `%s` fit", primary->name);
  }
  return NULL;
}

// If the arguments are themselves not known, the instance's constants are as unknown as they are, and no more.
static bool has_plain_unknown(Env *env, EntityList arguments, uint32_t depth) {
  enum { MAX_DEPTH = 4 };
  bool found = false;
  VEC_EACH (item, arguments) {
    const Entity *argument = *item;
    const Type *type = argument->kind == ENTITY_TYPE ? argument->type : NULL;
    while (type && type->element && type->kind != TYPE_ENUM) type = type->element;
    if (type) found |= type->kind == TYPE_UNKNOWN && !type->doubt;
    if (type && type->record && depth < MAX_DEPTH) found |= has_plain_unknown(env, type->record->arguments, depth + 1);
    if (argument->kind == ENTITY_CONSTANT && argument->code->kind != CODE_FUNCTION &&
        !undecided_reason(env, argument->code))
      found |= !require_number(env, argument->code, &(int64_t){0});
  }
  return found;
}

static Definition primary_definition(Template *primary, EntityList arguments) {
  Template *template = primary->definition ? primary->definition : primary;
  Env *env = template->env;
  Entity **bindings = ARENA_ARRAY(env->arena, Entity *, template->parameters.count);
  Env *scope =
      distribute_arguments(env, template, arguments, bindings) ? bind_parameters(env, template, bindings) : NULL;
  return (Definition){.template = scope ? template : NULL, .scope = scope};
}

Definition choose_definition(Template *primary, EntityList arguments) {
  Env *env = primary->env;
  Validity outer = validity_open(env);
  MatchList matches = find_matches(primary, arguments);
  const Match *best = best_match(matches);
  const char *doubt = primary->unreadable && !(best && !best->template->parameters.count)
                          ? primary->unreadable
                          : rival_doubt(primary, matches, best);
  Definition chosen = {0};
  if (doubt) {
    chosen.is_undecided = !has_plain_unknown(env, arguments, 0);
    chosen.doubt = arena_printf(env->arena, "it is not clear which definition `%s` has, since %s",
                                instance_text(env->arena, primary->name, arguments), first_cause(doubt));
  } else {
    chosen =
        best ? (Definition){.template = best->template, .scope = best->scope} : primary_definition(primary, arguments);
  }
  validity_close(env, outer);
  return chosen;
}

void choose_class_definition(Record *record) {
  Definition chosen = choose_definition(record->template, record->arguments);
  record->doubt = chosen.doubt;
  record->is_undecided = chosen.is_undecided;
  if (!chosen.template || !field_of(chosen.template->node, "body")) return;
  record->outer = chosen.scope;
  record->node = chosen.template->node;
}
