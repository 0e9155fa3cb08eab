#include "server/lsp/edits.h"

#include "server/base/utf8.h"
#include "server/fix/fix.h"
#include "server/lsp/document.h"
#include "server/workspace/scan.h"

enum { MAX_HEAD_LINES = 20 };

static Span past_indentation(Span line) {
  line.begin += (uint32_t)strspn(line.file->text + line.begin, " \t");
  return line;
}

// Whether the line has code, and what starts there goes on to the name.
static bool leads_to(Span line, Span name) {
  const char *text = line.file->text + line.begin;
  if (line.file->dialect == DIALECT_PYTHON) return *text == '@';
  Piece first = scan_piece(line.file, line.begin);
  bool is_code = first.begin < line.end && first.kind != PIECE_COMMENT && (*text != '#' || text[1] == '[');
  return is_code && !strchr("*\\", *text) && scan_head_end(line.file, line.begin) >= name.begin;
}

EditList comment_above_kernel(Arena *arena, Span name, const char *command) {
  uint32_t own = span_start(name).line, first = own;
  while (first > 1 && own - first < MAX_HEAD_LINES && leads_to(past_indentation(line_span(name.file, first - 1)), name))
    first--;
  return fix_comment(arena, first == own ? name : past_indentation(line_span(name.file, first)), command);
}

Edit comment_rewrite(Arena *arena, Span comment, const char *command) {
  const char *text = comment.file->text + comment.begin;
  const char *format = *text == '#' ? "# lanewise: %s" : text[1] == '*' ? "/* lanewise: %s */" : "// lanewise: %s";
  return (Edit){comment.begin, comment.end, arena_printf(arena, format, command)};
}

Edit comment_removal(Span comment) {
  const SourceFile *file = comment.file;
  uint32_t number = span_start(comment).line;
  Span line = line_span(file, number);
  if (past_indentation(line).begin == comment.begin && comment.end == line.end && number < file->line_starts.count)
    return (Edit){line.begin, file->line_starts.items[number], ""};
  while (comment.end == line.end && comment.begin > line.begin && strchr(" \t", file->text[comment.begin - 1]))
    comment.begin--;
  return (Edit){comment.begin, comment.end, ""};
}

cJSON *workspace_edit_json(const Call *call, EditList edits) {
  const SourceFile *file = &document_snapshot(call->document)->source;
  cJSON *result = cJSON_CreateObject(),
        *items = cJSON_AddArrayToObject(json_set_object(result, "changes"), call->document->uri);
  VEC_EACH (edit, edits) {
    cJSON *item = json_push_object(items);
    json_set(item, "range", range_json(call->session->client.encoding, (Span){file, edit->begin, edit->end}));
    json_set_string(item, "newText", edit->text);
  }
  return result;
}
