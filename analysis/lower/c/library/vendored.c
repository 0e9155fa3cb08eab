#include "analysis/lower/c/library.h"
#include "grammar/base/text.h"

// The namespace so many levels below the global one, on the way to `scope`; "" if the way is shorter.
static const char *name_at(const Namespace *scope, uint32_t level) {
  uint32_t depth = 0;
  for (const Namespace *outer = scope; outer && outer->name; outer = outer->parent) depth++;
  for (; depth > level; depth--) scope = scope->parent;
  return depth == level ? scope->name : "";
}

bool is_vendored(const Namespace *scope) { return is_one_of(name_at(scope, 1), "cute cutlass kittens"); }

// Whole kernels and their main loops lie in namespaces of their own, and there the library's author is the kernel's.
bool holds_building_blocks(const Namespace *scope) {
  const char *library = name_at(scope, 1), *part = name_at(scope, 2);
  if (strcmp(library, "cutlass") == 0) return !part[0] || is_one_of(part, "arch detail");
  return is_vendored(scope) && strcmp(part, "prototype") != 0;
}

static const char *target_of_name(const char *name) {
  static const char *const families[][2] = {
      {"90", "sm_90a"}, {"100", "sm_100a"}, {"103", "sm_103a"}, {"120", "sm_120a"}};
  if (strncmp(name, "SM", 2) != 0 && strncmp(name, "Sm", 2) != 0)
    return is_one_of(name, "GMMA warpgroup_arrive") ? families[0][1]
           : is_one_of(name, "UMMA TMEM")           ? families[1][1]
                                                    : NULL;
  for (size_t i = 0; i < COUNT_OF(families); i++) {
    if (strncmp(name + 2, families[i][0], strlen(families[i][0])) == 0) return families[i][1];
  }
  return NULL;
}

// The file that is analysed settles it if it names an instruction or an architecture. Its headers often serve several
// chips, so they can only ask for the default's own.
const char *vendored_target(const Unit *unit) {
  const char *own = NULL, *included = NULL;
  for (uint32_t i = 0; unit_find(unit, "Layout").count && i < unit->declarations.count; i++) {
    const Declaration *declaration = unit->declarations.items[i];
    if (declaration->built_in || is_vendored(declaration->scope)) continue;
    for (const Token *token = declaration->tokens; token < declaration->tokens + declaration->token_count; token++) {
      const char *target = token->kind == TOKEN_NAME ? target_of_name(token->text) : NULL;
      bool is_newer = target && strcmp(target, "sm_90a") != 0;
      if (target && !is_newer) included = target;
      if (is_newer && !own && token->span.file == unit->files.items[0]) own = target;
    }
  }
  return own ? own : included;
}
