// Functions, and what an entry point receives.
#include "analysis/lower/wgsl/shader.h"

static Datum axes(Shader *shader, Op op) {
  Datum vector = datum_new(shader, layout_vector(shader->arena, NUMBER_U32, 3));
  for (int axis = 0; axis < 3; axis++)
    vector.parts[axis] = SHADER_OPERATE(shader, op, SCALAR_U32, code_integer(shader->arena, SCALAR_U32, axis));
  return vector;
}

static Datum component(Shader *shader, Datum vector, int axis) {
  return datum_scalar(shader, NUMBER_U32, vector.parts[axis]);
}

static Datum multiply_add(Shader *shader, Datum a, Datum b, Datum c) {
  return datum_combine(shader, OP_ADD, datum_combine(shader, OP_MULTIPLY, a, b), c);
}

// x runs fastest.
static Datum linear(Shader *shader, Datum id, Datum size) {
  Datum row = multiply_add(shader, component(shader, id, 2), component(shader, size, 1), component(shader, id, 1));
  return multiply_add(shader, row, component(shader, size, 0), component(shader, id, 0));
}

static Datum subgroup_input(Shader *shader, const char *name, Datum local, Datum size) {
  Datum lanes = datum_scalar(shader, NUMBER_U32, shader_operate(shader, OP_WARP_SIZE, SCALAR_U32, 0, NULL));
  if (!strcmp(name, "subgroup_size")) return lanes;
  if (!strcmp(name, "subgroup_invocation_id"))
    return datum_combine(shader, OP_REMAINDER, linear(shader, local, size), lanes);
  if (!strcmp(name, "subgroup_id")) return datum_combine(shader, OP_DIVIDE, linear(shader, local, size), lanes);
  if (strcmp(name, "num_subgroups") != 0)
    return datum_fail(shader, shader->declaration->name_span, "the built-in value `%s` is not known", name);
  Datum one = datum_scalar(shader, NUMBER_U32, shader_integer(shader, 1));
  Datum last = linear(shader, datum_combine(shader, OP_SUBTRACT, size, one), size);
  return datum_combine(shader, OP_ADD, datum_combine(shader, OP_DIVIDE, last, lanes), one);
}

Datum shader_built_in(Shader *shader, const char *name) {
  Datum local = axes(shader, OP_THREAD_ID), size = axes(shader, OP_BLOCK_SIZE);
  Datum group = axes(shader, OP_BLOCK_ID), groups = axes(shader, OP_GRID_SIZE);
  if (!strcmp(name, "local_invocation_id")) return local;
  if (!strcmp(name, "local_invocation_index")) return linear(shader, local, size);
  if (!strcmp(name, "workgroup_id")) return group;
  if (!strcmp(name, "workgroup_index")) return linear(shader, group, groups);
  if (!strcmp(name, "num_workgroups")) return groups;
  Datum global = multiply_add(shader, group, size, local);
  if (!strcmp(name, "global_invocation_id")) return global;
  if (!strcmp(name, "global_invocation_index"))
    return linear(shader, global, datum_combine(shader, OP_MULTIPLY, groups, size));
  return subgroup_input(shader, name, local, size);
}

static Datum entry_input(Shader *shader, Member field) {
  if (field.builtin) return shader_built_in(shader, field.builtin);
  if (field.layout->form != FORM_STRUCT)
    return datum_fail(shader, shader->declaration->name_span, "`%s` is no built-in value", field.name);
  Datum inputs = datum_declare(shader, field.name, field.layout);
  VEC_EACH (member, field.layout->members)
    datum_store(shader, datum_at(shader, inputs, member->layout, shader_integer(shader, member->offset)),
                shader_built_in(shader, member->builtin ? member->builtin : member->name));
  return inputs;
}

static Datum parameter_datum(Shader *shader, const Layout *layout, const Parameter *parameter, uint32_t number) {
  const Code *argument = step_argument(shader->arena, parameter->type, number);
  if (layout->form == FORM_SCALAR) return datum_scalar(shader, layout->number, argument);
  return (Datum){.layout = layout, .address = argument, .is_reference = layout->form < FORM_POINTER};
}

static void lower_body(Function *function) {
  Routine *routine = function->lower_context;
  Shader *shader = &routine->shader;
  uint32_t number = shader->result->form > FORM_SCALAR;
  if (function->is_kernel) {
    shader_add_assumptions(shader, function);
    module_start_invocation(shader);
  }
  VEC_EACH (field, routine->parameters) {
    Datum datum = function->is_kernel
                      ? entry_input(shader, *field)
                      : parameter_datum(shader, field->layout, &function->parameters.items[number], number);
    VEC_PUSH(shader->arena, shader->locals, ((Local){field->name, datum}));
    number++;
  }
  shader_statement(shader, node_field(routine->node, "body"));
  shader_add(shader, code_leaf(shader->arena, CODE_RETURN, SCALAR_VOID));
  function->body = code_sequence(shader->arena, shader->steps);
}

static Scalar passed_type(const Layout *layout) {
  return layout->form == FORM_SCALAR ? number_scalar(layout->number) : SCALAR_POINTER;
}

static void read_signature(Routine *routine) {
  Shader *shader = &routine->shader;
  Function *function = &routine->function;
  const Node *result = function->is_kernel ? NULL : node_field(routine->node, "result");
  shader->result = result ? layout_of(shader, result) : &layout_void;
  if (shader->result->form == FORM_SCALAR) function->result = passed_type(shader->result);
  if (shader->result->form > FORM_SCALAR)
    VEC_PUSH(shader->arena, function->parameters, ((Parameter){.name = "", .type = SCALAR_POINTER}));
  EACH_CHILD(parameter, node_field(routine->node, "parameters")) {
    const Node *builtin = shader_attribute(shader, parameter, "builtin");
    Member field = {shader_text(shader, node_field(parameter, "name")),
                    layout_of(shader, node_field(parameter, "type")), 0, builtin ? shader_text(shader, builtin) : NULL};
    VEC_PUSH(shader->arena, routine->parameters, field);
    if (!function->is_kernel)
      VEC_PUSH(shader->arena, function->parameters,
               ((Parameter){.name = field.name, .type = passed_type(field.layout)}));
  }
}

Routine *routine_of(Shader opened, const Node *node) {
  Module *module = opened.module;
  const Declaration *declaration = opened.declaration;
  Routine *routine = map_get(&module->functions, map_key(declaration));
  if (routine) return routine;
  routine = ARENA_NEW(module->arena, Routine);
  const char *name = declaration->names.items[0];
  *routine = (Routine){.shader = opened, .node = node};
  routine->shader.result = &layout_unknown; // until the signature is read, which a type's constant may call
  routine->function = (Function){.name = name,
                                 .instance = name,
                                 .span = declaration->name_span,
                                 .is_kernel = declaration->is_kernel,
                                 .token_count = declaration->token_count,
                                 .lower = lower_body,
                                 .lower_context = routine};
  map_put(module->arena, &module->functions, map_key(declaration), routine);
  VEC_PUSH(module->arena, module->reached, &routine->function);
  read_signature(routine);
  return routine;
}
