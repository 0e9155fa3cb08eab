// What the user says of an entry point's uniforms, overrides and `num_workgroups`.
#include "analysis/lower/wgsl/shader.h"

static bool has_failed(const Shader *shader) {
  VEC_EACH (step, shader->steps) {
    if ((*step)->kind == CODE_OPAQUE) return true;
  }
  return false;
}

// Nothing is added if the text names anything else: it may be meant for another kernel.
static void assume(Shader *entry, const char *text) {
  Module *module = entry->module;
  Unit *unit = module->units.items[0];
  Shader shader = {.module = module,
                   .arena = entry->arena,
                   .declaration = unit_expression(unit, arena_printf(entry->arena, "const_assert %s;", text)),
                   .is_assumption = true};
  const Node *expression = unit_parse(unit, shader.declaration);
  if (!expression || expression->broken) return;
  for (uint32_t i = 0; i < shader.declaration->token_count; i++) {
    const char *name = shader.declaration->tokens[i].text;
    if (strcmp(name, "num_workgroups") == 0)
      VEC_PUSH(shader.arena, shader.locals, ((Local){name, shader_built_in(&shader, name)}));
  }
  uint32_t missing = module->missing.count;
  Datum condition = shader_value(&shader, expression);
  module->missing.count = missing;
  if (condition.layout != layout_scalar(NUMBER_BOOL) || has_failed(&shader)) return;
  shader_add(&shader, step_assume(shader.arena, (Span){0}, condition.parts[0], text));
  shader_add(entry, code_sequence(shader.arena, shader.steps));
}

void shader_add_assumptions(Shader *entry, const Function *function) {
  const LowerOptions *options = entry->module->options;
  StringList assumptions = user_assumptions(options, function->name, function->span, entry->arena);
  VEC_EACH (text, assumptions) assume(entry, *text);
}
