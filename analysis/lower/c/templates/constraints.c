// Concepts, requires-clauses and requires-expressions.
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <string.h>

static Template *concept_named(Env *env, const Node *name) {
  if (!is_name(env, name) || keyword_type(env, text_of(env, name))) return NULL;
  // Looking a name up would read its declaration, which nearly every template parameter can be spared.
  DeclarationList declarations = unit_find(env->lowerer->unit, name_key(env, name));
  bool may_be_concept = false;
  VEC_EACH (declaration, declarations) may_be_concept |= (*declaration)->is_concept;
  if (!may_be_concept) return NULL;
  const Entity *scope = resolve_qualifier(env, name), *entity = NULL;
  if (kind_of(env, name) != NODE_qualified_identifier)
    entity = lookup_name(env, name_key(env, name));
  else if (scope && scope->members)
    entity = lookup_in_namespace(env, scope->members, name_key(env, name));
  Template *template = entity ? entity->template : NULL;
  return template && kind_of(template->env, template->node) == NODE_concept_definition ? template : NULL;
}

bool names_concept(Env *env, const Node *name) { return concept_named(env, name); }

// The arguments of `Concept<more>` when it stands before `subject`, or alone if that is NULL.
static EntityList concept_arguments(Env *env, const Node *name, Entity *subject) {
  EntityList arguments = {0}, more = template_arguments(env, field_of(last_name_part(env, name), "arguments"));
  if (subject) VEC_PUSH(env->arena, arguments, subject);
  VEC_EACH (argument, more) VEC_PUSH(env->arena, arguments, *argument);
  return arguments;
}

static void require_truth(Env *env, const Code *truth) {
  if (truth && truth->kind == CODE_CONSTANT)
    ill_formed_if(env, !truth->value);
  else
    cannot_tell(env, "a constraint is not a known constant");
}

static void require_concept(Env *env, const Node *name, Entity *subject) {
  Template *concept = concept_named(env, name);
  if (concept)
    require_truth(env, instantiate_template(env, concept, concept_arguments(env, name, subject))->code);
  else
    cannot_tell(env, arena_printf(env->arena, "the concept `%s` is not declared", spelling_of(env, name)));
}

static const Node *without_parentheses(const Env *env, const Node *node) {
  while (kind_of(env, node) == NODE_parenthesized_expression) node = first_named(node);
  return node;
}

// '&' for a conjunction, '|' for a disjunction, and 0 for anything else.
static char connective_of(const Env *env, const Node *node) {
  NodeKind kind = kind_of(env, node);
  if (kind != NODE_constraint_conjunction && kind != NODE_constraint_disjunction && kind != NODE_binary_expression)
    return 0;
  const char *sign = text_of(env, field_of(node, "operator"));
  if (!is_one_of(sign, "&& ||")) return 0;
  return sign[0];
}

// A constant, or code over symbols. Without either, `doubt` says why.
typedef struct {
  const Code *code;
  const char *doubt;
} Truth;

static bool is_constant(Truth truth, bool value) {
  return truth.code && truth.code->kind == CODE_CONSTANT && !truth.code->value == !value;
}

// An operand that is not valid is false, and the second is read only if the first leaves the answer open.
static Truth evaluate(Env *env, const Node *node) {
  node = without_parentheses(env, node);
  char connective = connective_of(env, node);
  if (connective) {
    bool settling = connective == '|';
    Truth first = evaluate(env, first_named(node));
    if (is_constant(first, settling)) return first;
    Truth second = evaluate(env, last_named(node));
    if (is_constant(second, settling) || is_constant(first, !settling) || !second.code) return second;
    return first.code ? (Truth){.code = code_binary(env->arena, settling ? OP_OR : OP_AND, SCALAR_BOOL, first.code,
                                                    second.code)}
                      : first;
  }
  Validity outer = validity_open_trial(env);
  const Code *code = fold_constant(env, lower_condition(env, node));
  Validity found = validity_close(env, outer);
  if (found.is_ill_formed) return (Truth){.code = code_integer(env->arena, SCALAR_BOOL, false)};
  if (code && !found.doubt) return (Truth){.code = code};
  return (Truth){.doubt = found.doubt ? found.doubt : "a constraint is not a known constant"};
}

