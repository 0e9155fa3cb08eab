// A kernel under one launch. What the host gives as a constant is built in, another number becomes a parameter, and
// what it does not give is a symbol named as the kernel would write it.
#include "analysis/lower/cubecl/expander.h"

enum { USUAL_LENGTH = 4, MOST_PASSES = 6, MOST_OPEN_DEPTH = 4, MOST_ARGUMENT_DEPTH = 12, MOST_PARAMETERS = 512 };

typedef struct {
  Function function;
  Expander expander;
  const Phrase *kernel;
  Request *request;
  CodeList buffers;          // the host's pointers, which an alias counts
  const Code *guessed_lanes; // the host's unknown vector size
  uint32_t usual_length;     // of a sequence that the launch does not give
  bool clamps, is_comptime, has_guessed_length;
  int depth;
  uint64_t identity; // a hash of all that is built in
} Instance;

static uint64_t hash_type(uint64_t hash, const Type *type, int depth) {
  hash =
      hash_mix(hash_mix(hash_mix(hash, crate_key(type->item, type->name)), (uint64_t)type->size), type->guess != NULL);
  for (uint32_t i = 0; i < type->arguments.count && depth < MOST_OPEN_DEPTH; i++)
    hash = hash_type(hash, type->arguments.items[i], depth + 1);
  return hash;
}

static uint64_t hash_code(uint64_t hash, const Code *code) {
  if (!code) return hash_mix(hash, 0);
  return hash_mix(hash_mix(hash, code->kind),
                  (uint64_t)(code->target && code->kind == CODE_HELD ? code->target->operands[0]->value : code->value));
}

static void note_bound(Instance *instance, const Value *value, const char *name) {
  uint64_t hash = hash_type(hash_mix(instance->identity, crate_key(NULL, name)), value->type, 0);
  hash = hash_code(hash_code(hash_mix(hash, value->kind), value->code), value->length);
  if (value->buffer) hash = hash_code(hash, value->buffer->checked_length);
  instance->identity = hash;
}

static const Code *add_parameter(Instance *instance, Field field, const Code *passed) {
  Expander *expander = &instance->expander;
  Parameter parameter = {.name = field.name, .type = field.type, .pointee_size = field.pointee_size};
  const Code *argument = step_argument(expander->arena, field.type, instance->function.parameters.count);
  VEC_PUSH(expander->arena, parameter.fields, field);
  VEC_PUSH(expander->arena, instance->function.parameters, parameter);
  VEC_PUSH(expander->arena, instance->request->passed,
           passed ? passed : code_unknown(expander->arena, field.type, SCOPE_GRID, "the host decides it"));
  return cube_hold(expander, argument);
}

// The host's code for a number or a handle; NULL if it has none.
static const Code *host_code(Instance *instance, const Value *given, Scalar type) {
  if (given->kind == VALUE_UNKNOWN && given->name)
    return step_symbol(instance->expander.arena, SYMBOL_ARGUMENT, type, given->name);
  return given->kind == (type == SCALAR_POINTER ? VALUE_MEMORY : VALUE_NUMBER)
             ? code_cast(instance->expander.arena, type, given->code)
             : NULL;
}

static const Value *bind_number(Instance *instance, const Type *type, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  const Code *code = host_code(instance, given, cube_code_type(type));
  if (code && code->kind == CODE_CONSTANT) return cube_number(expander, type, code);
  bool is_guessed = code && instance->guessed_lanes &&
                    (code == instance->guessed_lanes ||
                     (code->kind == CODE_SYMBOL && name_is(instance->guessed_lanes->text, code->text)));
  if (is_guessed) {
    function_assume(expander->arena, &instance->function, ASSUMES_GUESS,
                    arena_printf(expander->arena, "%s is %d (no launch says)", name, USUAL_LANES));
    return cube_integer(expander, type, USUAL_LANES);
  }
  if (!code || instance->function.parameters.count >= MOST_PARAMETERS)
    return cube_convert(expander, cube_unknown(expander, name), type);
  return cube_number(expander, type, add_parameter(instance, (Field){.name = name, .type = code->type}, code));
}

static const Value *given_part(const Value *given, const char *name) {
  const Value *part = cube_part(cube_open(given), name);
  return part ? cube_open(part) : &cube_failed;
}

static const Value *bind(Instance *instance, const Type *type, const Value *given, const char *name);

