// A comment goes above its line if it can, else at the line's end, else above an earlier line of the statement. It
// cannot go inside a string, another comment or a continued line, so each place is tried by reading the result.
#include "server/base/utf8.h"
#include "server/fix/fix.h"

enum { MAX_LINES_ABOVE = 20 };

static bool is_continued(Span line) {
  const char *text = line.file->text;
  while (line.end > line.begin && (text[line.end - 1] == ' ' || text[line.end - 1] == '\t')) line.end--;
  return line.end > line.begin && text[line.end - 1] == '\\';
}

static bool is_understood(Span place, Edit edit) {
  Arena *scratch = arena_create();
  Text text = edits_apply(scratch, place.file, (EditList){&edit, 1, 1});
  Snapshot *snapshot = snapshot_from_text(place.file->path, text.bytes, text.length);
  uint32_t length = (uint32_t)strlen(edit.text);
  if (edit.begin <= place.begin) place.begin += length;
  bool covers = false;
  VEC_EACH (directive, snapshot->directives) {
    bool is_ours = directive->span.begin >= edit.begin && directive->span.begin < edit.begin + length;
    covers |= is_ours && directive_covers(directive, place);
  }
  snapshot_release(snapshot);
  arena_destroy(scratch);
  return covers;
}

// Indented and ended like the line.
static Edit above(Arena *arena, const SourceFile *file, uint32_t number, const char *comment) {
  Span line = line_span(file, number);
  const char *text = file->text + line.begin;
  return (Edit){line.begin, line.begin,
                arena_printf(arena, "%.*s%s%s", (int)strspn(text, " \t"), text, comment, file_line_end(file))};
}

EditList fix_comment(Arena *arena, Span place, const char *command) {
  if (!fix_may_edit(place.file)) return (EditList){0};
  const SourceFile *file = place.file;
  const char *comment = arena_printf(arena, "%s lanewise: %s", file_type(file->path).language->comment_marker, command);
  uint32_t own = span_start(place).line;
  Span line = line_span(file, own);
  EditList tries = {0};
  for (uint32_t number = own; number && own - number <= MAX_LINES_ABOVE; number--) {
    if (number == 1 || !is_continued(line_span(file, number - 1)))
      VEC_PUSH(arena, tries, above(arena, file, number, comment));
    if (number == own && !is_continued(line))
      VEC_PUSH(arena, tries, (Edit){line.end, line.end, arena_printf(arena, "  %s", comment)});
  }
  VEC_EACH (edit, tries) {
    if (is_understood(place, *edit)) return (EditList){edit, 1, 1};
  }
  return (EditList){0};
}
