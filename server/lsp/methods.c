#include "server/lsp/methods.h"

#include "server/base/memory.h"
#include "server/base/strings.h"
#include "server/lsp/diagnostics.h"
#include "server/lsp/document.h"
#include "server/lsp/pass.h"

static void release_pending(PendingRequest **link) {
  PendingRequest *pending = *link;
  *link = pending->next;
  cJSON_Delete(pending->message);
  free(pending);
}

static PendingRequest **find_pending(Session *session, const cJSON *id) {
  PendingRequest **link = &session->pending;
  while (*link && !cJSON_Compare(json_at((*link)->message, "id"), id, true)) link = &(*link)->next;
  return *link ? link : NULL;
}

void session_forget_request(Session *session, const cJSON *id) {
  PendingRequest **link = find_pending(session, id);
  if (link) release_pending(link);
}

static cJSON *on_cancel(Call *call) {
  const cJSON *id = json_at(call->parameters, "id");
  if (find_pending(call->session, id)) rpc_fail(call->session, id, RPC_CANCELLED, "the request was cancelled");
  session_forget_request(call->session, id);
  return NULL;
}

static const Method methods[] = {
    {"initialize", on_initialize, true, NEEDS_NOTHING},
    {"shutdown", on_shutdown, true, NEEDS_NOTHING},
    {"$/cancelRequest", on_cancel, false, NEEDS_NOTHING},
    {"workspace/didChangeConfiguration", on_configuration, false, NEEDS_NOTHING},
    {"workspace/didChangeWorkspaceFolders", on_workspace_folders, false, NEEDS_NOTHING},
    {"workspace/didChangeWatchedFiles", on_disk_change, false, NEEDS_NOTHING},
    {"workspace/executeCommand", on_command, true, NEEDS_NOTHING},
    {"textDocument/didOpen", on_open, false, NEEDS_NOTHING},
    {"textDocument/didChange", on_change, false, NEEDS_DOCUMENT},
    {"textDocument/didSave", on_disk_change, false, NEEDS_NOTHING},
    {"textDocument/didClose", on_close, false, NEEDS_DOCUMENT},
    {"textDocument/diagnostic", on_diagnostics, true, NEEDS_DIAGNOSTICS},
    {"textDocument/hover", on_hover, true, NEEDS_POSITION},
    {"textDocument/documentHighlight", on_highlight, true, NEEDS_POSITION},
    {"textDocument/codeAction", on_code_action, true, NEEDS_QUICK_FIXES},
    {"textDocument/inlayHint", on_inlay_hints, true, NEEDS_FACTS},
    {"textDocument/codeLens", on_code_lens, true, NEEDS_FACTS},
    {"textDocument/documentSymbol", on_symbols, true, NEEDS_FACTS},
    {"lanewise/lanes", on_lanes, true, NEEDS_POSITION},
};

static const Method *find_method(const char *name, bool is_request) {
  for (const Method *method = methods; method < methods + COUNT_OF(methods); method++) {
    if (method->is_request == is_request && string_equal(method->name, name)) return method;
  }
  return NULL;
}

static bool is_ready(const Method *method, const cJSON *message, const Document *document) {
  if (!document || method->need <= NEEDS_DOCUMENT) return true;
  if (method->need == NEEDS_QUICK_FIXES)
    return !actions_are_wanted(json_at(message, "params")) || document_has_quick_fixes(document);
  return method->need == NEEDS_DIAGNOSTICS ? diagnostics_are_ready(document) : document_has_facts(document);
}

bool call_range(Call *call, Span *range) {
  Encoding encoding = call->session->client.encoding;
  size_t begin = 0, end = 0;
  if (!position_to_offset(encoding, call->document->text, json_at(call->parameters, "range.start"), &begin) ||
      !position_to_offset(encoding, call->document->text, json_at(call->parameters, "range.end"), &end))
    call->error = "the range needs a start and an end";
  *range = (Span){NULL, (uint32_t)begin, (uint32_t)end};
  return !call->error;
}