static ValueList bind_extents(Instance *instance, const Value *given, const char *name, const char *function) {
  ValueList extents = {0};
  for (uint32_t i = 0; cube_is_list(given) && i < given->parts.count; i++)
    VEC_PUSH(instance->expander.arena, extents,
             bind(instance, &cube_u32, given->parts.items[i],
                  arena_printf(instance->expander.arena, "%s.%s(%u)", name, function, i)));
  return extents;
}

// Before 0.10 the argument carries the size of its vectors, even where the kernel's element is written as a scalar.
static const Type *buffer_element(Instance *instance, const Type *element, const Value *lanes, const char *name) {
  Expander *expander = &instance->expander;
  int64_t count = 0;
  bool is_lined = element->kind == TYPE_VECTOR && !cube_lanes(element);
  if (cube_constant(lanes, &count) && (is_lined || (count > 1 && cube_lanes(element) == 1)))
    element = cube_vector(expander, element, cube_count(expander, count));
  else if (is_lined && !instance->guessed_lanes)
    instance->guessed_lanes = host_code(instance, lanes, SCALAR_U32);
  element = cube_complete(expander, element, name);
  if (element->kind == TYPE_VECTOR && !instance->buffers.count) expander->usual_lanes = (uint32_t)cube_lanes(element);
  return element;
}

static bool is_guess(const Type *type) { return cube_scalar_of(type)->guess || cube_argument_type(type, 1)->guess; }

// The versions differ on what a vectorised argument's length counts, so that is taken only from the allocation.
static const Code *bind_length(Instance *instance, const Value *given, const Type *element, const Buffer *buffer) {
  Expander *expander = &instance->expander;
  const Value *handle = given_part(given, "handle"),
              *length = cube_lanes(element) == 1 && !cube_argument_type(element, 1)->guess ? given_part(given, "length")
                                                                                           : &cube_failed;
  bool is_allocated = handle->kind == VALUE_MEMORY && handle->length->kind == CODE_CONSTANT && !is_guess(element);
  if (is_allocated && (instance->clamps || length->kind == VALUE_FAILED) && !buffer->shape.count)
    return code_integer(expander->arena, SCALAR_U32, handle->length->value / cube_size(element));
  if (!buffer->shape.count || cube_argument_type(element, 1)->guess)
    return bind_number(instance, &cube_u32, length, arena_printf(expander->arena, "%s.len()", buffer->name))->code;
  const Value *product = cube_integer(expander, &cube_u32, 1);
  VEC_EACH (extent, buffer->shape) product = cube_binary(expander, "*", product, *extent);
  return cube_binary(expander, "/", product, cube_integer(expander, &cube_u32, cube_lanes(element)))->code;
}

// A checked launch never leaves its allocation, and a guessed element says nothing of it, so the size is withheld.
static const Code *host_pointer(Instance *instance, const Value *given, const Type *element) {
  int64_t alias = 0;
  if (cube_constant(given_part(given, "alias"), &alias) && alias >= 0 && alias < instance->buffers.count)
    return instance->buffers.items[alias];
  const Value *handle = given_part(given, "handle");
  const Code *pointer = host_code(instance, handle, SCALAR_POINTER);
  Arena *arena = instance->expander.arena;
  // Two calls of one function may well give two buffers.
  bool is_from_call = handle->kind == VALUE_UNKNOWN && handle->name && strchr(handle->name, '(');
  if (is_from_call || (handle->kind == VALUE_MEMORY && (instance->request->is_checked || is_guess(element))))
    pointer = step_symbol(arena, SYMBOL_ARGUMENT, SCALAR_POINTER, arena_printf(arena, "?%p", (const void *)handle));
  return pointer ? pointer
                 : step_symbol(arena, SYMBOL_ARGUMENT, SCALAR_POINTER,
                               arena_printf(arena, "?buffer %u", instance->buffers.count));
}

