// diagnostics.h: a document's issues as the editor sees them. An editor either pulls them or has them pushed.
#pragma once
#include "server/lsp/state.h"

// Whether the document's findings are fit to be shown.
bool diagnostics_are_ready(const Document *document);
// The document has new findings.
void diagnostics_update(Document *document);
// The document is being closed.
void diagnostics_clear(Document *document);
