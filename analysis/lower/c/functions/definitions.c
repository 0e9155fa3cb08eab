// A call chooses among declarations. The body may be elsewhere: in a later declaration, in an explicit specialisation,
// or outside its class or namespace under a qualified name.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

bool same_signature(const Instance *a, const Instance *b) {
  const Callable *own = a->callable, *other = b->callable;
  if (a->formals.count != b->formals.count || own->object_qualifiers != other->object_qualifiers ||
      own->wants_lvalue != other->wants_lvalue || own->wants_rvalue != other->wants_rvalue ||
      own->is_variadic != other->is_variadic)
    return false;
  for (uint32_t i = 0; i < a->formals.count; i++) {
    if (a->formals.items[i].type->plain != b->formals.items[i].type->plain) return false;
  }
  return true;
}

// Two templates whose instances have one signature are still two, unless their parameters have the same form.
static bool same_pattern(Callable *a, Callable *b) {
  FormalList own = callable_pattern(a), other = callable_pattern(b);
  for (uint32_t i = 0; i < own.count && i < other.count; i++) {
    const Type *first = own.items[i].type, *second = other.items[i].type;
    if (first->kind != TYPE_REFERENCE || second->kind != TYPE_REFERENCE) continue;
    if (first->is_rvalue != second->is_rvalue || first->element->qualifiers != second->element->qualifiers)
      return false;
  }
  return own.count == other.count && is_as_specialised(a, b, own.count, false) &&
         is_as_specialised(b, a, own.count, false);
}

static bool has_earlier_declaration(Callable *template, const Callable *than) {
  for (uint32_t i = 0; template->overloads && i < template->overloads->functions.count; i++) {
    Callable *other = template->overloads->functions.items[i];
    if (other->template && other->env->source->position < than->env->source->position && same_pattern(other, template))
      return true;
  }
  return false;
}

static bool are_surely_same(Env *env, EntityList given, EntityList own) {
  for (uint32_t i = 0; i < given.count && i < own.count; i++) {
    given.items[i] = arena_copy(env->arena, given.items[i], 1, sizeof(Entity));
    given.items[i]->is_typed = own.items[i]->is_typed;
  }
  return arguments_hash(given) == arguments_hash(own);
}

// Without template arguments, it specialises the most specialised template that fits.
static bool has_closer_template(Instance *declared, const Callable *specialisation) {
  const Entity *overloads = declared->callable->overloads;
  for (uint32_t i = 0; overloads && i < overloads->functions.count; i++) {
    Callable *other = overloads->functions.items[i];
    if (!other->template || other == declared->callable ||
        other->env->source->position > specialisation->env->source->position)
      continue;
    TypeList parameters = {0};
    VEC_EACH (formal, declared->formals) VEC_PUSH(other->env->arena, parameters, formal->type->plain);
    const Type *type = type_function(other->env, type_scalar(other->env, SCALAR_VOID), parameters);
    const Instance *instance = instance_for_type(other->env, other, &(Entity){.kind = ENTITY_FUNCTIONS}, type);
    if (instance && same_signature(instance, declared) &&
        is_more_specialised(instance, declared, parameters.count, false))
      return true;
  }
  return false;
}

static Instance *as_specialisation(Instance *declared, Callable *other) {
  EntityList given = template_arguments(other->env, other->specialised), own = declared->arguments;
  if (given.count < own.count) own.count = given.count;
  // It specialises a template that was declared before it.
  bool is_too_early = other->env->source->position < declared->callable->env->source->position;
  if ((is_too_early && !has_earlier_declaration(declared->callable, other)) || !are_surely_same(other->env, given, own))
    return NULL;
  Instance *instance = instance_of(other, NULL);
  if (!instance || !same_signature(declared, instance)) return NULL;
  if (given.count == 0 && instance_written_result(instance) != instance_written_result(declared)) return NULL;
  if (given.count == 0 && has_closer_template(declared, other)) return NULL;
  instance->arguments = declared->arguments;
  return instance;
}

// The instance of `other` that is the same function as `declared`.
static Instance *as_definition(Instance *declared, Callable *other) {
  const Template *own = declared->callable->template;
  if ((!other->body && !(other->is_deleted && other->is_specialisation)) || other == declared->callable) return NULL;
  if (other->is_specialisation && own) return as_specialisation(declared, other);
  if ((declared->callable->body || declared->callable->is_deleted) && !other->is_specialisation) return NULL;
  if (!own != !other->template || (own && own->parameters.count != other->template->parameters.count)) return NULL;
  Entity **bindings = own ? ARENA_ARRAY(other->env->arena, Entity *, own->parameters.count) : NULL;
  if (own && !same_pattern(declared->callable, other)) return NULL;
  if (own && !distribute_arguments(other->env, other->template, declared->arguments, bindings)) return NULL;
  Instance *instance = instance_of(other, bindings);
  return instance && same_signature(declared, instance) ? instance : NULL;
}

