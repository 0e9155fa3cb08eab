#include "analysis/lower/wgsl/shader.h"

#include <stdlib.h>

static Datum lower_number(Shader *shader, const char *text) {
  bool is_hex = text[0] == '0' && (text[1] | 32) == 'x';
  bool is_float = strpbrk(text, is_hex ? ".pP" : ".eEfh") != NULL;
  if (!is_float) {
    Number number = strchr(text, 'u') ? NUMBER_U32 : strchr(text, 'i') ? NUMBER_I32 : NUMBER_ABSTRACT_INT;
    if (number != NUMBER_ABSTRACT_INT && strchr(text, 'l')) number = number == NUMBER_U32 ? NUMBER_U64 : NUMBER_I64;
    return datum_scalar(shader, number, shader_integer(shader, (int64_t)strtoull(text, NULL, is_hex ? 16 : 10)));
  }
  char *rest = NULL;
  const Code *value = step_float(shader->arena, SCALAR_F64, strtod(text, &rest));
  if (*rest == 'l') return datum_scalar(shader, NUMBER_F64, value);
  return datum_scalar(shader, *rest == 'f' ? NUMBER_F32 : *rest == 'h' ? NUMBER_F16 : NUMBER_ABSTRACT_FLOAT, value);
}

const char *shader_name(const Shader *shader, const Node *name) {
  const Node *last = NULL;
  EACH_CHILD(part, name) last = node_is(part, "identifier") ? part : last;
  return shader_text(shader, last);
}

static Datum lower_name(Shader *shader, const Node *node, Span span) {
  const char *name = shader_name(shader, node);
  for (uint32_t i = shader->locals.count; i-- > 0;) {
    if (shader->locals.items[i].name == name) return shader->locals.items[i].datum;
  }
  return module_datum(shader, name, span);
}

static Datum dereference(Datum pointer) {
  if (pointer.layout->form != FORM_POINTER) return pointer;
  return (Datum){.layout = pointer.layout->element,
                 .address = pointer.address,
                 .is_reference = true,
                 .is_shared = pointer.layout->is_shared,
                 .path = pointer.path,
                 .span = pointer.span};
}

static Datum lower_unary(Shader *shader, const Node *node) {
  char spelling = *shader_text(shader, node);
  Datum operand = shader_expression(shader, node_first_named(node));
  if (spelling == '*') return dereference(operand);
  if (spelling != '&' || datum_is_unknown(operand)) return datum_unary(shader, spelling, datum_load(shader, operand));
  if (!operand.is_reference) return datum_fail(shader, operand.span, "`&` needs a variable");
  return (Datum){.layout = layout_pointer(shader->arena, operand.layout, operand.is_shared),
                 .address = operand.address,
                 .path = operand.path};
}

static Datum lower_binary(Shader *shader, const Node *node) {
  const char *spelling = shader_text(shader, node_field(node, "operator"));
  Datum left = shader_value(shader, node_field(node, "left"));
  bool is_and = strcmp(spelling, "&&") == 0;
  if ((!is_and && strcmp(spelling, "||") != 0) || left.layout->form != FORM_SCALAR)
    return datum_binary(shader, spelling, left, shader_value(shader, node_field(node, "right")));
  CodeList outer = steps_open(&shader->steps);
  shader_add(shader, shader_test(shader, node_field(node, "right")));
  const Code *rest = code_sequence(shader->arena, shader->steps),
             *decided = code_integer(shader->arena, SCALAR_BOOL, !is_and);
  shader->steps = outer;
  return datum_scalar(shader, NUMBER_BOOL,
                      step_if(shader->arena, code_cast(shader->arena, SCALAR_BOOL, left.parts[0]),
                              is_and ? rest : decided, is_and ? decided : rest));
}

// Element `index` of an array, a matrix or a vector.
static Datum element(Shader *shader, Datum whole, const Code *index) {
  const Layout *layout = whole.layout;
  if (!whole.address) {
    Datum staged = datum_declare(shader, NULL, layout);
    datum_store(shader, staged, whole);
    whole = staged;
  }
  index = code_cast(shader->arena, SCALAR_I64, index);
  const Code *offset =
      code_binary(shader->arena, OP_MULTIPLY, SCALAR_I64, index, shader_integer(shader, layout->stride));
  Datum datum = datum_at(shader, whole, layout->element, offset);
  if (whole.path && index->kind == CODE_CONSTANT)
    datum.path = layout->form == FORM_VECTOR
                     ? arena_printf(shader->arena, "%s.%c", whole.path, "xyzw"[index->value & 3])
                     : arena_printf(shader->arena, "%s[%lld]", whole.path, (long long)index->value);
  if (layout->form == FORM_VECTOR && whole.is_shared) {
    datum.vector = layout;
    datum.vector_address = whole.address;
  }
  return datum;
}

