// library.h: how a language that is embedded in Python plugs into the evaluator: one Library, which is constant.
// A name leaves out the modules that `find` makes transparent, so `math.sin` is "sin". A method is named after its
// object's kind, as "list.append" is, and gets the object first. The builtins are in the module "".
#pragma once
#include "analysis/lower/python/evaluator.h"

// A function that gives an absent value did not understand its arguments.
typedef struct {
  const char *names; // between spaces; NULL ends the table
  Value (*call)(Evaluator *self, Call *call);
  bool takes_slots; // its arguments are not loaded first
} LibraryEntry;

// How a kernel's variables and loops become Code. These are called only while `kernel` is set, and all are needed,
// but for those of slots, choices and loops in a library that has no slots and runs the rest itself.
typedef struct {
  // Whether the source marks an expression as one to evaluate at compile time.
  bool (*is_static)(const Phrase *phrase);
  // Sees the value of each expression, and may replace it.
  Value (*evaluated)(Evaluator *self, const Phrase *phrase, Value value);
  // A type that holds both values; NULL if one is no data.
  Type *(*type_of)(Evaluator *self, Value a, Value b);
  Value (*convert)(Evaluator *self, Value annotation, Value value);
  // A variable is slots, which `load` turns into numbers. `name` may be NULL.
  Value (*declare)(Evaluator *self, const char *name, Type *type);
  Value (*load)(Evaluator *self, Value slots);
  void (*store)(Evaluator *self, Value slots, Value value);
  // Code that is not followed got this slot, and may have stored `value` to it.
  void (*clobber)(Evaluator *self, Value slot, Value value);
  // `target = value` in a device function. With `is_binding`, a loop or a static assignment has already bound the name.
  void (*assign)(Evaluator *self, const Phrase *target, Value value, bool is_binding);
  // `left += right`, where `sign` is "+".
  Value (*update)(Evaluator *self, const Phrase *left, const char *sign, const Phrase *right);
  // What a device function's parameter is bound to.
  Value (*receive)(Evaluator *self, const Passed *passed);
  // The one of `choices` at an index that is not constant.
  Value (*choose)(Evaluator *self, ValueVector choices, Value index);
  // Any `for`, and an `if` that is not decided.
  Flow (*loop)(Evaluator *self, const Phrase *loop);
  Flow (*branch)(Evaluator *self, const Phrase *branch, Value condition, bool is_static);
} CodeHooks;

// Any member may be NULL. A list of names has spaces between them.
typedef struct Library {
  const char *modules;                // the top-level ones that it models, whose files are never read
  const char *implied;                // names that mean the library even if no import was found
  const char *exports;                // that `import *` gives, beside functions and constants
  const char *hints;                  // functions whose arguments are not evaluated
  const char *entries;                // methods that the library itself calls
  const char *tensor_classes;         // of which a VALUE_TENSOR is an instance
  const char *decorators[ROLE_COUNT]; // that give a function each role
  const LibraryEntry *const *tables;  // ended by NULL; they go before Python's own

  // These four are asked first, and give an absent value to leave the answer to Python.
  Value (*find)(Evaluator *self, const char *module, const char *name);
  Value (*member)(Evaluator *self, Value object, const char *name, bool is_called);
  // `written` is the object's expression, or NULL.
  Value (*subscript)(Evaluator *self, Value object, ValueVector indices, const Phrase *written);
  // A call of a ROLE_KERNEL function is a launch: the library compiles it, and counts it in `instance_counts`.
  Value (*call)(Evaluator *self, Value callee, Call *call);
  // A library with values and control flow of its own is also asked first about each binary operator or comparison,
  // each expression and each statement. `run` gives false to leave the statement to Python.
  Value (*operate)(Evaluator *self, const char *spelling, Value left, Value right);
  Value (*evaluate)(Evaluator *self, const Phrase *phrase);
  bool (*run)(Evaluator *self, const Phrase *statement, Flow *flow);
  // Runs a branch of module code that is not decided.
  Flow (*undecided)(Evaluator *self, const Phrase *branch, Value condition);
  // Sees what a function of module code is about to get, and may replace it.
  void (*enter)(Evaluator *self, const Closure *closure, PassedVector arguments);
  // Where nothing may be guessed: a value that stands for both, if one is the library's own; or else an absent one.
  Value (*either)(Evaluator *self, Value unknown, Value first, Value second);
  // Of a tensor, a struct or a foreign value, outside device functions.
  void (*set_member)(Evaluator *self, Value object, const char *name, Value value);
  CodeHooks code;
} Library;

#define PY_ASK(self, hook, ...) ((self)->library->hook ? (self)->library->hook((self), __VA_ARGS__) : PY_ABSENT)

// library.c
Value py_library_member(Evaluator *self, const char *module, const char *name);
// NULL if no function of this name is modelled.
const LibraryEntry *py_library_function(Evaluator *self, const char *name);
// Absent if the library has no method "kind.name".
Value py_method(Evaluator *self, const char *kind, const char *name, Value receiver);
Value py_call_library(Evaluator *self, Value callee, Call *given);
// The name after its last dot.
const char *py_last_name(const Call *call);
static inline bool py_is_called(const Call *call, const char *name) { return strcmp(py_last_name(call), name) == 0; }

// builtins.c and maths.c. A library's tables may give these more names.
extern const LibraryEntry py_builtins[], py_maths[];
Value py_builtin_list(Evaluator *self, Call *call);
Value py_builtin_nothing(Evaluator *self, Call *call);
// A function of floats, on each component of up to three arguments.
Value py_builtin_real(Evaluator *self, Call *call);
Value py_builtin_round(Evaluator *self, Call *call);
Value py_builtin_extreme(Evaluator *self, Call *call);
Value py_builtin_reduce(Evaluator *self, Call *call);
Value py_builtin_convert(Evaluator *self, Call *call);
