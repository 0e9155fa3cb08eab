#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/statements.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include "grammar/base/text.h"
#include <string.h>

static bool is_packed(const Env *env, const Node *specifier) {
  const Node *body = field_of(specifier, "body");
  return body && (find_attribute(env, ATTRIBUTE_PACKED, specifier->first, body->first) ||
                  find_attribute(env, ATTRIBUTE_PACKED, body->end, body->end));
}

static void shrink_to_fit(Env *env, Type *type, EntityList enumerators) {
  static const Scalar sizes[] = {SCALAR_U8, SCALAR_I8, SCALAR_U16, SCALAR_I16};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    bool fits = true;
    VEC_EACH (entity, enumerators) fits &= (*entity)->code->value == scalar_wrap(sizes[i], (*entity)->code->value);
    if (!fits) continue;
    type->element = type_scalar(env, type->scalar = sizes[i]);
    return;
  }
}

static void define_enumerators(Env *env, Type *type, const Node *specifier) {

  const Type *number = field_of(specifier, "base") ? type->element : type_scalar(env, SCALAR_I64);
  const Code *next = code_integer(env->arena, number->scalar, 0);
  EntityList enumerators = {0};
  EACH_NAMED(enumerator, field_of(specifier, "body")) {
    const Node *given = field_of(enumerator, "value");
    if (given) next = lower_constant(type->enumerators, given, number);
    bool fits_int = next->kind != CODE_CONSTANT || next->value == scalar_wrap(SCALAR_I32, next->value);
    if (!fits_int && !field_of(specifier, "base")) {
      bool fits_unsigned = type->scalar != SCALAR_I64 && next->value == scalar_wrap(SCALAR_U32, next->value);
      type->element = fits_unsigned ? type_scalar(env, SCALAR_U32) : number;
      type->scalar = type->element->scalar;
    }
    Entity *entity = entity_new(env, ENTITY_CONSTANT, type->element, code_cast(env->arena, type->scalar, next));
    type->has_negative |= next->kind == CODE_CONSTANT && next->value < 0;
    bind_name(type->enumerators, text_of(env, enumerator), entity);
    if (!type->is_scoped) bind_name(env, text_of(env, enumerator), entity);
    VEC_PUSH(env->arena, enumerators, entity);
    next = code_binary(env->arena, OP_ADD, number->scalar, next, code_integer(env->arena, number->scalar, 1));
  }
  if (is_packed(env, specifier) && !type->has_fixed_base) shrink_to_fit(env, type, enumerators);
  // Until the closing brace an enumerator is a plain number.
  VEC_EACH (entity, enumerators) {
    (*entity)->type = type;
    (*entity)->code = code_cast(env->arena, type->scalar, (*entity)->code);
  }
}

static Entity *declare_enum(Env *env, const Node *specifier, const char *name) {
  Type *type = type_unique(env, TYPE_ENUM, name ? name : "enum");
  const Node *base = field_of(specifier, "base");
  type->element = base ? resolve_type(env, base)->plain : NULL;
  if (!type->element || type->element->kind != TYPE_NUMBER) type->element = type_scalar(env, SCALAR_I32);
  type->scalar = type->element->scalar;
  type->is_scoped = has_token(env, specifier, "class") || has_token(env, specifier, "struct");
  type->has_fixed_base = base;
  type->enumerators = env_new(env);
  Entity *entity = entity_new(env, ENTITY_TYPE, type, NULL);
  if (name) bind_tag(env, name, entity);
  bind_node(env, specifier, entity);
  define_enumerators(env, type, specifier);
  return entity;
}

static Entity *declare_record(Env *env, const Node *specifier, const char *name) {
  Entity *entity = name ? bound_tag(env, name) : NULL;
  bool has_body = field_of(specifier, "body");
  if (!entity || !entity->type || !entity->type->record || (has_body && entity->type->record->node)) {
    entity = entity_new(env, ENTITY_TYPE, record_new(env, name ? name : "struct")->type, NULL);
    if (name) bind_tag(env, name, entity);
  }
  if (has_body) {
    entity->type->record->outer = env;
    entity->type->record->node = specifier;
    bind_node(env, specifier, entity);
  }
  return entity;
}

