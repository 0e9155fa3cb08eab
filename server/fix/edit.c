#include "server/fix/edit.h"

#include "analysis/ir/range.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3, MOST_ADDED_LINES = 8 };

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

// A line of each version, or the end of both.
typedef struct {
  uint32_t before, after;
} LinePair;

typedef struct {
  LinePair first, end;
} Change;

static bool agree(StringList before, StringList after, LinePair at) {
  if (at.before >= before.count || at.after >= after.count) return at.before == before.count && at.after == after.count;
  return strcmp(before.items[at.before], after.items[at.after]) == 0;
}

// The nearest lines that agree again. Fixes remove no line, so the new version is never behind.
static LinePair end_of_change(StringList before, StringList after, LinePair first) {
  uint32_t added = (after.count - first.after) - (before.count - first.before);
  for (uint32_t changed = 0; first.before + changed < before.count; changed++) {
    for (uint32_t more = 0; more <= added && more <= MOST_ADDED_LINES; more++) {
      LinePair at = {first.before + changed, first.after + changed + more};
      if (agree(before, after, at)) return at;
    }
  }
  return (LinePair){before.count, after.count};
}

static void print_hunk(FILE *stream, StringList before, StringList after, const Change *first, const Change *last) {
  uint32_t above = (uint32_t)lesser(first->first.before, CONTEXT_LINES),
           below = (uint32_t)lesser(before.count - last->end.before, CONTEXT_LINES);
  LinePair start = {first->first.before - above, first->first.after - above};
  fprintf(stream, "@@ -%u,%u +%u,%u @@\n", start.before + 1, last->end.before + below - start.before, start.after + 1,
          last->end.after + below - start.after);
  for (const Change *change = first; change <= last; change++) {
    print_lines(stream, ' ', before, change == first ? start.before : change[-1].end.before, change->first.before);
    print_lines(stream, '-', before, change->first.before, change->end.before);
    print_lines(stream, '+', after, change->first.after, change->end.after);
  }
  print_lines(stream, ' ', before, last->end.before, last->end.before + below);
}

void print_diff(FILE *stream, Arena *arena, const char *name, const SourceFile *before, const SourceFile *after) {
  StringList old_lines = split_lines(arena, before), new_lines = split_lines(arena, after);
  VEC(Change) changes = {0};
  for (LinePair at = {0}; at.before < old_lines.count || at.after < new_lines.count;) {
    bool is_same = agree(old_lines, new_lines, at);
    LinePair next = is_same ? (LinePair){at.before + 1, at.after + 1} : end_of_change(old_lines, new_lines, at);
    if (!is_same) VEC_PUSH(arena, changes, (Change){at, next});
    at = next;
  }
  const char *name_end = strchr(name, ' ') ? "\t" : "";
  fprintf(stream, "--- a/%s%s\n+++ b/%s%s\n", name, name_end, name, name_end);
  for (uint32_t first = 0, last = 0; first < changes.count; first = ++last) {
    while (last + 1 < changes.count &&
           changes.items[last + 1].first.before <= changes.items[last].end.before + 2 * CONTEXT_LINES)
      last++;
    print_hunk(stream, old_lines, new_lines, &changes.items[first], &changes.items[last]);
  }
}

const char *file_line_end(const SourceFile *file) {
  const char *end = file->text + strcspn(file->text, "\r\n");
  return *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}
