// Mends an `uninitialized` tile: `tl.load(p, mask=m)` becomes `tl.load(p, mask=m, other=float("-inf"))` before a
// maximum.
#include "server/fix/fix.h"
#include "server/fix/trial.h"

#include <ctype.h>

// A block pointer takes no `other`, and a comment may hide where the arguments end.
static Span subject_of(const Issue *issue) {
  Span load = issue->finding.span;
  if (!issue->finding.neutral) return (Span){0};
  const char *text = load.file->text + load.begin, *check = strstr(text, "boundary_check"),
             *other = strstr(text, "other");
  const char *end = load.file->text + load.end;
  return memchr(text, '#', load.end - load.begin) || (check && check < end) || (other && other < end) ? (Span){0}
                                                                                                      : load;
}

static const char *judge(const Original *base, const Trial *trial, const Issue *issue) {
  return trial_keeps(base, trial, issue) ? "the value would still be undefined" : NULL;
}

static Fix find(Arena *arena, const CheckRequest *request, const Issue *issue) {
  Span load = issue->finding.span;
  uint32_t at = load.end - 1;
  while (isspace((unsigned char)load.file->text[at - 1])) at--;
  const char *argument = arena_printf(arena, "other=%s", issue->finding.neutral);
  Fix fix = {.subject = load, .name = "the load"};
  VEC_PUSH(arena, fix.edits,
           (Edit){at, at, arena_printf(arena, load.file->text[at - 1] == ',' ? " %s," : ", %s", argument)});
  Original base;
  fix.refusal =
      original_open(&base, arena, request, load.file) ? trial_verify(&base, fix.edits, judge, issue) : trial_cancelled;
  original_close(&base);
  if (!fix.refusal) fix.title = arena_printf(arena, "Add %s", argument);
  return fix;
}

const FixKind fix_neutral = {.subject_of = subject_of, .find = find};
