#include "analysis/lower/c/templates.h"

#include <string.h>

Deduction deduction_start(Env *env, Template *template) {
  pattern_env(template);
  Entity **bindings = ARENA_ARRAY(env->arena, Entity *, template->parameters.count);
  return (Deduction){.env = env,
                     .placeholders = template->placeholders,
                     .bindings = bindings,
                     .is_of_library = template->env->source->built_in};
}

static bool may_be_same_type(Env *env, const Type *a, const Type *b) {
  if (a == b) return true;
  if ((type_may_be_any(a) || type_may_be_any(b)) && !a->is_dependent && !b->is_dependent)
    return cannot_tell(env, type_doubt(env, type_may_be_any(a) ? a : b)), true;
  if (a->kind != b->kind || (a->qualifiers ^ b->qualifiers) & QUALIFIERS_CV || a->is_rvalue != b->is_rvalue)
    return false;
  if (a->plain == b->plain) return true;
  if (a->record)
    return a->record->template && a->record->template == b->record->template &&
           may_be_same_arguments(env, a->record->arguments, b->record->arguments);
  bool is_compound = (a->kind == TYPE_POINTER && !a->name && !b->name) || a->kind == TYPE_REFERENCE;
  return is_compound && may_be_same_type(env, a->element, b->element);
}

// A template parameter is equal only to itself, but any other symbol may be any number.
static bool may_be_same_value(Env *env, const Code *a, const Code *b) {
  if (symbolic_hash(a) == symbolic_hash(b)) return true;
  const Code *unknown = a->kind == CODE_CONSTANT ? b : a;
  bool is_parameter = (a->kind == CODE_SYMBOL && a->value) || (b->kind == CODE_SYMBOL && b->value);
  if (is_parameter || unknown->kind == CODE_CONSTANT || unknown->kind == CODE_FUNCTION) return false;
  const char *reason = undecided_reason(env, unknown);
  cannot_tell(env,
              reason ? reason
                     : arena_printf(env->arena, "the value of `%s` is not known", symbolic_text(env->arena, unknown)));
  return true;
}

static bool may_be_same_argument(Env *env, const Entity *a, const Entity *b) {
  if (a->kind != b->kind) return false;
  if (a->kind == ENTITY_TYPE) return may_be_same_type(env, a->type, b->type);
  if (a->kind != ENTITY_CONSTANT) return a->template == b->template;
  return !(a->is_typed && b->is_typed && a->type != b->type) && may_be_same_value(env, a->code, b->code);
}

bool may_be_same_arguments(Env *env, EntityList a, EntityList b) {
  if (a.count != b.count) return false;
  if (!lowering_enter(env->lowerer)) return cannot_tell(env, lowering_limit(env->lowerer)), true;
  bool may_be = true;
  for (uint32_t i = 0; i < a.count && may_be; i++) may_be = may_be_same_argument(env, a.items[i], b.items[i]);
  lowering_leave(env->lowerer);
  return may_be;
}

// The index of the placeholder whose type, code or template is `part`; -1 if there is none.
static int placeholder_index(const Deduction *deduction, const void *part) {
  for (uint32_t i = 0; i < deduction->placeholders.count; i++) {
    const Entity *placeholder = deduction->placeholders.items[i];
    const void *own = placeholder->kind == ENTITY_CONSTANT   ? (const void *)placeholder->code
                      : placeholder->kind == ENTITY_TEMPLATE ? (const void *)placeholder->template
                                                             : (const void *)placeholder->type;
    if (own == part) return (int)i;
  }
  return -1;
}

static bool is_given(const Deduction *deduction, int index) { return index < 64 && deduction->given >> index & 1; }

static bool is_unknown(const Entity *entity) {
  return entity->kind == ENTITY_TYPE && entity->type->kind == TYPE_UNKNOWN;
}

static bool settle(Deduction *deduction, int index, Entity *found) {
  Entity **binding = &deduction->bindings[index];
  if (is_given(deduction, index) && *binding) return true;
  if (*binding && !may_be_same_argument(deduction->env, *binding, found)) return false;
  if (!*binding || is_unknown(*binding)) *binding = found;
  return true;
}

