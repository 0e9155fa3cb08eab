// Compiles a kernel for a call, once for each set of the arguments that Taichi compiles into it.
#include "analysis/lower/taichi/compiler.h"

#include <inttypes.h>

enum { MAX_INSTANCES = 8, MAX_CONSTANT_INSTANCES = 2, MAX_ATTEMPTS = 5, MAX_KERNEL_STEPS = 400000 };

// An array that the call does not show is known by its annotation alone.
static Value receive_array(Evaluator *self, const Passed *passed) {
  const Type *type = passed->type;
  Array *given = passed->value.kind == VALUE_ARRAY ? passed->value.array : NULL;
  bool is_retyped = given && given->is_foreign && type->element && type->element->kind == TYPE_TENSOR;
  if (given && given->kind == type->array_kind && !is_retyped && given->element && ti_level_of(given)) {
    if (!type->clamps) return passed->value;
    Array *view = ti_array_part(self, given, given->element, 0);
    view->clamps = true;
    return ti_array_value(view);
  }
  Array *array = ti_array(self, type->array_kind, type->element || !given ? type->element : given->element);
  array->identity.name = passed->name;
  array->identity.is_named = true;
  array->clamps = type->clamps;
  array->dimensions = type->dimensions >= 0 || !given || is_retyped ? type->dimensions : given->dimensions;
  ValueVector extents = is_retyped && ti_level_of(given) ? ti_level_shape(self, ti_level_of(given)) : (ValueVector){0};
  uint32_t inner = is_retyped ? 1 + (type->element->columns > 0) : 0;
  if (extents.count > inner) {
    extents.count -= inner;
    array->dimensions = (int)extents.count;
    ti_place_dense(self, array, extents);
  }
  return ti_array_value(array);
}

static bool is_compiled_in(const Passed *passed, bool may_be_constant) {
  if (!passed->type) return passed->value.kind != VALUE_NUMBER || !passed->annotation.kind;
  if (passed->type->kind >= TYPE_ARRAY) return true;
  return may_be_constant && passed->type->kind == TYPE_SCALAR && !scalar_is_float(passed->type->scalar) &&
         py_is_constant(passed->value) && !passed->value.guess;
}

static void name_symbols(Evaluator *self, const char *name, Type *type, ValueVector *symbols) {
  if (type->kind == TYPE_STRUCT) {
    VEC_EACH (member, type->members)
      name_symbols(self, arena_printf(self->arena, "%s.%s", name, member->name), member->type, symbols);
    return;
  }
  const Type *scalar = type->kind == TYPE_TENSOR ? type->element : type;
  for (uint32_t i = 0; i < ti_scalar_count(type); i++) {
    VEC_PUSH(self->arena, *symbols,
             py_symbol(self, scalar->scalar,
                       type->kind == TYPE_TENSOR ? arena_printf(self->arena, "%s[%u]", name, i) : name));
    VEC_LAST(*symbols).untyped = scalar->untyped;
  }
}

static Value receive(Evaluator *self, const Passed *passed, bool may_be_constant) {
  if (passed->type && passed->type->kind == TYPE_ARRAY) return receive_array(self, passed);
  if (is_compiled_in(passed, may_be_constant))
    return passed->type && passed->type->kind == TYPE_SCALAR ? py_cast(self, passed->type->scalar, passed->value)
                                                             : passed->value;
  if (!passed->type) return py_unknown_named(self, passed->name);
  ValueVector symbols = {0};
  name_symbols(self, passed->name, passed->type, &symbols);
  return ti_assemble(self, passed->type, &(const Value *){symbols.items});
}

// Adds a value to an instance's name, and to the key that tells instances apart.
static uint64_t describe(Evaluator *self, Value value, Text *name, uint64_t key) {
  int64_t integer = 0;
  if (py_is_integer(value, &integer)) {
    text_printf(name, "%" PRId64, integer);
  } else if (py_is_sequence(value) && value.items->values.count <= MAX_AXES && name->length < MAX_SCALARS) {
    text_add(name, "(");
    VEC_EACH (item, value.items->values) {
      if (item != value.items->values.items) text_add(name, ", ");
      key = describe(self, *item, name, key);
    }
    text_add(name, ")");
  } else {
    text_add(name, value.kind == VALUE_ARRAY    ? value.array->identity.name
                   : value.kind == VALUE_STRING ? value.text
                                                : "?");
    if (value.kind == VALUE_FUNCTION) return hash_mix(key, map_key(value.closure->definition));
    if (value.kind == VALUE_ARRAY) return hash_mix(hash_mix(key, map_key(ti_whole(value.array))), value.array->first);
    if (value.kind >= VALUE_TYPE) return hash_mix(key, map_key(value.array));
  }
  return key;
}

// The name is such as "smooth(level=1)".
static uint64_t signature_of(Evaluator *self, const Closure *kernel, PassedVector arguments, bool may_be_constant,
                             Text *name) {
  uint64_t key = hash_mix(map_key(kernel->definition), map_key(kernel->names));
  bool is_open = false;
  text_add(name, py_definition_name(kernel->definition));
  VEC_EACH (passed, arguments) {
    if (passed == arguments.items && kernel->self.kind) {
      key = hash_mix(key, map_key(passed->value.instance));
    } else if (is_compiled_in(passed, may_be_constant) && passed->value.kind != VALUE_UNKNOWN) {
      text_printf(name, "%s%s=", is_open ? ", " : "(", passed->name);
      key = describe(self, passed->value, name, key);
      is_open = true;
    }
  }
  if (is_open) text_add(name, ")");
  return hash_bytes(key, name->bytes, name->length);
}

