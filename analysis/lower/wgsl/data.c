// Values and references: making, loading, storing and converting them.
#include "analysis/lower/wgsl/shader.h"

Datum datum_fail(Shader *shader, Span span, const char *format, ...) {
  shader_add(shader, step_opaque(shader->arena, span, FORMATTED(shader->arena, format)));
  return (Datum){.layout = &layout_unknown, .span = span};
}

Datum datum_new(Shader *shader, const Layout *layout) {
  return (Datum){.layout = layout, .parts = ARENA_ARRAY(shader->arena, const Code *, layout_parts(layout) + 1)};
}

Datum datum_scalar(Shader *shader, Number number, const Code *code) {
  Datum datum = datum_new(shader, layout_scalar(number));
  datum.parts[0] = shader_hold(shader, code_cast(shader->arena, number_scalar(number), code));
  return datum;
}

const Code *datum_part(Datum datum, uint32_t index) { return datum.parts[index % layout_parts(datum.layout)]; }

const Code *shader_hold(Shader *shader, const Code *code) { return steps_hold(shader->arena, &shader->steps, code); }

const Code *shader_operate(Shader *shader, Op op, Scalar type, uint32_t count, const Code *const *operands) {
  return shader_hold(shader, step_operate(shader->arena, op, type, count, operands));
}

const Code *shader_integer(Shader *shader, int64_t value) { return code_integer(shader->arena, SCALAR_I64, value); }

Variable *shader_variable(Shader *shader, const char *name, const Layout *layout, Storage storage) {
  Variable *variable = ARENA_NEW(shader->arena, Variable);
  *variable = (Variable){.name = name, .storage = storage, .size = layout->size, .alignment = layout->alignment};
  variable->element_size = (uint32_t)layout->size;
  for (; layout->form == FORM_ARRAY; layout = layout->element) {
    VEC_PUSH(shader->arena, variable->extents, layout->count);
    variable->element_size = (uint32_t)layout->stride;
  }
  return variable;
}

Datum datum_declare(Shader *shader, const char *name, const Layout *layout) {
  const Variable *variable = shader_variable(shader, name, layout, STORAGE_PRIVATE);
  return (Datum){
      .layout = layout, .address = steps_declare(shader->arena, &shader->steps, variable), .is_reference = true};
}

Datum datum_at(Shader *shader, Datum whole, const Layout *layout, const Code *offset) {
  const Code *address = shader_hold(shader, code_offset(shader->arena, whole.address, offset));
  return (Datum){.layout = layout,
                 .address = address,
                 .is_reference = true,
                 .is_shared = whole.is_shared,
                 .is_storage = whole.is_storage,
                 .span = whole.span};
}

static Code *placed(Code *access, Datum place) {
  access->span = place.span;
  access->alignment = place.layout->alignment;
  return access;
}

static void copy(Shader *shader, Datum to, Datum from) {
  Code *code = CODE_NEW(shader->arena, CODE_COPY, SCALAR_VOID, to.address, from.address,
                        shader_integer(shader, to.layout->size));
  code->source_span = from.span;
  shader_add(shader, placed(code, to));
}

static Datum part_place(Shader *shader, Datum place, uint32_t index) {
  const Layout *layout = place.layout;
  int64_t offset = index * layout->stride;
  if (layout->form == FORM_MATRIX)
    offset = index / layout->element->count * layout->stride + index % layout->element->count * layout->element->stride;
  return datum_at(shader, place, layout_scalar(layout->number), shader_integer(shader, offset));
}

static const Code *apply(Shader *shader, const char *name, Scalar type, CodeList operands) {
  return shader_hold(shader, step_apply(shader->arena, name, type, operands));
}

// An f16 is computed with as an f32, and a bool takes four bytes.
static Scalar stored_type(Number number) {
  return number == NUMBER_F16 ? SCALAR_U16 : number == NUMBER_BOOL ? SCALAR_U32 : number_scalar(number);
}

