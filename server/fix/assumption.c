// Turns the condition of a `needs-assumption` note into an assert, or into a comment where the language has none.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/trial.h"
#include "server/fix/written.h"

static Span subject_of(const Issue *issue) { return issue->finding.assertion ? issue->kernel->span : (Span){0}; }

static const Token *find_body(TokenList tokens, const KernelReport *kernel) {
  const Token *name = token_at(tokens, kernel->span.begin);
  const Token *parameters_end = name->word != WORD_END && name[1].word == '(' ? token_closer(name + 1) : NULL;
  return parameters_end && parameters_end[1].word == '{' && parameters_end[2].word != WORD_END ? parameters_end + 1
                                                                                               : NULL;
}

// The assert goes before the first statement, and is indented like it.
static EditList assertion_edits(Arena *arena, const Token *body, const char *condition) {
  const SourceFile *file = body->span.file;
  const char *line_end = file_line_end(file);
  EditList edits = {0};
  uint32_t top = file->line_starts.items[0], brace_line = span_start(body->span).line;
  if (!strstr(file->text, "assert.h>") && !strstr(file->text, "<cassert>"))
    VEC_PUSH(arena, edits, (Edit){top, top, arena_printf(arena, "#include <assert.h>%s", line_end)});
  uint32_t statement_line = span_start(body[1].span).line, at = body->span.end;
  const char *text = arena_printf(arena, " assert(%s);", condition);
  const char *rest = file->text + at + strspn(file->text + at, " \t");
  if (statement_line > brace_line && (strchr("\r\n", *rest) || string_starts_with(rest, "//"))) {
    const char *indent = file->text + file->line_starts.items[statement_line - 1];
    at = file->line_starts.items[brace_line];
    text = arena_printf(arena, "%.*sassert(%s);%s", (int)strspn(indent, " \t"), indent, condition, line_end);
  }
  VEC_PUSH(arena, edits, (Edit){at, at, text});
  return edits;
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  return trial_keeps(base, trial, issue) ? "the note would stay" : NULL;
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Fix fix = {.subject = issue->kernel->span,
             .name = issue->kernel->name,
             .refusal = "the condition cannot be stated in this kernel"};
  const char *condition = issue->finding.assertion;
  if (!assumption_is_expression(condition)) return fix;
  Original base;
  const Token *body = NULL;
  if (original_open(&base, arena, request, fix.subject.file)) {
    Written *written = written_create(arena, request->workspace, base.language, (StringList){0});
    if (base.language->has_assert) body = find_body(written_file(written, base.file)->tokens, issue->kernel);
    fix.edits = body ? assertion_edits(arena, body, condition)
                     : fix_comment(arena, fix.subject, arena_printf(arena, "assume %s", condition));
    if (fix.edits.count) fix.refusal = trial_verify(&base, fix.edits, judge, issue);
  }
  original_close(&base);
  if (!fix.refusal) fix.title = arena_printf(arena, "%s %s in %s", body ? "Assert" : "Assume", condition, fix.name);
  return fix;
}

const FixKind fix_assertion = {.subject_of = subject_of, .find = find};
