// Taichi as a library of the evaluator of Python.
#include "analysis/lower/taichi/taichi.h"

#include "analysis/lower/taichi/compiler.h"

enum { DEFAULT_BLOCK = 128 };

static Value call(Evaluator *self, Value callee, Call *given) {
  switch (callee.kind) {
  case VALUE_TYPE: return ti_construct(self, callee.type, given);
  case VALUE_TENSOR: return py_subscript(self, callee, given->arguments, NULL); // as in older releases
  case VALUE_ARRAY: // likewise a component, and `snode` as a method
    return given->arguments.count ? py_call(self, py_member(self, callee, "get_scalar_field", true), given) : callee;
  case VALUE_LEVEL: return callee;
  default: break;
  }
  if (callee.kind != VALUE_FUNCTION || callee.closure->role != ROLE_KERNEL) return PY_ABSENT;
  if (self->kernel) return py_fail(self, "it calls another kernel");
  ti_call_kernel(self, callee.closure, given);
  return py_unknown(self);
}

// A variable's accesses have the place of its name. A template parameter that is an element keeps that of its
// subscript.
static Value evaluated(Evaluator *self, const Phrase *phrase, Value value) {
  const Slot *first = py_first_slot(value);
  if (first && !first->memory->array && phrase_is(phrase, "identifier")) value = ti_at_here(self, value);
  if (!probe_hits(self->options->probe, PROBE_VALUE, phrase->span)) return value;
  Value shown = value.kind == VALUE_SLOT && !value.slot->memory->array ? ti_outer_value(self, value.slot) : value;
  if (shown.kind == VALUE_NUMBER)
    steps_offer(self->arena, &self->kernel->steps, self->options->probe, phrase->span, shown.code);
  return value;
}

static Type *type_of(Evaluator *self, Value a, Value b) {
  return ti_common_type(self, ti_type_of(self, a), ti_type_of(self, b));
}

static Value convert(Evaluator *self, Value annotation, Value value) {
  Type *type = ti_as_type(self, annotation);
  return type ? ti_convert(self, type, value) : value;
}

static void clobber(Evaluator *self, Value slot, Value value) {
  if (!slot.slot->memory->array && !ti_is_shared_by_threads(self, slot.slot)) ti_store(self, slot, value);
}

// A function gets a copy of each argument, unless it is a template.
static Value receive(Evaluator *self, const Passed *passed) {
  const Type *type = ti_as_type(self, passed->annotation);
  if (type && type->kind >= TYPE_ARRAY) return passed->value;
  return ti_declare(self, passed->name, convert(self, passed->annotation, py_load(self, passed->value)));
}

static const Library library = {
    .modules = "taichi gstaichi quadrants numpy torch",
    .implied = "ti",
    .exports = "types simt Layout kernel func pyfunc real_func data_oriented",
    .hints = "static_print static_assert block_local mesh_local cache_read_only no_activate stop_grad",
    .tensor_classes = "Matrix Vector",
    .decorators = {[ROLE_KERNEL] = "kernel", [ROLE_DEVICE] = "func pyfunc", [ROLE_SERIAL_DEVICE] = "real_func"},
    .tables = (const LibraryEntry *const[]){ti_type_functions, ti_field_functions, ti_scalar_functions,
                                            ti_tensor_functions, ti_kernel_functions, NULL},
    .find = ti_find_name,
    .member = ti_foreign_member,
    .subscript = ti_foreign_item,
    .call = call,
    .set_member = ti_set_foreign_member,
    .code = {ti_is_static, evaluated, type_of, convert, ti_declare_unset, ti_load_slots, ti_store, clobber,
             ti_assign_variable, ti_update, receive, ti_choose_at_run_time, ti_compile_for, ti_compile_branch}};

Program *taichi_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  static const PositionNames positions = {
      {"thread", "thread.y", "thread.z"}, {"block", "block.y", "block.z"}, {"blocks", "blocks.y", "blocks.z"}};
  Taichi state = {py_start(arena, file, options, &library), .default_block = DEFAULT_BLOCK};
  state.evaluator.program->semantics = (Semantics){.positions = &positions, .exited_threads_excused = true};
  py_find_launches(&state.evaluator);
  return state.evaluator.program;
}