static const Code *recode(Shader *shader, const Code *value, Number number, Scalar type) {
  if (number != NUMBER_F16) return shader_hold(shader, code_cast(shader->arena, type, value));
  return apply(shader, type == SCALAR_U16 ? "float to half" : "half to float", type, (CodeList){&value, 1, 1});
}

// What a uniform buffer holds at a fixed place is the same for the whole dispatch, as a kernel's argument is.
static Datum load_uniform(Shader *shader, Datum place) {
  Datum datum = datum_new(shader, place.layout);
  for (uint32_t i = 0; i < layout_parts(place.layout); i++) {
    const Layout *layout = place.layout;
    const char *name = layout->form == FORM_SCALAR ? place.path
                       : layout->form == FORM_VECTOR
                           ? arena_printf(shader->arena, "%s.%c", place.path, "xyzw"[i])
                           : arena_printf(shader->arena, "%s[%u].%c", place.path, i / layout->element->count,
                                          "xyzw"[i % layout->element->count]);
    datum.parts[i] = step_symbol(shader->arena, SYMBOL_ARGUMENT, number_scalar(layout->number), name);
  }
  return datum;
}

static Datum load_parts(Shader *shader, Datum place) {
  Datum datum = datum_new(shader, place.layout);
  Number number = place.layout->number;
  for (uint32_t i = 0; i < layout_parts(place.layout); i++) {
    Datum part = part_place(shader, place, i);
    const Code *load = placed(CODE_NEW(shader->arena, CODE_LOAD, stored_type(number), part.address), part);
    datum.parts[i] = recode(shader, load, number, number_scalar(number));
  }
  return datum;
}

Datum datum_load(Shader *shader, Datum datum) {
  if (!datum.is_reference || datum_is_unknown(datum)) return datum;
  if (shader->is_assumption && !datum.path) return datum_fail(shader, datum.span, "it reads a variable");
  uint32_t parts = layout_parts(datum.layout);
  Datum value = datum;
  if (datum.path && parts) {
    if (datum.is_storage && !shader->is_assumption) copy(shader, datum_declare(shader, NULL, datum.layout), datum);
    value = load_uniform(shader, datum);
  } else if (!datum.path && datum.layout->form != FORM_HANDLE) {
    // Shared memory is read in one access, however many parts there are.
    if (!parts || (parts > 1 && datum.is_shared)) {
      value = datum_declare(shader, NULL, datum.layout);
      copy(shader, value, datum);
    }
    if (parts) value = load_parts(shader, value);
  }
  value.is_reference = false;
  value.span = datum.span;
  return value;
}

static void store_parts(Shader *shader, Datum place, Datum value) {
  Number number = place.layout->number;
  for (uint32_t i = 0; i < layout_parts(place.layout); i++) {
    Datum part = part_place(shader, place, i);
    const Code *stored = recode(shader, value.parts[i], number, stored_type(number));
    shader_add(shader, placed(CODE_NEW(shader->arena, CODE_STORE, SCALAR_VOID, part.address, stored), part));
  }
}

// Writing one component may write the whole vector, so two invocations that write .x and .y of one element race.
static void store_component(Shader *shader, Datum place, Datum value) {
  Datum vector = {.layout = place.vector, .address = place.vector_address, .span = place.span};
  Datum staged = datum_declare(shader, NULL, place.vector);
  copy(shader, staged, vector);
  const Code *offset =
      code_binary(shader->arena, OP_SUBTRACT, SCALAR_I64, code_cast(shader->arena, SCALAR_I64, place.address),
                  code_cast(shader->arena, SCALAR_I64, vector.address));
  store_parts(shader, datum_at(shader, staged, place.layout, offset), value);
  copy(shader, vector, staged);
}

