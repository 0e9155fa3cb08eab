// Lowers every kernel and host of any bytes, with all that they call. The text tells its language.
#include "analysis/lower/build/program.h"
#include "grammar/base/map.h"
#include "tests/fuzz/targets/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

enum { MOST_VISITED = 200000 };

static void visit(Arena *arena, Function *function) {
  CodeList pending = {0};
  Map seen = {0};
  VEC_PUSH(arena, pending, function_body(function));
  while (pending.count && seen.count < MOST_VISITED) {
    const Code *code = pending.items[--pending.count];
    if (!code || map_get(&seen, map_key(code))) continue;
    map_put(arena, &seen, map_key(code), code);
    if (code->kind == CODE_FUNCTION) VEC_PUSH(arena, pending, function_body(code->function));
    for (uint32_t i = 0; i < code->operand_count; i++) {
      if (!code->operands[i]) __builtin_trap();
      VEC_PUSH(arena, pending, code->operands[i]);
    }
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Arena *arena = arena_create();
  const Language *language = NULL;
  const SourceFile *file = input_file(arena, bytes, size, &language);
  LowerOptions options = {.target = target_find(language->default_target)};
  Program *program = language->lower(arena, file, &options);
  VEC_EACH (kernel, program->kernels) {
    Problem problem = {0};
    Function *function = (*kernel)->instantiate(*kernel, &problem);
    if (function) visit(arena, function);
  }
  VEC_EACH (host, program->hosts) visit(arena, *host);
  arena_destroy(arena);
  return 0;
}
