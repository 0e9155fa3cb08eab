// Finds the model of a library's name, and calls it.
#include "analysis/lower/taichi/library/library.h"

#include <math.h>
#include <string.h>

static const LibraryEntry *const tables[] = {py_builtins,         py_type_functions,   py_field_functions,
                                             py_scalar_functions, py_tensor_functions, py_kernel_functions};

static const LibraryEntry *find_entry(Evaluator *self, const char *name) {
  static const LibraryEntry none = {0};
  const LibraryEntry *found = map_get_string(&self->library, name, strlen(name));
  for (size_t i = 0; i < COUNT_OF(tables) && !found; i++) {
    for (const LibraryEntry *entry = tables[i]; entry->names && !found; entry++)
      found = is_one_of(name, entry->names) ? entry : NULL;
  }
  map_put_string(self->arena, &self->library, name, strlen(name), found ? found : &none);
  return found && found->names ? found : NULL;
}

// Absent if the name is no constant.
static Value library_constant(Evaluator *self, const char *name) {
  Type *type = py_named_type(self, name);
  if (type) return py_type_value(type);
  if (strcmp(name, "root") == 0) return (Value){.kind = VALUE_LEVEL, .level = self->fields};
  if (is_one_of(name, "pi e tau")) return py_float(self, *name == 'e' ? M_E : *name == 'p' ? M_PI : 2 * M_PI);
  if (is_one_of(name, "inf nan")) return py_float(self, *name == 'i' ? INFINITY : NAN);
  if (!is_one_of(name, "i j k l ij ik il jk jl kl ijk ijl ikl jkl ijkl")) return PY_ABSENT;
  ValueVector axes = {0};
  for (const char *axis = name; *axis; axis++) VEC_PUSH(self->arena, axes, py_integer(self, *axis - 'i'));
  return py_items(self, VALUE_LIST, axes);
}

bool py_library_has(Evaluator *self, const char *name) {
  return find_entry(self, name) || library_constant(self, name).kind ||
         is_one_of(name, "types simt Layout kernel func pyfunc real_func data_oriented dataclass");
}

Value py_library_member(Evaluator *self, const char *parent, const char *name) {
  enum { LONGEST_PATH = 100 };
  bool is_foreign = is_one_of(parent, "numpy torch");
  if (!is_foreign && is_one_of(name, "taichi gstaichi quadrants math lang misc impl ops experimental enums"))
    return (Value){.kind = VALUE_LIBRARY, .text = parent};
  const char *path = *parent ? arena_printf(self->arena, "%s.%s", parent, name) : name;
  Value constant = library_constant(self, is_foreign || strcmp(parent, "types") == 0 ? name : path);
  if (constant.kind) return constant;
  if (strcmp(parent, "Vector") == 0 && !find_entry(self, path)) return py_library_member(self, "Matrix", name);
  if (strlen(path) > LONGEST_PATH) return py_unknown(self);
  bool is_shared = is_foreign && is_one_of(name, "sqrt sin cos tan exp log log2 floor ceil abs");
  return (Value){.kind = VALUE_LIBRARY, .text = is_shared ? name : path};
}

Value py_method(Evaluator *self, const char *kind, const char *name, Value receiver) {
  const char *path = arena_printf(self->arena, "%s.%s", kind, name);
  if (!find_entry(self, path)) return PY_ABSENT;
  return (Value){
      .kind = VALUE_LIBRARY, .text = path, .receiver = arena_copy(self->arena, &receiver, 1, sizeof receiver)};
}

bool py_is_hint(Value callee) {
  return callee.kind == VALUE_LIBRARY &&
         is_one_of(callee.text,
                   "static_print static_assert block_local mesh_local cache_read_only no_activate stop_grad");
}

Value py_call_library(Evaluator *self, Value callee, Call *given) {
  const LibraryEntry *entry = find_entry(self, callee.text);
  if (!entry) return py_gap(self, "the library's `%s` is not modelled", callee.text);
  Call call = callee.receiver ? py_call_with(self, given, *callee.receiver) : *given;
  call.name = callee.text;
  if (!entry->takes_slots) {
    VEC_EACH (argument, call.arguments) *argument = py_load(self, *argument);
    VEC_EACH (keyword, call.keywords) keyword->value = py_load(self, keyword->value);
  }
  Value result = entry->call(self, &call);
  return result.kind ? result : py_gap(self, "this use of `%s` is not understood", py_last_name(&call));
}

const char *py_last_name(const Call *call) {
  const char *dot = strrchr(call->name, '.');
  return dot ? dot + 1 : call->name;
}

bool py_is_called(const Call *call, const char *last_name) { return strcmp(py_last_name(call), last_name) == 0; }

Value py_obscure(Evaluator *self, const Call *call, Type *type, uint32_t number) {
  if (!self->kernel) return py_unknown(self);
  ValueVector data = {0};
  VEC_EACH (argument, call->arguments) {
    if (argument->kind != VALUE_NONE && argument->kind != VALUE_STRING && argument->kind < VALUE_DICTIONARY)
      VEC_PUSH(self->arena, data, *argument);
  }
  Value whole =
      py_apply(self, py_last_name(call), type && type->kind == TYPE_SCALAR ? type->scalar : self->default_float,
               py_items(self, VALUE_LIST, data), py_integer(self, number));
  whole.looseness = type && type->kind == TYPE_SCALAR ? LOOSE_NOT : LOOSE_DATA;
  return type ? py_convert(self, type, whole) : whole;
}
