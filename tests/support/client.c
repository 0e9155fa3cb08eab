#include "tests/support/client.h"

#include "server/base/file.h"
#include "server/base/path.h"

#include <stdlib.h>
#include <string.h>

enum { PATIENCE_MILLISECONDS = 300000, LARGEST_FILE = 16 << 20 };

void give_up(const char *format, ...) {
  Text message = {.arena = arena_create()};
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(&message, format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s\n", text_string(&message));
  arena_destroy(message.arena);
  exit(EXIT_FAILURE);
}

char *client_read(Arena *arena, const char *path) {
  Contents contents;
  const char *cause = file_read(arena, path, LARGEST_FILE, &contents);
  if (cause) give_up("cannot read %s: %s", path, cause);
  cJSON *valid = json_string(contents.text);
  char *text = arena_strdup(arena, valid->valuestring);
  cJSON_Delete(valid);
  return text;
}

static void send_message(Client *client, cJSON *message) {
  json_set_string(message, "jsonrpc", "2.0");
  char *body = cJSON_PrintUnformatted(message);
  if (!body || !peer_send(&client->server, body, strlen(body))) give_up("the server no longer reads");
  cJSON_free(body);
  cJSON_Delete(message);
}

static cJSON *call_of(const char *method, cJSON *parameters) {
  cJSON *message = cJSON_CreateObject();
  json_set_string(message, "method", method);
  if (parameters) json_set(message, "params", parameters);
  return message;
}

void client_notify(Client *client, const char *method, cJSON *parameters) {
  send_message(client, call_of(method, parameters));
}

int client_ask(Client *client, const char *method, cJSON *parameters) {
  cJSON *message = call_of(method, parameters);
  json_set_integer(message, "id", ++client->last_id);
  send_message(client, message);
  client->unanswered++;
  return client->last_id;
}

int reply_id(const cJSON *message) {
  uint32_t id = 0;
  return !json_at(message, "method") && json_count_at(message, "id", &id) ? (int)id : 0;
}

cJSON *client_next(Client *client, bool waits) {
  for (;;) {
    char *body = peer_receive(&client->server, waits ? PATIENCE_MILLISECONDS : 0);
    if (!body && !waits) return NULL;
    cJSON *message = body ? json_parse(body, strlen(body), NULL) : NULL;
    if (!message) give_up("the server ended, fell silent or sent what is not JSON");
    if (!json_at(message, "method") || !json_at(message, "id")) {
      client->unanswered -= reply_id(message) != 0;
      return message;
    }
    cJSON *reply = cJSON_CreateObject();
    json_set(reply, "id", cJSON_DetachItemFromObject(message, "id"));
    json_set(reply, "result", cJSON_CreateNull());
    send_message(client, reply);
    cJSON_Delete(message);
  }
}

cJSON *client_reply(Client *client, int id) {
  for (;;) {
    cJSON *message = client_next(client, true);
    if (reply_id(message) == id) return message;
    cJSON_Delete(message);
  }
}

Client client_start(const char *folder, const char *const *arguments, int errors, ClientKind kind, cJSON *settings) {
  Client client = {.server = peer_start(folder, arguments, errors)};
  Arena *scratch = arena_create();
  cJSON *parameters = cJSON_CreateObject(), *capabilities = json_set_object(parameters, "capabilities");
  cJSON *documents = json_set_object(capabilities, "textDocument");
  json_set_string(parameters, "rootUri", path_to_uri(scratch, folder));
  if (settings) json_set(parameters, "initializationOptions", settings);
  json_set(json_set_object(capabilities, "general"), "positionEncodings",
           cJSON_CreateStringArray(ARGUMENTS("utf-8"), 1));
  json_set(json_set_object(documents, "publishDiagnostics"), "versionSupport", cJSON_CreateTrue());
  if (kind == CLIENT_PULLS) json_set_object(documents, "diagnostic");
  cJSON_Delete(client_reply(&client, client_ask(&client, "initialize", parameters)));
  client_notify(&client, "initialized", cJSON_CreateObject());
  arena_destroy(scratch);
  return client;
}

int client_stop(Client *client) {
  cJSON_Delete(client_reply(client, client_ask(client, "shutdown", NULL)));
  client_notify(client, "exit", NULL);
  return peer_close(&client->server);
}

cJSON *about_document(const char *uri, int version) {
  cJSON *parameters = cJSON_CreateObject(), *document = json_set_object(parameters, "textDocument");
  json_set_string(document, "uri", uri);
  if (version) json_set_integer(document, "version", version);
  return parameters;
}

void add_position(cJSON *object, const char *key, const char *text, size_t offset) {
  size_t line = 0, start = 0;
  for (size_t i = 0; i < offset; i++) {
    if (text[i] != '\n' && (text[i] != '\r' || text[i + 1] == '\n')) continue;
    line++;
    start = i + 1;
  }
  cJSON *position = json_set_object(object, key);
  json_set_integer(position, "line", (int64_t)line);
  json_set_integer(position, "character", (int64_t)(offset - start));
}

void client_open(Client *client, const char *uri, int version, const char *text) {
  cJSON *parameters = about_document(uri, version), *document = json_at(parameters, "textDocument");
  json_set_string(document, "languageId", "cuda");
  json_set_string(document, "text", text);
  client_notify(client, "textDocument/didOpen", parameters);
}
