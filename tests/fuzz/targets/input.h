// input.h: a fuzzer's bytes as a source file, in the language that they look like.
#pragma once
#include "analysis/lower/languages.h"

#include <string.h>

static inline const SourceFile *input_file(Arena *arena, const uint8_t *bytes, size_t size, const Language **language) {
  static const struct {
    const char *mark, *path, *language;
  } kinds[] = {{"taichi", "/input.py", "taichi"}, {"triton", "/input.py", "triton"},
               {"#[cube", "/input.rs", "cubecl"}, {"__global__", "/input.cu", "cuda"},
               {"fn ", "/input.wgsl", "wgsl"},    {"", "/input.cl", "opencl"}};
  const char *text = arena_string(arena, (const char *)bytes, size);
  size_t kind = 0;
  while (!strstr(text, kinds[kind].mark)) kind++;
  *language = language_named(kinds[kind].language);
  return source_create(arena, kinds[kind].path, text, (uint32_t)size);
}
