// A method of an object whose class is not known is looked for by its name, among the Taichi functions of the
// workspace.
#include "analysis/lower/taichi/compiler.h"

enum { MAX_SEARCHED_FILES = 8 };

static Value method_of(Value class, const char *name) {
  const Instance *methods = class.kind == VALUE_CLASS  ? class.instance
                            : class.kind == VALUE_TYPE ? class.type->methods
                                                       : NULL;
  const Name *member = methods ? py_find(&methods->members, name) : NULL;
  bool fits = member && member->value.kind == VALUE_FUNCTION && member->value.closure->role >= ROLE_DEVICE &&
              member->value.closure->binds == BINDS_INSTANCE && member->value.closure->owner;
  return fits ? member->value : PY_ABSENT;
}

static Value method_in(Evaluator *self, const SourceFile *file, const char *name) {
  if (!file || !strstr(file->text, arena_printf(self->arena, "def %s(", name))) return PY_ABSENT;
  Value module = py_run_module(self, file, false), method = PY_ABSENT;
  for (uint32_t i = 0; module.kind && i < module.module->names.count && !method.kind; i++)
    method = method_of(module.module->names.items[i]->value, name);
  return method;
}

static size_t shared_length(const char *a, const char *b) {
  size_t length = 0;
  while (a[length] && a[length] == b[length]) length++;
  return length;
}

// The nearest files go first.
static Value search(Evaluator *self, const char *name) {
  const FileProvider *files = self->options->files;
  Value method = method_in(self, self->root, name);
  StringList paths = method.kind ? (StringList){0} : py_files_mentioning(self, name);
  for (int searched = 0; searched < MAX_SEARCHED_FILES && paths.count && !method.kind; searched++) {
    const char **nearest = paths.items;
    VEC_EACH (path, paths) {
      if (shared_length(*path, self->root->path) > shared_length(*nearest, self->root->path)) nearest = path;
    }
    method = method_in(self, files->read(files->context, *nearest), name);
    *nearest = paths.items[--paths.count];
  }
  return method;
}

Value ti_guess_method(Evaluator *self, Value object, const char *name) {
  if (!self->kernel) return PY_ABSENT;
  Name *known = py_name(self, &taichi(self)->guessed_methods, name);
  if (!known->value.kind) {
    Value method = search(self, name);
    known->value = method.kind ? method : PY_NONE;
  }
  if (known->value.kind == VALUE_NONE) return PY_ABSENT;
  Closure bound = *known->value.closure;
  bound.self = object;
  const Guess *guess =
      py_guess(self, true, "`%s` is the method of %s", name, py_definition_name(bound.owner->definition));
  return (Value){.kind = VALUE_FUNCTION, .guess = guess, .closure = arena_copy(self->arena, &bound, 1, sizeof bound)};
}
