// A compiler reads a file twice, and its pass for the host lacks __CUDA_ARCH__. Reading twice is slow and seldom
// changes a launch, so a second unit is loaded only if the launching code names something that the passes disagree on.
#include "analysis/lower/build/steps.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/library.h"

typedef struct {
  Lowerer *lowerer;
  DeclarationList reached;
  Map seen; // names and declarations
} Reach;

static void reach_declaration(Reach *reach, const Declaration *declaration) {
  if (declaration->built_in || is_vendored(declaration->scope) || map_get(&reach->seen, map_key(declaration))) return;
  map_put(reach->lowerer->arena, &reach->seen, map_key(declaration), declaration);
  if (!is_device_function(declaration)) VEC_PUSH(reach->lowerer->arena, reach->reached, declaration);
}

// Also reaches what the tokens name.
static bool tokens_differ(Reach *reach, const Declaration *declaration, uint32_t first, uint32_t end) {
  Lowerer *lowerer = reach->lowerer;
  InfluenceList influences = unit_influences(lowerer->unit, declaration, first, end);
  VEC_EACH (influence, influences) {
    if (influence->conditional->differs_on_host) return true;
  }
  for (const Token *token = declaration->tokens + first; token < declaration->tokens + end; token++) {
    if (token->kind != TOKEN_NAME || map_get(&reach->seen, map_key(token->text))) continue;
    map_put(lowerer->arena, &reach->seen, map_key(token->text), token);
    DeclarationList named = unit_find(lowerer->unit, token->text);
    VEC_EACH (other, named) reach_declaration(reach, *other);
  }
  return false;
}

static bool is_device_only(const AttributeList *attributes, const Attribute *attribute) {
  enum { WORDS_BETWEEN = 3 }; // as in `__host__ static inline __device__`
  bool has_host_before = attribute > attributes->items && attribute[-1].kind == ATTRIBUTE_HOST &&
                         attribute[-1].before + WORDS_BETWEEN >= attribute->before;
  bool has_host_after = attribute < &VEC_LAST(*attributes) && attribute[1].kind == ATTRIBUTE_HOST &&
                        attribute[1].before <= attribute->before + WORDS_BETWEEN;
  return attribute->kind == ATTRIBUTE_DEVICE && !has_host_before && !has_host_after;
}

static bool host_part_differs(Reach *reach, const Declaration *declaration) {
  uint32_t first = 0;
  VEC_EACH (attribute, declaration->attributes) {
    if (attribute->before < first || !is_device_only(&declaration->attributes, attribute)) continue;
    if (tokens_differ(reach, declaration, first, attribute->before)) return true;
    first = function_end(declaration, attribute->before);
  }
  return tokens_differ(reach, declaration, first, declaration->token_count);
}

bool needs_host_pass(Lowerer *lowerer, DeclarationList launching) {
  bool any_differs = false;
  VEC_EACH (conditional, lowerer->unit->conditionals) {
    if ((*conditional)->skips_launch) return true;
    any_differs |= (*conditional)->differs_on_host;
  }
  Reach reach = {.lowerer = lowerer};
  VEC_EACH (declaration, launching) reach_declaration(&reach, *declaration);
  for (uint32_t i = 0; any_differs && i < reach.reached.count; i++) {
    if (host_part_differs(&reach, reach.reached.items[i])) return true;
  }
  return false;
}

Function *kernel_on_device(Instance *kernel) {
  Env *env = kernel->env;
  if (!kernel->on_device) {
    Instance *counterpart = instance_in(env->lowerer->device_pass, kernel);
    kernel->on_device = instance_function(counterpart ? counterpart : kernel);
    if (!counterpart && kernel->on_device->lower)
      kernel->on_device->body =
          step_opaque(env->arena, kernel->on_device->span,
                      "its launch depends on __CUDA_ARCH__, and names an instance that only the host's pass has");
  }
  return kernel->on_device;
}
