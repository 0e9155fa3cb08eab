// A session's life: the handshake, its settings, and its end.
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/lsp/document.h"
#include "server/lsp/methods.h"
#include "server/lsp/pass.h"

enum { CLIENT_CHECK_MILLISECONDS = 1000, SYNC_INCREMENTAL = 2 };

static bool is_alive(uint32_t process) { return uv_kill((int)process, 0) != UV_ESRCH; }

static void check_client(uv_timer_t *timer) {
  Session *session = timer->data;
  if (!is_alive(session->client_process)) session->handler.on_end(session->handler.context);
}

// A process that cannot be seen from the start is in another container, and is not watched.
static void watch_client(Session *session, uint32_t process) {
  if (!process || process > INT32_MAX || !is_alive(process)) return;
  session->client_process = process;
  uv_timer_start(session->client_timer, check_client, CLIENT_CHECK_MILLISECONDS, CLIENT_CHECK_MILLISECONDS);
}

Session *session_create(Host *host, const Options *options, bool dormant, SessionHandler handler) {
  Arena *arena = arena_create();
  Session *session = ARENA_NEW(arena, Session);
  *session = (Session){.arena = arena, .host = host, .options = options, .handler = handler, .dormant = dormant};
  session->watcher = watcher_create(host, passes_note_disk_change, session);
  session->settle_timer = host_new_timer(host, session);
  session->client_timer = host_new_timer(host, session);
  watch_client(session, options->client_process);
  return session;
}

static void close_documents(Session *session) {
  methods_abandon(session, NULL, RPC_CANCELLED);
  while (session->documents) document_destroy(session->documents);
}

int session_destroy(Session *session) {
  int status = session->phase != PHASE_SHUT_DOWN;
  close_documents(session);
  passes_drop_indexes(session);
  watcher_destroy(session->watcher);
  handle_discard(session->settle_timer);
  handle_discard(session->client_timer);
  arena_destroy(session->preferences.arena);
  arena_destroy(session->arena);
  return status;
}

void session_wake(Session *session) {
  session->dormant = false;
  passes_redo_all(session);
}

void session_receive(Session *session, Frame frame) {
  cJSON *message = frame.kind == FRAME_WHOLE ? json_parse(frame.body, frame.size, NULL) : NULL;
  const char *method = json_string_at(message, "method");
  if (frame.kind == FRAME_TOO_LARGE) {
    rpc_fail(session, NULL, RPC_INVALID_REQUEST, "the message is larger than the limit of 64 MB");
  } else if (!message) {
    rpc_fail(session, NULL, RPC_PARSE_ERROR,
             frame.body ? "the message is not JSON" : "the header has no valid Content-Length");
  } else if (method && string_equal(method, "exit")) {
    cJSON_Delete(message);
    session->handler.on_end(session->handler.context);
  } else {
    methods_dispatch(session, message);
  }
}

static bool lists(const cJSON *capabilities, const char *path, const char *wanted) {
  const cJSON *list = json_at(capabilities, path), *item = NULL;
  cJSON_ArrayForEach(item, list) {
    if (cJSON_IsString(item) && string_equal(item->valuestring, wanted)) return true;
  }
  return false;
}

static Capabilities read_capabilities(const cJSON *parameters) {
  const cJSON *all = json_at(parameters, "capabilities");
  return (Capabilities){
      .encoding = lists(all, "general.positionEncodings", "utf-8") ? ENCODING_UTF8 : ENCODING_UTF16,
      .markdown = lists(all, "textDocument.hover.contentFormat", "markdown"),
      .pulls_diagnostics = cJSON_IsObject(json_at(all, "textDocument.diagnostic")),
      .nested_symbols = json_true_at(all, "textDocument.documentSymbol.hierarchicalDocumentSymbolSupport"),
      .shows_progress = json_true_at(all, "window.workDoneProgress"),
      .refreshes_diagnostics = json_true_at(all, "workspace.diagnostics.refreshSupport"),
      .refreshes_hints = json_true_at(all, "workspace.inlayHint.refreshSupport"),
      .refreshes_lenses = json_true_at(all, "workspace.codeLens.refreshSupport"),
      .applies_edits = json_true_at(all, "workspace.applyEdit"),
      .draws_svg = json_true_at(parameters, "initializationOptions.client.svg"),
      .asks_for_shape = json_true_at(parameters, "initializationOptions.client.askBlock"),
      .selects = json_true_at(parameters, "initializationOptions.client.select"),
      .has_panel = json_true_at(parameters, "initializationOptions.client.panel"),
  };
}

