#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

#include <string.h>

const Type *keyword_type(const Env *env, const char *text) {
  static const struct {
    const char *text;
    Scalar scalar;
  } keywords[] = {{"int", SCALAR_I32},    {"float", SCALAR_F32},    {"void", SCALAR_VOID},  {"bool", SCALAR_BOOL},
                  {"double", SCALAR_F64}, {"unsigned", SCALAR_U32}, {"signed", SCALAR_I32}, {"long", SCALAR_I64},
                  {"short", SCALAR_I16},  {"_Bool", SCALAR_BOOL}};
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    if (text[0] == keywords[i].text[0] && strcmp(text, keywords[i].text) == 0)
      return type_scalar(env, keywords[i].scalar);
  }
  if (strcmp(text, "char") == 0) return is_opencl(env) ? type_scalar(env, SCALAR_I8) : env->lowerer->char_type;
  if (strncmp(text + (text[0] == 'w'), "char", strlen("char")) == 0) return type_of_number(env->lowerer, text);
  if (strcmp(text, "_Float16") == 0 || strcmp(text, "__fp16") == 0) return env->lowerer->half_type;
  if (strcmp(text, "__bf16") == 0) return env->lowerer->bfloat_type;
  return strcmp(text, "nullptr_t") == 0 ? env->lowerer->null_type : NULL;
}

static const Type *sized_type(Env *env, const Node *node) {
  uint32_t size = 4, longs = 0;
  bool is_signed = true;
  EACH_CHILD(word, node) {
    if (starts_with(env, word, "double")) return env->lowerer->long_double_type;
    if (starts_with(env, word, "__int128")) return type_unknown(env, "__int128");
    if (starts_with(env, word, "unsigned")) is_signed = false;
    if (starts_with(env, word, "char")) size = 1;
    if (starts_with(env, word, "short")) size = 2;
    if (starts_with(env, word, "long")) size = 8, longs++;
  }
  if (longs > 1) return is_signed ? env->lowerer->long_long_type : env->lowerer->unsigned_long_long_type;
  return type_scalar(env, scalar_integer(size, is_signed));
}

static const Type *named_type(Env *env, const Node *name) {
  bool is_one_word = name->end == name->first + 1;
  const Type *keyword = is_one_word ? keyword_type(env, text_of(env, name)) : NULL;
  if (keyword) return keyword;
  const Entity *entity = resolve_name(env, name);
  if (entity && entity->kind != ENTITY_TYPE && is_one_word) entity = lookup_tag(env, text_of(env, name));
  if (entity && entity->kind == ENTITY_TYPE) return entity->type;
  if (entity && entity->doubt) return type_undecided(env, entity->doubt);
  if (!entity && is_one_word && is_opencl(env) && !env->source->built_in)
    return guess_macro_type(env, text_of(env, name));
  const Type *unknown = type_unknown(env, spelling_of(env, name));
  ill_formed_if(env, entity && entity->kind != ENTITY_BROKEN && entity->kind != ENTITY_TEMPLATE);
  // An undeclared alias template may be a kind of enable_if.
  if (in_trial(env) && field_of(last_name_part(env, name), "arguments") && type_may_be_any(unknown))
    cannot_tell(env, arena_printf(env->arena, "`%s` is not declared", unknown->name));
  return unknown;
}

const Type *decltype_of_value(Env *env, const Node *expression, Value value) {
  if (value.kind == VALUE_FUNCTIONS) {
    const Type *pointer = value_read(env, value).type;
    return pointer->kind == TYPE_POINTER && !starts_with(env, expression, "&") ? pointer->element : pointer;
  }
  if (is_name(env, expression) || kind_of(env, expression) == NODE_field_expression)
    return value.declared ? value.declared : value.type;
  if (value.kind != VALUE_PLACE || value.is_prvalue) return value.type;
  return type_reference(env, value.type, value.is_temporary);
}

static const Type *decltype_of(Env *env, const Node *node) {
  if (env->is_pattern) return env->lowerer->dependent_type;
  return decltype_of_value(env, first_named(node), lower_expression(env, first_named(node)));
}

