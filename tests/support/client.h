// client.h: an editor's side of LSP for long runs. Unlike editor.h it keeps no message, and takes any text.
// Bad input: a server that ends or falls silent ends the program, with a message.
#pragma once
#include "server/base/json.h"
#include "tests/support/process.h"

typedef struct {
  Peer server;
  int last_id;
  int unanswered; // requests
} Client;

__attribute__((format(printf, 1, 2))) _Noreturn void give_up(const char *format, ...);
// A file's text as an editor would send it.
char *client_read(Arena *arena, const char *path);

// One that pulls gets diagnostics only by asking, and then with the proofs. Positions count bytes.
typedef enum { CLIENT_IS_PUSHED_TO, CLIENT_PULLS } ClientKind;
// Starts a server in `folder` and shakes hands. These functions take over the JSON that they are given.
Client client_start(const char *folder, const char *const *arguments, int errors, ClientKind kind, cJSON *settings);
// Shuts the server down, and returns its exit status.
int client_stop(Client *client);

void client_notify(Client *client, const char *method, cJSON *parameters);
// Returns the request's id.
int client_ask(Client *client, const char *method, cJSON *parameters);
// The next reply or notification, for the caller to delete. Unless it is to wait, NULL if none has arrived.
cJSON *client_next(Client *client, bool waits);
// 0 unless it is a reply.
int reply_id(const cJSON *message);
// Drops what comes before the reply.
cJSON *client_reply(Client *client, int id);

// Parameters that name a document. A version of 0 is left out.
cJSON *about_document(const char *uri, int version);
// Adds the position of an offset in `text` under `key`.
void add_position(cJSON *object, const char *key, const char *text, size_t offset);
void client_open(Client *client, const char *uri, int version, const char *text);