static cJSON *call_handler(const Method *method, Call *call) {
  size_t offset = 0;
  if (method->need == NEEDS_NOTHING) return method->handle(call);
  if (!json_string_at(call->parameters, "textDocument.uri")) call->error = "textDocument.uri is missing";
  if (method->need == NEEDS_POSITION &&
      !position_to_offset(call->session->client.encoding, call->document ? call->document->text : "",
                          json_at(call->parameters, "position"), &offset))
    call->error = "the position needs a line and a character";
  call->offset = (uint32_t)offset;
  return !call->error && (call->document || method->need == NEEDS_DIAGNOSTICS) ? method->handle(call) : NULL;
}

// False if it must wait.
static bool answer(Session *session, const Method *method, const cJSON *message, Document *document) {
  if (!is_ready(method, message, document)) return false;
  Call call = {
      .session = session, .arena = arena_create(), .parameters = json_at(message, "params"), .document = document};
  cJSON *result = call_handler(method, &call);
  if (method->is_request && call.error)
    rpc_fail(session, json_at(message, "id"), RPC_INVALID_PARAMS, call.error);
  else if (method->is_request && !call.waits)
    rpc_reply(session, json_at(message, "id"), result);
  arena_destroy(call.arena);
  return !call.waits;
}

// True if the request may not be made now, or at all; it has then been answered.
static bool refuse(Session *session, const cJSON *id, const Method *method) {
  bool initializes = method && method->handle == on_initialize;
  if (session->phase == PHASE_NEW && !initializes)
    rpc_fail(session, id, RPC_NOT_INITIALIZED, "the first request must be `initialize`");
  else if (session->phase == PHASE_SHUT_DOWN)
    rpc_fail(session, id, RPC_INVALID_REQUEST, "the server has been shut down");
  else if (session->phase == PHASE_RUNNING && initializes)
    rpc_fail(session, id, RPC_INVALID_REQUEST, "the server is already initialized");
  else if (!method)
    rpc_fail(session, id, RPC_METHOD_NOT_FOUND, "unknown method");
  else
    return false;
  return true;
}

// NULL if there is nothing more to do with the message.
static const Method *route(Session *session, const cJSON *message) {
  const cJSON *id = json_at(message, "id");
  const char *name = json_string_at(message, "method");
  bool good_id = cJSON_IsNumber(id) || cJSON_IsString(id);
  if (!name && id && (json_at(message, "result") || json_at(message, "error"))) {
    passes_note_reply(session, message);
    return NULL;
  }
  if (!name || (id && !good_id)) {
    rpc_fail(session, good_id ? id : NULL, RPC_INVALID_REQUEST, "this is no request, notification or response");
    return NULL;
  }
  const Method *method = find_method(name, id != NULL);
  if (id) return refuse(session, id, method) ? NULL : method;
  return session->phase == PHASE_RUNNING ? method : NULL;
}

void methods_dispatch(Session *session, cJSON *message) {
  const Method *method = route(session, message);
  Document *document = method ? document_find(session, json_string_at(message, "params.textDocument.uri")) : NULL;
  if (method && !answer(session, method, message, document)) {
    PendingRequest **last = &session->pending;
    while (*last) last = &(*last)->next;
    *last = checked_calloc(sizeof(PendingRequest));
    **last = (PendingRequest){message, method, document, NULL};
    if (method->need == NEEDS_QUICK_FIXES) pass_find_quick_fixes(document);
    return;
  }
  cJSON_Delete(message);
}

void methods_resume(Session *session) {
  for (PendingRequest **link = &session->pending; *link;) {
    PendingRequest *pending = *link;
    if (answer(session, pending->method, pending->message, pending->document))
      release_pending(link);
    else
      link = &pending->next;
  }
}

void methods_abandon(Session *session, const Document *document, RpcError reason) {
  bool edited = reason == RPC_CONTENT_MODIFIED;
  for (PendingRequest **link = &session->pending; *link;) {
    PendingRequest *pending = *link;
    if ((document && pending->document != document) || (edited && pending->method->need == NEEDS_DIAGNOSTICS)) {
      link = &pending->next;
    } else {
      rpc_fail(session, json_at(pending->message, "id"), reason,
               edited ? "the document has changed" : "the document was closed");
      release_pending(link);
    }
  }
}