static Datum lower_index(Shader *shader, const Node *node, Span span) {
  Datum whole = dereference(shader_expression(shader, node_field(node, "base")));
  Datum index = shader_value(shader, node_field(node, "index"));
  if (datum_is_unknown(whole) || datum_is_unknown(index)) return datum_is_unknown(whole) ? whole : index;
  if (whole.layout->form < FORM_VECTOR || whole.layout->form > FORM_ARRAY || index.layout->form != FORM_SCALAR)
    return datum_fail(shader, span, "`%s` is no subscript of an array", span_text(shader->arena, span));
  return element(shader, whole, index.parts[0]);
}

static Datum swizzle(Shader *shader, Datum vector, const char *letters, Span span) {
  uint32_t indices[4], count = swizzle_of(letters, "xyzwrgba", vector.layout->count, indices);
  if (!count) return datum_fail(shader, span, "the vector has no component `%s`", letters);
  if (count == 1 && vector.is_reference) return element(shader, vector, shader_integer(shader, indices[0]));
  vector = datum_load(shader, vector);
  Datum result = datum_new(shader, layout_vector(shader->arena, vector.layout->number, count));
  for (uint32_t i = 0; i < count; i++) result.parts[i] = vector.parts[indices[i]];
  return result;
}

static Datum lower_field(Shader *shader, const Node *node, Span span) {
  Datum whole = dereference(shader_expression(shader, node_field(node, "base")));
  const char *name = shader_text(shader, node_field(node, "name"));
  if (datum_is_unknown(whole)) return whole;
  if (whole.layout->form == FORM_VECTOR) return swizzle(shader, whole, name, span);
  VEC_EACH (member, whole.layout->members) {
    if (strcmp(member->name, name) != 0) continue;
    Datum datum = datum_at(shader, whole, member->layout, shader_integer(shader, member->offset));
    if (whole.path) datum.path = arena_printf(shader->arena, "%s.%s", whole.path, name);
    return datum;
  }
  return datum_fail(shader, span, "there is no member `%s`", name);
}

static Datum dispatch(Shader *shader, const Node *node, Span span) {
  if (node_is(node, "name")) return lower_name(shader, node, span);
  if (node_is(node, "number")) return lower_number(shader, shader_text(shader, node));
  if (node_is(node, "boolean"))
    return datum_scalar(shader, NUMBER_BOOL, shader_integer(shader, *shader_text(shader, node) == 't'));
  if (node_is(node, "parenthesized")) return shader_expression(shader, node_first_named(node));
  if (node_is(node, "unary")) return lower_unary(shader, node);
  if (node_is(node, "binary")) return lower_binary(shader, node);
  if (node_is(node, "index")) return lower_index(shader, node, span);
  if (node_is(node, "field")) return lower_field(shader, node, span);
  return shader_call(shader, node);
}

// A place in memory that other invocations see answers as an access.
void shader_offer(Shader *shader, Datum datum) {
  const Probe *probe = shader->module->options->probe;
  bool is_access = datum.is_reference && datum.is_shared && (datum.is_storage || !datum.path);
  if (probe_hits(probe, PROBE_VALUE, datum.span) && datum.layout->form == FORM_SCALAR && !is_access)
    steps_offer(shader->arena, &shader->steps, probe, datum.span, datum_load(shader, datum).parts[0]);
}

Datum shader_expression(Shader *shader, const Node *node) {
  Span span = node_span(shader->declaration, node);
  if (!module_descend(shader->module))
    return datum_fail(shader, span, "expressions and declarations pass the nesting limit");
  Datum datum = dispatch(shader, node, span);
  shader->module->depth--;
  if (datum_is_unknown(datum) && datum.is_reference)
    return datum_fail(shader, span, "the type of `%s` is not known", span_text(shader->arena, span));
  datum.span = span;
  shader_offer(shader, datum);
  return datum;
}

Datum shader_value(Shader *shader, const Node *node) { return datum_load(shader, shader_expression(shader, node)); }

bool shader_constant(Shader *shader, const Node *node, int64_t *value) {
  Shader apart = *shader;
  apart.steps = (CodeList){0};
  Datum datum = shader_value(&apart, node);
  if (datum.layout->form != FORM_SCALAR) return false;
  shader_add(&apart, code_cast(shader->arena, SCALAR_I64, datum.parts[0]));
  return code_evaluate(code_sequence(shader->arena, apart.steps), value);
}
