#include "analysis/lower/c/context.h"

#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "analysis/lower/c/types.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_SYMBOLIC_NODES = 200 };

Lowerer *lowerer_create(Arena *arena, Unit *unit, Flavour flavour, const LowerOptions *options) {
  Lowerer *lowerer = ARENA_NEW(arena, Lowerer);
  *lowerer = (Lowerer){.arena = arena, .unit = unit, .flavour = flavour};
  lowerer->this_name = unit_intern(unit, "this");
  syntax_start(lowerer);
  types_start(lowerer);
  lowerer_start(lowerer, unit, options);
  return lowerer;
}

void lowerer_start(Lowerer *lowerer, Unit *unit, const LowerOptions *options) {
  lowerer->unit = unit;
  lowerer->options = options;
  lowerer->bytes_before = arena_size(lowerer->arena);
  lowerer->steps = 0;
  lowerer->program = ARENA_NEW(lowerer->arena, Program);
  lowerer->program->steps = &lowerer->steps;
  lowerer->feedback = ARENA_NEW(lowerer->arena, Feedback);
  lowerer->last_kernel = NULL;
  lowerer->launching_names[false] = lowerer->launching_names[true] = (Map){0};
  lowerer->launching_hash = 0;
  names_start(lowerer);
}

bool lowering_enter(Lowerer *lowerer) {
  if (lowerer->depth >= LOWERING_MAX_DEPTH || lowerer->steps >= LOWERING_MAX_STEPS) return false;
  // A lowerer that is cancelled is lost, which costs far more than the few steps that an edit takes.
  enum { STEPS_BETWEEN_CHECKS = 1024, STEPS_OF_EDIT = 300000 };
  if (lowerer->steps % STEPS_BETWEEN_CHECKS == 0) {
    bool goes_on = lowerer->reusing && lowerer->reusing->is_resumed && lowerer->steps < STEPS_OF_EDIT;
    const atomic_bool *cancelled = goes_on ? NULL : lowerer->options->cancelled;
    if ((cancelled && *cancelled) || arena_size(lowerer->arena) - lowerer->bytes_before > LOWERING_MAX_BYTES)
      lowerer->steps = LOWERING_MAX_STEPS;
  }
  lowerer->depth++;
  lowerer->steps++;
  return true;
}

bool lowering_is_past_hosts_share(const Lowerer *lowerer) {
  return lowerer->steps > LOWERING_MAX_STEPS / 4 ||
         arena_size(lowerer->arena) - lowerer->bytes_before > LOWERING_MAX_BYTES / 4;
}

const char *lowering_limit(const Lowerer *lowerer) {
  return lowerer->steps < LOWERING_MAX_STEPS
             ? "expressions, statements and templates are nested more than 900 deep"
             : "the file is too large once its templates are instantiated (the limits are 30,000,000 steps and 1 GB)";
}

Env *env_new(Env *parent) {
  Env *env = ARENA_NEW(parent->arena, Env);
  env->lowerer = parent->lowerer;
  env->arena = parent->arena;
  env->parent = parent;
  env->source = parent->source;
  env->body = parent->body;
  env->is_pattern = parent->is_pattern;
  env->is_instance = parent->is_instance;
  env->break_target = parent->break_target;
  env->continue_target = parent->continue_target;
  return env;
}

Entity *entity_new(const Env *env, EntityKind kind, const Type *type, const Code *code) {
  Entity *entity = ARENA_NEW(env->arena, Entity);
  entity->kind = kind;
  entity->type = type;
  entity->code = code;
  return entity;
}

Entity *type_entity(const Env *env, const Type *type) {
  if (!type->entity) ((Type *)type)->entity = entity_new(env, ENTITY_TYPE, type, NULL);
  return type->entity;
}

Entity *constant_entity(const Env *env, Entity model) {
  bool is_number = model.code->kind == CODE_CONSTANT;
  uint64_t key =
      hash_mix(map_key(model.type) + (model.is_typed << 1 | model.must_keep_type), (uint64_t)model.code->value);
  Entity *entity = is_number ? map_get(&env->lowerer->constants, key) : NULL;
  if (entity) return entity;
  model.kind = ENTITY_CONSTANT;
  entity = arena_copy(env->arena, &model, 1, sizeof model);
  if (is_number) map_put(env->arena, &env->lowerer->constants, key, entity);
  return entity;
}

static bool is_symbolic_within(const Code *code, uint32_t *budget) {
  if (code->kind == CODE_CONSTANT || code->kind == CODE_SYMBOL || code->kind == CODE_FUNCTION) return true;
  bool is_pure = code->kind == CODE_IF || (code->kind == CODE_OPERATE && op_is_arithmetic(code->op));
  if (!is_pure || *budget == 0) return false;
  --*budget;
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (!is_symbolic_within(code->operands[i], budget)) return false;
  }
  return true;
}