static const Type *specifier_type(Env *env, const Node *node) {
  switch (kind_of(env, node)) {
  case NODE_type_descriptor: return apply_declarator(env, specified_type(env, node), field_of(node, "declarator"));
  case NODE_sized_type_specifier: return sized_type(env, node);
  case NODE_dependent_type: return resolve_type(env, first_named(node));
  case NODE_decltype: return decltype_of(env, node);
  case NODE_struct_specifier:
  case NODE_class_specifier:
  case NODE_union_specifier:
  case NODE_enum_specifier: return declare_tag(env, node);
  case NODE_placeholder_type_specifier: {
    const Entity *deduced = lookup_node(env, node);
    if (deduced && deduced->kind == ENTITY_TYPE) return deduced->type;
    return starts_with(env, last_named(node), "decltype") ? env->lowerer->decltype_auto_type : env->lowerer->auto_type;
  }
  default: return named_type(env, node);
  }
}

const Type *resolve_type(Env *env, const Node *node) {
  if (!node || !lowering_enter(env->lowerer)) return env->lowerer->unknown_type;
  const Type *type = specifier_type(env, node);
  lowering_leave(env->lowerer);
  return type;
}

static unsigned written_qualifiers(const Env *env, const Node *node) {
  unsigned qualifiers = 0;
  EACH_CHILD(child, node) {
    if (kind_of(env, child) == NODE_sized_type_specifier) qualifiers |= written_qualifiers(env, child);
    if (kind_of(env, child) != NODE_type_qualifier) continue;
    if (starts_with(env, child, "const")) qualifiers |= QUALIFIER_CONST;
    if (starts_with(env, child, "volatile")) qualifiers |= QUALIFIER_VOLATILE;
  }
  return qualifiers;
}

static unsigned space_qualifiers(const Env *env, uint32_t first, uint32_t last) {
  if (!is_opencl(env)) return 0;
  if (find_attribute(env, ATTRIBUTE_GLOBAL, first, last)) return QUALIFIER_GLOBAL;
  if (find_attribute(env, ATTRIBUTE_SHARED, first, last)) return QUALIFIER_SHARED;
  return find_attribute(env, ATTRIBUTE_CONSTANT, first, last) ? QUALIFIER_CONSTANT | QUALIFIER_CONST : 0;
}

static uint32_t end_of_specifiers(const Node *declaration) {
  const Node *declarator = field_of(declaration, "declarator");
  return declarator ? declarator->first : declaration->end;
}

static const Type *with_specifiers(Env *env, const Node *declaration, const Type *named) {
  const Node *specifier = field_of(declaration, "type");
  uint32_t first = declaration->first, last = end_of_specifiers(declaration);
  unsigned spaces = space_qualifiers(env, first, specifier->first) | space_qualifiers(env, specifier->end, last);
  const Type *type = type_qualified(env, named, written_qualifiers(env, declaration) | spaces);
  const Attribute *vector = find_attribute(env, ATTRIBUTE_VECTOR, first, declaration->end);
  if (!vector || vector->argument_count != 1) return type;
  Env *inner = env_new(env);
  inner->source = vector->arguments;
  return type_vector(env, type, array_length(inner, unit_parse(env->lowerer->unit, vector->arguments)));
}

const Type *specified_type(Env *env, const Node *declaration) {
  const Node *specifier = field_of(declaration, "type");
  return specifier ? with_specifiers(env, declaration, resolve_type(env, specifier)) : env->lowerer->unknown_type;
}

const Type *declared_around(Env *env, const Node *declaration, const Node *declarator, const Type *named) {
  return apply_declarator(env, with_specifiers(env, declaration, named), declarator);
}

const Node *inner_declarator(const Env *env, const Node *declarator) {
  switch (kind_of(env, declarator)) {
  case NODE_reference_declarator:
  case NODE_abstract_reference_declarator:
  case NODE_parenthesized_declarator:
  case NODE_abstract_parenthesized_declarator:
  case NODE_variadic_declarator: return last_named(declarator);
  case NODE_attributed_declarator: return first_named(declarator);
  case NODE_operator_cast: return NULL;
  default: return field_of(declarator, "declarator");
  }
}

