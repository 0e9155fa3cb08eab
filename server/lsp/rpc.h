// rpc.h: sending JSON-RPC messages to the editor. Each function takes the trees that it is given, but for `id`.
#pragma once
#include "server/lsp/state.h"

typedef enum {
  RPC_PARSE_ERROR = -32700,
  RPC_INVALID_REQUEST = -32600,
  RPC_METHOD_NOT_FOUND = -32601,
  RPC_INVALID_PARAMS = -32602,
  RPC_NOT_INITIALIZED = -32002,
  RPC_CANCELLED = -32800,
  RPC_CONTENT_MODIFIED = -32801,
} RpcError;

// `result` and `id` may be NULL, for null.
void rpc_reply(Session *session, const cJSON *id, cJSON *result);
void rpc_fail(Session *session, const cJSON *id, RpcError code, const char *message);
// `parameters` may be NULL.
void rpc_notify(Session *session, const char *method, cJSON *parameters);
// Returns the request's id.
int64_t rpc_request(Session *session, const char *method, cJSON *parameters);
// Shows the user an error.
void rpc_complain(Session *session, const char *message);
