// templates.h: template parameters and arguments, packs, instances of class, alias and variable templates, deduction.
// A template is never checked, only instantiated: its tokens are read again in a scope that binds its parameters.
// For deduction they are bound to placeholders, which makes a pattern.
#pragma once
#include "analysis/lower/c/types.h"

typedef VEC(Env *) EnvList;

typedef struct {
  const char *name; // NULL if it has none
  EntityKind kind;  // ENTITY_TYPE, ENTITY_CONSTANT or ENTITY_TEMPLATE
  bool is_pack;
  const Node *node;     // for an `auto` function parameter, that keyword's
  const Node *fallback; // its default
} TemplateParameter;

struct Template {
  const char *name;
  Env *env;
  const Node *node; // what follows the parameters
  VEC(TemplateParameter) parameters;
  const Node *header;      // the template_declaration, which holds any requires-clause
  const Node *specialised; // the template_argument_list of a specialisation
  Template *definition;    // of a class template that was declared first
  VEC(Template *) specialisations;
  Map instances;
  Env *pattern_env;
  EntityList placeholders, pattern; // the second is `specialised`, read in pattern_env
};

// templates.c
Template *template_new(Env *env, const Node *parameters, const Node *node);
// Declares a class, alias or variable template, or a specialisation of one.
void bind_template(Env *env, Template *template, const Node *name);
Entity *template_argument(Env *env, const Node *node);
EntityList template_arguments(Env *env, const Node *list);
Entity *apply_template_arguments(Env *env, Entity *entity, const Node *list);
Entity *instantiate_template(Env *env, Template *template, EntityList arguments);
// Sets the node and the outer scope of an instance from the specialisation that fits best.
void choose_class_definition(Record *record);
// One entry for each parameter, NULL where `arguments` ends; false if there are too many.
bool distribute_arguments(Env *env, const Template *template, EntityList arguments, Entity **bindings);
// A scope in `outer` that binds the parameters. Defaults fill the gaps in `bindings`. NULL if that fails.
Env *bind_parameters(Env *outer, const Template *template, Entity **bindings);
Env *pattern_env(Template *template);
EntityList spread_bindings(Env *env, const Template *template, Entity **bindings);
uint64_t arguments_hash(EntityList arguments);
// "name<float, 32>"
const char *instance_text(Arena *arena, const char *name, EntityList arguments);
// A scope for each element of the packs that `pattern` names; only `env` if it is not expanded, or in a pattern.
EnvList expansion_scopes(Env *env, const Node *pattern, bool is_expanded);

// False if the node's requires-clause is known not to hold in `env`.
bool meets_constraints(Env *env, const Node *holder);

// deduce.c
typedef struct {
  Env *env;
  EntityList placeholders;
  Entity **bindings; // by placeholder
  uint64_t given;    // a bit for each binding that was explicit
} Deduction;

Deduction deduction_start(Env *env, Template *template);
// False if they cannot match.
bool deduce_type(Deduction *deduction, const Type *pattern, const Type *type);
// For a call: with decay, reference binding, added qualifiers and base classes.
bool deduce_parameter(Deduction *deduction, const Type *pattern, const Type *argument, bool is_lvalue);
bool deduce_arguments(Deduction *deduction, EntityList pattern, EntityList arguments);
// Around the deduction of each element of a pack: `packs` collects what the elements gave.
void pack_element_start(Deduction *deduction, Entity **packs, uint32_t index);
void pack_element_finish(Deduction *deduction, Entity **packs, uint32_t index);
void pack_finish(Deduction *deduction, Entity **packs);
// What `auto` stands for in a declaration of type `pattern`; NULL if it cannot be deduced.
const Type *deduce_auto(Env *env, const Type *pattern, const Type *argument, bool is_lvalue);
