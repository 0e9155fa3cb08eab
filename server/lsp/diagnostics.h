// diagnostics.h: a document's issues as the editor sees them. An editor either pulls them or has them pushed.
#pragma once
#include "server/lsp/state.h"

// A finding as it is shown in a document.
typedef struct {
  const Issue *issue;
  Span place;
  const Timeline *race; // if it is only a further side of the issue, which is reported elsewhere
  MomentKind side;
} Mark;

typedef VEC(Mark) MarkList;

MarkList marks_of(Arena *arena, const Document *document);
cJSON *diagnostic_json(const Session *session, Arena *arena, Mark mark);

// Whether the document's findings are fit to be shown.
bool diagnostics_are_ready(const Document *document);
// The document has new findings.
void diagnostics_update(Document *document);
// The document is being closed.
void diagnostics_clear(Document *document);
