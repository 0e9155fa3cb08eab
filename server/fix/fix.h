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

// A fix for one issue. Layouts are not among them, since a file's arrays are searched together.
typedef struct {
  // What it would change, whose file gets the edits; nowhere if it is not for this issue.
  Span (*subject_of)(const Issue *issue);
  Fix (*find)(Arena *arena, const CheckRequest *request, const Issue *issue);
  bool is_safe; // it keeps the results of a correct program, and promises nothing on behalf of the callers
} FixKind;

extern const FixKind fix_widening, fix_neutral, fix_assertion, fix_barrier, fix_alignment, fix_swap;

// NULL if there is none.
const FixKind *fix_kind_for(const Issue *issue);
// Code that lies in string literals is not edited, since a new line would end its literal.
bool fix_may_edit(const SourceFile *file);

// Adds the comment `lanewise: COMMAND` where it is about `place`. Empty if no line can take it.
EditList fix_comment(Arena *arena, Span place, const char *command);
