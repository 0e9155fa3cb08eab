// pass.h: keeps each document's findings up to date. An edit gets a fast pass and then one with the proofs.
// At most one pass runs for a document; a newer need cancels it and starts when it has stopped.
#pragma once
#include "server/lsp/state.h"

// Something that decides the document's findings has changed.
void pass_redo(Document *document);
// Whether its fixes are known, or it can have none.
bool document_has_quick_fixes(const Document *document);
// Adds a pass that looks for them, after the proofs.
void pass_find_quick_fixes(Document *document);
// The results that hold the probe's answer. NULL if they are yet to come: pending requests are then resumed once they
// have.
const Results *pass_probe(Document *document, const Probe *probe);
// The document is going away.
void pass_abandon(Document *document);

void passes_redo_all(Session *session);
// These two wait for the changes to settle, then redo the documents that may be affected.
void passes_note_edit(Session *session, const Document *edited);
void passes_note_disk_change(void *session);
void passes_drop_indexes(Session *session);
// The editor has answered a request of ours.
void passes_note_reply(Session *session, const cJSON *reply);
