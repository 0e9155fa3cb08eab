#include "analysis/lower/wgsl/wgsl.h"

#include "analysis/lower/build/private_bodies.h"
#include "analysis/lower/wgsl/shader.h"

static void read_workgroup_size(Routine *routine) {
  uint32_t sizes[3] = {1, 1, 1};
  const Node *argument = shader_attribute(&routine->shader, routine->node, "workgroup_size");
  if (!argument) return;
  for (int axis = 0; axis < 3 && argument; axis++, argument = node_next_named(argument)) {
    int64_t size = 0;
    if (!shader_constant(&routine->shader, argument, &size) || size < 1 || size > MAX_BLOCK_THREADS) return;
    sizes[axis] = (uint32_t)size;
  }
  if (sizes[0] * sizes[1] * sizes[2] <= MAX_BLOCK_THREADS)
    memcpy(routine->function.required_block, sizes, sizeof sizes);
}

// NULL if using this name takes no guess. `opened` and `node` are its declaration, if it has one.
static const char *guess_about(Module *module, const char *name, const Shader *opened, const Node *node) {
  if (!opened)
    return strstr(name, "subgroup") ? "a subgroup is a warp of the target, in the order of local_invocation_index"
                                    : NULL;
  const Node *value = node_field(node, "value");
  if (value && strcmp(shader_text(opened, node_field(node, "keyword")), "override") == 0)
    return arena_printf(module->arena, "%s keeps its default, %s", name,
                        span_text(module->arena, node_span(opened->declaration, value)));
  if (unit_find(module->units.items[0], name).count) return NULL;
  const char *path = opened->declaration->name_span.file->path, *slash = strrchr(path, '/');
  return arena_printf(module->arena, "the shader is joined to %s", slash ? slash + 1 : path);
}

// What the language leaves open, among all that the entry point mentions, directly or through other declarations.
static void add_guesses(Module *module, const Declaration *entry, Function *function) {
  DeclarationList reached = {0};
  Map seen = {0};
  VEC_PUSH(module->arena, reached, entry);
  for (uint32_t next = 0; next < reached.count; next++) {
    const Declaration *user = reached.items[next];
    for (const Token *token = user->tokens; token < user->tokens + user->token_count; token++) {
      if (token->kind != TOKEN_NAME || map_get(&seen, map_key(token->text))) continue;
      map_put(module->arena, &seen, map_key(token->text), token);
      Shader shader;
      const Node *node = module_open(module, token->text, &shader);
      if (node) VEC_PUSH(module->arena, reached, shader.declaration);
      const char *guess = guess_about(module, token->text, node ? &shader : NULL, node);
      if (guess) function_assume(module->arena, function, ASSUMES_GUESS, guess);
    }
  }
}

static Span first_error(const Declaration *declaration, const Node *node) {
  for (const Node *child = node->child; child && !node_is(node, "ERROR");) {
    if (child->broken) node = child;
    child = child->broken ? child->child : child->next;
  }
  return node_span(declaration, node);
}

// Lowers all that the entry point calls, and again for as long as other files supply what is missing.
static Routine *lower_all(const Shader *opened, const Node *node) {
  Module *module = opened->module;
  for (;;) {
    Routine *routine = routine_of(*opened, node);
    read_workgroup_size(routine);
    for (uint32_t i = 0; i < module->reached.count; i++) function_body(module->reached.items[i]);
    if (!module_add_companions(module)) return routine;
    *module = (Module){module->arena, module->options, module->program, .units = module->units};
  }
}

static Function *instantiate(KernelDefinition *definition, Problem *problem) {
  const Shader *opened = definition->context;
  const Node *node = unit_parse(opened->module->units.items[0], opened->declaration);
  if (!node) return NULL; // the unit has the problem
  if (!node_is(node, "function") || node->broken) {
    *problem = (Problem){first_error(opened->declaration, node),
                         arena_printf(opened->arena, "the syntax of `%s` is broken here", definition->name)};
    return NULL;
  }
  Routine *routine = lower_all(opened, node);
  if (!routine->function.assumes.count) add_guesses(opened->module, opened->declaration, &routine->function);
  return &routine->function;
}

Program *wgsl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options) {
  Program *program = ARENA_NEW(arena, Program);
  static const PositionNames positions = {{"local_invocation_id.x", "local_invocation_id.y", "local_invocation_id.z"},
                                          {"workgroup_id.x", "workgroup_id.y", "workgroup_id.z"},
                                          {"num_workgroups.x", "num_workgroups.y", "num_workgroups.z"}};
  program->semantics.positions = &positions;
  program->semantics.zeroes_shared = true;
  program->semantics.lane_order = "lanes follow local_invocation_index, which WGSL does not promise";
  Module *module = ARENA_NEW(arena, Module);
  *module = (Module){.arena = arena, .options = options, .program = program};
  Unit *unit = module_load(module, file);
  VEC_PUSH(arena, module->units, unit);
  program->unit = unit;
  if (options->cache) program->private_bodies = find_private_bodies(arena, unit, false);
  VEC_EACH (declaration, unit->declarations) {
    if (!(*declaration)->is_kernel || !(*declaration)->names.count) continue;
    Shader *opened = ARENA_NEW(arena, Shader);
    *opened = (Shader){.module = module, .arena = arena, .declaration = *declaration};
    KernelDefinition kernel = {(*declaration)->names.items[0], (*declaration)->name_span, instantiate,
                               .context = opened};
    VEC_PUSH(arena, program->kernels, arena_copy(arena, &kernel, 1, sizeof kernel));
  }
  return program;
}