bool code_is_symbolic(const Code *code) {
  uint32_t budget = MAX_SYMBOLIC_NODES;
  return is_symbolic_within(code, &budget);
}

uint64_t symbolic_hash(const Code *code) {
  if (code->kind == CODE_CONSTANT) return hash_mix(1, (uint64_t)code->value);
  if (code->kind == CODE_SYMBOL) return hash_bytes(2, code->text, strlen(code->text));
  if (code->kind == CODE_FUNCTION) return hash_mix(3, map_key(code->function));
  if (code->kind != CODE_OPERATE && code->kind != CODE_IF) return hash_mix(4, map_key(code));
  if (code->kind == CODE_OPERATE && code->op == OP_CAST) return symbolic_hash(code->operands[0]);
  uint64_t hash = hash_mix(code->kind, code->op);
  for (uint32_t i = 0; i < code->operand_count; i++) hash = hash_mix(hash, symbolic_hash(code->operands[i]));
  return hash;
}

const char *symbolic_text(Arena *arena, const Code *code) {
  static const char *const signs[] = {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"};
  if (code->kind == CODE_CONSTANT && code->type == SCALAR_BOOL) return code->value ? "true" : "false";
  if (code->kind == CODE_CONSTANT) return arena_printf(arena, "%" PRId64, code->value);
  if (code->kind == CODE_SYMBOL) return code->text;
  if (code->kind == CODE_FUNCTION) return code->function->instance;
  if (code->kind != CODE_OPERATE) return "?";
  if (code->op == OP_CAST) return symbolic_text(arena, code->operands[0]);
  if (code->op >= COUNT_OF(signs)) return "?";
  return arena_printf(arena, "(%s %s %s)", symbolic_text(arena, code->operands[0]), signs[code->op],
                      symbolic_text(arena, code->operands[1]));
}

// Spares the evaluator what plainly depends on the run: most initializers of const variables.
static bool reads_run_time_state(const Code *code, uint32_t *budget) {
  if (code->kind == CODE_IF) return reads_run_time_state(code->operands[0], budget);
  if (code->kind == CODE_ARGUMENT || code->kind == CODE_OPAQUE || code->kind == CODE_SYMBOL) return true;
  if (code->kind == CODE_LOAD) {
    const Code *address = code->operands[0];
    while (address->kind == CODE_OFFSET) address = address->operands[0];
    if (address->kind == CODE_ADDRESS) return address->variable->name && address->variable->storage != STORAGE_FOLDED;
  }
  if (code->kind != CODE_OPERATE || *budget == 0) return false;
  --*budget;
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (reads_run_time_state(code->operands[i], budget)) return true;
  }
  return false;
}

const Code *fold_constant(Env *env, const Code *code) {
  if (code_is_symbolic(code)) return code;
  uint32_t budget = MAX_SYMBOLIC_NODES;
  if (code->type == SCALAR_POINTER || code->type == SCALAR_VOID || reads_run_time_state(code, &budget)) return NULL;
  // An evaluation lowers the bodies that it calls, and those may evaluate in turn: it needs far more stack than a node.
  enum { DEPTH_OF_EVALUATION = 20 };
  Lowerer *lowerer = env->lowerer;
  if (!lowering_enter(lowerer)) return NULL;
  lowerer->depth += DEPTH_OF_EVALUATION;
  Code *number = code_leaf(env->arena, CODE_CONSTANT, code->type);
  bool is_known = code_evaluate(code, &number->value);
  lowerer->depth -= DEPTH_OF_EVALUATION;
  lowering_leave(lowerer);
  return is_known ? number : NULL;
}

static const char *first_symbol(const Code *code, uint32_t *budget) {
  if (code->kind == CODE_SYMBOL) return code->text;
  for (uint32_t i = 0; i < code->operand_count && *budget; i++) {
    --*budget;
    const char *symbol = first_symbol(code->operands[i], budget);
    if (symbol) return symbol;
  }
  return NULL;
}

bool require_number(Env *env, const Code *code, int64_t *number) {
  const Code *folded = fold_constant(env, code);
  if (folded && folded->kind == CODE_CONSTANT) {
    *number = folded->value;
    return true;
  }
  uint32_t budget = MAX_SYMBOLIC_NODES;
  const char *symbol = first_symbol(code, &budget);
  if (symbol) feedback_from(env)->needed_symbol = symbol;
  return false;
}