const Node *declarator_name(const Env *env, const Node *declarator) {
  for (; declarator; declarator = inner_declarator(env, declarator)) {
    NodeKind kind = kind_of(env, declarator);
    if (is_name(env, declarator) || kind == NODE_operator_name || kind == NODE_destructor_name ||
        kind == NODE_primitive_type || kind == NODE_operator_cast || kind == NODE_structured_binding_declarator)
      return declarator;
  }
  return NULL;
}

const Node *function_part(const Env *env, const Node *declarator) {
  const Node *innermost = NULL, *last = last_name_part(env, declarator);
  if (kind_of(env, last) == NODE_operator_cast) declarator = field_of(last, "declarator");
  for (; declarator; declarator = inner_declarator(env, declarator)) {
    NodeKind kind = kind_of(env, declarator);
    if (kind == NODE_function_declarator || kind == NODE_abstract_function_declarator) innermost = declarator;
    if (kind == NODE_pointer_declarator || kind == NODE_reference_declarator || kind == NODE_array_declarator)
      innermost = NULL;
  }
  return innermost;
}

const Node *initializer_of(const Env *env, const Node *declarator) {
  if (kind_of(env, declarator) == NODE_init_declarator) return field_of(declarator, "value");
  for (const Node *next = declarator ? declarator->next : NULL; next && !in_field(next, "declarator");
       next = next->next) {
    if (in_field(next, "default_value") || in_field(next, "value")) return next;
  }
  return NULL;
}

static const Type *function_type(Env *env, const Type *result, const Node *declarator) {
  TypeList parameters = {0};
  EACH_NAMED(parameter, field_of(declarator, "parameters")) {
    EnvList scopes = expansion_scopes(env, parameter, kind_of(env, parameter) == NODE_variadic_parameter_declaration);
    VEC_EACH (scope, scopes) {
      const Type *type = apply_declarator(*scope, specified_type(*scope, parameter), field_of(parameter, "declarator"));
      if (type->kind != TYPE_VOID) VEC_PUSH(env->arena, parameters, type_decayed(env, type));
    }
  }
  return type_function(env, result, parameters);
}

static const Type *apply_one(Env *env, const Type *type, const Node *declarator) {
  // A pack of pointers is parsed as one of references.
  if (kind_of(env, declarator) == NODE_reference_declarator && starts_with(env, declarator, "*"))
    return type_pointer(env, type);
  switch (kind_of(env, declarator)) {
  case NODE_pointer_declarator:
  case NODE_abstract_pointer_declarator: {
    ill_formed_if(env, type->kind == TYPE_REFERENCE);
    const Node *inner = inner_declarator(env, declarator);
    unsigned spaces = inner ? space_qualifiers(env, declarator->first + 1, inner->first) : 0;
    return type_qualified(env, type_pointer(env, type), written_qualifiers(env, declarator) | spaces);
  }
  case NODE_reference_declarator:
  case NODE_abstract_reference_declarator: return type_reference(env, type, starts_with(env, declarator, "&&"));
  case NODE_array_declarator:
  case NODE_abstract_array_declarator: {
    const Node *size = field_of(declarator, "size");
    const Code *length = size ? array_length(env, size) : NULL;
    ill_formed_if(env, type->kind == TYPE_VOID || type->kind == TYPE_REFERENCE ||
                           (length && length->kind == CODE_CONSTANT && length->value <= 0));
    return type_array(env, type, length);
  }
  case NODE_function_declarator:
  case NODE_abstract_function_declarator: return function_type(env, type, declarator);
  default: return type;
  }
}

const Type *apply_declarator_until(Env *env, const Type *base, const Node *declarator, const Node *last) {
  for (; declarator && declarator != last; declarator = inner_declarator(env, declarator))
    base = apply_one(env, base, declarator);
  return base;
}

const Type *apply_declarator(Env *env, const Type *base, const Node *declarator) {
  return apply_declarator_until(env, base, declarator, NULL);
}
