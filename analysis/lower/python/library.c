// Finds the model of a library's name, and calls it.
#include "analysis/lower/python/library.h"

#include <math.h>

static const LibraryEntry *find_in(const LibraryEntry *const *tables, const char *name) {
  for (; tables && *tables; tables++) {
    for (const LibraryEntry *entry = *tables; entry->names; entry++) {
      if (is_one_of(name, entry->names)) return entry;
    }
  }
  return NULL;
}

const LibraryEntry *py_library_function(Evaluator *self, const char *name) {
  static const LibraryEntry none = {0}, *const python[] = {py_builtins, py_maths, NULL};
  const LibraryEntry *found = map_find(&self->functions, name);
  if (found) return found->names ? found : NULL;
  found = find_in(self->library->tables, name);
  if (!found) found = find_in(python, name);
  map_set(self->arena, &self->functions, name, found ? found : &none);
  return found;
}

Value py_library_member(Evaluator *self, const char *module, const char *name) {
  enum { LONGEST_PATH = 100 };
  Value found = PY_ASK(self, find, module, name);
  if (found.kind) return found;
  const char *path = *module ? arena_printf(self->arena, "%s.%s", module, name) : name;
  if (is_one_of(path, "pi e tau")) return py_float(self, *name == 'e' ? M_E : *name == 'p' ? M_PI : 2 * M_PI);
  if (is_one_of(path, "inf nan")) return py_float(self, *name == 'i' ? INFINITY : NAN);
  if (strlen(path) > LONGEST_PATH) return py_unknown(self);
  return (Value){.kind = VALUE_LIBRARY, .text = strcmp(path, "math") == 0 ? "" : path};
}

Value py_method(Evaluator *self, const char *kind, const char *name, Value receiver) {
  const char *path = arena_printf(self->arena, "%s.%s", kind, name);
  if (!py_library_function(self, path)) return PY_ABSENT;
  return (Value){
      .kind = VALUE_LIBRARY, .text = path, .receiver = arena_copy(self->arena, &receiver, 1, sizeof receiver)};
}

Value py_call_library(Evaluator *self, Value callee, Call *given) {
  const LibraryEntry *entry = py_library_function(self, callee.text);
  if (!entry) return py_fail(self, "the library's `%s` is not modelled", callee.text);
  Call call = callee.receiver ? py_call_with(self, given, *callee.receiver) : *given;
  call.name = callee.text;
  if (!entry->takes_slots) {
    VEC_EACH (argument, call.arguments) *argument = py_load(self, *argument);
    VEC_EACH (keyword, call.keywords) keyword->value = py_load(self, keyword->value);
  }
  Value result = entry->call(self, &call);
  return result.kind ? result : py_fail(self, "this use of `%s` is not understood", py_last_name(&call));
}

const char *py_last_name(const Call *call) {
  const char *dot = strrchr(call->name, '.');
  return dot ? dot + 1 : call->name;
}