static Env *home_scope(const Callable *callable) {
  Env *scope = callable->owner ? callable->owner->env : callable->env;
  while (!callable->owner && !scope->space) scope = scope->parent;
  return scope;
}

static bool names_home(Env *env, const Node *name, const Callable *callable) {
  const Entity *scope = resolve_qualifier(env, name);
  if (!scope) return false;
  return callable->owner ? scope->type && scope->type->record == callable->owner
                         : scope->members == home_scope(callable);
}

// The Box<T> of Box<T>::name.
static const Node *template_qualifier(const Env *env, const Node *name) {
  for (; kind_of(env, name) == NODE_qualified_identifier; name = last_named(name)) {
    if (field_of(field_of(name, "scope"), "arguments")) return field_of(name, "scope");
  }
  return NULL;
}

// The scope in which to read `template <class T> ... Box<T>::name`, for the instance of Box that `callable` is in.
static Env *member_scope(Env *env, const Node *header, const Node *name, const Callable *callable) {
  Template *template = template_new(env, header, NULL);
  template->specialised = field_of(template_qualifier(env, name), "arguments");
  Deduction deduction = deduction_start(env, template);
  const Env *scope = callable->owner->env;
  while (scope && !(scope->record && scope->record->template)) scope = scope->parent;
  if (!scope || !deduce_arguments(&deduction, template->pattern, scope->record->arguments)) return NULL;
  Env *outside = bind_parameters(env, template, deduction.bindings);
  return outside && names_home(outside, name, callable)
             ? bind_parameters(callable->owner->env, template, deduction.bindings)
             : NULL;
}

static Callable *qualified_definition(const Declaration *declaration, const Callable *callable) {
  Lowerer *lowerer = callable->env->lowerer;
  Env *env = declaration_env(lowerer, declaration);
  const Node *node = unit_parse(lowerer->unit, declaration), *headers[2] = {NULL, NULL};
  uint32_t count = 0;
  for (; kind_of(env, node) == NODE_template_declaration && count < 2; node = last_named(node))
    headers[count++] = field_of(node, "parameters");
  const Node *declarator = field_of(node, "declarator"), *name = declarator_name(env, declarator);
  if (!field_of(node, "body") || kind_of(env, name) != NODE_qualified_identifier ||
      name_key(env, name) != callable->name)
    return NULL;
  const Node *own = callable->template && count ? headers[--count] : NULL;
  Env *scope = NULL;
  if (count && first_named(headers[0])) {
    scope = callable->owner ? member_scope(env, headers[0], name, callable) : NULL;
  } else if (names_home(env, name, callable)) {
    scope = env_new(home_scope(callable));
    scope->source = declaration;
  }
  if (!scope) return NULL;
  Callable *other = callable_new(scope, node, declarator, own ? template_new(scope, own, node) : NULL);
  other->owner = callable->owner;
  other->is_static = callable->is_static;
  other->is_constructor = callable->is_constructor;
  other->is_device |= callable->is_device;
  other->is_specialisation |= count && !first_named(headers[0]) && !own;
  return other;
}

static void find_qualified(Callable *callable, const char *name) {
  Lowerer *lowerer = callable->env->lowerer;
  DeclarationList declarations = name ? unit_find(lowerer->unit, intern(callable->env, name)) : (DeclarationList){0};
  VEC_EACH (declaration, declarations) {
    if (!(*declaration)->has_body || *declaration == callable->env->source ||
        (!callable->owner && !(*declaration)->is_qualified) ||
        (*declaration)->built_in != callable->env->source->built_in)
      continue;
    Callable *other = qualified_definition(*declaration, callable);
    if (other) VEC_PUSH(lowerer->arena, callable->out_of_line, other);
  }
}

static CallableList qualified_definitions(Callable *callable) {
  bool may_be_specialised = callable->template || (callable->owner && callable->owner->template);
  if (callable->has_out_of_line || (callable->body && !may_be_specialised)) return callable->out_of_line;
  callable->has_out_of_line = true;
  for (const Env *scope = home_scope(callable); scope && callable->out_of_line.count == 0; scope = scope->parent) {
    if (scope->record && !scope->record->is_closure) find_qualified(callable, scope->record->name);
    if (scope->space && !callable->body) find_qualified(callable, scope->space->name);
  }
  if (!callable->owner && callable->out_of_line.count == 0 && home_scope(callable)->parent)
    find_qualified(callable, callable->name);
  return callable->out_of_line;
}

static Instance *find_among(Instance *declared, CallableList others, Instance *found) {
  for (uint32_t i = 0; i < others.count && !(found && found->callable->is_specialisation); i++) {
    Instance *instance = as_definition(declared, others.items[i]);
    if (instance && (!found || instance->callable->is_specialisation)) found = instance;
  }
  return found;
}

