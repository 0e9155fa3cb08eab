#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/templates.h"

enum { MAX_ANCESTORS = 512 };

Record *record_new(Env *outer, const char *name) {
  Record *record = ARENA_NEW(outer->arena, Record);
  Type *type = type_unique(outer, TYPE_RECORD, name);
  type->record = record;
  *record = (Record){.type = type, .name = name, .outer = outer};
  return record;
}

static Member *add_member(Record *record, Member model) {
  Member *member = arena_copy(record->env->arena, &model, 1, sizeof model);
  VEC_PUSH(record->env->arena, record->members, member);
  return member;
}

static void add_base(Record *record, const Type *base, Member model) {
  bool is_usable = base->record && !base->is_dependent && !record_derives_from(base->record, record, &(int64_t){0});
  if (!is_usable || record->ancestors + base->record->ancestors >= MAX_ANCESTORS) {
    record->is_uncertain = true;
    if (base->doubt) record->doubt = base->doubt, record->is_undecided = true;
    return;
  }
  record->ancestors += base->record->ancestors + 1;
  model.type = base;
  add_member(record, model);
  record->is_uncertain |= base->record->is_uncertain;
  if (base->record->is_undecided) record->doubt = base->record->doubt, record->is_undecided = true;
}

static void add_bases(Record *record, const Node *clause) {
  Env *env = record->outer;
  const Member usual = {.is_base = true, .is_private = kind_of(env, record->node) == NODE_class_specifier};
  Member model = usual;
  bool is_virtual = false;
  EACH_CHILD(part, clause) {
    if (kind_of(env, part) == NODE_access_specifier) model.is_private = !starts_with(env, part, "public");
    is_virtual |= starts_with(env, part, "virtual");
    if (!is_name(env, part)) continue;
    // Where a virtual base lies depends on the whole object, so it is left out, as an undeclared one is.
    record->is_uncertain |= is_virtual;
    model.is_dependent = may_be_dependent(env, part);
    EnvList scopes = is_virtual ? (EnvList){0} : expansion_scopes(env, part, starts_with(env, part->next, "..."));
    VEC_EACH (scope, scopes) add_base(record, resolve_type(*scope, part)->plain, model);
    model = usual;
    is_virtual = false;
  }
}

static void bind_field(Env *env, const char *name) {
  bind_name(env, name, entity_new(env, ENTITY_FIELD, env->record->type, NULL));
}

static void bind_unnamed_members(Env *env, Record *inner) {
  record_open(inner);
  VEC_EACH (member, inner->members) {
    if ((*member)->name)
      bind_field(env, (*member)->name);
    else if ((*member)->type && (*member)->type->record)
      bind_unnamed_members(env, (*member)->type->record);
  }
}

static void add_fields(Record *record, const Node *node) {
  Env *env = record->env;
  const Node *specifier = field_of(node, "type");
  const Type *defined = field_of(specifier, "body") ? declare_tag(env, specifier) : NULL;
  if (!field_of(node, "declarator")) {
    if (defined && defined->record && !field_of(specifier, "name")) {
      add_member(record, (Member){.type = defined});
      bind_unnamed_members(env, defined->record);
    } else if (!defined) {
      declare(env, specifier);
    }
  }
  const Node *previous = NULL;
  EACH_CHILD(declarator, node) {
    if (kind_of(env, declarator) == NODE_bitfield_clause && !in_field(previous, "declarator"))
      add_member(record, (Member){.declaration = node, .width = first_named(declarator), .is_padding = true});
    previous = declarator;
    if (!in_field(declarator, "declarator")) continue;
    if (function_part(env, declarator)) {
      declare_function(env, node, declarator, NULL);
      continue;
    }

    const char *name = text_of(env, declarator_name(env, declarator));
    Member *member = add_member(record, (Member){.name = name, .declaration = node, .declarator = declarator});
    member->initializer = initializer_of(env, declarator);
    member->width = kind_of(env, declarator->next) == NODE_bitfield_clause ? first_named(declarator->next) : NULL;
    member->is_mutable = has_token(env, node, "mutable");
    bind_field(env, name);
  }
}

