#include "analysis/lower/build/notation.h"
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

static void add_bases(Record *record, const Node *clause) {
  EACH_NAMED(name, clause) {
    if (!is_name(record->outer, name)) continue;
    EnvList scopes = expansion_scopes(record->outer, name, starts_with(record->outer, name->next, "..."));
    VEC_EACH (scope, scopes) {
      const Type *base = resolve_type(*scope, name)->plain;
      int64_t offset = 0;
      bool is_usable = base->record && !base->is_dependent && !record_derives_from(base->record, record, &offset);
      is_usable = is_usable && record->ancestors + base->record->ancestors < MAX_ANCESTORS;
      if (is_usable) record->ancestors += base->record->ancestors + 1;
      if (is_usable) add_member(record, (Member){.type = base, .is_base = true});
      record->is_uncertain |= !is_usable || base->record->is_uncertain;
    }
  }
  if (has_token(record->outer, clause, "virtual")) record->is_uncertain = true;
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
  EACH_CHILD(declarator, node) {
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

// The grammar wants a name in `int : 3;`, so the colon and the width come as an error or after a missing name.
static const Node *padding_width(const Env *env, const Node *node) {
  const Node *declarator = field_of(node, "declarator"), *clause = last_named(node);
  bool is_unnamed = !declarator || declarator->first == declarator->end;
  return node->broken && is_unnamed && starts_with(env, clause, ":") && named_count(clause) == 1 ? first_named(clause)
                                                                                                 : NULL;
}

static void add_declaration(Record *record, const Node *node) {
  Env *env = record->env;
  NodeKind kind = kind_of(env, node);
  bool is_field = kind == NODE_field_declaration && !has_token(env, node, "static");
  bool may_hide_field = kind == NODE_OTHER || (is_field && !function_part(env, field_of(node, "declarator")));
  if (is_field && padding_width(env, node)) {
    add_member(record, (Member){.declaration = node, .width = padding_width(env, node), .is_padding = true});
    return;
  }
  if (node->broken && may_hide_field) record->is_uncertain = true;
  if (has_token(env, node, "virtual")) record->has_virtual = true;
  if (is_field)
    add_fields(record, node);
  else
    declare(env, node);
}

void record_open(Record *record) {
  if (record->env) return;
  Lowerer *lowerer = record->outer->lowerer;
  bool is_within_limits = lowering_enter(lowerer);
  uint32_t errors = lowerer->errors;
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
    bool is_public = kind_of(env, record->node) != NODE_class_specifier;
    EACH_NAMED(node, field_of(record->node, "body")) {
      uint32_t count = record->members.count;
      if (node_is(node, "access_specifier")) is_public = starts_with(env, node, "public");
      add_declaration(record, node);
      record->is_unlike_c |= !is_public && record->members.count > count;
    }
  }
  lowerer->errors = errors;
  if (is_within_limits) lowering_leave(lowerer);
}

typedef struct {
  Record *record;
  int64_t next_bit, end_bit, least_size;
  bool is_packed;
} Layout;

static bool is_empty(const Record *record) {
  VEC_EACH (member, record->members) {
    if (!(*member)->is_base || !is_empty((*member)->type->record)) return false;
  }
  return !record->has_virtual;
}

// A bit-field starts a new word of its type only if it would cross into one.
static void place_bit_field(Layout *layout, Member *member) {
  Env *env = layout->record->env;
  int64_t width = 0, word = type_size(member->type) * 8;
  const Code *given = lower_constant(env, member->width, type_scalar(env, SCALAR_I64));
  if (!require_number(env, given, &width) || width < 0 || width > word || !type_is_integer(member->type)) {
    layout->record->is_uncertain = true;
    return;
  }
  if (width == 0 || layout->next_bit % word + width > word) {
    layout->record->is_uncertain |= layout->is_packed && width;
    layout->next_bit = round_up(layout->next_bit, word);
  }
  member->offset = layout->next_bit / word * (word / 8);
  member->bit_offset = (uint32_t)(layout->next_bit % word);
  member->bit_width = (uint32_t)width;
  layout->next_bit += width;
}

static uint32_t member_alignment(const Layout *layout, const Member *member) {
  Env *env = layout->record->env;
  if (member->is_padding) return 1;
  uint32_t alignment = layout->is_packed && !member->is_base ? 1 : type_alignment(member->type);
  if (!member->declaration) return alignment;
  if (declared_attribute(env, ATTRIBUTE_PACKED, member->declaration, member->declarator)) alignment = 1;
  const Attribute *given = declared_attribute(env, ATTRIBUTE_ALIGN, member->declaration, member->declarator);
  uint32_t asked = (uint32_t)attribute_number(env, given, 0);
  return asked > alignment ? asked : alignment;
}

static void place_member(Layout *layout, Member *member) {
  Record *record = layout->record;
  Env *env = record->env;
  if (!member->type) member->type = apply_declarator(env, specified_type(env, member->declaration), member->declarator);
  member->is_displaced = record->is_uncertain && layout->end_bit;
  int64_t size = type_size(member->type);
  uint32_t alignment = member_alignment(layout, member);
  const Record *inner = type_innermost(member->type)->record;
  if (type_uncertain_part(member->type) || (inner && !inner->size)) record->is_uncertain = true;
  if (!size && member->type->length && !require_number(env, type_size_code(env, member->type), &size))
    record->is_uncertain = true;
  if (size < 0 || size > INT64_C(1) << 46 || layout->next_bit > INT64_C(1) << 50) size = 0, record->is_uncertain = true;
  if (member->initializer || (inner && inner->needs_construction)) record->needs_construction = true;
  if (member->is_base || (inner && inner->is_unlike_c)) record->is_unlike_c = true;
  if (inner && inner->has_destructor) record->has_destructor = true;
  if (alignment > record->alignment) record->alignment = alignment;
  if (record->is_union) layout->next_bit = 0;
  if (member->width) {
    place_bit_field(layout, member);
  } else if (!member->is_base || !inner || !is_empty(inner)) {
    member->offset = round_up(layout->next_bit, (int64_t)alignment * 8) / 8;
    layout->next_bit = (member->offset + (member->is_base && inner ? inner->data_size : size)) * 8;
    layout->least_size = member->offset + size > layout->least_size ? member->offset + size : layout->least_size;
  }
  if (layout->next_bit > layout->end_bit) layout->end_bit = layout->next_bit;
}

// An attribute of the record stands before its body or just after it.
static const Attribute *record_attribute(const Record *record, AttributeKind kind) {
  const Node *body = field_of(record->node, "body");
  if (!body) return NULL;
  const Attribute *found = find_attribute(record->env, kind, record->node->first, body->first);
  return found ? found : find_attribute(record->env, kind, body->end, body->end);
}

static bool has_virtual_base(const Record *record) {
  VEC_EACH (member, record->members) {
    const Record *base = (*member)->is_base ? (*member)->type->record : NULL;
    if (base && (base->has_virtual || has_virtual_base(base))) return true;
  }
  return false;
}

void record_layout(Record *record) {
  if (record->is_laid_out) return;
  record_open(record);
  if (record->is_laid_out) return;
  record->is_laid_out = true;
  Lowerer *lowerer = record->env->lowerer;
  if (!lowering_enter(lowerer)) {
    VEC_EACH (member, record->members) (*member)->type = (*member)->type ? (*member)->type : lowerer->unknown_type;
    record->is_uncertain = true;
    return;
  }
  uint32_t errors = lowerer->errors;
  Layout layout = {.record = record, .is_packed = record_attribute(record, ATTRIBUTE_PACKED)};
  uint32_t least = 1;
  if (record->has_virtual && !has_virtual_base(record)) layout.next_bit = layout.end_bit = 64, least = 8;
  uint32_t asked = (uint32_t)attribute_number(record->env, record_attribute(record, ATTRIBUTE_ALIGN), 0);
  if (asked > least) least = asked;
  if (least > record->alignment) record->alignment = least;
  for (uint32_t i = 0; i < record->members.count; i++) place_member(&layout, record->members.items[i]);
  record->data_size = round_up(layout.end_bit ? layout.end_bit : 8, 8) / 8;
  record->size =
      round_up(record->data_size > layout.least_size ? record->data_size : layout.least_size, record->alignment);
  VEC_EACH (constructor, record->constructors) record->needs_construction |= !(*constructor)->is_defaulted;
  record->is_unlike_c |= record->needs_construction || record->has_destructor || record->has_virtual;
  if (!record->is_unlike_c) record->data_size = record->size;
  lowerer->errors = errors;
  lowering_leave(lowerer);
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
