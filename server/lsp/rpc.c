#include "server/lsp/rpc.h"

enum { MESSAGE_TYPE_ERROR = 1 };

static void transmit(Session *session, cJSON *id, const char *method, const char *key, cJSON *body) {
  cJSON *message = cJSON_CreateObject();
  json_set_string(message, "jsonrpc", "2.0");
  if (id) json_set(message, "id", id);
  if (method) json_set_string(message, "method", method);
  if (body) json_set(message, key, body);
  session->handler.send(session->handler.context, message);
}

static cJSON *echo(const cJSON *id) { return id ? cJSON_Duplicate(id, false) : cJSON_CreateNull(); }

void rpc_reply(Session *session, const cJSON *id, cJSON *result) {
  transmit(session, echo(id), NULL, "result", result ? result : cJSON_CreateNull());
}

void rpc_fail(Session *session, const cJSON *id, RpcError code, const char *message) {
  cJSON *error = cJSON_CreateObject();
  json_set_integer(error, "code", code);
  json_set_string(error, "message", message);
  transmit(session, echo(id), NULL, "error", error);
}

void rpc_notify(Session *session, const char *method, cJSON *parameters) {
  transmit(session, NULL, method, "params", parameters);
}

int64_t rpc_request(Session *session, const char *method, cJSON *parameters) {
  transmit(session, json_integer(++session->last_request), method, "params", parameters);
  return session->last_request;
}

void rpc_complain(Session *session, const char *message) {
  Arena *scratch = arena_create();
  cJSON *parameters = cJSON_CreateObject();
  json_set_integer(parameters, "type", MESSAGE_TYPE_ERROR);
  json_set_string(parameters, "message", arena_printf(scratch, "lanewise: %s", message));
  rpc_notify(session, "window/showMessage", parameters);
  arena_destroy(scratch);
}
