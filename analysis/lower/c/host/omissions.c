// What the preprocessor kept from the analysis: the code that conditionals left out of a kernel, and whole kernels.
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <string.h>

enum { MAX_VISITS = 1000000 };

typedef struct {
  Arena *arena;
  OmissionList omissions;
  Map seen; // functions, conditionals, names
  VEC(const Instance *) functions;
  DeclarationList named;
  uint32_t visits;
} Survey;

static bool is_new(Survey *survey, const void *key) {
  if (map_get(&survey->seen, map_key(key))) return false;
  map_put(survey->arena, &survey->seen, map_key(key), key);
  return true;
}

static bool omits_code(const Conditional *conditional) {
  return conditional->skips_branch && (conditional->target_macros.count || conditional->undefined_macros.count);
}

// A function that is called is met in the code; one that gives a constant may have been folded away.
static bool gives_constants_or_types(const Declaration *declaration) {
  bool is_function = declaration->has_body && declaration->tokens[declaration->token_count - 1].text[0] == '}';
  for (uint32_t i = 0; is_function && i < declaration->token_count && declaration->tokens[i].text[0] != '{'; i++) {
    if (strcmp(declaration->tokens[i].text, "constexpr") == 0) return true;
  }
  return !is_function;
}

static void survey_tokens(Survey *survey, const Unit *unit, const Declaration *declaration, uint32_t first,
                          uint32_t end, OmissionPlace place) {
  InfluenceList influences = unit_influences(unit, declaration, first, end);
  VEC_EACH (influence, influences) {
    const Conditional *conditional = influence->conditional;
    bool is_around = span_equals(influence->span, conditional->span) &&
                     conditional->span.begin < declaration->tokens[first].span.begin;
    if (omits_code(conditional) && is_new(survey, conditional))
      VEC_PUSH(survey->arena, survey->omissions,
               (Omission){conditional, is_around && place == OMITTED_IN_BODY ? OMITTED_AROUND : place});
  }
  for (const Token *token = declaration->tokens + first; token < declaration->tokens + end; token++) {
    if (token->kind != TOKEN_NAME || !is_new(survey, token->text)) continue;
    DeclarationList named = unit_find(unit, token->text);
    VEC_EACH (other, named) {
      if (!(*other)->built_in && gives_constants_or_types(*other)) VEC_PUSH(survey->arena, survey->named, *other);
    }
  }
}

static void find_callees(Survey *survey, const Code *code, uint32_t depth) {
  if (!code || depth > LOWERING_MAX_DEPTH || survey->visits++ > MAX_VISITS) return;
  if (code->kind == CODE_FUNCTION && !code->function->is_library && is_new(survey, code->function))
    VEC_PUSH(survey->arena, survey->functions, code->function->lower_context);
  for (uint32_t i = 0; i < code->operand_count; i++) find_callees(survey, code->operands[i], depth + 1);
}

// A class's methods count only if they are called, so the braces that follow a parenthesis are left out.
static void survey_named(Survey *survey, const Unit *unit, const Declaration *declaration) {
  const Token *tokens = declaration->tokens;
  bool is_class = tokens[declaration->token_count - 1].text[0] == ';';
  uint32_t first = 0;
  for (uint32_t at = 1; is_class && at < declaration->token_count; at++) {
    if (tokens[at].text[0] != '{' || (tokens[at - 1].text[0] != ')' && strcmp(tokens[at - 1].text, "const") != 0))
      continue;
    survey_tokens(survey, unit, declaration, first, at, OMITTED_IN_DECLARATION);
    at = first = function_end(declaration, at);
  }
  survey_tokens(survey, unit, declaration, first, declaration->token_count, OMITTED_IN_DECLARATION);
}

OmissionList find_omissions(Arena *arena, Function *kernel) {
  Survey survey = {.arena = arena};
  const Unit *unit = ((const Instance *)kernel->lower_context)->env->lowerer->unit;
  if (unit->conditionals.count) VEC_PUSH(arena, survey.functions, kernel->lower_context);
  for (uint32_t i = 0; i < survey.functions.count; i++) {
    const Instance *instance = survey.functions.items[i];
    const Node *node = instance->callable->node;
    if (is_new(&survey, &instance->env->source->tokens[node->first]))
      survey_tokens(&survey, instance->env->lowerer->unit, instance->env->source, node->first, node->end,
                    i ? OMITTED_IN_CALLEE : OMITTED_IN_BODY);
    find_callees(&survey, i ? instance->function->body : function_body(kernel), 0);
  }
  for (uint32_t i = 0; i < survey.named.count; i++) {
    if (is_new(&survey, survey.named.items[i])) survey_named(&survey, unit, survey.named.items[i]);
  }
  return survey.omissions;
}