static bool deduce_value(Deduction *deduction, const Code *pattern, const Type *type, const Code *value,
                         bool keeps_type) {
  if (!pattern || !value) return pattern == value;
  int index = placeholder_index(deduction, pattern);
  if (index >= 0) {
    return settle(deduction, index,
                  constant_entity(deduction->env, (Entity){.type = type, .code = value, .must_keep_type = keeps_type}));
  }
  return pattern->kind != CODE_CONSTANT || may_be_same_value(deduction->env, pattern, value);
}

static bool deduce_template(Deduction *deduction, const Template *pattern, Template *template) {
  int index = placeholder_index(deduction, pattern);
  if (index < 0 || !template) return pattern == template;
  Entity *found = entity_new(deduction->env, ENTITY_TEMPLATE, NULL, NULL);
  found->template = template;
  return settle(deduction, index, found);
}

static bool deduce_argument(Deduction *deduction, const Entity *pattern, const Entity *argument) {
  if (pattern->kind == ENTITY_TYPE && pattern->type->kind == TYPE_DEPENDENT) return true;
  // What was given must match here, which picks the base Leaf<1, T> from among its siblings.
  int index = pattern->kind == ENTITY_CONSTANT ? placeholder_index(deduction, pattern->code)
              : pattern->kind == ENTITY_TYPE   ? placeholder_index(deduction, pattern->type)
                                               : -1;
  const Entity *given = index >= 0 && is_given(deduction, index) ? deduction->bindings[index] : NULL;
  if (given && given->kind == argument->kind) return may_be_same_argument(deduction->env, given, argument);
  if (pattern->kind != argument->kind) return false;
  if (pattern->kind == ENTITY_TYPE) return deduce_type(deduction, pattern->type, argument->type);
  if (pattern->kind == ENTITY_TEMPLATE) return deduce_template(deduction, pattern->template, argument->template);
  return pattern->kind == ENTITY_CONSTANT &&
         deduce_value(deduction, pattern->code, argument->type, argument->code, deduction->is_in_users_class);
}

// A pack's binding is put aside while one element is deduced in its place.
void pack_element_start(Deduction *deduction, Entity **packs, uint32_t index) {
  for (uint32_t i = 0; i < deduction->placeholders.count; i++) {
    if (!deduction->placeholders.items[i]->is_expansion) continue;
    Entity **binding = &deduction->bindings[i];
    if (*binding && (*binding)->kind == ENTITY_PACK) packs[i] = *binding;
    *binding = packs[i] && index < packs[i]->items.count ? packs[i]->items.items[index] : NULL;
  }
}

void pack_element_finish(Deduction *deduction, Entity **packs, uint32_t index) {
  for (uint32_t i = 0; i < deduction->placeholders.count; i++) {
    if (!deduction->placeholders.items[i]->is_expansion || !deduction->bindings[i]) continue;
    if (!packs[i]) packs[i] = entity_new(deduction->env, ENTITY_PACK, NULL, NULL);
    if (index >= packs[i]->items.count) VEC_PUSH(deduction->env->arena, packs[i]->items, deduction->bindings[i]);
    deduction->bindings[i] = NULL;
  }
}

void pack_finish(Deduction *deduction, Entity **packs) {
  for (uint32_t i = 0; i < deduction->placeholders.count; i++) {
    if (packs[i]) deduction->bindings[i] = packs[i];
  }
}

bool deduce_arguments(Deduction *deduction, EntityList pattern, EntityList arguments) {
  uint32_t fixed = pattern.count && VEC_LAST(pattern)->is_expansion ? pattern.count - 1 : pattern.count;
  if (arguments.count < fixed || (fixed == pattern.count && arguments.count > fixed)) return false;
  for (uint32_t i = 0; i < fixed; i++) {
    if (arguments.items[i]->is_expansion || !deduce_argument(deduction, pattern.items[i], arguments.items[i]))
      return false;
  }
  Entity **packs = ARENA_ARRAY(deduction->env->arena, Entity *, deduction->placeholders.count);
  bool matches = true;
  for (uint32_t i = fixed; i < arguments.count && matches; i++) {
    pack_element_start(deduction, packs, i - fixed);
    matches = deduce_argument(deduction, VEC_LAST(pattern), arguments.items[i]);
    pack_element_finish(deduction, packs, i - fixed);
  }
  pack_finish(deduction, packs);
  return matches;
}

