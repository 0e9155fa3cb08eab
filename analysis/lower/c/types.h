// types.h: the types of the C family and their layout. Types are interned, so equal types are equal pointers.
// Bad input: a type that nothing declares is TYPE_UNKNOWN. It is kept in 8 bytes, but its layout is not certain.
#pragma once
#include "analysis/lower/c/context.h"

typedef enum {
  TYPE_UNKNOWN, // without a name, the type of what could not be understood
  TYPE_VOID,
  TYPE_NUMBER,
  TYPE_ENUM,
  TYPE_POINTER,
  TYPE_REFERENCE,
  TYPE_ARRAY,
  TYPE_VECTOR, // OpenCL's
  TYPE_RECORD,
  TYPE_FUNCTION,
  TYPE_PLACEHOLDER, // `auto`, or a template parameter in a pattern
  TYPE_DEPENDENT,   // in a pattern, a type from which nothing can be deduced
} TypeKind;

enum {
  QUALIFIER_CONST = 1,
  QUALIFIER_VOLATILE = 2,
  QUALIFIER_GLOBAL = 4, // OpenCL's address spaces
  QUALIFIER_SHARED = 8,
  QUALIFIER_CONSTANT = 16,
  QUALIFIERS_CV = QUALIFIER_CONST | QUALIFIER_VOLATILE,
};

typedef VEC(const Type *) TypeList;

struct Type {
  TypeKind kind;
  unsigned qualifiers; // an array has its element's
  const Type *plain;   // without them
  const char *name;
  Scalar scalar;       // that carries its values; SCALAR_VOID for what lives only in memory
  const Type *element; // of a pointer, reference, array or vector; a function's result; an enum's number type
  const Code *length;  // of an array or vector, an i64 that may hold symbols; NULL if not given
  TypeList parameters;
  uint32_t nesting; // of pointers, arrays and functions
  Record *record;
  Env *enumerators;
  bool is_half;      // two bytes in memory, and a float as a value
  bool is_rvalue;    // &&
  bool is_dependent; // holds a placeholder
};

// A data member or a base class.
typedef struct {
  const char *name; // NULL for a base and for an unnamed struct or union
  const Type *type;
  int64_t offset;
  uint32_t bit_offset, bit_width; // of a bit-field, in the word of its type at `offset`
  const Node *declaration, *declarator, *initializer, *width;
  bool is_base, is_mutable;
  bool is_padding;   // an unnamed bit-field
  bool is_displaced; // it follows something of unknown size
  bool in_pack;      // of a closure: one element of a captured pack
} Member;

typedef VEC(Member *) MemberList;

// A struct, class, union or closure. It is read in two steps, each on demand: its names, then its layout.
struct Record {
  const Type *type;
  const char *name;
  Env *outer;       // where `node` is read
  const Node *node; // its specifier with the body; NULL while it is only declared
  Template *template;
  EntityList arguments; // of `template`, with packs spread out
  // record_open sets these.
  Env *env;
  MemberList members; // the bases first
  uint32_t ancestors; // counted once for each path
  CallableList constructors, conversions;
  bool is_union, is_closure, has_virtual, has_destructor, has_friends;
  bool needs_object; // a closure with a list of captures
  bool is_unlike_c;  // no C struct could be written so, which frees its tail padding
  bool is_uncertain; // a part of it could not be read, so it may have other members and another size
  // record_layout sets these.
  bool is_laid_out, needs_construction;
  int64_t size, data_size; // a derived class may use what lies between the two
  uint32_t alignment;
};

void types_start(Lowerer *lowerer);
static inline const Type *type_scalar(const Env *env, Scalar scalar) { return env->lowerer->scalars[scalar]; }
// A type that is equal only to itself.
Type *type_unique(const Env *env, TypeKind kind, const char *name);
const Type *type_unknown(const Env *env, const char *name);
const Type *type_qualified(const Env *env, const Type *type, unsigned added);
const Type *type_without(const Env *env, const Type *type, unsigned removed);
const Type *type_pointer(const Env *env, const Type *element);
const Type *type_reference(const Env *env, const Type *element, bool is_rvalue);
const Type *type_array(const Env *env, const Type *element, const Code *length);
const Type *type_vector(const Env *env, const Type *element, const Code *length);
const Type *type_function(const Env *env, const Type *result, TypeList parameters);
// As a parameter receives it: arrays and functions become pointers, and qualifiers go.
const Type *type_decayed(const Env *env, const Type *type);
const Type *type_promoted(const Env *env, const Type *type);
// The usual arithmetic conversions.
const Type *type_common(const Env *env, const Type *a, const Type *b);

static inline const Type *type_referred(const Type *type) {
  return type->kind == TYPE_REFERENCE ? type->element : type;
}
static inline bool type_is_arithmetic(const Type *type) { return type->kind == TYPE_NUMBER || type->kind == TYPE_ENUM; }
static inline bool type_is_integer(const Type *type) {
  return type_is_arithmetic(type) && !scalar_is_float(type->scalar);
}
static inline bool type_is_aggregate(const Type *type) {
  return type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY;
}
const Type *type_innermost(const Type *type);
// The number of elements; -1 if it is not a known number.
int64_t type_length(const Type *type);
// 0 if it is not a known number.
int64_t type_size(const Type *type);
const Code *type_size_code(const Env *env, const Type *type);
uint32_t type_alignment(const Type *type);
// NULL, or the type that keeps the layout of this one from being known.
const Type *type_uncertain_part(const Type *type);
const char *type_text(Arena *arena, const Type *type);

// records.c
Record *record_new(Env *outer, const char *name);
void record_open(Record *record);
void record_layout(Record *record);
// The data member of this name, also in a base or an unnamed member. Its offset in `record` is added to *offset.
const Member *record_find_member(Record *record, const char *name, int64_t *offset);
// Whether `base` is `record` or one of its bases. Its offset is added to *offset.
bool record_derives_from(Record *record, const Record *base, int64_t *offset);
