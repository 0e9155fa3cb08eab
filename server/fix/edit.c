#include "server/fix/edit.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

Text edits_apply(Arena *arena, const SourceFile *file, EditList edits) {
  Text text = {.arena = arena};
  uint32_t copied = 0;
  VEC_EACH (edit, edits) {
    text_append(&text, file->text + copied, edit->begin - copied);
    text_add(&text, edit->text);
    copied = edit->end;
  }
  text_append(&text, file->text + copied, file->size - copied);
  return text;
}

static int compare_edits(const void *left, const void *right) {
  const Edit *a = *(const Edit *const *)left, *b = *(const Edit *const *)right;
  return a->begin != b->begin ? (a->begin > b->begin) - (a->begin < b->begin) : (a > b) - (a < b);
}

EditList edits_sorted(Arena *arena, EditList edits) {
  VEC(const Edit *) order = {0};
  VEC_EACH (edit, edits) VEC_PUSH(arena, order, edit);
  if (order.count) qsort(order.items, order.count, sizeof(const Edit *), compare_edits);
  EditList sorted = {0};
  VEC_EACH (edit, order) VEC_PUSH(arena, sorted, **edit);
  return sorted;
}

// As `patch` sees them: only a line feed ends one, and a byte-order mark is part of the first.
static StringList split_lines(Arena *arena, const SourceFile *file) {
  StringList lines = {0};
  for (const char *at = file->text; *at;) {
    size_t length = strcspn(at, "\n");
    length += at[length] == '\n';
    VEC_PUSH(arena, lines, arena_string(arena, at, length));
    at += length;
  }
  return lines;
}

static void print_lines(FILE *stream, char mark, StringList lines, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    fprintf(stream, "%c%s%s", mark, lines.items[i],
            strchr(lines.items[i], '\n') ? "" : "\n\\ No newline at end of file\n");
}

static bool differs(StringList before, StringList after, uint32_t line) {
  return strcmp(before.items[line], after.items[line]) != 0;
}

static void print_hunk(FILE *stream, StringList before, StringList after, uint32_t first, uint32_t end) {
  fprintf(stream, "@@ -%u,%u +%u,%u @@\n", first + 1, end - first, first + 1, end - first);
  for (uint32_t next = first; first < end; first = next) {
    bool changed = differs(before, after, first);
    while (next < end && differs(before, after, next) == changed) next++;
    print_lines(stream, changed ? '-' : ' ', before, first, next);
    if (changed) print_lines(stream, '+', after, first, next);
  }
}

void print_diff(FILE *stream, Arena *arena, const char *name, const SourceFile *before, const SourceFile *after) {
  StringList old_lines = split_lines(arena, before), new_lines = split_lines(arena, after);
  const char *name_end = strchr(name, ' ') ? "\t" : "";
  fprintf(stream, "--- a/%s%s\n+++ b/%s%s\n", name, name_end, name, name_end);
  for (uint32_t line = 0; line < old_lines.count; line++) {
    if (!differs(old_lines, new_lines, line)) continue;
    uint32_t first = line > CONTEXT_LINES ? line - CONTEXT_LINES : 0;
    for (uint32_t next = line + 1; next < old_lines.count && next <= line + 2 * CONTEXT_LINES + 1; next++) {
      if (differs(old_lines, new_lines, next)) line = next;
    }
    uint32_t end = line + 1 + CONTEXT_LINES;
    print_hunk(stream, old_lines, new_lines, first, end < old_lines.count ? end : old_lines.count);
  }
}

const char *file_line_end(const SourceFile *file) {
  const char *end = file->text + strcspn(file->text, "\r\n");
  return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}