static void add_declaration(Record *record, const Node *node) {
  Env *env = record->env;
  NodeKind kind = kind_of(env, node);
  bool is_field = kind == NODE_field_declaration && !has_token(env, node, "static");
  bool may_hide_field = kind == NODE_OTHER || (is_field && !function_part(env, field_of(node, "declarator")));

  if (may_hide_field && node->broken) record->is_uncertain = true;
  if (has_token(env, node, "virtual")) record->has_virtual = true;
  uint32_t bindings = env->lowerer->binding_count + record->constructors.count + record->conversions.count;
  if (is_field)
    add_fields(record, node);
  else
    declare(env, node);
  if (!node->broken || bindings != env->lowerer->binding_count + record->constructors.count + record->conversions.count)
    return;
  // It may be a method, whose name is the first that a parenthesis follows.
  for (const Token *token = env->source->tokens + node->first; token + 1 < env->source->tokens + node->end; token++) {
    if (token[1].text[0] != '(') continue;
    if (token->kind == TOKEN_NAME) declare_unreadable(env, node, token->text);
    return;
  }
}

void record_open(Record *record) {
  if (record->env) return;
  Lowerer *lowerer = record->outer->lowerer;
  bool is_within_limits = lowering_enter(lowerer);
  Validity outer = validity_open(record->outer);
  record->env = env_new(record->outer);
  if (is_within_limits && record->template && !record->type->is_dependent) choose_class_definition(record);
  record->env = env_new(record->outer);
  record->env->record = record;
  record->is_uncertain = !record->node || !is_within_limits;
  if (!record->is_uncertain) {
    Env *env = record->env;
    record->is_union = kind_of(env, record->node) == NODE_union_specifier;
    if (field_of(record->node, "name")) bind_tag(env, record->name, entity_new(env, ENTITY_TYPE, record->type, NULL));
    add_bases(record, child_of_kind(env, record->node, NODE_base_class_clause));
    record->is_reading_private = kind_of(env, record->node) == NODE_class_specifier;
    EACH_NAMED(node, field_of(record->node, "body")) {
      uint32_t count = record->members.count;
      if (kind_of(env, node) == NODE_access_specifier) record->is_reading_private = !starts_with(env, node, "public");
      add_declaration(record, node);
      record->is_non_pod |= record->is_reading_private && record->members.count > count;
    }
    record->is_reading_private = false;
  }
  validity_close(record->env, outer);
  if (is_within_limits) lowering_leave(lowerer);
}

// A class template that is only declared is incomplete on purpose, but a missing header may define a plain struct.
const char *record_doubt(Record *record) {
  record_open(record);
  if (record->doubt || !record->is_uncertain) return record->doubt;
  const Unit *unit = record->env->lowerer->unit;
  if (!record->node && (record->template || !unit->missing_headers.count)) return NULL;
  return arena_printf(record->env->arena, "the type `%s` is %s", record->type->name,
                      record->node ? "only partly known" : "not defined");
}

const char *type_doubt(const Env *env, const Type *type) {
  if (type->record) return record_doubt(type->record);
  if (type->kind != TYPE_UNKNOWN || type->doubt) return type->doubt;
  return type->name ? arena_printf(env->arena, "the type `%s` is not declared", type->name)
                    : "a type is not understood";
}

void check_access(Env *env, Record *private_to) {
  if (!private_to || !in_trial(env)) return;
  for (const Env *scope = env; scope; scope = scope->parent) {
    if (scope->record && record_derives_from(scope->record, private_to, &(int64_t){0})) return;
  }
  if (private_to->declares_friends)
    cannot_tell(env, arena_printf(env->arena, "it is not checked who is a friend of `%s`", private_to->name));
  else
    ill_formed(env);
}

void check_base_access(Env *env, Record *record, const Record *base) {
  if (!in_trial(env)) return;
  VEC_EACH (member, record->members) {
    if (!(*member)->is_base || !record_derives_from((*member)->type->record, base, &(int64_t){0})) continue;
    check_access(env, (*member)->is_private ? record : NULL);
    check_base_access(env, (*member)->type->record, base);
    return;
  }
}

const Member *record_find_member(Record *record, const char *name, int64_t *offset) {
  record_layout(record);
  VEC_EACH (member, record->members) {
    if ((*member)->name != name) continue;
    *offset += (*member)->offset;
    return (*member)->type ? *member : NULL;
  }
  VEC_EACH (member, record->members) {
    Record *inner = !(*member)->name && (*member)->type ? (*member)->type->record : NULL;
    const Member *found = inner ? record_find_member(inner, name, offset) : NULL;
    if (!found) continue;
    *offset += (*member)->offset;
    return found;
  }
  return NULL;
}

bool record_derives_from(Record *record, const Record *base, int64_t *offset) {
  if (record == base) return true;
  record_open(record);
  VEC_EACH (member, record->members) {
    if (!(*member)->is_base || !record_derives_from((*member)->type->record, base, offset)) continue;
    record_layout(record);
    *offset += (*member)->offset;
    return true;
  }
  return false;
}
