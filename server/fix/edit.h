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
// A copy in the order of the text. Insertions at one place keep their own order.
EditList edits_sorted(Arena *arena, EditList edits);
// A unified diff between two versions of a file, of which the second has lost no line.
void print_diff(FILE *stream, Arena *arena, const char *name, const SourceFile *before, const SourceFile *after);
// The one that the file's first line has.
const char *file_line_end(const SourceFile *file);
