// A bit-field is read by loading its unit and shifting, and written by loading, merging and storing the whole unit.
#include "analysis/lower/c/expressions.h"

// What the unit is held in.
static Scalar word_type(const Member *field) {
  uint32_t size = 1;
  while (size < field->unit_size) size *= 2;
  return scalar_integer(size, false);
}

// A unit that is no whole word is moved in aligned pieces. This is the one that starts `at` bytes in.
static Value piece_at(Env *env, Value place, uint32_t at) {
  const Member *field = place.bit_field;
  uint32_t size = sizeof(uint64_t);
  while (size > field->unit_size - at || (field->offset + at) % size) size /= 2;
  return value_part(env, place, type_scalar(env, scalar_integer(size, false)), at);
}

static const Code *shifted(Env *env, Op op, const Code *code, int64_t bits) {
  return code_binary(env->arena, op, code->type, code, code_integer(env->arena, SCALAR_I32, bits));
}

static const Code *masked(Env *env, const Code *code, uint64_t mask) {
  return code_binary(env->arena, OP_AND, code->type, code, code_integer(env->arena, code->type, (int64_t)mask));
}

// `place` must be pinned.
static const Code *load_unit(Env *env, Value place) {
  Scalar word = word_type(place.bit_field);
  const Code *unit = NULL;
  for (uint32_t at = 0; at < place.bit_field->unit_size;) {
    Value piece = piece_at(env, place, at);
    const Code *bits = code_cast(env->arena, word, value_read(env, piece).code);
    unit = unit ? code_binary(env->arena, OP_OR, word, unit, shifted(env, OP_SHIFT_LEFT, bits, (int64_t)at * 8)) : bits;
    at += (uint32_t)type_size(piece.type);
  }
  return unit;
}

// An enum without a base or a negative value is unsigned here.
static bool is_signed(const Type *type) {
  return scalar_is_signed(type->scalar) &&
         (type->kind != TYPE_ENUM || type->has_fixed_base || type->is_scoped || type->plain->has_negative);
}

// A signed field is shifted to the top of the word and down again, which extends its sign.
static const Code *extracted(Env *env, Value place, const Code *word, uint32_t offset) {
  uint32_t width = place.bit_field->bit_width, size = scalar_size(word->type);
  int64_t spare = size * 8 - width;
  const Code *bits = is_signed(place.type)
                         ? shifted(env, OP_SHIFT_RIGHT,
                                   code_cast(env->arena, scalar_integer(size, true),
                                             shifted(env, OP_SHIFT_LEFT, word, spare - offset)),
                                   spare)
                         : masked(env, shifted(env, OP_SHIFT_RIGHT, word, offset), UINT64_MAX >> (64 - width));
  return code_cast(env->arena, place.type->scalar, bits);
}

const Code *load_bit_field(Env *env, Value place) {
  CodeList steps = {0};
  place = value_pin(env, &steps, place);
  return code_after(env, steps, extracted(env, place, load_unit(env, place), place.bit_field->bit_offset));
}

const Code *bit_field_value(Env *env, Value place, const Code *code) {
  return extracted(env, place, code_cast(env->arena, word_type(place.bit_field), code), 0);
}

const Code *store_bit_field(Env *env, Value place, const Code *code) {
  const Member *field = place.bit_field;
  CodeList steps = {0};
  Scalar word = word_type(field);
  uint64_t mask = UINT64_MAX >> (64 - field->bit_width) << field->bit_offset;
  code = hold(env, &steps, code_cast(env->arena, word, code));
  place = value_pin(env, &steps, place);
  code = masked(env, shifted(env, OP_SHIFT_LEFT, code, field->bit_offset), mask);
  code = hold(env, &steps, code_binary(env->arena, OP_OR, word, masked(env, load_unit(env, place), ~mask), code));
  for (uint32_t at = 0; at < field->unit_size;) {
    Value piece = piece_at(env, place, at);
    emit(env, &steps,
         value_store(env, piece,
                     code_cast(env->arena, piece.type->scalar,
                               at ? shifted(env, OP_SHIFT_RIGHT, code, (int64_t)at * 8) : code)));
    at += (uint32_t)type_size(piece.type);
  }
  return code_after(env, steps, NULL);
}

const Type *bit_field_promoted(const Env *env, Value place) {
  uint32_t width = place.bit_field->bit_width;
  if (place.type->kind != TYPE_NUMBER || width > 32) return place.type;
  return type_scalar(env, width < 32 || is_signed(place.type) ? SCALAR_I32 : SCALAR_U32);
}
