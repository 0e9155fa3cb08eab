#include "server/daemon/connection.h"

#include "server/base/strings.h"
#include "server/cli/command.h"
#include "server/lsp/session.h"
#include "server/platform/system.h"

// Progress also tells the client that the daemon is alive.
enum { PROGRESS_MILLISECONDS = 200 };

typedef struct Connection {
  Job check;
  bool checking; // the job is running, and the connection must outlive it
  atomic_uint done, total;
  int status;
  Capture output, errors;
  Console console;

  Arena *arena;
  Connections *all;
  struct Connection *next;
  Channel *channel; // NULL once it has ended
  uv_timer_t *progress_timer;
  bool greeted;
  Options options;
  Session *session;
} Connection;

static void on_end(void *context) {
  Connection *connection = context;
  Connections *all = connection->all;
  Connection **link = &all->first;
  while (*link != connection) link = &(*link)->next;
  *link = connection->next;
  if (connection->session) session_destroy(connection->session);
  channel_close(connection->channel);
  connection->channel = NULL;
  handle_discard(connection->progress_timer);
  connection->check.cancelled = true;
  if (!connection->checking) arena_destroy(connection->arena);
  if (!all->first) all->on_vacated(all->context);
}

void connections_end_all(Connections *connections) {
  while (connections->first) on_end(connections->first);
}

static void send_json(void *context, cJSON *message) { channel_send_json(((Connection *)context)->channel, message); }

static void note_progress(void *context, uint32_t done, uint32_t total) {
  Connection *connection = context;
  connection->done = done;
  connection->total = total;
}

static void send_progress(uv_timer_t *timer) {
  Connection *connection = timer->data;
  cJSON *message = cJSON_CreateObject();
  json_set_integer(message, "done", connection->done);
  json_set_integer(message, "total", connection->total);
  send_json(connection, message);
}

static void run_check(Job *job) {
  Connection *connection = (Connection *)job;
  connection->status = command_run(&connection->options, &connection->console, &job->host->caches);
}

static void on_check_done(Job *job) {
  Connection *connection = (Connection *)job;
  Text output = capture_end(&connection->output, connection->arena),
       errors = capture_end(&connection->errors, connection->arena);
  connection->checking = false;
  if (!connection->channel) {
    arena_destroy(connection->arena);
    return;
  }
  uv_timer_stop(connection->progress_timer);
  cJSON *message = cJSON_CreateObject();
  json_set_integer(message, "status", connection->status);
  send_json(connection, message);
  channel_send(connection->channel, output.bytes, output.length);
  channel_send(connection->channel, errors.bytes, errors.length);
}

static void start_check(Connection *connection) {
  Console *console = &connection->console;
  console->output = capture_begin(&connection->output);
  console->errors = capture_begin(&connection->errors);
  console->cancelled = &connection->check.cancelled;
  console->progress = note_progress;
  console->context = connection;
  connection->check.run = run_check;
  connection->check.done = on_check_done;
  connection->checking = true;
  uv_timer_start(connection->progress_timer, send_progress, PROGRESS_MILLISECONDS, PROGRESS_MILLISECONDS);
  host_start_job(connection->all->host, &connection->check);
}

static bool read_greeting(Connection *connection, const cJSON *greeting) {
  const char *build = json_string_at(greeting, "build"), *folder = json_string_at(greeting, "folder");
  if (!build || !string_equal(build, connection->all->build) || !folder || *folder != '/') return false;
  Arena *arena = connection->arena;
  connection->console = (Console){.folder = arena_strdup(arena, folder), .colour = json_true_at(greeting, "colour")};
  StringList arguments = json_strings_at(arena, greeting, "arguments");
  return !options_parse(arena, arguments, connection->console.folder, &connection->options) &&
         options_suit_daemon(&connection->options);
}

static void greet(Connection *connection, Frame frame) {
  cJSON *greeting = frame.body ? json_parse(frame.body, frame.size, NULL) : NULL, *answer = cJSON_CreateObject();
  bool accepted = read_greeting(connection, greeting);
  cJSON_Delete(greeting);
  cJSON_AddBoolToObject(answer, "accepted", accepted);
  send_json(connection, answer);
  connection->greeted = true;
  if (!accepted)
    on_end(connection);
  else if (connection->options.mode != FLAG_STDIO)
    start_check(connection);
  else
    connection->session = session_create(connection->all->host, &connection->options, false,
                                         (SessionHandler){send_json, on_end, connection});
}

static void on_frame(void *context, Frame frame) {
  Connection *connection = context;
  if (!connection->greeted)
    greet(connection, frame);
  else if (connection->session)
    session_receive(connection->session, frame);
}

void connection_open(Connections *connections, uv_pipe_t *pipe) {
  Arena *arena = arena_create();
  Connection *connection = ARENA_NEW(arena, Connection);
  connection->arena = arena;
  connection->all = connections;
  connection->next = connections->first;
  connections->first = connection;
  connection->progress_timer = host_new_timer(connections->host, connection);
  connection->channel = channel_open_pipe(pipe, (ChannelHandler){on_frame, on_end, .context = connection});
}