static bool deduce_function(Deduction *deduction, const Type *pattern, const Type *type) {
  if (!deduce_type(deduction, pattern->element, type->element)) return false;
  EntityList patterns = {0}, types = {0};
  Env *env = deduction->env;
  VEC_EACH (parameter, pattern->parameters) {
    Entity *entity = entity_new(env, ENTITY_TYPE, *parameter, NULL);
    int index = placeholder_index(deduction, type_referred(*parameter)->plain);
    entity->is_expansion = index >= 0 && deduction->placeholders.items[index]->is_expansion;
    VEC_PUSH(env->arena, patterns, entity);
  }
  VEC_EACH (parameter, type->parameters) VEC_PUSH(env->arena, types, type_entity(env, *parameter));
  return deduce_arguments(deduction, patterns, types);
}

// The types of the prelude's value parameters need not be those of the library, so only a user's must match.
static bool deduce_class_arguments(Deduction *deduction, const Record *pattern, const Record *record) {
  bool outer = deduction->is_in_users_class;
  deduction->is_in_users_class = !deduction->is_of_library && !type_is_of_library(record->type);
  bool matches = deduce_template(deduction, pattern->template, record->template) &&
                 deduce_arguments(deduction, pattern->arguments, record->arguments);
  deduction->is_in_users_class = outer;
  return matches;
}

static bool may_be_anything(Env *env, const Type *type) {
  if (type_may_be_any(type)) cannot_tell(env, type_doubt(env, type));
  return type_may_be_any(type);
}

bool is_toolkit_class(const Env *env, const Type *type) {
  if (type->kind != TYPE_UNKNOWN || !type->name) return false;
  return !env->lowerer->unit->missing_headers.count || type->name[0] == '_' || strstr(type->name, "::");
}

bool deduce_type(Deduction *deduction, const Type *pattern, const Type *type) {
  Env *env = deduction->env;
  if (pattern->kind == TYPE_DEPENDENT) return true;
  pattern = type_without(env, pattern, ~(unsigned)QUALIFIERS_CV);
  type = type_without(env, type, ~(unsigned)QUALIFIERS_CV);
  int index = placeholder_index(deduction, pattern->plain);
  if (index >= 0) {
    if (pattern->qualifiers & ~type->qualifiers) return may_be_anything(env, type);
    return settle(deduction, index, type_entity(env, type_without(env, type, pattern->qualifiers)));
  }
  if (!pattern->is_dependent)
    return is_toolkit_class(env, pattern) ? pattern == type : may_be_same_type(env, pattern, type);
  if (type->kind == TYPE_UNKNOWN) return may_be_anything(env, type);
  if (pattern->kind != type->kind || pattern->is_rvalue != type->is_rvalue) return false;
  if (pattern->kind != TYPE_ARRAY && pattern->qualifiers != type->qualifiers) return false;
  switch (pattern->kind) {
  case TYPE_POINTER:
  case TYPE_REFERENCE:
    return type->plain != env->lowerer->null_type && deduce_type(deduction, pattern->element, type->element);
  case TYPE_ARRAY:
  case TYPE_VECTOR:
    return deduce_type(deduction, pattern->element, type->element) &&
           deduce_value(deduction, pattern->length, type_scalar(env, SCALAR_I64), type->length, false);
  case TYPE_FUNCTION: return deduce_function(deduction, pattern, type);
  case TYPE_RECORD: return deduce_class_arguments(deduction, pattern->record, type->record);
  default: return pattern == type;
  }
}

typedef struct {
  Entity **before, **found; // bindings
  const Record *match;
  bool is_ambiguous;
} BaseSearch;

