#include "server/workspace/directive.h"

#include "analysis/targets/target.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/workspace/scan.h"

#include <ctype.h>
#include <stdlib.h>

static const char bad_shape[] = "a shape is one to three positive numbers, such as 32,8";
const char reason_placeholder[] = "TODO: say why";

const char *shape_check(const int64_t *extents, uint32_t count, bool is_block, uint32_t shape[3]) {
  if (count < 1 || count > 3) return bad_shape;
  uint64_t threads = 1;
  for (uint32_t axis = 0; axis < 3; axis++) {
    int64_t extent = axis < count ? extents[axis] : 1;
    if (extent < 1 || extent > INT32_MAX) return bad_shape;
    shape[axis] = (uint32_t)extent;
    if (is_block && (threads *= shape[axis]) > MAX_BLOCK_THREADS) return "a block holds at most 1024 threads";
  }
  return NULL;
}

static const char *past_separator(const char *at) {
  return at + (string_starts_with(at, "×") ? strlen("×") : *at == ',' || *at == 'x' || *at == 'X');
}

const char *shape_parse(const char *text, bool is_block, uint32_t shape[3]) {
  int64_t extents[3];
  for (uint32_t count = 0; count < 3;) {
    char *end = NULL;
    extents[count++] = strtoll(text, &end, 10);
    end += strspn(end, " ");
    if (!*end) return shape_check(extents, count, is_block, shape);
    text = past_separator(end);
    if (!isdigit((unsigned char)text[strspn(text, " ")])) break;
  }
  return bad_shape;
}

const char *instance_check(const char *text) {
  const char *open = strchr(text, '<');
  return open && strrchr(open, '>') && !strrchr(open, '>')[1] ? NULL : "an instance is written as name<half, 128>";
}

static Span find_subject(Span comment) {
  const SourceFile *file = comment.file;
  Span line = line_span(file, span_start(comment).line);
  if (line.begin + strspn(file->text + line.begin, " \t") < comment.begin) return line;
  return (Span){file, comment.end, line_span(file, source_position(file, scan_head_end(file, comment.end)).line).end};
}

static const char *parse_ignore(Arena *arena, char *text, Directive *directive) {
  char *close = strchr(text, ']');
  if (*text != '[' || !close) return "a suppression names its rule: `lanewise: ignore[race] reason`";
  *close = '\0';
  for (char *rest = text + 1, *rule = NULL; (rule = strsep(&rest, ", "));) {
    if (*rule) VEC_PUSH(arena, directive->rules, rule);
  }
  if (!directive->rules.count) return "a suppression names its rule: `lanewise: ignore[race] reason`";
  const char *reason = close + 1 + strspn(close + 1, " :-");
  if (string_equal(reason, reason_placeholder)) return "a suppression needs a reason in place of `TODO: say why`";
  return *reason ? NULL : "a suppression needs a reason after the bracket";
}

static const char *parse_command(Arena *arena, char *text, Directive *directive) {
  const char *word = arena_string(arena, text, strcspn(text, " ["));
  char *rest = text + strlen(word);
  rest += *rest == ' ';
  if (string_equal(word, "ignore") || string_equal(word, "ignore-file")) {
    directive->kind = DIRECTIVE_IGNORE;
    if (string_equal(word, "ignore-file")) directive->subject = (Span){directive->span.file, 0, UINT32_MAX};
    return parse_ignore(arena, rest, directive);
  }
  if (string_equal(word, "block") || string_equal(word, "grid")) {
    directive->kind = string_equal(word, "block") ? DIRECTIVE_BLOCK : DIRECTIVE_GRID;
    return shape_parse(rest, directive->kind == DIRECTIVE_BLOCK, directive->shape);
  }
  if (string_equal(word, "instantiate")) {
    directive->kind = DIRECTIVE_INSTANTIATE;
    return instance_check(directive->text = rest);
  }
  if (!string_equal(word, "assume"))
    return "`lanewise:` is followed by ignore, ignore-file, block, grid, assume or instantiate";
  directive->kind = DIRECTIVE_ASSUME;
  directive->text = rest;
  return *rest ? NULL : "`assume` needs a condition";
}

void directive_parse(Arena *arena, Span comment, DirectiveList *directives) {
  const char *text = comment.file->text, *start = text + comment.begin + (text[comment.begin] == '#' ? 1 : 2);
  start += strspn(start, " \t");
  if (!string_starts_with(start, "lanewise:")) return;
  Span command = {comment.file, (uint32_t)(start + strlen("lanewise:") - text), comment.end};
  if (text[comment.begin + 1] == '*') command.end -= 2;
  while (command.end > command.begin && isspace((unsigned char)text[command.end - 1])) command.end--;
  Directive directive = {.span = comment, .subject = find_subject(comment)};
  const char *error = parse_command(arena, arena_strdup(arena, span_text(arena, command)), &directive);
  if (error)
    directive = (Directive){.kind = DIRECTIVE_MALFORMED, .span = comment, .subject = directive.subject, .text = error};
  VEC_PUSH(arena, *directives, directive);
}

bool directive_covers(const Directive *directive, Span place) {
  return place.file && place.begin >= directive->subject.begin && place.begin < directive->subject.end;
}

DirectiveList directives_for_kernel(Arena *arena, DirectiveList all, Span name) {
  DirectiveList found = {0};
  uint32_t end = all.count ? scan_function_end(name) : 0;
  VEC_EACH (directive, all) {
    if (directive->kind == DIRECTIVE_MALFORMED || directive->kind == DIRECTIVE_IGNORE) continue;
    bool inside = directive->span.begin > name.begin && directive->span.begin < end;
    if (inside || directive_covers(directive, name)) VEC_PUSH(arena, found, *directive);
  }
  return found;
}
