// library.h: the tables of modelled functions. A name leaves out Taichi's own modules, so `ti.math.sin`, `ti.sin` and
// `math.sin` are all "sin". A method is named after its kind, as "SNode.dense" is, and gets its object first.
#pragma once
#include "analysis/lower/taichi/evaluator.h"

typedef struct {
  const char *names; // between spaces; NULL ends the table
  Value (*call)(Evaluator *self, Call *call);
  bool takes_slots; // its arguments are not loaded first
} LibraryEntry;

extern const LibraryEntry py_builtins[], py_type_functions[], py_field_functions[], py_scalar_functions[],
    py_tensor_functions[], py_kernel_functions[];

// The name after its last dot.
const char *py_last_name(const Call *call);
bool py_is_called(const Call *call, const char *last_name);
// The type that a name such as "f32" or "vec3" stands for, or NULL.
Type *py_named_type(Evaluator *self, const char *name);
// The type that an argument names: `usual` if it is not given, and NULL if it is not known.
Type *py_type_argument(Evaluator *self, Value given, Scalar usual);
// From the arguments (n, dtype) or (n, m, dtype); NULL if it would be too large.
Type *py_tensor_argument(Evaluator *self, const Call *call, bool is_matrix);
// An unknown result of a type, which depends on the call's arguments.
Value py_obscure(Evaluator *self, const Call *call, Type *type, uint32_t number);