// The class itself, or else the nearest base on each path. An attempt that fails leaves nothing behind for the next.
static void search_bases(Deduction *deduction, const Type *pattern, const Type *type, BaseSearch *search) {
  Env *env = deduction->env;
  size_t count = deduction->placeholders.count;
  memcpy(deduction->bindings, search->before, count * sizeof(Entity *));
  if (deduce_type(deduction, pattern, type_qualified(env, type, pattern->qualifiers))) {
    search->is_ambiguous |= search->match && search->match != type->record;
    search->match = type->record;
    search->found = arena_copy(env->arena, deduction->bindings, count, sizeof(Entity *));
    return;
  }
  record_open(type->record);
  VEC_EACH (member, type->record->members) {
    if ((*member)->is_base)
      search_bases(deduction, pattern, type_qualified(env, (*member)->type, type->qualifiers), search);
  }
}

// What a reference or a pointer refers to may gain qualifiers, and may be a base class.
static bool deduce_referred(Deduction *deduction, const Type *pattern, const Type *type) {
  Env *env = deduction->env;
  size_t count = deduction->placeholders.count;
  if (!pattern->is_dependent) return true;
  if (pattern->kind != TYPE_RECORD || type->kind != TYPE_RECORD || type->is_dependent || !count)
    return deduce_type(deduction, pattern, type_qualified(env, type, pattern->qualifiers));
  BaseSearch search = {.before = arena_copy(env->arena, deduction->bindings, count, sizeof(Entity *))};
  search_bases(deduction, pattern, type, &search);
  memcpy(deduction->bindings, search.match ? search.found : search.before, count * sizeof(Entity *));
  return search.match && !search.is_ambiguous;
}

// Whether every parameter that the pattern could deduce was given, so that the argument may be converted.
static bool is_settled(const Deduction *deduction, const Type *pattern) {
  if (!pattern->is_dependent || pattern->kind == TYPE_DEPENDENT) return true;
  int index = placeholder_index(deduction, pattern->plain);
  if (index >= 0) return is_given(deduction, index) && deduction->bindings[index];
  index = pattern->length ? placeholder_index(deduction, pattern->length) : -1;
  if (index >= 0 && !is_given(deduction, index)) return false;
  if (!pattern->record)
    return pattern->kind != TYPE_FUNCTION && pattern->element && is_settled(deduction, pattern->element);
  VEC_EACH (argument, pattern->record->arguments) {
    if ((*argument)->kind == ENTITY_TYPE && !is_settled(deduction, (*argument)->type)) return false;
    index = (*argument)->kind == ENTITY_CONSTANT ? placeholder_index(deduction, (*argument)->code) : -1;
    if (index >= 0 && !is_given(deduction, index)) return false;
  }
  return true;
}

bool deduce_parameter(Deduction *deduction, const Type *pattern, const Type *argument, bool is_lvalue) {
  Env *env = deduction->env;
  if (is_settled(deduction, pattern)) return true;
  if (argument->kind == TYPE_UNKNOWN && type_referred(pattern)->kind != TYPE_PLACEHOLDER)
    return may_be_anything(env, argument), true;
  if (pattern->kind == TYPE_REFERENCE) {
    bool forwards = pattern->is_rvalue && pattern->element->kind == TYPE_PLACEHOLDER && !pattern->element->qualifiers;
    if (forwards && is_lvalue) return deduce_type(deduction, pattern->element, type_reference(env, argument, false));
    return deduce_referred(deduction, pattern->element, argument);
  }
  argument = type_decayed(env, argument);
  if (pattern->kind != TYPE_POINTER) return deduce_referred(deduction, pattern->plain, argument);
  // The prelude's templates stand for plain overloads, which take a null pointer.
  if (argument == env->lowerer->null_type || type_is_integer(argument)) return deduction->is_of_library;
  return argument->kind == TYPE_POINTER && deduce_referred(deduction, pattern->element, argument->element);
}

const Type *deduce_auto(Env *env, const Type *pattern, const Type *argument, bool is_lvalue) {
  Entity placeholder = {.kind = ENTITY_TYPE, .type = env->lowerer->auto_type}, *pointer = &placeholder, *binding = NULL;
  Deduction deduction = {.env = env, .placeholders = {&pointer, 1, 1}, .bindings = &binding};
  return deduce_parameter(&deduction, pattern, argument, is_lvalue) && binding ? binding->type : NULL;
}
