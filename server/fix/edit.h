// edit.h: changes to one file's text. All else, line ends and a byte-order mark too, stays byte for byte.
#pragma once
#include "grammar/base/text.h"
#include "grammar/source.h"

#include <stdio.h>

typedef struct {
  uint32_t begin, end;
  const char *text;
} Edit;

// In the order of the text, and not overlapping.
typedef VEC(Edit) EditList;

Text edits_apply(Arena *arena, const SourceFile *file, EditList edits);
// Where the byte at `offset` is after the edits.
uint32_t edits_shift(EditList edits, uint32_t offset);
// A unified diff between two versions of a file that have the same number of lines.
void print_diff(FILE *stream, Arena *arena, const char *name, const SourceFile *before, const SourceFile *after);