static void require_clause(Env *env, const Node *clause) {
  if (!clause || env->lowerer->validity.is_ill_formed) return;
  Truth truth = evaluate(env, first_named(clause));
  cannot_tell(env, truth.doubt);
  require_truth(env, truth.code);
}

static Entity *binding_of(Env *env, const TemplateParameter *parameter) {
  return parameter->name ? lookup_local(env, parameter->name) : lookup_node(env, parameter->node);
}

void check_constraints(Env *env, const Template *template, const Node *function) {
  for (uint32_t i = 0; template && i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    Entity *binding = parameter->constraint ? binding_of(env, parameter) : NULL;
    if (!binding) continue;
    if (binding->kind != ENTITY_PACK) require_concept(env, parameter->constraint, binding);
    VEC_EACH (item, binding->items) require_concept(env, parameter->constraint, *item);
  }
  if (template) require_clause(env, child_of_kind(env, template->header, NODE_requires_clause));
  require_clause(env, child_of_kind(env, function, NODE_requires_clause));
}

Entity *concept_instance(Env *scope, const Node *definition) {
  Truth truth = evaluate(scope, last_named(definition));
  Entity *entity =
      entity_new(scope, truth.code ? ENTITY_CONSTANT : ENTITY_BROKEN, type_scalar(scope, SCALAR_BOOL), truth.code);
  entity->doubt = truth.doubt;
  return entity;
}

static void check_requirement(Env *env, const Node *requirement) {
  const Node *inner = first_named(requirement);
  NodeKind kind = kind_of(env, requirement);
  if (!inner) return;
  if (kind == NODE_type_requirement) {
    resolve_type(env, inner);
  } else if (kind_of(env, inner) == NODE_requires_clause) {
    require_clause(env, inner);
  } else {
    Value value = lower_expression(env, inner);
    if (value.kind == VALUE_FUNCTIONS) value = value_read(env, value);
    if (has_token(env, requirement, "noexcept")) cannot_tell(env, "`noexcept` is not checked");
    const Node *wanted = first_named(child_of_kind(env, requirement, NODE_trailing_return_type));
    if (wanted && !env->lowerer->validity.is_ill_formed)
      require_concept(env, field_of(wanted, "type"),
                      entity_new(env, ENTITY_TYPE, decltype_of_value(env, NULL, value), NULL));
  }
}

Value lower_requires_expression(Env *env, const Node *node) {
  Validity outer = validity_open_trial(env);
  Env *scope = prototype_scope(env, node, read_formals(env, node));
  EACH_NAMED(requirement, field_of(node, "requirements")) {
    if (!env->lowerer->validity.is_ill_formed) check_requirement(scope, requirement);
  }
  Validity found = validity_close(env, outer);
  if (found.is_ill_formed || !found.doubt)
    return value_integer(env, SCALAR_BOOL, !found.is_ill_formed, span_of(env, node));
  return value_undecided(
      env, span_of(env, node), (ValueList){0},
      arena_printf(env->arena, "it is not clear whether this `requires` holds, since %s", first_cause(found.doubt)));
}

// One declaration is more constrained than another if its constraints imply the other's. With concepts written out,
// each is a formula of `and` and `or` over atoms, and a truth table settles it.
enum { MAX_ATOMS = 14 };

typedef struct Formula {
  char connective; // 0 for an atom
  uint32_t atom;
  const struct Formula *left, *right;
} Formula;

typedef struct {
  uint64_t keys[MAX_ATOMS]; // two atoms are one only if they are the same text, with the same arguments
  uint32_t count;
  bool overflowed;
} Atoms;

static const Formula *joined(Env *env, char connective, const Formula *left, const Formula *right) {
  if (!left || !right) return left ? left : right;
  return arena_copy(env->arena, &(Formula){connective, 0, left, right}, 1, sizeof(Formula));
}

