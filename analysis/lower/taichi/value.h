// value.h: what a Python expression is known to be, without running it. One kind of value serves module code and
// kernels, as in Taichi itself: a number that is not constant is the Code that computes it.
// Memory: values are passed by copy. What Python would share between copies lies behind a pointer, in the arena.
#pragma once
#include "analysis/ir/code.h"
#include "grammar/base/map.h"
#include "grammar/phrase.h"

typedef struct Value Value;
typedef struct Type Type;
typedef struct Items Items;
typedef struct Names Names;
typedef struct Closure Closure;
typedef struct Instance Instance;
typedef struct Mystery Mystery;
typedef struct Array Array;
typedef struct Level Level;
typedef struct Slot Slot;

// Why a value is only one of those that the program may give it.
typedef struct {
  const char *text;
  bool is_firm; // no run may really have it, so no error can rest on it; otherwise it is a default
} Guess;

// A loose number stands for data whose type is not known, and may really be a float, a vector or a struct.
typedef enum { LOOSE_NOT, LOOSE_SYMBOL, LOOSE_DATA } Looseness;

typedef enum {
  VALUE_ABSENT, // an argument that was not passed, or a name that is not bound
  VALUE_UNKNOWN,
  VALUE_NONE,
  VALUE_NUMBER,
  VALUE_STRING,
  VALUE_SLOT,       // a scalar in a variable or a field, not yet loaded
  VALUE_LIST,       // items; a tuple too
  VALUE_TENSOR,     // items, row by row: a vector or a matrix
  VALUE_STRUCT,     // items, in the order of their type's members
  VALUE_DICTIONARY, // items with keys
  VALUE_RANGE,      // items: the begin and the end along each axis
  VALUE_SLICE,      // items: start, stop and step, each perhaps absent
  VALUE_ELEMENT,    // items: a mesh's set of elements, and an index into it
  VALUE_NEIGHBOURS, // items: a mesh's set of elements, and the index of the element that they surround
  VALUE_SUBLIST,    // items: a field of lists, and the indices that pick one list
  VALUE_TYPE,
  VALUE_ARRAY, // a field, an ndarray, a texture or a shared array
  VALUE_LEVEL, // an SNode
  VALUE_FUNCTION,
  VALUE_CLASS,
  VALUE_INSTANCE,
  VALUE_MODULE,
  VALUE_IMPORT,  // a mystery whose module is read when the name is first used
  VALUE_LIBRARY, // `text` is a name in Taichi's or Python's library, and `receiver` a method's object
} ValueKind;

struct Value {
  ValueKind kind;
  Looseness looseness;
  uint32_t weight; // of a number that is a formula over constants and symbols: its size. 0 if threads may differ in it
  bool is_python;  // a constant that has no Taichi type yet
  bool is_grouped; // a range or an array whose indices a loop gets as one vector
  const Guess *guess;
  const char *text;
  union {
    const Code *code;
    const Slot *slot;
    Items *items;
    Type *type;
    Array *array;
    Level *level;
    const Closure *closure;
    Instance *instance;
    Names *module;
    Mystery *mystery;
    const Value *receiver;
  };
};

typedef VEC(Value) ValueVector;

struct Items {
  ValueVector values, keys;
  uint32_t columns;   // of a matrix; 0 for a vector
  Type *type;         // of a struct
  const Guess *guess; // of a list that was changed in code that may not run
};

typedef struct {
  const char *name;
  Value value;
} Name;

struct Names {
  Names *parent;
  Map by_text;
  VEC(Name *) names;
  ValueVector wildcards; // the modules of `from m import *`
  const Phrase *tree;    // of a module
};

typedef enum { ROLE_PLAIN, ROLE_KERNEL, ROLE_DEVICE, ROLE_SERIAL_DEVICE } Role;
typedef enum { BINDS_INSTANCE, BINDS_CLASS, BINDS_NOTHING, BINDS_AND_RUNS } Binds;

struct Closure {
  const Phrase *definition; // a def or a lambda
  Names *names;
  Role role;
  Binds binds;
  Instance *owner; // the class that defines it
  Value self;
};

// An object, or a class.
struct Instance {
  Names members;
  ValueVector bases; // an object's one base is its class
  const Phrase *definition;
  bool is_record; // one of Python's dataclasses
};

// A value that is not known. Its members are further mysteries, so each has one symbol however it is reached.
struct Mystery {
  const char *name;
  bool is_named; // by an assignment, and not just by the text that made it
  Names members;
  const Code *symbol;
  Value settled;       // the constant that it was taken to be, where nothing less would do
  Mystery *parent;     // of a member or an element
  ValueVector indices; // of an element
  // Of a module that is not read: its dotted name, and the file that imports it.
  const char *module;
  const SourceFile *importer;
};

typedef enum { TYPE_SCALAR, TYPE_LOOSE, TYPE_TENSOR, TYPE_STRUCT, TYPE_ARRAY, TYPE_TEMPLATE } TypeKind;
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
  Looseness looseness;
  bool is_learned; // a loose type in memory, which gains the members that the kernel uses
  uint32_t rows, columns;
  Type *element;       // of a tensor; of an array, or NULL
  VEC(Member) members; // of a struct; of a loose type, those that the kernel has used so far
  Instance *methods;   // of a struct; may be NULL
  uint32_t scalars;    // how many a tensor or a struct holds
  uint32_t depth;      // of its members within members
  ArrayKind array_kind;
  bool clamps;    // an array's subscripts to its extents
  int dimensions; // of an array; -1 if not given
};

enum { MAX_AXES = 8, MAX_ITEMS = 4096, MAX_SCALARS = 1024, MAX_TYPE_DEPTH = 8, USUAL_DIMENSIONS = 3 };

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
  ArrayKind kind;
  Mystery identity;      // gives it a name, and symbols for what is not known about it
  const Mystery *origin; // of an array that is inferred: the identity of what it stands for
  Span span;
  Type *element;  // NULL if not known
  int dimensions; // -1 if not known
  Value shape;    // as it was given, if that did not settle the dimensions
  ValueVector offsets;
  VEC(Placement) placements; // of each scalar of the element; one without a level is not placed
  Array *whole;              // of a member or a component: the array whose scalars it shows, from `first` on
  uint32_t first;
  Array *gradient, *dual, *lengths;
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
  const char *part;         // of a loose variable: the member that is meant
};

static inline bool py_is_aggregate(Value value) { return value.kind >= VALUE_LIST && value.kind <= VALUE_STRUCT; }
static inline bool py_is_sequence(Value value) { return value.kind == VALUE_LIST || value.kind == VALUE_TENSOR; }
static inline bool py_is_constant(Value value) {
  return value.kind == VALUE_NUMBER && value.code->kind == CODE_CONSTANT;
}
static inline bool py_is_given(Value value) { return value.kind != VALUE_ABSENT && value.kind != VALUE_NONE; }
#define PY_ABSENT ((Value){0})
#define PY_NONE ((Value){.kind = VALUE_NONE})
