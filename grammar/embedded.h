// embedded.h: OpenCL source that a host keeps in its string literals.
#pragma once
#include "grammar/pieces.h"

// Whether a literal may hold the start of a kernel. It is quick, and embedded_code has the last word.
bool literal_may_embed(const SourceFile *file, Piece literal);
// The file's text with only the contents of those adjacent literals left that define a kernel, and their escapes read.
// Every byte keeps its offset, so spans point into the file itself. NULL if there are none, or a kernel outside them.
const char *embedded_code(Arena *arena, const SourceFile *file);