Instance *instance_definition(Instance *instance) {
  if (instance->definition) return instance->definition;
  instance->definition = instance;
  Callable *callable = instance->callable;
  Validity outer = validity_open(instance->env);
  Instance *found = NULL;
  if (callable->overloads && (!callable->body || callable->template))
    found = find_among(instance, callable->overloads->functions, NULL);
  if (!found) found = find_among(instance, qualified_definitions(callable), NULL);
  validity_close(instance->env, outer);
  if (found) instance->definition = found->definition = found;
  return instance->definition;
}

typedef struct {
  CallableList callables;
  StringList *guesses;
} Defined;

static void add_defined(Env *env, CallableList declared, const Node *within, Defined *defined) {
  VEC_EACH (item, declared) {
    Callable *callable = *item;
    if (callable->body && callable->env->source == env->source && callable->node == within)
      VEC_PUSH(env->arena, defined->callables, callable);
    if (callable->body) continue;
    CallableList others = qualified_definitions(callable);
    VEC_EACH (other, others) {
      Instance *instance = callable->template ? NULL : instance_of(callable, NULL);
      bool is_its_own = callable->template || (instance && instance_definition(instance)->callable == *other);
      if ((*other)->env->source == env->source && is_its_own) VEC_PUSH(env->arena, defined->callables, *other);
    }
  }
}

static void collect_defined(Env *env, const Node *node, Defined *defined);

static void collect_function(Env *env, const Node *node, const Entity *scope, Defined *defined) {
  const char *name = name_key(env, declarator_name(env, field_of(node, "declarator")));
  Record *record = scope && scope->type ? scope->type->record : env->record;
  const Entity *entity = record                    ? lookup_member(env, record, name)
                         : scope && scope->members ? lookup_in_namespace(env, scope->members, name)
                                                   : lookup_name(env, name);
  if (record && name == record->name)
    add_defined(env, record->constructors, node, defined);
  else if (entity)
    add_defined(env, entity->functions, node, defined);
}

static void collect_methods(Env *env, const Entity *class, const Node *node, Defined *defined) {
  Record *record = class && class->kind == ENTITY_TYPE ? class->type->record : NULL;
  if (record) record_open(record);
  if (!record || record->node != node || record->env->source != env->source) return;
  EACH_NAMED(member, field_of(node, "body")) collect_defined(record->env, member, defined);
}

// Those that the unit asks for by `template class Name<float>;`.
static EntityList explicit_classes(Env *env, const char *name) {
  EntityList classes = {0};
  DeclarationList declarations = unit_find(env->lowerer->unit, name);
  VEC_EACH (declaration, declarations) {
    Env *scope = declaration_env(env->lowerer, *declaration);
    const Node *node = (*declaration)->has_body ? NULL : unit_parse(env->lowerer->unit, *declaration);
    bool is_class = is_explicit_instantiation(scope, node) && is_name(scope, field_of(node, "declarator"));
    Entity *class = is_class ? resolve_name(scope, field_of(node, "declarator")) : NULL;
    if (class && class->kind == ENTITY_TYPE) VEC_PUSH(env->arena, classes, class);
  }
  return classes;
}

static void collect_defined(Env *env, const Node *node, Defined *defined) {
  bool is_template = kind_of(env, node) == NODE_template_declaration && first_named(field_of(node, "parameters"));
  while (kind_of(env, node) == NODE_template_declaration || kind_of(env, node) == NODE_linkage_specification)
    node = last_named(node);
  if (!field_of(node, "body")) return;
  bool is_function = kind_of(env, node) == NODE_function_definition;
  const Node *name = is_function ? declarator_name(env, field_of(node, "declarator")) : field_of(node, "name");
  const Node *class_name = is_function ? template_qualifier(env, name) : name;
  if (!name) return;
  if (is_template && class_name) {
    EntityList classes = explicit_classes(env, name_key(env, class_name));
    const Entity *general = classes.count == 0 && defined->guesses ? lookup_tag(env, name_key(env, class_name)) : NULL;
    Entity *guessed = general && general->template ? guess_class(general->template, defined->guesses) : NULL;
    if (guessed) VEC_PUSH(env->arena, classes, guessed);
    VEC_EACH (class, classes) {
      if (is_function)
        collect_function(env, node, *class, defined);
      else
        collect_methods(env, *class, node, defined);
    }
  } else if (is_function) {
    collect_function(env, node, resolve_qualifier(env, name), defined);
  } else {
    collect_methods(env, lookup_tag(env, name_key(env, name)), node, defined);
  }
}

CallableList defined_callables(Lowerer *lowerer, const Declaration *declaration, StringList *guesses) {
  Defined defined = {.guesses = guesses};
  collect_defined(declaration_env(lowerer, declaration), unit_parse(lowerer->unit, declaration), &defined);
  return defined.callables;
}