static bool is_listed_kernel(const Program *program, const char *name) {
  VEC_EACH (kernel, program->kernels) {
    if ((*kernel)->name == name) return true;
  }
  VEC_EACH (kernel, program->unread_kernels) {
    if (kernel->name == name) return true;
  }
  return false;
}

static void list_skipped_kernels(Lowerer *lowerer, const Conditional *conditional) {
  VEC_EACH (skipped, conditional->skipped_kernels) {
    if (is_listed_kernel(lowerer->program, skipped->name) || !omits_code(conditional)) continue;
    const char *reason = conditional->target_macros.count
                             ? arena_printf(lowerer->arena, "it is not compiled for %s", lowerer->options->target->name)
                             : arena_printf(lowerer->arena, "it is not compiled unless %s is defined",
                                            conditional->undefined_macros.items[0]);
    VEC_PUSH(lowerer->arena, lowerer->program->unread_kernels,
             (UnreadKernel){skipped->name, skipped->span, reason, conditional});
  }
}

static bool has_word(const Declaration *declaration, const char *words) {
  for (uint32_t i = 0; i < declaration->token_count; i++) {
    if (declaration->tokens[i].kind == TOKEN_NAME && is_one_of(declaration->tokens[i].text, words)) return true;
  }
  return false;
}

static bool reads_position(const Declaration *declaration) {
  return has_word(declaration, "threadIdx blockIdx hipThreadIdx_x get_global_id get_local_id get_group_id");
}

// Whether the declaration names the function, with `<<<` after it if `as_launch`.
static bool uses(const Declaration *user, const char *name, bool as_launch) {
  const Token *tokens = user->tokens;
  bool is_named = false;
  for (uint32_t i = 0; i + 1 < user->token_count; i++) {
    is_named |= tokens[i].text == name;
    if (is_named && (!as_launch || (strcmp(tokens[i].text, "<<") == 0 && tokens[i + 1].text[0] == '<'))) return true;
    is_named &= tokens[i].text[0] != ';' && tokens[i].text[0] != '{';
  }
  return false;
}

static bool seems_a_kernel(const Unit *unit, const Declaration *function) {
  const char *macro = function->unknown_macro, *name = function->names.items[0];
  bool returns_void = false;
  for (uint32_t i = 1; i < function->token_count && !returns_void; i++)
    returns_void = function->tokens[i].text == name && strcmp(function->tokens[i - 1].text, "void") == 0;
  if (!returns_void || strstr(macro, "DEVICE") || strstr(macro, "HOST") || strstr(macro, "INLINE")) return false;
  bool is_likely = strstr(macro, "GLOBAL") || strstr(macro, "KERNEL") || reads_position(function);
  VEC_EACH (item, unit->declarations) {
    const Declaration *user = *item;
    if (user->built_in || !user->has_body || (user->names.count && user->names.items[0] == name)) continue;
    if (user->has_launch && uses(user, name, true)) return true;
    if (is_likely && uses(user, name, false))
      is_likely = user->has_launch || !(is_device_function(user) || user->unknown_macro || reads_position(user));
  }
  return is_likely;
}

void find_unread_kernels(Lowerer *lowerer) {
  VEC_EACH (conditional, lowerer->unit->conditionals) list_skipped_kernels(lowerer, *conditional);
  VEC_EACH (item, lowerer->unit->declarations) {
    const Declaration *function = *item;
    if (!function->unknown_macro || !function->has_body || !function->names.count || is_device_function(function) ||
        !seems_a_kernel(lowerer->unit, function))
      continue;
    const char *reason = arena_printf(lowerer->arena, "it seems a kernel, but nothing defines the %s in front of it",
                                      function->unknown_macro);
    VEC_PUSH(lowerer->arena, lowerer->program->unread_kernels,
             (UnreadKernel){.name = function->names.items[0], .span = function->name_span, .reason = reason});
  }
}
