// Calls: of constructors, of the module's functions and of built-in ones.
#include "analysis/lower/wgsl/shader.h"

static Datum construct_numbers(Shader *shader, const Layout *layout, DatumList arguments, Span span) {
  if (layout->number == NUMBER_ABSTRACT_INT)
    layout = layout_with(shader->arena, layout, data_common(shader, arguments)->number);
  if (arguments.count == 1) return datum_convert(shader, arguments.items[0], layout);
  Datum result = datum_new(shader, layout);
  uint32_t count = 0;
  VEC_EACH (argument, arguments) {
    for (uint32_t i = 0; i < layout_parts(argument->layout); i++, count++) {
      if (count < layout_parts(layout))
        result.parts[count] =
            shader_hold(shader, code_cast(shader->arena, number_scalar(layout->number), argument->parts[i]));
    }
  }
  return count == layout_parts(layout) ? result
                                       : datum_fail(shader, span, "the constructor has the wrong number of components");
}

static const Layout *inferred_array(Shader *shader, DatumList arguments) {
  const Layout *first = arguments.items[0].layout;
  const Layout *element = layout_parts(first) ? layout_concrete(shader->arena, data_common(shader, arguments)) : first;
  return layout_array(shader->arena, element, arguments.count);
}

static Datum construct(Shader *shader, const Layout *layout, DatumList arguments, Span span) {
  if (layout_parts(layout) && arguments.count) return construct_numbers(shader, layout, arguments, span);
  if (layout_parts(layout))
    return datum_convert(shader, datum_scalar(shader, NUMBER_ABSTRACT_INT, shader_integer(shader, 0)), layout);
  if (layout->form == FORM_ARRAY && !layout->count && arguments.count) layout = inferred_array(shader, arguments);
  bool is_array = layout->form == FORM_ARRAY;
  if ((!is_array && layout->form != FORM_STRUCT) ||
      (arguments.count && arguments.count != (is_array ? layout->count : layout->members.count)))
    return datum_fail(shader, span, "the constructor does not fit its type, or that is not known");
  Datum result = datum_declare(shader, NULL, layout);
  if (!arguments.count) datum_clear(shader, result);
  for (uint32_t i = 0; i < arguments.count; i++) {
    Member field =
        is_array ? (Member){.layout = layout->element, .offset = i * layout->stride} : layout->members.items[i];
    datum_store(shader, datum_at(shader, result, field.layout, shader_integer(shader, field.offset)),
                arguments.items[i]);
  }
  result.is_reference = false;
  return result;
}

// A scalar is passed as it is, and all else by its address.
static const Code *pass(Shader *shader, Datum argument) {
  if (argument.layout->form == FORM_SCALAR) return argument.parts[0];
  if (argument.address) return argument.address;
  Datum staged = datum_declare(shader, NULL, argument.layout);
  datum_store(shader, staged, argument);
  return staged.address;
}

static Datum call_routine(Shader *shader, Routine *routine, DatumList arguments, Span span) {
  const Layout *layout = routine->shader.result;
  if (arguments.count != routine->parameters.count || layout->form == FORM_UNKNOWN)
    return datum_fail(shader, span, "the call does not fit `%s`, or its types are not known", routine->function.name);
  CodeList operands = {0};
  VEC_PUSH(shader->arena, operands, step_function(shader->arena, &routine->function));
  Datum result = layout->form > FORM_SCALAR ? datum_declare(shader, NULL, layout) : (Datum){.layout = layout};
  if (result.address) VEC_PUSH(shader->arena, operands, result.address);
  for (uint32_t i = 0; i < arguments.count; i++) {
    Datum argument = datum_convert(shader, arguments.items[i], routine->parameters.items[i].layout);
    if (datum_is_unknown(argument)) return argument;
    VEC_PUSH(shader->arena, operands, pass(shader, argument));
  }
  Code *call = code_new(shader->arena, CODE_CALL, routine->function.result, operands.count, operands.items);
  call->span = span;
  if (layout->form == FORM_SCALAR) return datum_scalar(shader, layout->number, call);
  shader_add(shader, call);
  return datum_load(shader, result);
}

static Datum bitcast(Shader *shader, const Node *callee, Datum value, Span span) {
  const Node *target = node_first_named(node_field(callee, "template"));
  const Layout *layout = node_is(target, "name") ? layout_named(shader, target) : NULL;
  if (!layout || !layout_parts(layout) || !layout_parts(value.layout))
    return datum_fail(shader, span, "the bitcast is not understood");
  value = datum_convert(shader, value, layout_concrete(shader->arena, value.layout));
  Datum staged = datum_declare(shader, NULL, value.layout);
  datum_store(shader, staged, value);
  staged.layout = layout;
  return datum_load(shader, staged);
}

static Datum call_built_in(Shader *shader, const Node *callee, DatumList arguments, Span span) {
  const char *name = shader_name(shader, callee);
  if (strcmp(name, "bitcast") == 0 && arguments.count == 1) return bitcast(shader, callee, arguments.items[0], span);
  Datum result = builtin_memory(shader, name, arguments, span);
  if (!result.layout) result = builtin_subgroup(shader, name, arguments);
  if (!result.layout) result = builtin_numeric(shader, name, arguments);
  return result.layout ? result : module_miss(shader, name, span);
}

Datum shader_call(Shader *shader, const Node *call) {
  const Node *callee = node_field(call, "callee");
  Span span = node_span(shader->declaration, call);
  DatumList arguments = {0};
  EACH_CHILD(argument, node_field(call, "arguments"))
  VEC_PUSH(shader->arena, arguments, shader_value(shader, argument));
  VEC_EACH (argument, arguments) {
    if (datum_is_unknown(*argument)) return *argument;
  }
  const Layout *layout = layout_named(shader, callee);
  if (layout) return construct(shader, layout, arguments, span);
  Shader opened;
  const Node *node = module_open(shader->module, shader_name(shader, callee), &opened);
  if (!node) return call_built_in(shader, callee, arguments, span);
  if (node->broken || !node_is(node, "function"))
    return datum_fail(shader, span, "the syntax of `%s` is broken", shader_name(shader, callee));
  return call_routine(shader, routine_of(opened, node), arguments, span);
}