static cJSON *our_capabilities(const Capabilities *client) {
  static const char *const plain_providers[] = {"hoverProvider", "inlayHintProvider", "documentHighlightProvider",
                                                "documentSymbolProvider"};
  cJSON *all = cJSON_CreateObject();
  json_set_string(all, "positionEncoding", client->encoding == ENCODING_UTF8 ? "utf-8" : "utf-16");
  cJSON *sync = json_set_object(all, "textDocumentSync");
  cJSON_AddTrueToObject(sync, "openClose");
  cJSON_AddTrueToObject(sync, "save");
  json_set_integer(sync, "change", SYNC_INCREMENTAL);
  for (size_t i = 0; i < COUNT_OF(plain_providers); i++) cJSON_AddTrueToObject(all, plain_providers[i]);
  json_set_object(all, "codeLensProvider");
  json_set(json_set_object(all, "codeActionProvider"), "codeActionKinds",
           cJSON_CreateStringArray((const char *[]){"quickfix"}, 1));
  json_set(
      json_set_object(all, "executeCommandProvider"), "commands",
      cJSON_CreateStringArray((const char *[]){command_next_instance, command_set_block, command_name_instance}, 3));
  cJSON *folders = json_set_object(json_set_object(all, "workspace"), "workspaceFolders");
  cJSON_AddTrueToObject(folders, "supported");
  cJSON_AddTrueToObject(folders, "changeNotifications");
  if (client->pulls_diagnostics) {
    cJSON *diagnostics = json_set_object(all, "diagnosticProvider");
    json_set_string(diagnostics, "identifier", "lanewise");
    cJSON_AddTrueToObject(diagnostics, "interFileDependencies");
    cJSON_AddFalseToObject(diagnostics, "workspaceDiagnostics");
  }
  return all;
}

static void report_setting(Session *session, const char *error) {
  if (error) rpc_complain(session, error);
}

static void read_preferences(Session *session, const cJSON *values) {
  Arena *arena = arena_create();
  Preferences preferences = {.arena = arena, .hide_lenses = cJSON_IsFalse(json_at(values, "codeLens"))};
  const char *target = json_string_at(values, "target"), *hints = json_string_at(values, "inlayHints");
  if (target && *target) report_setting(session, settings_set_target(arena, &preferences.settings, target));
  if (hints)
    preferences.hints = string_equal(hints, "all") ? HINTS_ALL : string_equal(hints, "off") ? HINTS_OFF : HINTS_NOTABLE;
  StringList defines = json_strings_at(arena, values, "defines");
  VEC_EACH (define, defines) report_setting(session, settings_add_define(arena, &preferences.settings, *define));
  preferences.settings.include_folders = json_strings_at(arena, values, "includes");
  const char *home = session->folders.count ? session->folders.items[0] : "/";
  VEC_EACH (folder, preferences.settings.include_folders) *folder = path_resolve(arena, home, *folder);
  arena_destroy(session->preferences.arena);
  session->preferences = preferences;
}

static void add_folder(Session *session, const char *uri) {
  const char *folder = uri ? path_from_uri(session->arena, uri) : NULL;
  if (folder) string_list_add(session->arena, &session->folders, folder);
}

static void add_folders(Session *session, const cJSON *folders) {
  const cJSON *folder = NULL;
  cJSON_ArrayForEach(folder, folders) add_folder(session, json_string_at(folder, "uri"));
}

cJSON *on_initialize(Call *call) {
  Session *session = call->session;
  uint32_t process = 0;
  if (json_count_at(call->parameters, "processId", &process)) watch_client(session, process);
  session->phase = PHASE_RUNNING;
  session->client = read_capabilities(call->parameters);
  add_folders(session, json_at(call->parameters, "workspaceFolders"));
  add_folder(session, json_string_at(call->parameters, "rootUri"));
  read_preferences(session, json_at(call->parameters, "initializationOptions"));
  cJSON *result = cJSON_CreateObject(), *server = json_set_object(result, "serverInfo");
  json_set_string(server, "name", "lanewise");
  json_set_string(server, "version", LANEWISE_VERSION);
  json_set(result, "capabilities", our_capabilities(&session->client));
  return result;
}

cJSON *on_shutdown(Call *call) {
  close_documents(call->session);
  call->session->phase = PHASE_SHUT_DOWN;
  return NULL;
}

cJSON *on_configuration(Call *call) {
  const cJSON *values = json_at(call->parameters, "settings.lanewise");
  if (!values) return NULL;
  read_preferences(call->session, values);
  passes_redo_all(call->session);
  return NULL;
}

cJSON *on_workspace_folders(Call *call) {
  Session *session = call->session;
  const cJSON *removed = json_at(call->parameters, "event.removed"), *item = NULL;
  cJSON_ArrayForEach(item, removed) {
    const char *uri = json_string_at(item, "uri"), *path = uri ? path_from_uri(call->arena, uri) : NULL;
    uint32_t kept = 0;
    VEC_EACH (folder, session->folders) {
      if (!path || !string_equal(*folder, path)) session->folders.items[kept++] = *folder;
    }
    session->folders.count = kept;
  }
  add_folders(session, json_at(call->parameters, "event.added"));
  passes_drop_indexes(session);
  passes_redo_all(session);
  return NULL;
}

cJSON *on_disk_change(Call *call) {
  passes_note_disk_change(call->session);
  return NULL;
}