static Compilation *attempt(Evaluator *self, const Closure *kernel, PassedVector arguments, Map *inferred,
                            int dimensions) {
  Compilation *made = ARENA_NEW(self->arena, Compilation);
  *made = (Compilation){{.function = kernel, .stage = 1, .guessed_dimensions = dimensions}, .inferred = inferred};
  self->kernel = &made->base;
  int64_t allowed = self->steps_left =
      self->kernel_steps_left < MAX_KERNEL_STEPS ? self->kernel_steps_left : MAX_KERNEL_STEPS;
  Frame frame = py_frame(self, kernel, self->here);
  frame.depth = 1;
  frame.caller = NULL;
  VEC_EACH (passed, arguments) {
    Value value = py_name(self, frame.names, passed->name)->value = passed->value;
    const UnknownValue *identity = value.kind == VALUE_ARRAY || value.kind == VALUE_UNKNOWN ? value.unknown : NULL;
    if (identity && !map_get(&made->parameter_names, map_key(identity)))
      map_put(self->arena, &made->parameter_names, map_key(identity), passed->name);
  }
  if (!taichi(self)->is_initialized) ti_assume(self, "`float` is f32 and `int` is i32, since no ti.init was seen");
  if (self->is_exploring && self->path_guess && self->path_guess->is_firm) py_rely(self, self->path_guess);
  self->frame = &frame;
  py_run(self, phrase_field(kernel->definition, "body"));
  if (self->steps_left <= 0) py_fail(self, "it is too large once unrolled");
  ti_end_serial_code(self);
  self->kernel_steps_left -= allowed - self->steps_left;
  return made;
}

// An attempt may learn the type of an array from a use, which the uses before it did not know.
static Compilation *settle(Evaluator *self, const Closure *kernel, PassedVector arguments, int dimensions) {
  Map *inferred = ARENA_NEW(self->arena, Map);
  Compilation *made = attempt(self, kernel, arguments, inferred, dimensions);
  bool used_guess = made->base.used_guessed_dimensions;
  for (int i = 1; made->has_learned; i++) {
    made = attempt(self, kernel, arguments, inferred, dimensions);
    if (i < MAX_ATTEMPTS || !made->has_learned) continue;
    VEC_EACH (task, made->tasks) {
      py_fail(self, "the types of its arrays did not settle");
      task->body = py_take(self, (Mark){0});
    }
    break;
  }
  made->base.used_guessed_dimensions |= used_guess;
  return made;
}

static void compile(Evaluator *self, const Closure *kernel, PassedVector arguments, const char *instance, Span call) {
  static const int other_dimensions[] = {3, 1};
  Evaluator outer = *self;
  self->depth = 0;
  self->undecided = 0;
  self->here = kernel->definition->span;
  Compilation *best = settle(self, kernel, arguments, 2);
  for (size_t i = 0; i < COUNT_OF(other_dimensions) && best->base.failures && best->base.used_guessed_dimensions; i++) {
    Compilation *other = settle(self, kernel, arguments, other_dimensions[i]);
    if (other->base.failures < best->base.failures) best = other;
  }
  self->kernel = &best->base;
  ti_finish_tasks(self, instance, call);
  py_resume(self, &outer);
  self->steps_left = outer.steps_left;
}

static void note_skipped_calls(Evaluator *self, const Closure *kernel) {
  Span definition = kernel->definition->span;
  VEC_EACH (host, self->program->hosts) {
    for (uint32_t i = 0; i < (*host)->body->operand_count; i++) {
      Function *task = (*host)->body->operands[i]->operands[0]->function;
      if (task->span.begin < definition.begin || task->span.begin >= definition.end) continue;
      task->unread_instances =
          arena_printf(self->arena, "its calls past the first %d that differ are past the limit", MAX_INSTANCES);
    }
  }
}

// A call in a loop most likely passes other numbers the next time.
void ti_call_kernel(Evaluator *self, const Closure *kernel, const Call *call) {
  uint64_t definition = map_key(kernel->definition);
  uint32_t count = map_get_number(&self->instance_counts, definition);
  if (kernel->definition->span.file != self->root || count > MAX_INSTANCES || (count && self->is_exploring)) return;
  PassedVector arguments = py_match_arguments(self, kernel, call);
  VEC_EACH (passed, arguments) passed->type = ti_as_type(self, passed->annotation);
  bool may_be_constant = !self->repeating && !call->is_open && count < MAX_CONSTANT_INSTANCES;
  Text name = {.arena = self->arena};
  uint64_t signature = signature_of(self, kernel, arguments, may_be_constant, &name);
  if (map_get(&taichi(self)->signatures, signature)) return;
  map_put(self->arena, &taichi(self)->signatures, signature, kernel);
  map_put_number(self->arena, &self->instance_counts, definition, count + 1);
  if (count == MAX_INSTANCES) {
    note_skipped_calls(self, kernel);
    return;
  }
  VEC_EACH (passed, arguments) passed->value = receive(self, passed, may_be_constant);
  compile(self, kernel, arguments, name.bytes, call->span);
}