void datum_store(Shader *shader, Datum place, Datum value) {
  if (datum_is_unknown(place)) return;
  if (!place.is_reference || place.layout->form >= FORM_POINTER) {
    datum_fail(shader, place.span, "`%s` cannot be assigned to", span_text(shader->arena, place.span));
    return;
  }
  value = datum_convert(shader, value, place.layout);
  uint32_t parts = layout_parts(place.layout);
  if (datum_is_unknown(value)) return;
  if (place.vector) {
    store_component(shader, place, value);
  } else if (parts > 1 && place.is_shared) {
    Datum staged = datum_declare(shader, NULL, place.layout);
    store_parts(shader, staged, value);
    copy(shader, place, staged);
  } else if (parts) {
    store_parts(shader, place, value);
  } else {
    copy(shader, place, value);
  }
}

void datum_clear(Shader *shader, Datum place) {
  shader_add(shader, CODE_NEW(shader->arena, CODE_FILL, SCALAR_VOID, place.address,
                              code_integer(shader->arena, SCALAR_U8, 0), shader_integer(shader, place.layout->size)));
}

// array(1, 2) is made of i32 until its use asks for another number.
static Datum convert_array(Shader *shader, Datum datum, const Layout *layout) {
  enum { MOST_CONVERTED = 4096 };
  if (layout->count > MOST_CONVERTED)
    return datum_fail(shader, datum.span, "an array passes the limit of %d converted elements", MOST_CONVERTED);
  Datum result = datum_declare(shader, NULL, layout);
  for (uint32_t i = 0; i < layout->count; i++) {
    Datum from = datum_at(shader, datum, datum.layout->element, shader_integer(shader, i * datum.layout->stride));
    datum_store(shader, datum_at(shader, result, layout->element, shader_integer(shader, i * layout->stride)), from);
  }
  result.is_reference = false;
  return result;
}

Datum datum_convert(Shader *shader, Datum datum, const Layout *layout) {
  datum = datum_load(shader, datum);
  if (datum_is_unknown(datum)) return datum;
  const Layout *from = datum.layout;
  uint32_t parts = layout_parts(layout);
  if (parts && datum.parts && (from->form == FORM_SCALAR || layout_parts(from) == parts)) {
    Datum result = datum_new(shader, layout);
    for (uint32_t i = 0; i < parts; i++)
      result.parts[i] =
          shader_hold(shader, code_cast(shader->arena, number_scalar(layout->number), datum_part(datum, i)));
    return result;
  }
  bool same_shape = !parts && from->form == layout->form && from->count == layout->count;
  if (same_shape && layout->form == FORM_ARRAY && from->number != layout->number && layout_parts(layout->element))
    return convert_array(shader, datum, layout);
  if (same_shape && from->size == layout->size) return datum;
  return datum_fail(shader, datum.span, "the type of `%s` is not known, or does not fit",
                    span_text(shader->arena, datum.span));
}

Datum datum_unknown(Shader *shader, const Layout *layout, Scope agreeing, const char *reason) {
  Datum datum = datum_new(shader, layout);
  for (uint32_t i = 0; i < layout_parts(layout); i++)
    datum.parts[i] = shader_hold(shader, code_unknown(shader->arena, number_scalar(layout->number), agreeing, reason));
  return datum;
}

Datum datum_pure(Shader *shader, const char *name, const Layout *layout, DatumList arguments) {
  CodeList operands = {0};
  VEC_EACH (argument, arguments) {
    for (uint32_t i = 0; i < layout_parts(argument->layout); i++) VEC_PUSH(shader->arena, operands, argument->parts[i]);
  }
  Datum datum = datum_new(shader, layout);
  const Code *digest = apply(shader, name, SCALAR_U64, operands);
  for (uint32_t i = 0; i < layout_parts(layout); i++)
    datum.parts[i] = apply(shader, name, number_scalar(layout->number),
                           (CodeList){(const Code *[]){digest, shader_integer(shader, i)}, 2, 2});
  return datum;
}
