// unsupported.h: kernels in languages that lanewise does not read. They are found by their marks, so that a summary
// can count them, and no check seems to cover them.
#pragma once
#include "server/workspace/outline.h"

typedef struct {
  const char *language;
  Span name;
} UnsupportedKernel;

typedef VEC(UnsupportedKernel) UnsupportedList;

// Whether only such a language has this file's suffix.
bool unsupported_suffix(const char *path);
// False rules them out without the text.
bool unsupported_may_be_in(const char *path, const Outline *outline);
UnsupportedList unsupported_find(Arena *arena, const SourceFile *file, const Outline *outline);
