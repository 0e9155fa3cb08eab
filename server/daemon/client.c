#include "server/daemon/client.h"

#include "server/base/json.h"
#include "server/daemon/address.h"
#include "server/loop/frames.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 3, START_ATTEMPTS = 200, START_PAUSE_MILLISECONDS = 5, READ_BYTES = 64 * 1024 };

static int try_to_connect(const Address *address) {
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connection < 0) return -1;
  struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
  setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
  if (connect(connection, (const struct sockaddr *)&address->socket, sizeof address->socket) == 0 &&
      socket_peer_is_us(connection))
    return connection;
  close(connection);
  return -1;
}

// It gets a session of its own and none of our streams, so that nothing that waits for us waits for it.
static bool start_daemon(Arena *arena, const Options *options, const Address *address) {
  const char *program = program_path(arena), *idle = arena_printf(arena, "%u", options->idle_seconds);
  const char *arguments[] = {program, "--daemon", "--socket", address->socket.sun_path, "--idle-timeout", idle, NULL};
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream <= STDERR_FILENO; stream++)
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&actions, "/");
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  pid_t process = 0;
  bool started =
      program && posix_spawn(&process, program, &actions, &attributes, (char *const *)arguments, environ) == 0;
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return started;
}

static bool send_greeting(Arena *arena, int connection, const Address *address, StringList arguments,
                          const Console *console) {
  // Paths need not be UTF-8, and cJSON carries any bytes, so these strings are not repaired.
  cJSON *greeting = cJSON_CreateObject(), *words = json_set_array(greeting, "arguments");
  VEC_EACH (argument, arguments) cJSON_AddItemToArray(words, cJSON_CreateString(*argument));
  cJSON_AddStringToObject(greeting, "folder", console->folder);
  cJSON_AddStringToObject(greeting, "build", address->build);
  cJSON_AddBoolToObject(greeting, "colour", console->colour);
  Capture capture;
  json_write(capture_begin(&capture), greeting);
  Text body = capture_end(&capture, arena);
  char header[FRAME_HEADER_BYTES];
  frame_header(header, body.length);
  const char *frame = arena_printf(arena, "%s%s", header, body.bytes);
  return send(connection, frame, strlen(frame), MSG_NOSIGNAL) == (ssize_t)strlen(frame);
}

// Reads `step` bytes at a time. The body is NULL if the daemon hangs up, falls silent or talks nonsense.
static Frame receive(int connection, Framer *framer, size_t step) {
  char buffer[READ_BYTES];
  Frame frame = framer_next(framer);
  for (ssize_t got = 0; frame.kind == FRAME_INCOMPLETE && (got = read(connection, buffer, step)) > 0;
       frame = framer_next(framer))
    framer_feed(framer, buffer, (size_t)got);
  return frame;
}

static cJSON *receive_json(int connection, Framer *framer, size_t step) {
  Frame frame = receive(connection, framer, step);
  return frame.body ? json_parse(frame.body, frame.size, NULL) : NULL;
}

// A byte at a time, so that what follows the answer stays in the socket.
static bool is_accepted(int connection) {
  Framer framer = {.limit = READ_BYTES};
  cJSON *answer = receive_json(connection, &framer, 1);
  bool accepted = json_true_at(answer, "accepted");
  cJSON_Delete(answer);
  framer_release(&framer);
  return accepted;
}

int client_connect(Arena *arena, const Options *options, StringList arguments, const Console *console) {
  Address address;
  if (!options_suit_daemon(options) || address_find(arena, options, console->folder, &address)) return -1;
  int connection = try_to_connect(&address);
  int attempts = connection < 0 && start_daemon(arena, options, &address) ? START_ATTEMPTS : 0;
  for (; connection < 0 && attempts; attempts--) {
    uv_sleep(START_PAUSE_MILLISECONDS);
    connection = try_to_connect(&address);
  }
  if (connection < 0 || (send_greeting(arena, connection, &address, arguments, console) && is_accepted(connection)))
    return connection;
  close(connection);
  return -1;
}

static bool await_status(int connection, Framer *framer, const Console *console, uint32_t *status) {
  bool finished = false;
  for (cJSON *message = NULL; !finished && (message = receive_json(connection, framer, READ_BYTES));
       cJSON_Delete(message)) {
    uint32_t done = 0, total = 0;
    finished = json_count_at(message, "status", status);
    json_count_at(message, "done", &done);
    json_count_at(message, "total", &total);
    if (console->progress) console->progress(console->context, done, total);
  }
  return finished;
}

bool client_finish_check(int socket, const Console *console, int *status) {
  Arena *arena = arena_create();
  Framer framer = {.limit = UINT32_MAX};
  uint32_t reported = 0;
  Frame output = await_status(socket, &framer, console, &reported) ? receive(socket, &framer, READ_BYTES) : (Frame){0};
  if (output.body) output.body = arena_string(arena, output.body, output.size);
  Frame errors = output.body ? receive(socket, &framer, READ_BYTES) : (Frame){0};
  bool finished = errors.body;
  if (finished) {
    fwrite(errors.body, 1, errors.size, console->errors);
    fwrite(output.body, 1, output.size, console->output);
    *status = (int)reported;
  }
  framer_release(&framer);
  arena_destroy(arena);
  close(socket);
  return finished;
}
