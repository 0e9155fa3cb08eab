// Runs the file as a program. For the kernels that this does not call, it then tries ever less likely code: the files
// that use this one, the functions and classes that nothing called, and the branches that were not taken.
#include "analysis/lower/python/library.h"

enum {
  MODULE_STEPS = 400000,
  EXPLORING_STEPS = 400000,
  ALL_KERNEL_STEPS = 3000000,
  MAX_USERS = 3,
  BYTES_PER_STEP = 16384
};

static bool is_marked_as_kernel(const Evaluator *self, const Phrase *decorated) {
  PHRASE_EACH (decorator, decorated) {
    const Phrase *named = phrase_is(decorator, "decorator") ? phrase_first(decorator) : NULL;
    if (phrase_is(named, "call")) named = phrase_field(named, "function");
    if (phrase_is(named, "attribute")) named = phrase_field(named, "attribute");
    if (named && is_one_of(named->text, self->library->decorators[ROLE_KERNEL])) return true;
  }
  return false;
}

static void find_kernels(Evaluator *self, const Phrase *phrase) {
  if (is_marked_as_kernel(self, phrase) && phrase_is(phrase_field(phrase, "definition"), "function_definition")) {
    VEC_PUSH(self->arena, self->definitions, phrase_field(phrase, "definition"));
  } else if (is_marked_as_kernel(self, phrase)) {
    Problem problem = {phrase_error(phrase), "a kernel is not analysed: the syntax is broken here"};
    VEC_PUSH(self->arena, self->program->problems, problem);
  }
  PHRASE_EACH (part, phrase) {
    if (!phrase_is(part, "expression_statement")) find_kernels(self, part);
  }
}

static bool is_compiled(const Evaluator *self, const Phrase *definition) {
  return map_get(&self->instance_counts, map_key(definition));
}

// Whether the code that has run shows how the kernel is used: it was called, or its class has an object.
static bool is_shown(const Evaluator *self, const Phrase *definition) {
  const Phrase *outer = definition->parent;
  while (outer && !phrase_is(outer, "class_definition") && !phrase_is(outer, "function_definition"))
    outer = outer->parent;
  return is_compiled(self, definition) || (outer && map_get(&self->objects, map_key(outer)));
}

// The first kernel that has no instance yet, or NULL.
static const Phrase *first_missing(const Evaluator *self) {
  VEC_EACH (definition, self->definitions) {
    if (!is_compiled(self, *definition)) return *definition;
  }
  return NULL;
}

// The class or function at the top of the file that holds the definition.
static const char *outermost_name(const Phrase *definition) {
  const Phrase *outermost = definition;
  for (const Phrase *outer = definition; outer; outer = outer->parent) {
    if (phrase_is(outer, "class_definition") || phrase_is(outer, "function_definition")) outermost = outer;
  }
  return py_definition_name(outermost);
}

// An object of the class: the last that was made, or else one made with unknown arguments.
static Value object_of(Evaluator *self, Instance *class) {
  uint64_t key = map_key(class->definition);
  if (!map_get(&self->objects, key)) py_call_outside(self, (Value){.kind = VALUE_CLASS, .instance = class});
  Instance *object = map_get(&self->objects, key);
  return object ? (Value){.kind = VALUE_INSTANCE, .instance = object} : py_unknown_named(self, "self");
}

static void call_uncalled(Evaluator *self, Value function) {
  Closure closure = *function.closure;
  if (closure.owner && closure.binds != BINDS_NOTHING) closure.self = object_of(self, closure.owner);
  if (closure.role ? is_compiled(self, closure.definition)
                   : map_get(&self->visited, map_key(closure.definition)) != NULL)
    return;
  function.closure = arena_copy(self->arena, &closure, 1, sizeof closure);
  self->here = closure.definition->span;
  if (closure.role)
    self->library->call(self, function, &(Call){.is_open = true});
  else
    py_call_outside(self, function);
}

static bool mentions(Span span, const char *name) {
  const char *found = strstr(span.file->text + span.begin, name);
  return found && found < span.file->text + span.end;
}

// If the user's own code does not get there, its functions and classes that name the kernel's owner are tried.
static void run_user(Evaluator *self, const SourceFile *file, const Phrase *kernel) {
  const char *owner = outermost_name(kernel);
  self->steps_left = MODULE_STEPS;
  py_run_module(self, file, true);
  for (uint32_t i = 0; i < self->unvisited.count && !is_shown(self, kernel) && py_has_steps(self); i++) {
    Value function = self->unvisited.items[i].callee;
    if (!function.kind || function.closure->definition->span.file != file) continue;
    const Instance *class = function.closure->owner;
    bool inherits = class && phrase_field(class->definition, "superclasses") &&
                    mentions(phrase_field(class->definition, "superclasses")->span, owner);
    if (inherits || mentions(function.closure->definition->span, owner)) call_uncalled(self, function);
    self->steps_left -= 1 + file->size / BYTES_PER_STEP;
  }
}

