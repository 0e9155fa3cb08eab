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
  // Times an alignment that replaces the type's own: an aligned typedef's, or a packed member's.
  QUALIFIER_ALIGNED = 32,
  QUALIFIERS_ALIGNED = -QUALIFIER_ALIGNED,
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
  Entity *entity;       // see type_entity
  const char *doubt;    // of an unknown type, if a choice that could not be made is why
  uint32_t stored_size; // of a number, if it is not its scalar's
  bool is_half;         // two bytes in memory, and a float as a value
  bool is_scoped;       // enum class
  bool has_fixed_base;  // enum E : short
  bool has_negative;    // enumerator
  bool is_rvalue;       // &&
  bool is_dependent;    // holds a placeholder
};

// A data member or a base class.
typedef struct {
  const char *name; // NULL for a base and for an unnamed struct or union
  const Type *type;
  int64_t offset;
  // A bit-field lies in the `unit_size` bytes at `offset`, and each access to it touches them all.
  uint32_t bit_offset, bit_width, unit_size;
  const Node *declaration, *declarator, *initializer, *width;
  bool is_base, is_mutable;
  bool is_private;   // a base that is not public
  bool is_dependent; // a base that is named through a template parameter, so plain names are not sought in it
  bool is_padding;   // an unnamed bit-field
  bool is_displaced; // it follows something of unknown size
  bool in_pack;      // of a closure: one element of a captured pack
} Member;

typedef VEC(Member *) MemberList;

// An empty class within an object. Two of one class may not share an address.
typedef struct {
  const Record *record;
  int64_t offset;
} EmptyPart;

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
  Callable *destructor; // if it declares one
  bool is_union, is_closure, has_virtual;
  bool has_destructor; // that does something, or whose members' do
  bool defines_friends, declares_friends;
  bool is_reading_private; // while it is opened
  bool needs_object;       // a closure with a list of captures
  bool is_non_pod;         // in the ABI's sense, so a derived class may use its tail padding
  bool is_uncertain;       // a part of it could not be read, so it may have other members and another size
  const char *doubt;       // why its definition or a base could not be chosen
  bool is_undecided;       // and that is an open choice in the sense of mark_undecided
  // record_layout sets these.
  bool is_laid_out, needs_construction, is_empty;
  bool lends_padding; // another class has put a member in its tail padding
  VEC(EmptyPart) empty_parts;
  int64_t size, data_size; // a derived class may use what lies between the two
  uint32_t alignment;
  // Each is found on first use.
  const struct SpecialMembers *special;
  EnvList associated; // the classes and namespaces that argument-dependent lookup searches
};

void types_start(Lowerer *lowerer);
static inline const Type *type_scalar(const Env *env, Scalar scalar) { return env->lowerer->scalars[scalar]; }
// One of the lowerer's `other_numbers`, or NULL.
const Type *type_of_number(const Lowerer *lowerer, const char *name);
// A type that is equal only to itself.
Type *type_unique(const Env *env, TypeKind kind, const char *name);
const Type *type_unknown(const Env *env, const char *name);
// The type of what a choice that could not be made would have given.
const Type *type_undecided(const Env *env, const char *reason);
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
// It lives only in memory, so a value of it is a place.
static inline bool type_is_composite(const Type *type) {
  return type->kind == TYPE_RECORD || type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY;
}
const Type *type_innermost(const Type *type);
// The number of elements; -1 if it is not a known number.
int64_t type_length(const Type *type);
// 0 if it is not a known number.
int64_t type_size(const Type *type);
const Code *type_size_code(const Env *env, const Type *type);
uint32_t type_alignment(const Type *type);
const Type *type_aligned(const Env *env, const Type *type, uint32_t alignment);
// What an access may count on: packing lowers it, but an aligned typedef does not raise it.
uint32_t type_access_alignment(const Type *type);
// Whether it is an undeclared name that could be an alias of any type, or the type of what was not understood.
bool type_may_be_any(const Type *type);
// `pattern` with its `auto` replaced.
const Type *type_with_auto(const Env *env, const Type *pattern, const Type *deduced);
// The E of std::initializer_list<E>; NULL for any other type.
const Type *type_list_element(const Type *type);
static inline bool type_is_of_library(const Type *type) {
  return type->record && type->record->outer->source->built_in;
}
// NULL, or the type that keeps the layout of this one from being known.
const Type *type_uncertain_part(const Type *type);
const char *type_text(Arena *arena, const Type *type);

// records.c
Record *record_new(Env *outer, const char *name);
void record_open(Record *record);
// NULL if the record is known to lack whatever was not found in it; else why it may have more.
const char *record_doubt(Record *record);
// The same for any type.
const char *type_doubt(const Env *env, const Type *type);
// Tells a trial whether `env` may use a member that its class does not make public. Elsewhere access is not checked.
void check_access(Env *env, Record *private_to);
// The same for the way from a class to one of its bases.
void check_base_access(Env *env, Record *record, const Record *base);
// The data member of this name, also in a base or an unnamed member. Its offset in `record` is added to *offset.
const Member *record_find_member(Record *record, const char *name, int64_t *offset);
// Whether `base` is `record` or one of its bases. Its offset is added to *offset.
bool record_derives_from(Record *record, const Record *base, int64_t *offset);

// layout.c
void record_layout(Record *record);
