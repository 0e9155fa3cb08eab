// library.h: the tables of modelled functions. A name leaves out Taichi's own modules, so `ti.math.sin`, `ti.sin` and
// `math.sin` are all "sin".  A method is named after its kind, as "SNode.dense" is.
#pragma once
#include "analysis/lower/taichi/compiler.h"

extern const LibraryEntry ti_type_functions[], ti_field_functions[], ti_scalar_functions[], ti_tensor_functions[],
    ti_kernel_functions[];

// The type that a name such as "f32" or "vec3" stands for, or NULL.
Type *ti_named_type(Evaluator *self, const char *name);
// The type that an argument names: `usual` if it is not given, and NULL if it is not known.
Type *ti_type_argument(Evaluator *self, Value given, Scalar usual);
// From the arguments (n, dtype) or (n, m, dtype); NULL if it would be too large.
Type *ti_tensor_argument(Evaluator *self, const Call *call, bool is_matrix);
// An unknown result of a type, which depends on the call's arguments.
Value ti_uninterpreted(Evaluator *self, const Call *call, Type *type, uint32_t number);