static const Value *bind_buffer(Instance *instance, const Type *element, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  if (element->kind == TYPE_NAMED)
    return cube_fail(expander, expander->here, "the elements of `%s` are no numbers", name);
  element = buffer_element(instance, element, given_part(given, "lanes"), name);
  const Code *pointer = host_pointer(instance, given, element);
  VEC_PUSH(expander->arena, instance->buffers, pointer);
  Buffer *buffer = ARENA_NEW(expander->arena, Buffer);
  *buffer = (Buffer){.name = name, .clamps = instance->clamps};
  buffer->start = add_parameter(
      instance, (Field){.name = name, .type = SCALAR_POINTER, .pointee_size = (uint32_t)cube_size(element)}, pointer);
  buffer->shape = bind_extents(instance, given_part(given, "shape"), name, "shape");
  buffer->strides = bind_extents(instance, given_part(given, "strides"), name, "stride");
  const Value *handle = given_part(given, "handle");
  if (instance->request->is_checked && handle->kind == VALUE_MEMORY && handle->length->kind == CODE_CONSTANT &&
      !is_guess(element) && handle->length->value >= cube_size(element))
    buffer->checked_length = code_integer(expander->arena, SCALAR_U32, handle->length->value / cube_size(element));
  return cube_value(expander, (Value){.kind = VALUE_MEMORY,
                                      .type = cube_library_type(expander, "Array", element),
                                      .code = buffer->start,
                                      .length = bind_length(instance, given, element, buffer),
                                      .buffer = buffer});
}

// The first field of a library's wrapper goes by the wrapper's name, and takes what the host gives for the whole.
static const Value *bind_fields(Instance *instance, const Type *type, const Phrase *body, const Value *given,
                                const char *name) {
  Expander *expander = &instance->expander;
  Value record = {.kind = VALUE_RECORD, .type = type};
  bool was_comptime = instance->is_comptime,
       is_wrapper = type->item->span.file->built_in && !name_is(given->type->name, type->name);
  PHRASE_EACH (field, body) {
    if (is_one_of(field->kind, "attribute_item visibility_modifier")) continue;
    bool is_named = phrase_is(field, "field_declaration"),
         is_whole = is_wrapper && !record.parts.count && (is_named || given->kind != VALUE_RECORD);
    const char *number = arena_printf(expander->arena, "%u", record.parts.count),
               *label = is_named ? rust_name(field) : number;
    const Value *part = is_whole                 ? given
                        : is_wrapper && is_named ? &cube_failed
                                                 : given_part(given, given->names.count ? label : number);
    instance->is_comptime = was_comptime || rust_mentions(crate_attribute(expander->crate, field, "cube"), "comptime");
    const Type *declared = cube_field_type(expander, type, is_named ? phrase_field(field, "type") : field);
    VEC_PUSH(expander->arena, record.parts,
             bind(instance, declared, part, is_whole ? name : arena_printf(expander->arena, "%s.%s", name, label)));
    if (is_named) VEC_PUSH(expander->arena, record.names, label);
  }
  instance->is_comptime = was_comptime;
  return cube_value(expander, record);
}

static const Value *bind_choice(Instance *instance, const Type *type, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  bool is_given = given->kind == VALUE_CHOICE && given->type->item == type->item;
  uint32_t count = phrase_count(phrase_field(type->item, "body")), index = 0;
  Value choice = {
      .kind = VALUE_CHOICE, .type = type, .parts = {ARENA_ARRAY(expander->arena, const Value *, count), count, count}};
  Value tag = {.kind = is_given ? VALUE_NUMBER : VALUE_FAILED, .code = given->code};
  choice.code = bind_number(instance, &cube_u32, &tag, arena_printf(expander->arena, "variant of %s", name))->code;
  PHRASE_EACH (variant, phrase_field(type->item, "body")) {
    if (!phrase_is(variant, "enum_variant")) continue;
    const Value *payload = is_given ? given->parts.items[index] : &cube_failed;
    if (payload) {
      Value bound = *bind_fields(
          instance, type, phrase_field(variant, "body"), payload,
          type->item->span.file->built_in ? name : arena_printf(expander->arena, "%s.%s", name, rust_name(variant)));
      bound.name = rust_name(variant);
      choice.parts.items[index] = cube_value(expander, bound);
    }
    index++;
  }
  return cube_value(expander, choice);
}

// Of a tuple, a sequence, or a value of the host's whose type is not known.
static const Value *bind_parts(Instance *instance, const Type *type, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  bool is_list = name_is(type->name, "Sequence"), is_given = given->kind == VALUE_RECORD;
  const Type *length = cube_argument_type(type, 1);
  int64_t count = is_given                     ? given->parts.count
                  : !is_list                   ? type->arguments.count
                  : length->kind == TYPE_COUNT ? length->size
                                               : -1;
  if (count < 0 && instance->is_comptime) return cube_unknown(expander, name);
  if (count < 0) {
    count = instance->usual_length;
    instance->has_guessed_length = true;
    function_assume(expander->arena, &instance->function, ASSUMES_GUESS,
                    arena_printf(expander->arena, "%s has %u elements (no launch says)", name, instance->usual_length));
  }
  Value record = {.kind = VALUE_RECORD, .type = type, .names = is_given ? given->names : (StringList){0}};
  for (uint32_t i = 0; i < count && !expander->refusal; i++) {
    const char *path = i < record.names.count ? arena_printf(expander->arena, "%s.%s", name, record.names.items[i])
                                              : arena_printf(expander->arena, is_list ? "%s[%u]" : "%s.%u", name, i);
    VEC_PUSH(expander->arena, record.parts,
             bind(instance, cube_argument_type(type, is_list ? 0 : i), is_given ? given->parts.items[i] : &cube_failed,
                  path));
  }
  return cube_value(expander, record);
}

