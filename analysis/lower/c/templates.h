// templates.h: template parameters and arguments, packs, instances of class, alias and variable templates, deduction.
// A template is never checked, only instantiated: its tokens are read again in a scope that binds its parameters.
// For deduction they are bound to placeholders, which makes a pattern.
#pragma once
#include "analysis/lower/c/types.h"

typedef struct {
  const char *name; // NULL if it has none
  EntityKind kind;  // ENTITY_TYPE, ENTITY_CONSTANT or ENTITY_TEMPLATE
  bool is_pack;
  const Node *node; // for an `auto` function parameter, that keyword's
  const Node *default_argument;
  const Node *constraint; // the concept that stands in place of `class`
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
  const char *unreadable;  // why a specialisation may be missing from those
  CallableList guides;     // its deduction guides
  Map instances, outcomes; // by their complete arguments, and by those that were given
  Env *pattern_env;
  EntityList placeholders, pattern; // the second is `specialised`, read in pattern_env
  bool has_full_pattern;            // it has gained the primary template's defaults
};

// templates.c
Template *template_new(Env *env, const Node *parameters, const Node *node);
// Whether its parameters or its requires-clause could not be parsed.
bool has_broken_head(const Template *template);
// Declares a class, alias or variable template, a concept, or a specialisation.
void bind_template(Env *env, Template *template, const Node *name);
Entity *apply_template_arguments(Env *env, Entity *entity, const Node *list);
Entity *instantiate_template(Env *env, Template *template, EntityList arguments);
// The class std::name<arguments>. NULL if the prelude lacks it, as it does unless the file names it.
const Type *library_instance(Env *env, const char *name, EntityList arguments);

// arguments.c. *Bindings* have one entry for each parameter, in which a pack's arguments are gathered.
Entity *template_argument(Env *env, const Node *node);
EntityList template_arguments(Env *env, const Node *list);
// Leaves NULL where `arguments` ends; false if there are too many.
bool distribute_arguments(Env *env, const Template *template, EntityList arguments, Entity **bindings);
// A scope in `outer` that binds the parameters. Defaults fill the gaps in `bindings`. NULL if that fails.
Env *bind_parameters(Env *outer, const Template *template, Entity **bindings);
// Both of those. The arguments gain the defaults and conversions, or stay as they are if it fails.
Env *complete_arguments(Template *primary, EntityList *arguments);
// The scope in which the parameters are placeholders.
Env *pattern_env(Template *template);
EntityList spread_bindings(Env *env, const Template *template, Entity **bindings);
uint64_t arguments_hash(EntityList arguments);
// Of arguments or bindings as they are given, before any default or conversion. 0 if one rests on a symbol or a
// placeholder, since what comes of those is not worth keeping.
uint64_t given_hash(Entity *const *given, uint32_t count);
// "name<float, 32>"
const char *instance_text(Arena *arena, const char *name, EntityList arguments);

// packs.c
// The whole pack that this name or node stands for; NULL if it stands for anything else.
const Entity *lookup_pack(const Env *env, uint64_t key);
// A scope for each element of the packs that `pattern` names; only `env` if it is not expanded, or in a pattern.
EnvList expansion_scopes(Env *env, const Node *pattern, bool is_expanded);

// specialisations.c
typedef struct {
  const Template *template; // NULL if the arguments do not fit, or if it cannot be told
  Env *scope;               // in which to read it
  const char *doubt;
  bool is_undecided; // the doubt does not come from an argument that is itself unknown
} Definition;

Definition choose_definition(Template *primary, EntityList arguments);
// Sets the node and the outer scope of an instance.
void choose_class_definition(Record *record);

// constraints.c
bool names_concept(Env *env, const Node *name);
// Tells the trial whether the constraints of a template, and those after a function's parameters, hold in `env`.
// Either may be NULL.
void check_constraints(Env *env, const Template *template, const Node *function);
Entity *concept_instance(Env *scope, const Node *definition);

typedef struct {
  Env *scope; // binds its template parameters
  const Template *template;
  const Node *function;
} Constrained;

bool is_more_constrained(Constrained a, Constrained b);

// deduce.c
// The search for the arguments under which a pattern equals a type.
typedef struct {
  Env *env;
  EntityList placeholders;
  Entity **bindings;      // by placeholder
  uint64_t given;         // a bit for each binding that was explicit
  bool is_of_library;     // the template is
  bool is_in_users_class; // its arguments are being matched
} Deduction;

Deduction deduction_start(Env *env, Template *template);
// These are false if the two cannot match. Where that rests on something unknown they are true, and tell the trial.
bool deduce_type(Deduction *deduction, const Type *pattern, const Type *type);
// For a call: with decay, reference binding, added qualifiers and base classes.
bool deduce_parameter(Deduction *deduction, const Type *pattern, const Type *argument, bool is_lvalue);
bool deduce_arguments(Deduction *deduction, EntityList pattern, EntityList arguments);
bool may_be_same_arguments(Env *env, EntityList a, EntityList b);
// Whether an undeclared type in a signature or a specialisation is taken for a class that the prelude lacks. If a
// header of the project is missing, a plain name may instead be an alias of any type.
bool is_toolkit_class(const Env *env, const Type *type);
// Around the deduction of each element of a pack: `packs` collects what the elements gave.
void pack_element_start(Deduction *deduction, Entity **packs, uint32_t index);
void pack_element_finish(Deduction *deduction, Entity **packs, uint32_t index);
void pack_finish(Deduction *deduction, Entity **packs);
// What `auto` stands for in a declaration of type `pattern`; NULL if it cannot be deduced.
const Type *deduce_auto(Env *env, const Type *pattern, const Type *argument, bool is_lvalue);
