// fix.h: edits that remove a finding. One is offered only after the edited text has been analysed and found better.
// Memory:  a fix lives in `arena` and borrows the results.
// Threads: any with the analysis's stack. Finding a fix takes several checks of one file.
#pragma once
#include "server/check/check.h"
#include "server/fix/edit.h"

typedef struct {
  Span subject;      // what is changed: an array's declaration or a kernel's name. The edits are in its file
  const char *title; // NULL if it was refused
  EditList edits;
  const char *refusal;
} Fix;

// Whether the issue is a bank conflict on a declared array. Conflicts on one array have the same fix.
bool issue_wants_layout(const Issue *issue);
// Pads or swizzles that array. `results` are those of `request`, and hold the issue.
Fix fix_layout(Arena *arena, const CheckRequest *request, const Results *results, const Issue *issue);

// Whether the issue is a note that names the condition under which it is harmless.
bool issue_wants_assertion(const Issue *issue);
// Asserts that condition at the top of the kernel, or states it in a comment.
Fix fix_assertion(Arena *arena, const CheckRequest *request, const Results *results, const Issue *issue);
