// methods.h: the handlers of the editor's requests and notifications, and the dispatch to them.
#pragma once
#include "server/lsp/rpc.h"

typedef struct {
  Session *session;
  Arena *arena; // for this message
  const cJSON *parameters;
  Document *document; // for a method that has one; its findings are then those of its present text
  uint32_t offset;    // for a method that has a position
  bool waits;         // a handler sets it to be called again once its probe has an answer
  const char *error;  // a handler sets it to refuse the parameters
} Call;

// Returns the result, or NULL for null.
typedef cJSON *Handler(Call *call);

typedef enum { NEEDS_NOTHING, NEEDS_DOCUMENT, NEEDS_FACTS, NEEDS_POSITION, NEEDS_DIAGNOSTICS, NEEDS_QUICK_FIXES } Need;

typedef struct Method {
  const char *name;
  Handler *handle;
  bool is_request;
  Need need;
} Method;

Handler on_initialize, on_shutdown, on_configuration, on_workspace_folders;
Handler on_open, on_change, on_close, on_disk_change;
Handler on_hover, on_lanes, on_diagnostics, on_code_action, on_inlay_hints, on_highlight, on_symbols;
Handler on_code_lens, on_command;

extern const char command_next_instance[], command_set_block[], command_name_instance[];

// Whether a request for code actions takes our kind.
bool actions_are_wanted(const cJSON *parameters);
// Asks the editor to fetch its hints and lenses again.
void annotations_refresh(Session *session);
// The offsets of the call's range. False, with the error set, if it has none.
bool call_range(Call *call, Span *range);

// Takes a parsed message.
void methods_dispatch(Session *session, cJSON *message);
// Answers the pending requests that can now be answered.
void methods_resume(Session *session);
// Fails those about the document, or all for NULL. After an edit, a request for diagnostics goes on waiting.
void methods_abandon(Session *session, const Document *document, RpcError reason);
