// document.h: the files that the editor has open, kept in step with its edits.
#pragma once
#include "server/lsp/state.h"

// However the URI is spelled. NULL if it is NULL or not open.
Document *document_find(const Session *session, const char *uri);
// Also takes it off the session's list. No request may be waiting for it.
void document_destroy(Document *document);
// Of its present text; borrowed.
Snapshot *document_snapshot(Document *document);
bool document_has_facts(const Document *document);
// The editor's own spelling, if it has the file open.
const char *document_uri_of(const Session *session, Arena *arena, const char *path);
void findings_release(Findings *findings);
