#include "analysis/lower/wgsl/shader.h"

static const Code *lower_apart(Shader *shader, const Node *node) {
  CodeList outer = steps_open(&shader->steps);
  shader_statement(shader, node);
  return steps_close(shader->arena, &shader->steps, outer);
}

static const Code *condition_of(Shader *shader, Datum datum) {
  datum = datum_convert(shader, datum, layout_scalar(NUMBER_BOOL));
  return datum_is_unknown(datum) ? code_unknown(shader->arena, SCALAR_BOOL, SCOPE_THREAD, "it is not understood")
                                 : datum.parts[0];
}

const Code *shader_test(Shader *shader, const Node *node) { return condition_of(shader, shader_value(shader, node)); }

Datum shader_initial_value(Shader *shader, const Node *node, const Layout **layout) {
  const Node *type = node_field(node, "type"), *initializer = node_field(node, "value");
  Datum value = initializer ? shader_value(shader, initializer) : (Datum){0};
  *layout = type ? layout_of(shader, type) : value.layout;
  if (!*layout) *layout = &layout_unknown;
  if (!type && strcmp(shader_text(shader, node_field(node, "keyword")), "const") != 0)
    *layout = layout_concrete(shader->arena, *layout);
  return initializer ? datum_convert(shader, value, *layout) : value;
}

static void lower_declaration(Shader *shader, const Node *node) {
  const Node *name = node_field(node, "name");
  const Layout *layout = NULL;
  Datum datum = shader_initial_value(shader, node, &layout);
  if (node_is(node, "variable") || !datum.layout) {
    Datum value = datum;
    datum = datum_declare(shader, shader_text(shader, name), layout);
    datum.span = node_span(shader->declaration, name);
    if (value.layout)
      datum_store(shader, datum, value);
    else
      datum_clear(shader, datum);
  } else if (datum.layout->form == FORM_SCALAR) {
    datum.span = node_span(shader->declaration, name);
    steps_name(shader->arena, &shader->steps, shader_text(shader, name), datum.parts[0]);
    shader_offer(shader, datum);
  }
  VEC_PUSH(shader->arena, shader->locals, ((Local){shader_text(shader, name), datum}));
}

static void lower_assignment(Shader *shader, const Node *node) {
  const Node *left = node_field(node, "left"), *right = node_field(node, "right");
  const char *spelling = shader_text(shader, node_field(node, "operator"));
  if (!left->named) { // `_ = value`
    shader_value(shader, right);
    return;
  }
  Datum place = shader_expression(shader, left);
  Datum old = *spelling == '=' ? place : datum_load(shader, place);
  Datum value =
      right ? shader_value(shader, right) : datum_scalar(shader, NUMBER_ABSTRACT_INT, shader_integer(shader, 1));
  datum_store(shader, place, *spelling == '=' ? value : datum_binary(shader, spelling, old, value));
}

static void lower_return(Shader *shader, const Node *node) {
  const Node *expression = node_first_named(node);
  Datum value = expression ? datum_convert(shader, shader_value(shader, expression), shader->result)
                           : (Datum){.layout = &layout_void};
  if (value.layout->form == FORM_SCALAR) {
    shader_add(shader, CODE_NEW(shader->arena, CODE_RETURN, SCALAR_VOID, datum_part(value, 0)));
    return;
  }
  if (value.layout->form > FORM_SCALAR) {
    const Code *address = step_argument(shader->arena, SCALAR_POINTER, 0);
    datum_store(shader, (Datum){.layout = shader->result, .address = address, .is_reference = true}, value);
  }
  shader_add(shader, code_leaf(shader->arena, CODE_RETURN, SCALAR_VOID));
}

static void lower_jump(Shader *shader, const Node *node) {
  const Code *target = node_is(node, "break") ? shader->break_target : shader->continue_target;
  const Node *condition = node_field(node, "condition");
  if (!target)
    datum_fail(shader, node_span(shader->declaration, node), "`%s` stands outside a loop's body",
               shader_text(shader, node));
  else if (condition)
    shader_add(shader, step_if(shader->arena, shader_test(shader, condition), step_leave(shader->arena, target), NULL));
  else
    shader_add(shader, step_leave(shader->arena, target));
}

