#include "server/lsp/document.h"

#include "server/base/file.h"
#include "server/base/memory.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/methods.h"
#include "server/lsp/pass.h"

#include <inttypes.h>

// A buffer that is no file gets a place where nothing else is.
static const char *path_of(Arena *arena, const char *uri) {
  const char *path = path_from_uri(arena, uri);
  return path ? file_true_case(arena, path)
              : arena_printf(arena, "/nonexistent/%" PRIx64 "%s", hash_string(0, uri), path_suffix(uri));
}

static Document *find_by_path(const Session *session, const char *path) {
  Document *document = session->documents;
  while (document && !string_equal(document->path, path)) document = document->next;
  return document;
}

Document *document_find(const Session *session, const char *uri) {
  if (!uri) return NULL;
  Arena *scratch = arena_create();
  Document *document = find_by_path(session, path_of(scratch, uri));
  arena_destroy(scratch);
  return document;
}

const char *document_uri_of(const Session *session, Arena *arena, const char *path) {
  const Document *document = find_by_path(session, path);
  return document ? document->uri : path_to_uri(arena, path);
}

void findings_release(Findings *findings) {
  results_destroy(findings->results);
  if (findings->workspace) workspace_destroy(findings->workspace);
  *findings = (Findings){0};
}

void document_destroy(Document *document) {
  Document **link = &document->session->documents;
  while (*link != document) link = &(*link)->next;
  *link = document->next;
  if (!document->session->documents) shelf_clear(document->session->host->caches.shelf);
  pass_abandon(document);
  if (document->cache) document_cache_destroy(document->cache);
  if (document->probing.cache) document_cache_destroy(document->probing.cache);
  findings_release(&document->probing.findings);
  findings_release(&document->findings);
  snapshot_release(document->snapshot);
  free(document->text);
  arena_destroy(document->arena);
}

Snapshot *document_snapshot(Document *document) {
  if (!document->snapshot) document->snapshot = snapshot_from_text(document->path, document->text, document->size);
  return document->snapshot;
}

bool document_has_facts(const Document *document) {
  return document->findings.results && document->findings.revision == document->revision;
}

static void replace_text(Document *document, size_t begin, size_t end, const char *text) {
  size_t length = strlen(text), size = document->size - (end - begin) + length;
  if (size > document->size) document->text = must_have(realloc(document->text, size + 1));
  memmove(document->text + begin + length, document->text + end, document->size - end + 1);
  if (length) memcpy(document->text + begin, text, length); // NOLINT(bugprone-not-null-terminated-result): the tail is
  document->size = size;
}

static void apply_change(Document *document, const cJSON *change) {
  Encoding encoding = document->session->client.encoding;
  const char *text = json_string_at(change, "text");
  const cJSON *range = json_at(change, "range");
  size_t begin = 0, end = document->size;
  if (cJSON_IsObject(range) && (!position_to_offset(encoding, document->text, json_at(range, "start"), &begin) ||
                                !position_to_offset(encoding, document->text, json_at(range, "end"), &end)))
    return;
  if (text) replace_text(document, begin < end ? begin : end, begin < end ? end : begin, text);
}

static void note_edit(Document *document, const cJSON *parameters) {
  const cJSON *version = json_at(parameters, "textDocument.version");
  if (cJSON_IsNumber(version)) document->version = version->valueint;
  document->revision++;
  snapshot_release(document->snapshot);
  document->snapshot = NULL;
  methods_abandon(document->session, document, RPC_CONTENT_MODIFIED);
  pass_redo(document);
  passes_note_edit(document->session, document);
}

static Document *document_create(Session *session, const char *uri, const char *language) {
  Arena *arena = arena_create();
  Document *document = ARENA_NEW(arena, Document);
  *document =
      (Document){.arena = arena, .session = session, .uri = arena_strdup(arena, uri), .path = path_of(arena, uri)};
  document->language = arena_strdup(arena, language ? language : "");
  document->text = checked_calloc(1);
  document->cache = document_cache_create();
  document->next = session->documents;
  session->documents = document;
  return document;
}

cJSON *on_open(Call *call) {
  const cJSON *item = json_at(call->parameters, "textDocument");
  const char *uri = json_string_at(item, "uri"), *text = json_string_at(item, "text");
  if (!uri || !text) return NULL;
  Document *document =
      call->document ? call->document : document_create(call->session, uri, json_string_at(item, "languageId"));
  replace_text(document, 0, document->size, text);
  note_edit(document, call->parameters);
  return NULL;
}

cJSON *on_change(Call *call) {
  const cJSON *changes = json_at(call->parameters, "contentChanges"), *change = NULL;
  cJSON_ArrayForEach(change, changes) apply_change(call->document, change);
  note_edit(call->document, call->parameters);
  return NULL;
}

cJSON *on_close(Call *call) {
  methods_abandon(call->session, call->document, RPC_CANCELLED);
  diagnostics_clear(call->document);
  passes_note_edit(call->session, call->document);
  document_destroy(call->document);
  return NULL;
}
