// data.h: Taichi's types, fields and variables: what the evaluator of Python leaves for a library to define.
#pragma once
#include "analysis/lower/python/value.h"

enum {
  VALUE_ELEMENT = VALUE_FOREIGN_DATA, // items: a mesh's set of elements, and an index into it
  VALUE_NEIGHBOURS, // items: a mesh's set of elements, and the index of the element that they surround
  VALUE_SUBLIST,    // items: a field of lists, and the indices that pick one list
  VALUE_LEVEL = VALUE_FOREIGN_OBJECT, // an SNode
};

typedef struct Level Level;

typedef enum { TYPE_SCALAR, TYPE_UNKNOWN, TYPE_TENSOR, TYPE_STRUCT, TYPE_ARRAY, TYPE_TEMPLATE } TypeKind;
typedef enum { ARRAY_FIELD, ARRAY_NDARRAY, ARRAY_TEXTURE, ARRAY_SHARED, ARRAY_BUILDER } ArrayKind;

typedef struct {
  const char *name;
  Type *type;
} Member;

struct Type {
  TypeKind kind;
  Scalar scalar;
  Scalar stored; // of a half or a quantised number, whose bits in memory are not its value; else SCALAR_VOID
  bool is_quantised_float;
  Untyped untyped;
  bool is_learned; // an untyped type in memory, which gains the members that the kernel uses
  uint32_t rows, columns;
  Type *element;       // of a tensor; of an array, or NULL
  VEC(Member) members; // of a struct; of an untyped type, those that the kernel has used so far
  Instance *methods;   // of a struct; may be NULL
  uint32_t scalars;    // how many a tensor or a struct holds
  uint32_t depth;      // of its members within members
  ArrayKind array_kind;
  bool clamps;    // an array's subscripts to its extents
  int dimensions; // of an array; -1 if not given
};

enum { MAX_TYPE_DEPTH = 8 };

typedef enum { LEVEL_ROOT, LEVEL_DENSE, LEVEL_MASKED, LEVEL_POINTER, LEVEL_WORD, LEVEL_PACKED_ARRAY } LevelKind;

// What a level's cell holds: another level, or one scalar of an array.
typedef struct {
  Level *level;
  Array *array;
  Type *type;
  Value offset;
} Part;

struct Level {
  LevelKind kind;
  Level *parent;
  uint32_t position, depth; // among the parent's parts, and below the root
  Value extents[MAX_AXES];  // absent along the axes that it does not divide
  VEC(Part) parts;
  uint32_t word_bytes; // of a level whose parts share a word
  bool has_unknown_parts;
  bool is_dynamic;  // a list that grows
  Value cell_bytes; // absent until it is measured
  uint32_t alignment;
};

typedef struct {
  Level *level;
  uint32_t position;
} Placement;

struct Array {
  UnknownValue identity; // gives it a name, and symbols for what is not known about it
  ArrayKind kind;
  const UnknownValue *origin; // of an array that is inferred: the identity of what it stands for
  Span span;
  Type *element;  // NULL if not known
  int dimensions; // -1 if not known
  Value shape;    // as it was given, if that did not settle the dimensions
  ValueVector offsets;
  VEC(Placement) placements; // of each scalar of the element; one without a level is not placed
  Array *whole;              // of a member or a component: the array whose scalars it shows, from `first` on
  uint32_t first;
  Array *gradient, *dual;
  const Guess *guess;
  const char *assumption; // about its layout, which only costs depend on
  bool is_layout_guessed, clamps;
  bool needs_gradient, is_companion; // the second is itself a gradient or a dual
  bool is_foreign;                   // NumPy's or PyTorch's, whose last axes a kernel may take for an element's
};

// A scalar of a variable that is declared outside the kernel's loops, and its value between them if that is a formula.
typedef struct {
  int64_t offset;
  Type *type;
  Value value;
} OuterScalar;

// What slots lie in.
typedef struct {
  Variable *variable;
  const Array *array; // NULL for a local variable
  VEC(OuterScalar) outer;
  uint32_t stage; // of an outer variable: the one that `variable` belongs to
} Memory;

struct Slot {
  Memory *memory;
  const Code *moving; // the part of the offset that is not constant; may be NULL
  int64_t offset;
  Type *type;
  Span span;
  uint32_t word_bytes, bit; // of a packed scalar: its word, and its place among the others there
  bool shares_word;         // with other elements of its array
  const char *part;         // of an untyped variable: the member that is meant
};

static inline Level *as_level(Value value) { return value.foreign; }
