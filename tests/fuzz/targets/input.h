// input.h: a fuzzer's bytes as a source file, in the language that they look like.
#pragma once
#include "grammar/source.h"

#include <string.h>

static inline const SourceFile *input_file(Arena *arena, const uint8_t *bytes, size_t size, Language *language) {
  static const struct {
    const char *mark, *path;
    Language language;
  } kinds[] = {{"taichi", "/input.py", LANGUAGE_TAICHI},
               {"#[cube", "/input.rs", LANGUAGE_CUBECL},
               {"__global__", "/input.cu", LANGUAGE_CUDA},
               {"fn ", "/input.wgsl", LANGUAGE_WGSL},
               {"", "/input.cl", LANGUAGE_OPENCL}};
  const char *text = arena_string(arena, (const char *)bytes, size);
  size_t kind = 0;
  while (!strstr(text, kinds[kind].mark)) kind++;
  *language = kinds[kind].language;
  return source_create(arena, kinds[kind].path, text, (uint32_t)size);
}
