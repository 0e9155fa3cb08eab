// Turns the condition of a `needs-assumption` note into an assert, or into a comment where the language has none.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/fix/fix.h"
#include "server/fix/tokens.h"
#include "server/fix/trial.h"

bool issue_wants_assertion(const Issue *issue) { return issue->kernel && issue->finding.assertion; }

static const Token *find_body(TokenList tokens, const KernelReport *kernel) {
  const Token *name = token_at(tokens, kernel->span.begin);
  const Token *parameters_end = name->word != WORD_END && name[1].word == '(' ? token_closer(name + 1) : NULL;
  return parameters_end && parameters_end[1].word == '{' && parameters_end[2].word != WORD_END ? parameters_end + 1
                                                                                               : NULL;
}

static const char *line_end_of(const SourceFile *file) { return strstr(file->text, "\r\n") ? "\r\n" : "\n"; }

// The comment goes above the line that names the kernel, and is indented like it.
static EditList comment_edits(const Original *base, Span name, const char *condition) {
  uint32_t at = base->file->line_starts.items[span_start(name).line - 1];
  const char *indent = base->file->text + at, *marker = original_language(base)->comment_marker;
  EditList edits = {0};
  VEC_PUSH(base->arena, edits,
           (Edit){at, at,
                  arena_printf(base->arena, "%.*s%s lanewise: assume %s%s", (int)strspn(indent, " \t"), indent, marker,
                               condition, line_end_of(base->file))});
  return edits;
}

// The assert goes before the first statement, and is indented like it.
static EditList assertion_edits(Arena *arena, const Token *body, const char *condition) {
  const SourceFile *file = body->span.file;
  const char *line_end = line_end_of(file);
  EditList edits = {0};
  uint32_t top = file->line_starts.items[0], brace_line = span_start(body->span).line;
  if (!strstr(file->text, "assert.h>") && !strstr(file->text, "<cassert>"))
    VEC_PUSH(arena, edits, (Edit){top, top, arena_printf(arena, "#include <assert.h>%s", line_end)});
  uint32_t statement_line = span_start(body[1].span).line, at = body->span.end;
  const char *text = arena_printf(arena, " assert(%s);", condition);
  if (statement_line > brace_line) {
    const char *indent = file->text + file->line_starts.items[statement_line - 1];
    at = file->line_starts.items[brace_line];
    text = arena_printf(arena, "%.*sassert(%s);%s", (int)strspn(indent, " \t"), indent, condition, line_end);
  }
  VEC_PUSH(arena, edits, (Edit){at, at, text});
  return edits;
}

static const char *verify(const Original *base, EditList edits, const Finding *note) {
  Trial trial;

  if (!trial_open(&trial, base, edits, true)) return trial_cancelled;
  uint32_t moved = note->span.begin;
  if (span_is_in(note->span, base->file->path)) moved = edits_shift(edits, moved);
  const char *refusal = results_have_finding(trial.after, note->rule->id, note->span.file, moved)
                            ? "the note would stay"
                            : trial_harm(base, &trial);
  trial_close(&trial);
  return refusal;
}

Fix fix_assertion(Arena *arena, const CheckRequest *request, const Results *results, const Issue *issue) {
  Fix fix = {.subject = issue->kernel->span, .refusal = "the condition cannot be stated in this kernel"};
  const char *condition = issue->finding.assertion;
  Original base;
  if (!assumption_is_expression(condition) || !original_open(&base, arena, request, results, fix.subject.file))
    return fix;
  const Token *body =
      original_language(&base)->has_assert ? find_body(tokens_read(arena, fix.subject.file), issue->kernel) : NULL;
  fix.edits = body ? assertion_edits(arena, body, condition) : comment_edits(&base, fix.subject, condition);
  fix.refusal = verify(&base, fix.edits, &issue->finding);
  original_close(&base);
  if (!fix.refusal)
    fix.title = arena_printf(arena, "%s %s in %s", body ? "Assert" : "Assume", condition, issue->kernel->name);
  return fix;
}