// struct Outer::Inner { ... };
static const Type *define_nested_record(Env *env, const Node *specifier, const Node *name) {
  const Entity *entity = resolve_name(env, name);
  if (!entity || entity->kind != ENTITY_TYPE) return type_unknown(env, spelling_of(env, name));
  Record *record = entity->type->record;
  if (record && !record->node && !record->template && field_of(specifier, "body")) {
    record->outer = env_new(record->outer);
    record->outer->source = env->source;
    record->node = specifier;
  }
  return entity->type;
}

const Type *declare_tag(Env *env, const Node *specifier) {
  const Node *name_node = field_of(specifier, "name");
  bool has_body = field_of(specifier, "body");
  const Entity *entity = has_body ? lookup_node(env, specifier) : NULL;
  if (entity) return entity->type;
  if (name_node && kind_of(env, name_node) != NODE_type_identifier)
    return define_nested_record(env, specifier, name_node);
  const char *name = name_node ? text_of(env, name_node) : NULL;
  entity = name && !has_body ? lookup_tag(env, name) : NULL;
  if (entity && entity->kind == ENTITY_TYPE) return entity->type;
  if (kind_of(env, specifier) == NODE_enum_specifier) return declare_enum(env, specifier, name)->type;
  return declare_record(env, specifier, name)->type;
}

static void bind_pending(Env *env, EntityKind kind, const char *name, const Node *declaration, const Node *declarator) {
  Entity *entity = entity_new(env, kind, NULL, NULL);
  entity->pending.env = env;
  entity->pending.declaration = declaration;
  entity->pending.declarator = declarator;
  // In a block a later name may hide one that the declaration uses, so it cannot wait.
  bind_name(env, name, env->body && !env->record ? entity_ready(entity) : entity);
}

static const Type *aliased_type(Env *env, const Node *declaration, const Node *declarator) {
  const Node *specifier = field_of(declaration, "type");
  const Type *type =
      declarator ? apply_declarator(env, specified_type(env, declaration), declarator) : resolve_type(env, specifier);
  uint32_t alignment =
      field_of(field_of(specifier, "type"), "body") ? 0 : declared_alignment(env, declaration, declarator);
  Record *record = type->record;
  if (record && record->node == specifier) {
    // typedef struct { ... } __align__(16) name;
    if (!field_of(specifier, "name")) ((Type *)type->plain)->name = name_key(env, declarator_name(env, declarator));
    if (!record->is_laid_out && alignment > record->alignment) record->alignment = alignment;
    return type;
  }
  return alignment ? type_aligned(env, type, alignment) : type;
}

Entity *entity_ready(Entity *entity) {
  if (!entity || !entity->pending.env) return entity;
  Env *env = entity->pending.env;
  const Node *declaration = entity->pending.declaration, *declarator = entity->pending.declarator;
  EntityKind kind = entity->kind;
  // This is what an initializer that names its own variable finds.
  entity->pending.env = NULL;
  entity->kind = ENTITY_BROKEN;
  if (!lowering_enter(env->lowerer)) return entity;
  Validity outer = validity_open(env);
  if (kind == ENTITY_TYPE) {
    entity->is_hidden = true;
    entity->type = aliased_type(env, declaration, declarator);
    entity->is_hidden = false;
    entity->kind = ENTITY_TYPE;
  } else {
    define_static_variable(env, entity, declaration, declarator);
  }
  validity_close(env, outer);
  lowering_leave(env->lowerer);
  return entity;
}

static void declare_defined_tag(Env *env, const Node *declaration) {
  const Node *specifier = field_of(declaration, "type");
  if (field_of(specifier, "body")) declare_tag(env, specifier);
}

static void declare_typedef(Env *env, const Node *node) {
  declare_defined_tag(env, node);
  EACH_CHILD(declarator, node) {
    const Node *name = in_field(declarator, "declarator") ? declarator_name(env, declarator) : NULL;
    if (name) bind_pending(env, ENTITY_TYPE, text_of(env, name), node, declarator);
  }
}

static void declare_variable(Env *env, const Node *node, const Node *declarator, const Node *name) {
  if (kind_of(env, name) == NODE_qualified_identifier) return;
  const Entity *old = bound_name(env, name_key(env, name));
  if (old && old->kind == ENTITY_VARIABLE && has_token(env, node, "extern") && !initializer_of(env, declarator)) return;
  bind_pending(env, ENTITY_VARIABLE, name_key(env, name), node, declarator);
}

