#include "analysis/lower/c/context.h"

#include <string.h>

enum { MAX_SEARCHED_NODES = 400 };

static Validity replace(const Env *env, Validity validity) {
  Validity old = env->lowerer->validity;
  env->lowerer->validity = validity;
  return old;
}

Validity validity_open_trial(const Env *env) { return replace(env, (Validity){.is_trial = true}); }
Validity validity_open(const Env *env) { return replace(env, (Validity){0}); }
Validity validity_close(const Env *env, Validity outer) { return replace(env, outer); }

void cannot_tell(const Env *env, const char *reason) {
  if (!env->lowerer->validity.doubt) env->lowerer->validity.doubt = reason;
}

void mark_undecided(const Env *env, const Code *code, const char *reason) {
  while (code->kind == CODE_SEQUENCE && code->operand_count) code = code->operands[code->operand_count - 1];
  if (reason && code->text) map_put(env->arena, &env->lowerer->undecided, map_key(code->text), reason);
}

static const char *search(const Map *undecided, const Code *code, uint32_t *budget) {
  if (!code || *budget == 0) return NULL;
  --*budget;
  if (code->kind == CODE_ADDRESS) return search(undecided, code->variable->initializer, budget);
  const char *reason = code->text ? map_get(undecided, map_key(code->text)) : NULL;
  // The first operand of a store is the variable whose initializer this may be.
  for (uint32_t i = code->kind == CODE_STORE; i < code->operand_count && !reason; i++)
    reason = search(undecided, code->operands[i], budget);
  return reason;
}

const char *undecided_reason(const Env *env, const Code *code) {
  uint32_t budget = MAX_SEARCHED_NODES;
  return env->lowerer->undecided.count ? search(&env->lowerer->undecided, code, &budget) : NULL;
}

const char *first_cause(const char *doubt) {
  static const char link[] = ", since ";
  const char *found = strstr(doubt, link);
  return found ? found + strlen(link) : doubt;
}
