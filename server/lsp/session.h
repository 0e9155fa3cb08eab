// session.h: one editor's conversation in the Language Server Protocol. docs/editors.md lists what it offers.
// Threads:   the loop's.
// Bad input: gets the error that the protocol specifies, and the conversation goes on.
#pragma once
#include "server/cli/options.h"
#include "server/loop/channel.h"
#include "server/loop/host.h"

typedef struct Session Session;

typedef struct {
  void (*send)(void *context, cJSON *message); // takes the message
  void (*on_end)(void *context);               // the editor said `exit`, or died; the owner then destroys the session
  void *context;
} SessionHandler;

// Borrows `options`, whose settings are the defaults. A dormant session follows the conversation and analyses nothing.
Session *session_create(Host *host, const Options *options, bool dormant, SessionHandler handler);
// Returns the exit status that the protocol asks for.
int session_destroy(Session *session);
void session_receive(Session *session, Frame frame);

// Someone else has answered this request.
void session_forget_request(Session *session, const cJSON *id);
void session_wake(Session *session);