static void declare_declarators(Env *env, const Node *node) {
  declare_defined_tag(env, node);
  EACH_CHILD(declarator, node) {
    const Node *name = in_field(declarator, "declarator") ? declarator_name(env, declarator) : NULL;
    if (!name) continue;
    const Node *function = function_part(env, declarator);
    bool is_variable = !function || (kind_of(env, node) == NODE_declaration && !env->record && !env->source->built_in &&
                                     parameters_are_arguments(env, function));
    if (is_variable)
      declare_variable(env, node, declarator, name);
    else
      declare_function(env, node, declarator, NULL);
  }
}

// using Base::Base; and `using Alias::Alias;` where Alias names the base.
static bool inherit_constructors(Env *env, const Node *name) {
  const Entity *scope = env->record ? resolve_qualifier(env, name) : NULL;
  Record *base = scope && scope->type ? scope->type->record : NULL;
  if (!base) return false;
  const Node *last_scope = NULL;
  for (const Node *part = name; kind_of(env, part) == NODE_qualified_identifier; part = last_named(part))
    last_scope = field_of(part, "scope");
  if (name_key(env, name) != base->name && name_key(env, name) != name_key(env, last_scope)) return false;
  record_open(base);
  VEC_EACH (constructor, base->constructors) VEC_PUSH(env->arena, env->record->constructors, *constructor);
  return true;
}

// A copy with its own position, access and further overloads.
static Entity *unshared(Env *env, const Entity *entity) {
  Entity *copy = arena_copy(env->arena, entity, 1, sizeof *entity);
  copy->functions.capacity = copy->position = copy->order = 0;
  copy->private_to = NULL;
  return copy;
}

static void declare_using_name(Env *env, const Node *name) {
  if (inherit_constructors(env, name)) return;
  Entity *entity = resolve_name(env, name);
  if (!entity || entity == bound_name(env, name_key(env, name))) return;
  bool is_being_read = entity->kind == ENTITY_BROKEN;
  bind_name(env, name_key(env, name), is_being_read ? entity : unshared(env, entity));
}

static void declare_using(Env *env, const Node *node) {
  const Node *name = last_named(node);
  if (has_token(env, node, "namespace")) {
    add_directive(env, name);
    return;
  }
  // using Bases::operator()...;
  EnvList scopes =
      expansion_scopes(env, name, env->record && strcmp(env->source->tokens[node->end - 2].text, "...") == 0);
  VEC_EACH (scope, scopes) {
    Entity *element = *scope == env ? NULL : resolve_name(*scope, name);
    if (*scope == env)
      declare_using_name(env, name);
    else if (element && element->kind == ENTITY_FUNCTIONS)
      bind_name(env, name_key(env, name), unshared(env, element));
  }
}

static void declare_namespace_alias(Env *env, const Node *node) {
  const Node *target = last_named(node);
  if (!target) return;
  Entity *entity = NULL;
  Env *scope = starts_with(env, target, "::") ? env->lowerer->global : NULL;
  for (uint32_t i = target->first; i < target->end; i++) {
    const Token *token = &env->source->tokens[i];
    if (token->kind != TOKEN_NAME) continue;
    entity = scope ? lookup_in_namespace(env, scope, token->text) : lookup_tag(env, token->text);
    if (!entity || entity->kind != ENTITY_NAMESPACE) return;
    scope = entity->members;
  }
  if (entity) bind_tag(env, text_of(env, field_of(node, "name")), entity);
}

// A friend function that is defined in its class is found through its arguments, so it is kept with the class.
static void declare_friend(Env *env, const Node *node, Template *template) {
  const Node *definition = child_of_kind(env, node, NODE_function_definition);
  if (env->record && !definition) env->record->declares_friends = true;
  if (definition && env->record) declare_friend_function(env, definition, template);
}

static void declare_template(Env *env, const Node *node) {
  const Node *inner = last_named(node);
  // Two lists of parameters belong to a member that is defined outside its class; its class finds it.
  if (kind_of(env, inner) == NODE_template_declaration) return;
  Template *template = template_new(env, field_of(node, "parameters"), inner);
  template->header = node;
  const Node *declarator = field_of(inner, "declarator");
  if (kind_of(env, inner) == NODE_friend_declaration)
    declare_friend(env, inner, template);
  else if (function_part(env, declarator))
    declare_function(env, inner, declarator, template);
  else if (declarator)
    bind_template(env, template, declarator_name(env, declarator));
  else
    bind_template(env, template, field_of(inner, "name"));
}

