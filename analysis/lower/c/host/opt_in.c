// cudaFuncSetAttribute is often called far from the launch, in code that is never run here. So this goes by tokens: a
// kernel that is only ever named before `<<<`, or in a unit that never makes that call, has not been opted in.
#include "analysis/lower/c/host.h"

#include <string.h>

static bool is_launched_at(const Declaration *declaration, uint32_t name) {
  const Token *tokens = declaration->tokens;
  for (uint32_t i = name + 1; i + 1 < declaration->token_count && tokens[i].text[0] != ';'; i++) {
    if (tokens[i].text[0] == '<' && tokens[i + 1].text[0] == '<') return true;
  }
  return false;
}

bool lacks_shared_opt_in(const Program *program, const Function *kernel, Span launch) {
  bool is_in_unit = false, sets_attributes = program->unit->missing_headers.count, escapes = false;
  VEC_EACH (file, program->unit->files) is_in_unit |= strcmp((*file)->path, launch.file->path) == 0;
  for (uint32_t left = program->unit->declarations.count; left && !(sets_attributes && escapes); left--) {
    const Declaration *declaration = program->unit->declarations.items[left - 1];
    for (uint32_t i = 0; i < declaration->token_count && !declaration->built_in && !declaration->is_kernel; i++) {
      const Token *token = &declaration->tokens[i];
      if (token->kind != TOKEN_NAME) continue;
      sets_attributes |= strstr(token->text, "SetAttribute") != NULL;
      escapes |= strcmp(token->text, kernel->name) == 0 && !is_launched_at(declaration, i);
    }
  }
  return is_in_unit && !(sets_attributes && escapes);
}