static const Value *bind_known(Instance *instance, const Type *type, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  if (given->kind == VALUE_TYPE) return given;
  if (cube_is_number(type)) return bind_number(instance, type, given, name);
  if (name_is(type->name, "Array") && !instance->is_comptime)
    return bind_buffer(instance, cube_argument_type(type, 0), given, name);
  if (name_is(type->name, "Array")) type = cube_library_type(expander, "Sequence", cube_argument_type(type, 0));
  if (is_one_of(type->name, "() Sequence")) return bind_parts(instance, type, given, name);
  if (phrase_is(type->item, "enum_item")) return bind_choice(instance, type, given, name);
  if (phrase_is(type->item, "struct_item"))
    return bind_fields(instance, type, phrase_field(type->item, "body"), given, name);
  if (given->kind == VALUE_RECORD && instance->is_comptime) return bind_parts(instance, type, given, name);
  if (instance->is_comptime) return cube_unknown(expander, name);
  return cube_fail(expander, expander->here, "the type of `%s` is not known", name);
}

static const Value *bind(Instance *instance, const Type *type, const Value *given, const char *name) {
  Expander *expander = &instance->expander;
  given = cube_open(given);
  if (type->kind == TYPE_UNKNOWN && given->kind > VALUE_UNKNOWN &&
      (instance->is_comptime || given->kind == VALUE_NUMBER))
    type = given->type;
  // Enums that nest have too many leaves to name them all ahead of their use.
  if (instance->is_comptime && given->kind <= VALUE_UNKNOWN && instance->depth >= MOST_OPEN_DEPTH)
    return cube_coerce(expander, cube_unknown(expander, name), type);
  if (instance->depth == MOST_ARGUMENT_DEPTH) type = &cube_unknown_type;
  if (!cube_descend(expander)) return &cube_failed;
  instance->depth++;
  const Value *value = bind_known(instance, type, given, name);
  note_bound(instance, value, name);
  instance->depth--;
  expander->depth--;
  return value;
}

static void bind_parameters(Instance *instance, ValueList arguments) {
  Expander *expander = &instance->expander;
  const Local *generics = expander->locals;
  uint32_t index = 0;
  PHRASE_EACH (parameter, phrase_field(instance->kernel, "parameters")) {
    if (!phrase_is(parameter, "parameter")) continue;
    const Phrase *pattern = phrase_field(parameter, "pattern");
    const Local *bound = expander->locals;
    expander->locals = generics;
    expander->here = parameter->span;
    instance->is_comptime = crate_attribute(expander->crate, parameter, "comptime") ||
                            crate_attribute(expander->crate, parameter, "define");
    const Value *value = bind(instance, cube_type(expander, phrase_field(parameter, "type")),
                              index < arguments.count ? arguments.items[index] : &cube_failed, rust_name(pattern));
    expander->locals = bound;
    cube_bind(expander, pattern, value,
              phrase_child(parameter, "mutable_specifier") ||
                  phrase_child(phrase_field(parameter, "type"), "mutable_specifier"));
    index++;
  }
}

// An assumption that names anything but the kernel's parameters is about another kernel.
static bool names_only_known(const Expander *expander, const Phrase *phrase) {
  PHRASE_EACH (part, phrase) {
    if (!names_only_known(expander, part)) return false;
  }
  return !phrase_is(phrase, "identifier") || cube_local(expander, phrase->text) ||
         crate_list(expander->crate, expander->crate->prelude, phrase->text).count;
}

