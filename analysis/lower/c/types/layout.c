// Where members lie, by the Itanium C++ ABI, which nvcc and hipcc follow on Linux.
#include "analysis/lower/build/notation.h"
#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/functions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"

enum { MAX_EMPTY_PARTS = 256, POINTER_BYTES = 8 };

typedef struct {
  Record *record;
  int64_t next_bit;     // where the data so far ends; in a union, 0
  int64_t extent;       // in bytes, with empty bases, and without the padding at the end
  int64_t least_size;   // that a member whose tail padding is reused needs
  bool is_packed;       // __attribute__((packed))
  uint32_t pragma_pack; // the most alignment that a member gets, or 0
} Layout;

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }

static bool has_attribute(const Layout *layout, const Member *member, AttributeKind kind) {
  return member->declaration && declared_attribute(layout->record->env, kind, member->declaration, member->declarator);
}

static bool is_packed(const Layout *layout, const Member *member) {
  return !member->is_base && (layout->is_packed || has_attribute(layout, member, ATTRIBUTE_PACKED));
}

static uint32_t member_alignment(const Layout *layout, const Member *member) {
  // Under #pragma pack, a bit-field is aligned as if `packed` were not there.
  bool loses_own = is_packed(layout, member) && !(member->width && layout->pragma_pack);
  int64_t alignment = loses_own ? 1 : type_alignment(member->type);
  if (member->declaration)
    alignment = larger(alignment, declared_alignment(layout->record->env, member->declaration, member->declarator));
  bool is_empty_base = member->is_base && member->type->record->is_empty;
  return (uint32_t)(layout->pragma_pack && !is_empty_base ? smaller(alignment, layout->pragma_pack) : alignment);
}

static void advance_to(Layout *layout, int64_t bit) {
  if (!layout->record->is_union) layout->next_bit = bit;
  layout->extent = larger(layout->extent, round_up(bit, 8) / 8);
}

// Unless it is packed, a bit-field does not cross from one word of its type into the next.
static void place_bit_field(Layout *layout, Member *member) {
  Env *env = layout->record->env;
  int64_t width = 0, word = type_size(member->type) * 8, bit = layout->next_bit;
  const Code *given = lower_constant(env, member->width, type_scalar(env, SCALAR_I64));
  if (!require_number(env, given, &width) || width < 0 || width > word || !type_is_integer(member->type)) {
    layout->record->is_uncertain = true;
    return;
  }
  bool may_cross = layout->pragma_pack || is_packed(layout, member);
  if (width == 0 || (!may_cross && bit % word + width > word)) bit = round_up(bit, word);
  member->offset = bit / 8;
  member->bit_offset = (uint32_t)(bit % 8);
  member->bit_width = (uint32_t)width;
  advance_to(layout, bit + width);
}

// An access to a bit-field touches the word of its type, but not the bytes of a member outside its run of bit-fields.
static void choose_unit(Record *record, uint32_t index, int64_t run_start) {
  Member *field = record->members.items[index];
  int64_t word = type_size(field->type), first_bit = field->offset * 8 + field->bit_offset;
  int64_t own_end = round_up(first_bit + field->bit_width, 8) / 8, run_end = record->data_size;
  for (uint32_t i = index + 1; i < record->members.count && !record->is_union; i++) {
    const Member *next = record->members.items[i];
    if (next->bit_width || next->offset < own_end) continue;
    run_end = next->offset;
    break;
  }
  int64_t start = larger(field->offset / word * word, run_start), end = smaller(round_up(own_end, word), run_end);
  if (end - start > (int64_t)sizeof(uint64_t)) start = field->offset, end = own_end;
  record->is_uncertain |= end - start > (int64_t)sizeof(uint64_t);
  field->offset = start;
  field->bit_offset = (uint32_t)(first_bit - start * 8);
  field->unit_size = (uint32_t)smaller(end - start, sizeof(uint64_t));
}

static void choose_units(Record *record) {
  int64_t run_start = 0;
  for (uint32_t i = 0; i < record->members.count; i++) {
    if (!record->members.items[i]->bit_width) continue;
    if (i == 0 || !record->members.items[i - 1]->bit_width) run_start = record->members.items[i]->offset;
    choose_unit(record, i, run_start);
  }
}

static bool collides(const Record *record, const Record *inner, int64_t offset) {
  VEC_EACH (part, inner->empty_parts) {
    VEC_EACH (placed, record->empty_parts) {
      if (placed->record == part->record && placed->offset == offset + part->offset) return true;
    }
  }
  return false;
}

static void add_empty_parts(Record *record, const Record *inner, int64_t offset) {
  VEC_EACH (part, inner->empty_parts) {
    if (record->empty_parts.count < MAX_EMPTY_PARTS)
      VEC_PUSH(record->env->arena, record->empty_parts, (EmptyPart){part->record, offset + part->offset});
  }
}

// A base or a [[no_unique_address]] member takes no room if it is empty, and otherwise none for its tail padding.
static void place_object(Layout *layout, Member *member, int64_t size, uint32_t alignment) {
  Record *record = layout->record, *inner = type_innermost(member->type)->record;
  bool overlaps =
      member->type->record && (member->is_base || has_attribute(layout, member, ATTRIBUTE_NO_UNIQUE_ADDRESS));
  bool is_empty = overlaps && inner->is_empty;
  int64_t next = round_up(layout->next_bit, (int64_t)alignment * 8) / 8, offset = is_empty ? 0 : next;
  while (inner && !record->is_union && collides(record, inner, offset)) offset = larger(next, offset + alignment);
  member->offset = offset;
  if (inner && inner != record) add_empty_parts(record, inner, offset);
  record->is_empty &= is_empty;
  if (is_empty) {
    layout->next_bit = round_up(layout->next_bit, 8);
    layout->extent = larger(layout->extent, offset + size);
    return;
  }
  advance_to(layout, (offset + (overlaps ? inner->data_size : size)) * 8);
  if (overlaps && member != VEC_LAST(record->members)) inner->lends_padding = true;
  if (!member->is_base) layout->least_size = larger(layout->least_size, offset + size);
}

