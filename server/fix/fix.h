// fix.h: edits that remove a finding. One is offered only after the edited text has been analysed and found better.
// Memory:  a fix lives in `arena` and borrows its file.
// Threads: any with the analysis's stack. Finding fixes takes several checks of one file.
#pragma once
#include "server/check/check.h"
#include "server/fix/edit.h"

typedef struct {
  Span subject;      // what is changed: an array's declaration or a kernel's name. The edits are in its file
  const char *name;  // of that
  const char *title; // NULL if it was refused
  EditList edits;
  const char *refusal;
} Fix;

typedef VEC(Fix) FixList;

// Whether the issue is a bank conflict on a declared array. Conflicts on one array have the same fix.
bool issue_wants_layout(const Issue *issue);
// Pads or swizzles each such array of a file of the request's workspace. Any of the fixes may be made together, and
// none changes what a kernel computes.
FixList fix_layouts(Arena *arena, const CheckRequest *request, const SourceFile *file);

// Whether the issue is a note that names the condition under which it is harmless.
bool issue_wants_assertion(const Issue *issue);
// Asserts that condition at the top of the kernel, or states it in a comment.
Fix fix_assertion(Arena *arena, const CheckRequest *request, const Issue *issue);

// Whether the issue is an overflow whose products are written in one file.
bool issue_wants_widening(const Issue *issue);
// Casts those products to 64 bits, and widens the variables that carry them.
Fix fix_widening(Arena *arena, const CheckRequest *request, const Issue *issue);

// Whether the issue is a tile's load that lacks an `other`, and its uses show what that should be.
bool issue_wants_neutral(const Issue *issue);
Fix fix_neutral(Arena *arena, const CheckRequest *request, const Issue *issue);

// Adds the comment `lanewise: COMMAND` where it is about `place`. Empty if no line can take it.
EditList fix_comment(Arena *arena, Span place, const char *command);