static void lower_if(Shader *shader, const Node *node) {
  const Code *condition = shader_test(shader, node_field(node, "condition"));
  const Code *then = lower_apart(shader, node_field(node, "then"));
  shader_add(shader, step_if(shader->arena, condition, then, lower_apart(shader, node_field(node, "else"))));
}

// Each clause leaves the switch, and the default comes last wherever it is written.
static void lower_switch(Shader *shader, const Node *node) {
  Datum selector = shader_value(shader, node_field(node, "selector"));
  const Code *outer_target = shader->break_target;
  Code *region = step_region(shader->arena);
  shader->break_target = region;
  CodeList outer = steps_open(&shader->steps);
  const Node *fallback = NULL;
  EACH_CHILD(clause, node) {
    if (!node_is(clause, "clause")) continue;
    Datum matches = datum_scalar(shader, NUMBER_BOOL, shader_integer(shader, false));
    EACH_CHILD(label, clause) {
      if (node_is(label, "default"))
        fallback = clause;
      else if (!label->field)
        matches = datum_binary(shader, "|", matches, datum_binary(shader, "==", selector, shader_value(shader, label)));
    }
    if (fallback == clause) continue;
    const Code *body = CODE_NEW(shader->arena, CODE_SEQUENCE, SCALAR_VOID,
                                lower_apart(shader, node_field(clause, "body")), step_leave(shader->arena, region));
    shader_add(shader, step_if(shader->arena, condition_of(shader, matches), body, NULL));
  }
  shader_statement(shader, node_field(fallback, "body"));
  shader_add(shader, step_close(region, steps_close(shader->arena, &shader->steps, outer)));
  shader->break_target = outer_target;
}

// A `continuing` sees the names of the body that it ends, so the body's scope stays open for it.
static void lower_trip(Shader *shader, const Node *loop) {
  const Node *condition = node_field(loop, "condition"), *continuing = NULL;
  if (condition)
    shader_add(shader, step_if(shader->arena, shader_test(shader, condition), NULL,
                               step_leave(shader->arena, shader->break_target)));
  Code *region = step_region(shader->arena);
  shader->continue_target = region;
  uint32_t local_count = shader->locals.count;
  CodeList outer = steps_open(&shader->steps);
  EACH_CHILD(statement, node_field(loop, "body")) {
    if (node_is(statement, "continuing"))
      continuing = node_field(statement, "body");
    else
      shader_statement(shader, statement);
  }
  shader_add(shader, step_close(region, steps_close(shader->arena, &shader->steps, outer)));
  shader->continue_target = NULL;
  shader_statement(shader, continuing);
  shader->locals.count = local_count;
  shader_statement(shader, node_field(loop, "step"));
}

static void lower_loop(Shader *shader, const Node *node) {
  Shader before = *shader;
  shader_statement(shader, node_field(node, "start"));
  Code *region = step_region(shader->arena);
  shader->break_target = region;
  CodeList outer = steps_open(&shader->steps);
  lower_trip(shader, node);
  const Code *body = steps_close(shader->arena, &shader->steps, outer);
  shader_add(shader, step_close(region, step_loop(shader->arena, node_span(shader->declaration, node), body)));
  shader->break_target = before.break_target;
  shader->continue_target = before.continue_target;
  shader->locals.count = before.locals.count;
}

static void lower_block(Shader *shader, const Node *node) {
  uint32_t local_count = shader->locals.count;
  EACH_CHILD(statement, node) shader_statement(shader, statement);
  shader->locals.count = local_count;
}

// Attributes and constant assertions do nothing.
void shader_statement(Shader *shader, const Node *node) {
  const char *kind = node ? node->kind : "";
  if (is_one_of(kind, "value variable")) lower_declaration(shader, node);
  if (is_one_of(kind, "assignment increment")) lower_assignment(shader, node);
  if (is_one_of(kind, "for while loop")) lower_loop(shader, node);
  if (is_one_of(kind, "break continue")) lower_jump(shader, node);
  if (node_is(node, "call")) shader_expression(shader, node);
  if (node_is(node, "block")) lower_block(shader, node);
  if (node_is(node, "if")) lower_if(shader, node);
  if (node_is(node, "switch")) lower_switch(shader, node);
  if (node_is(node, "return")) lower_return(shader, node);
  if (is_one_of(kind, "continuing discard"))
    datum_fail(shader, node_span(shader->declaration, node), "`%s` cannot stand here", shader_text(shader, node));
}