// A user names what this module defines. Those that also name the module itself go first.
static void run_users(Evaluator *self) {
  const char *path = self->root->path, *stem = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
  StringList importers = py_files_mentioning(self, arena_string(self->arena, stem, strcspn(stem, ".")));
  Map tried = {0}, imports = {0};
  VEC_EACH (importer, importers) map_set(self->arena, &imports, *importer, *importer);
  VEC_EACH (definition, self->definitions) {
    if (is_shown(self, *definition) || !importers.count) continue;
    StringList users = py_files_mentioning(self, outermost_name(*definition));
    for (uint32_t i = 0; i < 2 * users.count && !is_shown(self, *definition); i++) {
      const char *user = users.items[i % users.count];
      size_t length = strlen(user);
      bool is_importer = map_get_string(&imports, user, length), is_new = !map_get_string(&tried, user, length);
      if (is_importer != (i < users.count) || strcmp(user, path) == 0 || (is_new && tried.count == MAX_USERS)) continue;
      map_put_string(self->arena, &tried, user, length, user);
      const SourceFile *file = self->options->files->read(self->options->files->context, user);
      if (file) run_user(self, file, *definition);
    }
  }
}

static void run_skipped_arm(Evaluator *self, Unvisited unvisited) {
  Frame *outer = self->frame;
  unvisited.frame.caller = NULL;
  unvisited.frame.jumps = NULL;
  map_put(self->arena, &self->visited, map_key(unvisited.block), unvisited.block);
  self->frame = &unvisited.frame;
  if (py_may_guess(self))
    self->path_guess = py_guess(self, true, "the branch at line %u is taken", span_start(unvisited.block->span).line);
  py_run(self, unvisited.block);
  self->path_guess = NULL;
  self->frame = outer;
}

// Functions that the library calls, or whose names nothing else in the file mentions, go first, since they lead to the
// others.
static bool is_entry(const Evaluator *self, const Closure *function) {
  const char *name = py_definition_name(function->definition), *first = strstr(self->root->text, name);
  if (function->owner && is_one_of(name, self->library->entries)) return true;
  return !first || !strstr(first + strlen(name), name);
}

static void explore(Evaluator *self) {
  enum { ENTRIES, FUNCTIONS, ARMS };
  for (int round = ENTRIES; round <= ARMS; round++) {
    for (uint32_t i = 0; i < self->unvisited.count && py_has_steps(self) && first_missing(self); i++) {
      Unvisited unvisited = self->unvisited.items[i];
      if (!unvisited.block && unvisited.callee.closure->definition->span.file != self->root) continue;
      if (!unvisited.block && (round > ENTRIES || is_entry(self, unvisited.callee.closure)))
        call_uncalled(self, unvisited.callee);
      else if (unvisited.block && round == ARMS && !map_get(&self->visited, map_key(unvisited.block)))
        run_skipped_arm(self, unvisited);
      self->steps_left -= 1 + self->root->size / BYTES_PER_STEP;
    }
  }
}

// What is left is defined where no code led, so only the module's names are known to it.
static void compile_the_rest(Evaluator *self) {
  for (uint32_t done = 0, next = 0; next < self->definitions.count || done < self->kernels.count;) {
    self->steps_left = EXPLORING_STEPS / 4;
    if (done < self->kernels.count) {
      Value kernel = self->kernels.items[done++];
      if (!is_compiled(self, kernel.closure->definition)) call_uncalled(self, kernel);
    } else if (!is_compiled(self, self->definitions.items[next++])) {
      py_define(self, self->definitions.items[next - 1]->parent);
    }
  }
}

Evaluator py_start(Arena *arena, const SourceFile *file, const LowerOptions *options, const Library *library) {
  return (Evaluator){.library = library,
                     .arena = arena,
                     .options = options,
                     .program = ARENA_NEW(arena, Program),
                     .root = file,
                     .reader = {arena, DIALECT_PYTHON, options->cache, options->cancelled, {0}, NULL},
                     .here = {file, 0, 0},
                     .steps_left = MODULE_STEPS,
                     .kernel_steps_left = ALL_KERNEL_STEPS,
                     .default_float = SCALAR_F32,
                     .default_integer = SCALAR_I32};
}

void py_find_launches(Evaluator *self) {
  find_kernels(self, py_module_tree(self, self->root));
  self->reader.shared_trees = self->options->shared_trees;
  if (self->definitions.count) {
    Names *names = py_names(self, py_run_module(self, self->root, true).module);
    self->frame = arena_copy(self->arena, &(Frame){.names = names, .own_names = names}, 1, sizeof(Frame));
    if (first_missing(self)) run_users(self);
    self->is_exploring = true;
    self->steps_left = EXPLORING_STEPS;
    explore(self);
    compile_the_rest(self);
  }
  VEC_EACH (problem, self->reader.problems) {
    if (problem->span.file == self->root) VEC_PUSH(self->arena, self->program->problems, *problem);
  }
}