static const Formula *atom_for(Env *env, Atoms *atoms, uint64_t key) {
  uint32_t index = 0;
  while (index < atoms->count && atoms->keys[index] != key) index++;
  atoms->overflowed |= index == MAX_ATOMS;
  if (index == atoms->count && index < MAX_ATOMS) atoms->keys[atoms->count++] = key;
  return arena_copy(env->arena, &(Formula){.atom = index}, 1, sizeof(Formula));
}

// `place` is a hash of the concept that holds the node and of its arguments, or of the declaration.
static const Formula *formula_of(Env *env, Atoms *atoms, const Node *node, uint64_t place, Entity *subject) {
  node = without_parentheses(env, node);
  if (!node || atoms->overflowed) return NULL;
  char connective = connective_of(env, node);
  if (connective)
    return joined(env, connective, formula_of(env, atoms, first_named(node), place, NULL),
                  formula_of(env, atoms, last_named(node), place, NULL));
  Template *concept = concept_named(env, node);
  EntityList arguments = concept ? concept_arguments(env, node, subject) : (EntityList){0};
  Env *scope = concept ? complete_arguments(concept, &arguments) : NULL;
  if (!scope || !lowering_enter(env->lowerer)) return atom_for(env, atoms, hash_mix(place, node->first));
  const Formula *formula =
      formula_of(scope, atoms, last_named(concept->node), hash_mix(map_key(concept), arguments_hash(arguments)), NULL);
  lowering_leave(env->lowerer);
  return formula;
}

static const Formula *constraints_of(Constrained declaration, Atoms *atoms) {
  Env *env = declaration.scope;
  const Template *template = declaration.template;
  const Formula *formula = NULL;
  uint64_t place = map_key(env);
  for (uint32_t i = 0; template && i < template->parameters.count; i++) {
    const TemplateParameter *parameter = &template->parameters.items[i];
    Entity *binding = parameter->constraint ? binding_of(env, parameter) : NULL;
    if (binding && binding->kind != ENTITY_PACK)
      formula = joined(env, '&', formula, formula_of(env, atoms, parameter->constraint, place, binding));
    if (binding && binding->kind == ENTITY_PACK)
      formula = joined(env, '&', formula, atom_for(env, atoms, hash_mix(place, parameter->node->first)));
  }
  const Node *holders[] = {template ? template->header : NULL, declaration.function};
  for (size_t i = 0; i < COUNT_OF(holders); i++)
    formula =
        joined(env, '&', formula,
               formula_of(env, atoms, first_named(child_of_kind(env, holders[i], NODE_requires_clause)), place, NULL));
  return formula;
}

static bool holds(const Formula *formula, uint32_t true_atoms) {
  if (!formula) return true;
  if (!formula->connective) return true_atoms >> formula->atom & 1;
  return formula->connective == '&' ? holds(formula->left, true_atoms) && holds(formula->right, true_atoms)
                                    : holds(formula->left, true_atoms) || holds(formula->right, true_atoms);
}

static uint32_t constrained_parameters(const Template *template) {
  uint32_t count = 0;
  for (uint32_t i = 0; template && i < template->parameters.count; i++)
    count += template->parameters.items[i].constraint != NULL;
  return count;
}

bool is_more_constrained(Constrained a, Constrained b) {
  Atoms atoms = {0};
  Validity outer = validity_open_trial(a.scope);
  const Formula *own = constraints_of(a, &atoms), *other = own ? constraints_of(b, &atoms) : NULL;
  validity_close(a.scope, outer);
  if (!own || !other || atoms.overflowed) return own && !other && !atoms.overflowed;
  // Atoms are told apart by their arguments here, so two constraints on parameters of one type have become one.
  bool is_stricter = constrained_parameters(a.template) > constrained_parameters(b.template);
  for (uint32_t true_atoms = 0; true_atoms < 1U << atoms.count; true_atoms++) {
    bool own_holds = holds(own, true_atoms), other_holds = holds(other, true_atoms);
    if (own_holds && !other_holds) return false;
    is_stricter |= own_holds != other_holds;
  }
  return is_stricter;
}
