// value.h: what a Python expression is known to be, without running it. One kind of value serves module code and
// kernels: a number that is not constant is the Code that computes it.
// Memory: values are passed by copy. What Python would share between copies lies behind a pointer, in the arena.
#pragma once
#include "analysis/ir/code.h"
#include "grammar/base/map.h"
#include "grammar/phrase.h"

typedef struct Value Value;
typedef struct Items Items;
typedef struct Names Names;
typedef struct Closure Closure;
typedef struct Instance Instance;
typedef struct UnknownValue UnknownValue;
// The library defines these three. An Array begins with the UnknownValue that names it.
typedef struct Type Type;
typedef struct Array Array;
typedef struct Slot Slot;

enum { MAX_AXES = 8, MAX_ITEMS = 4096, MAX_SCALARS = 1024, MAX_STATIC_TRIPS = 256, USUAL_DIMENSIONS = 3 };

// Why a value is only one of those that the program may give it: "the option --n keeps its default".
typedef struct {
  const char *text;
  bool is_firm; // perhaps no run has this value, so no error may rest on it; otherwise it is a default, which runs do
                // have
} Guess;

// An untyped number stands for something whose type was not found, and may really be a float, a vector or a struct. It
// is a symbol if all threads agree on it, as on `config.dx`, and data if it was loaded from memory.
typedef enum { UNTYPED_NOT, UNTYPED_SYMBOL, UNTYPED_DATA } Untyped;

// Kinds before VALUE_TYPE are data. The rest are objects, which are true, and equal only to themselves.
enum {
  VALUE_ABSENT, // an argument that was not passed, or a name that is not bound
  VALUE_UNKNOWN,
  VALUE_NONE,
  VALUE_NUMBER,
  VALUE_STRING,
  VALUE_SLOT,         // a scalar in the library's memory, not yet loaded
  VALUE_LIST,         // items; a tuple too
  VALUE_TENSOR,       // items, row by row: a small vector or matrix, whose operators work on each item, as NumPy's do
  VALUE_STRUCT,       // items, in the order of their type's members
  VALUE_DICTIONARY,   // items with keys
  VALUE_RANGE,        // items: the begin and the end along each axis
  VALUE_SLICE,        // items: start, stop and step, each perhaps absent
  VALUE_FOREIGN_DATA, // the first of eight kinds that are the library's own
  VALUE_TYPE = VALUE_FOREIGN_DATA + 8,
  VALUE_ARRAY,          // device memory
  VALUE_FOREIGN_OBJECT, // the first of eight more
  VALUE_FUNCTION = VALUE_FOREIGN_OBJECT + 8,
  VALUE_CLASS,
  VALUE_INSTANCE,
  VALUE_MODULE,
  VALUE_IMPORT,  // an unknown whose module is read when the name is first used
  VALUE_LIBRARY, // `text` is a name in the library or among Python's builtins, and `receiver` a method's object
};
typedef uint8_t ValueKind;

struct Value {
  ValueKind kind;
  Untyped untyped;
  uint32_t
      formula_size; // of a number that is a formula over constants and symbols: its size. 0 if threads may differ in it
  bool is_python;   // a constant that takes the type of what it meets
  bool is_grouped;  // a range or an array whose indices a loop gets as one vector
  const Guess *guess;
  const char *text;
  union {
    const Code *code;
    const Slot *slot;
    Items *items;
    Type *type;
    Array *array;
    void *foreign;
    const Closure *closure;
    Instance *instance;
    Names *module;
    UnknownValue *unknown;
    const Value *receiver;
  };
};

typedef VEC(Value) ValueVector;

struct Items {
  ValueVector values, keys;
  uint32_t columns;   // of a matrix; 0 for a vector
  uint32_t arm;       // the evaluator's, when they were made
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

// A device function is compiled into the kernel that calls it. A plain one only runs while that is compiled.
typedef enum { ROLE_PLAIN, ROLE_KERNEL, ROLE_DEVICE, ROLE_SERIAL_DEVICE, ROLE_COUNT } Role;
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

// A value that is not known. Its members are further unknowns, so each has one symbol however it is reached.
struct UnknownValue {
  const char *name;
  bool is_named; // by an assignment, and not just by the text that made it
  Names members;
  const Code *symbol;
  Value resolved;       // the constant that it was taken to be, where nothing less would do
  UnknownValue *parent; // of a member or an element
  ValueVector indices;  // of an element
  // Of a module that is not read: its dotted name, and the file that imports it.
  const char *module;
  const SourceFile *importer;
};

static inline bool py_is_aggregate(Value value) { return value.kind >= VALUE_LIST && value.kind <= VALUE_STRUCT; }
static inline bool py_is_sequence(Value value) { return value.kind == VALUE_LIST || value.kind == VALUE_TENSOR; }
static inline bool py_is_constant(Value value) {
  return value.kind == VALUE_NUMBER && value.code->kind == CODE_CONSTANT;
}
static inline bool py_is_given(Value value) { return value.kind != VALUE_ABSENT && value.kind != VALUE_NONE; }
#define PY_ABSENT ((Value){0})
#define PY_NONE ((Value){.kind = VALUE_NONE})