static void add_assumptions(Expander *expander) {
  const LowerOptions *options = expander->crate->options;
  StringList assumptions =
      user_assumptions(options, expander->function->name, expander->function->span, expander->arena);
  VEC_EACH (text, assumptions) {
    const SourceFile *file =
        source_create(expander->arena, expander->crate->root->path, *text, (uint32_t)strlen(*text));
    const Phrase *statements = phrase_read_statements(&expander->crate->reader, (Span){file, 0, file->size});
    if (!statements || statements->broken || !names_only_known(expander, statements)) continue;
    expander->is_comptime = true;
    cube_add(expander,
             step_assume(expander->arena, (Span){0}, cube_condition(expander, phrase_first(statements)), *text));
    expander->is_comptime = false;
  }
}

// The body is expanded again for as long as a pass learns something that an earlier line needed.
static void lower_body(Function *function) {
  Instance *instance = function->lower_context;
  Expander *expander = &instance->expander;
  const Phrase *kernel = instance->kernel;
  add_assumptions(expander);
  CodeList prologue = expander->steps, declarations = {0};
  const Function before = *function;
  Mark mark = cube_mark(expander);
  expander->has_learned = true;
  for (int pass = 0; pass < MOST_PASSES && expander->has_learned; pass++) {
    cube_undo(expander, mark);
    *function = before;
    expander->steps = declarations = (CodeList){0};
    expander->declarations = &declarations;
    expander->has_learned = expander->is_gone = false;
    cube_evaluate(expander, phrase_field(kernel, "body"));
  }
  if (expander->has_learned && !expander->refusal) expander->refusal = "the types of its arrays did not settle";
  function->body = expander->refusal
                       ? step_opaque(expander->arena, function->span, expander->refusal)
                       : CODE_NEW(expander->arena, CODE_SEQUENCE, SCALAR_VOID, code_sequence(expander->arena, prologue),
                                  code_sequence(expander->arena, declarations),
                                  code_sequence(expander->arena, expander->steps), step_nothing(expander->arena));
  expander->declarations = NULL;
}

// Since buffers became slices, a checked index is clamped.
static bool takes_slices(const Phrase *kernel) {
  PHRASE_EACH (parameter, phrase_field(kernel, "parameters")) {
    const Phrase *type = phrase_field(parameter, "type");
    if (phrase_is(type, "reference_type") && name_is(rust_name(type), "[]")) return true;
  }
  return false;
}

static Instance *bind_instance(Crate *crate, const Phrase *kernel, Request *request, uint32_t usual_length) {
  request->passed = (CodeList){0};
  Instance *instance = ARENA_NEW(crate->arena, Instance);
  *instance =
      (Instance){.kernel = kernel, .request = request, .usual_length = usual_length, .clamps = takes_slices(kernel)};
  instance->function = (Function){.name = rust_name(kernel),
                                  .span = cube_kernel_span(crate, kernel),
                                  .is_kernel = true,
                                  .lower = lower_body,
                                  .lower_context = instance};
  Expander *expander = &instance->expander;
  CodeList declarations = {0};
  *expander = (Expander){.crate = crate,
                         .arena = crate->arena,
                         .function = &instance->function,
                         .declarations = &declarations,
                         .usual_lanes = USUAL_LANES,
                         .here = kernel->span};
  ValueList arguments = cube_bind_generics(expander, kernel, request);
  for (const Local *generic = expander->locals; generic; generic = generic->next)
    note_bound(instance, generic->value, generic->name);
  if (request->unknown_size) instance->guessed_lanes = host_code(instance, request->unknown_size, SCALAR_U32);
  bind_parameters(instance, arguments);
  instance->request = NULL;
  expander->declarations = NULL;
  return instance;
}

// Launches that build in the same things share an instance. A guessed length is tried on the body at once, which may
// show a better one.
Function *cube_instance(Crate *crate, const Phrase *kernel, Request *request) {
  Instance *instance = bind_instance(crate, kernel, request, USUAL_LENGTH);
  uint64_t key = hash_mix(hash_mix(instance->identity, map_key(kernel)),
                          (uint64_t)instance->function.assumes.count << 32 | request->passed.count);
  const Instance *known = map_get(&crate->instances, key);
  if (known && known->usual_length != USUAL_LENGTH) bind_instance(crate, kernel, request, known->usual_length);
  if (known) return known->expander.function;
  for (int tries = 0; tries < 2 && instance->has_guessed_length; tries++) {
    function_body(&instance->function);
    uint32_t wanted = instance->expander.wanted_length;
    if (!wanted || wanted == instance->usual_length || instance->expander.refusal) break;
    instance = bind_instance(crate, kernel, request, wanted);
  }
  map_put(crate->arena, &crate->instances, key, instance);
  return &instance->function;
}