// As `struct __half;` does, which spares a header the toolkit's.
static bool redeclares_library_class(Env *env, const char *name) {
  bool is_of_library = false;
  DeclarationList all =
      env->parent->space && !in_prelude(env) ? unit_find(env->lowerer->unit, name) : (DeclarationList){0};
  VEC_EACH (other, all) {
    if ((*other)->scope != env->source->scope) continue;
    if ((*other)->has_body && !(*other)->built_in) return false;
    is_of_library |= (*other)->built_in;
  }
  return is_of_library;
}

// `struct Box;` declares a class of this scope, whatever lies outside it.
static void declare_class(Env *env, const Node *node) {
  const Node *name = field_of(node, "name");
  if (field_of(node, "body") || kind_of(env, name) != NODE_type_identifier)
    declare_tag(env, node);
  else if (!redeclares_library_class(env, text_of(env, name)))
    declare_record(env, node, text_of(env, name));
}

void declare(Env *env, const Node *node) {
  switch (kind_of(env, node)) {
  case NODE_declaration:
  case NODE_field_declaration:
  case NODE_function_definition: declare_declarators(env, node); break;
  case NODE_type_definition: declare_typedef(env, node); break;
  case NODE_alias_declaration: bind_pending(env, ENTITY_TYPE, text_of(env, field_of(node, "name")), node, NULL); break;
  case NODE_template_declaration: declare_template(env, node); break;
  case NODE_using_declaration: declare_using(env, node); break;
  case NODE_namespace_alias_definition: declare_namespace_alias(env, node); break;
  case NODE_linkage_specification: declare(env, field_of(node, "body")); break;
  case NODE_friend_declaration: declare_friend(env, node, NULL); break;
  case NODE_struct_specifier:
  case NODE_class_specifier:
  case NODE_union_specifier: declare_class(env, node); break;
  case NODE_enum_specifier: declare_tag(env, node); break;
  default: break;
  }
}

// What follows the first mention of the name, past any template arguments.
static const char *word_after(const Env *env, const Node *node, const char *name, bool *has_arguments) {
  const Token *token = env->source->tokens + node->first, *end = env->source->tokens + node->end;
  while (token < end && token->text != name) token++;
  *has_arguments = token + 1 < end && token[1].text[0] == '<';
  for (int depth = 0; ++token < end;) {
    if (depth == 0 && token->text[0] != '<') return token->text;
    if (token->kind == TOKEN_PUNCTUATION && is_one_of(token->text, "< > >>"))
      depth += token->text[0] == '<' ? 1 : -(int)strlen(token->text);
  }
  return "";
}

void declare_unreadable(Env *env, const Node *node, const char *name) {
  const Entity *old = bound_name(env, name);
  Span span = broken_span(env, node);
  bool has_arguments = false;
  const char *next = word_after(env, node, name, &has_arguments);
  const char *reason = arena_printf(env->arena, "the syntax of a declaration of `%s` is broken on line %u", name,
                                    span.file ? span_start(span).line : 0);
  if (old && old->template && has_arguments && is_one_of(next, "{ : = final"))
    old->template->unreadable = reason;
  else if (next[0] == '(' && (old ? old->kind == ENTITY_FUNCTIONS : !unit_may_name_type(name)))
    declare_unreadable_function(env, node, name, reason);
}

void declare_top_level(Lowerer *lowerer, const Declaration *declaration) {
  if (map_get(&lowerer->declared, map_key(declaration)) || !lowering_enter(lowerer)) return;
  Env *env = declaration_env(lowerer, declaration);
  map_put(lowerer->arena, &lowerer->declared, map_key(declaration), env);
  const Node *node = unit_parse(lowerer->unit, declaration);
  Validity outer = validity_open(env);
  uint32_t bindings = lowerer->binding_count;
  declare(env, node);
  validity_close(env, outer);
  if (!node || node->broken) {
    VEC_EACH (name, declaration->names) {
      if (node && bindings == lowerer->binding_count) declare_unreadable(env, node, *name);
      if (!bound_name(env, *name) && !bound_tag(env, *name))
        bind_tag(env, *name, entity_new(env, ENTITY_BROKEN, NULL, NULL));
    }
  }
  lowering_leave(lowerer);
}