// What a member makes of the class that holds it.
static void inherit_traits(Record *record, const Member *member) {
  const Record *inner = type_innermost(member->type)->record;
  record->is_uncertain |= type_uncertain_part(member->type) || (inner && !inner->size);
  record->needs_construction |= member->initializer || (inner && inner->needs_construction);
  record->is_non_pod |= member->is_base || member->type->kind == TYPE_REFERENCE || (inner && inner->is_non_pod);
  record->has_destructor |= inner && inner->has_destructor && !record->is_union;
  record->has_virtual |= member->is_base && inner && inner->has_virtual;
}

static void place_member(Layout *layout, Member *member) {
  Record *record = layout->record;
  Env *env = record->env;
  if (!member->type) member->type = apply_declarator(env, specified_type(env, member->declaration), member->declarator);
  member->is_displaced = record->is_uncertain && layout->extent && !record->is_empty;
  int64_t size = type_size(member->type);
  inherit_traits(record, member);
  if (!size && member->type->length && !require_number(env, type_size_code(env, member->type), &size))
    record->is_uncertain = true;
  if (size < 0 || size > INT64_C(1) << 46 || layout->next_bit > INT64_C(1) << 50) size = 0, record->is_uncertain = true;
  uint32_t alignment = member_alignment(layout, member);
  if (alignment > record->alignment && !member->is_padding) record->alignment = alignment;
  if (member->width)
    place_bit_field(layout, member);
  else
    place_object(layout, member, size, alignment);
  record->is_empty &= !member->bit_width;
}

// The compiler knows where a packed member lies, and does not count on its type's alignment.
static void note_packing(Record *record) {
  VEC_EACH (item, record->members) {
    Member *member = *item;
    int64_t bits = member->offset | record->alignment, alignment = bits & -bits;
    if (member->bit_width) alignment = record->alignment;
    if (!member->is_base && alignment < type_alignment(member->type))
      member->type = type_aligned(record->env, member->type, (uint32_t)alignment);
  }
}

// An attribute of the record stands before its body or just after it.
static const Attribute *record_attribute(const Record *record, AttributeKind kind) {
  const Node *body = field_of(record->node, "body");
  if (!body) return NULL;
  const Attribute *found = find_attribute(record->env, kind, record->node->first, body->first);
  return found ? found : find_attribute(record->env, kind, body->end, body->end);
}

static uint32_t record_alignment(const Record *record) {
  const Node *body = field_of(record->node, "body");
  if (!body) return 0;
  return (uint32_t)larger(alignment_among(record->env, record->node->first, body->first),
                          alignment_among(record->env, body->end, body->end));
}

// The first base with virtual functions. It comes first, and its pointer to their table serves the whole object.
static Member *primary_base(const Record *record) {
  VEC_EACH (member, record->members) {
    if (!(*member)->is_base) break;
    record_layout((*member)->type->record);
    if ((*member)->type->record->has_virtual) return *member;
  }
  return NULL;
}

static void place_members(Layout *layout) {
  Record *record = layout->record;
  Member *primary = primary_base(record);
  record->is_empty = !record->has_virtual;
  if (primary) {
    place_member(layout, primary);
  } else if (record->has_virtual) {
    advance_to(layout, (int64_t)POINTER_BYTES * 8);
    uint32_t alignment = layout->is_packed ? 1 : layout->pragma_pack ? layout->pragma_pack : POINTER_BYTES;
    record->alignment = (uint32_t)larger(record->alignment, smaller(alignment, POINTER_BYTES));
  }
  for (uint32_t i = 0; i < record->members.count; i++) {
    if (record->members.items[i] != primary) place_member(layout, record->members.items[i]);
  }
  record->is_empty &= !record->is_uncertain;
  if (record->is_empty) VEC_PUSH(record->env->arena, record->empty_parts, (EmptyPart){record, 0});
}

static void lay_out(Record *record) {
  Env *env = record->env;
  Layout layout = {.record = record, .is_packed = record_attribute(record, ATTRIBUTE_PACKED)};
  layout.pragma_pack = (uint32_t)attribute_number(env, record_attribute(record, ATTRIBUTE_PRAGMA_PACK), 0);
  record->alignment = (uint32_t)larger(larger(record->alignment, 1), record_alignment(record));
  place_members(&layout);
  record->data_size = larger(layout.extent, 1);
  record->size = round_up(larger(record->data_size, layout.least_size), record->alignment);
  VEC_EACH (constructor, record->constructors)
    record->needs_construction |= !(*constructor)->is_defaulted && !(*constructor)->is_deleted;
  record->is_non_pod |= record->needs_construction || record->has_destructor || record->has_virtual;
  if (!record->is_non_pod) record->data_size = record->size;
  choose_units(record);
  note_packing(record);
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
  Validity outer = validity_open(record->env);
  lay_out(record);
  validity_close(record->env, outer);
  lowering_leave(lowerer);
}
