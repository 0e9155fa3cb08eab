// The names in Taichi's modules that are no functions. NumPy and PyTorch share its types and its maths.
#include "analysis/lower/taichi/compiler.h"

// Absent if the name is no constant.
static Value constant(Evaluator *self, const char *name) {
  Type *type = ti_named_type(self, name);
  if (type) return ti_type_value(type);
  if (strcmp(name, "root") == 0) return (Value){.kind = VALUE_LEVEL, .foreign = &taichi(self)->fields};
  if (!is_one_of(name, "i j k l ij ik il jk jl kl ijk ijl ikl jkl ijkl")) return PY_ABSENT;
  ValueVector axes = {0};
  for (const char *axis = name; *axis; axis++) VEC_PUSH(self->arena, axes, py_integer(self, *axis - 'i'));
  return py_items(self, VALUE_LIST, axes);
}

Value ti_find_name(Evaluator *self, const char *parent, const char *name) {
  bool is_foreign = is_one_of(parent, "numpy torch");
  if (!is_foreign && is_one_of(name, "ti taichi gstaichi quadrants math lang misc impl ops experimental enums"))
    return (Value){.kind = VALUE_LIBRARY, .text = parent};
  if (is_foreign && is_one_of(name, "pi e tau inf nan sqrt sin cos tan exp log log2 floor ceil abs"))
    return py_library_member(self, "", name);
  if (strcmp(parent, "Vector") == 0 && !py_library_function(self, arena_printf(self->arena, "Vector.%s", name)))
    return py_library_member(self, "Matrix", name);
  return !*parent || is_foreign || strcmp(parent, "types") == 0 ? constant(self, name) : PY_ABSENT;
}
