// While the daemon serves, a dormant session here hears every message too. It keeps the documents' text and holds its
// replies back, so taking over is a matter of sending the replies that the daemon owed, and waking it.
#include "server/lsp/stdio_server.h"

#include "server/lsp/session.h"

typedef struct {
  Channel *editor, *daemon;
  Session *session;
  cJSON *held_replies;
  int status;
} Server;

static void send_to_editor(void *context, cJSON *message) {
  Server *server = context;
  if (!server->daemon)
    channel_send_json(server->editor, message);
  else if (json_at(message, "method"))
    cJSON_Delete(message);
  else
    cJSON_AddItemToArray(server->held_replies, message);
}

static void leave_daemon(Server *server) {
  channel_close(server->daemon);
  server->daemon = NULL;
  while (server->held_replies->child) send_to_editor(server, cJSON_DetachItemFromArray(server->held_replies, 0));
}

static void on_end(void *context) {
  Server *server = context;
  if (server->daemon) leave_daemon(server);
  server->status = session_destroy(server->session);
  channel_close(server->editor);
}

static void on_editor_frame(void *context, Frame frame) {
  Server *server = context;
  if (server->daemon && frame.kind != FRAME_WHOLE) {
    // Only this side saw it, so only this side can answer.
    leave_daemon(server);
    session_wake(server->session);
  }
  if (server->daemon) channel_send(server->daemon, frame.body, frame.size);
  session_receive(server->session, frame);
}

static void settle_request(Server *server, const cJSON *id) {
  session_forget_request(server->session, id);
  cJSON *held = server->held_replies->child;
  while (held && !cJSON_Compare(json_at(held, "id"), id, true)) held = held->next;
  if (held) cJSON_Delete(cJSON_DetachItemViaPointer(server->held_replies, held));
}

static void on_daemon_frame(void *context, Frame frame) {
  Server *server = context;
  if (frame.kind != FRAME_WHOLE) return;
  channel_send(server->editor, frame.body, frame.size);
  cJSON *message = json_parse(frame.body, frame.size, NULL);
  if (json_at(message, "id") && !json_at(message, "method")) settle_request(server, json_at(message, "id"));
  cJSON_Delete(message);
}

static void on_daemon_end(void *context) {
  Server *server = context;
  leave_daemon(server);
  session_wake(server->session);
}

int stdio_server_run(Host *host, const Options *options, Channel *daemon) {
  Server server = {.daemon = daemon, .held_replies = cJSON_CreateArray()};
  server.session = session_create(host, options, daemon, (SessionHandler){send_to_editor, on_end, &server});
  server.editor = channel_open(&host->loop, fileno(stdin), fileno(stdout),
                               (ChannelHandler){on_editor_frame, on_end, .context = &server});
  if (daemon) channel_hand_over(daemon, (ChannelHandler){on_daemon_frame, on_daemon_end, .context = &server});
  host_run_and_close(host);
  cJSON_Delete(server.held_replies);
  return server.status;
}
