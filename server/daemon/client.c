#include "server/daemon/client.h"

#include "server/base/memory.h"
#include "server/base/path.h"
#include "server/daemon/address.h"
#include "server/loop/host.h"
#include "server/platform/private_pipe.h"
#include "server/platform/system.h"

enum { PATIENCE_MILLISECONDS = 3000, START_ATTEMPTS = 400, START_PAUSE_MILLISECONDS = 5 };

// What is to come next.
typedef enum { STAGE_ANSWER, STAGE_STATUS, STAGE_OUTPUT, STAGE_ERRORS, STAGE_DONE, STAGE_FAILED } Stage;

typedef struct {
  Arena *arena;
  uv_loop_t *loop;
  Invocation invocation;
  Address address;
  Channel *channel;
  uv_timer_t *patience;
  Stage stage;
  uint32_t status;
  Text output, errors;
} Client;

static void on_connected(uv_connect_t *request, int status) { *(int *)request->data = status; }

static uv_pipe_t *try_to_connect(Client *client) {
  enum { PENDING = 1 };
  int status = PENDING;
  uv_connect_t request = {.data = &status};
  uv_pipe_t *pipe = pipe_create(client->loop);
  uv_pipe_connect(&request, pipe, client->address.name, on_connected);
  while (status == PENDING) uv_run(client->loop, UV_RUN_ONCE);
  if (status == 0 && private_pipe_peer_is_us(pipe)) return pipe;
  handle_discard(pipe);
  return NULL;
}

// It gets a session of its own and none of our streams, so that nothing that waits for us waits for it.
static bool start_daemon(Client *client) {
  Arena *arena = client->arena;
  const char *program = program_path(arena),
             *idle = arena_printf(arena, "%u", client->invocation.options->idle_seconds);
  if (!program) return false;
  program = path_native(arena, program);
  const char *arguments[] = {program, "--daemon", "--socket", client->address.path, "--idle-timeout", idle, NULL};
  uv_process_options_t options = {
      .file = program, .args = (char **)arguments, .cwd = "/", .flags = UV_PROCESS_DETACHED | UV_PROCESS_WINDOWS_HIDE};
  uv_disable_stdio_inheritance();
  uv_process_t *process = checked_calloc(sizeof *process);
  bool started = uv_spawn(client->loop, process, &options) == 0;
  handle_discard(process);
  return started;
}

static uv_pipe_t *reach(Client *client) {
  const Options *options = client->invocation.options;
  if (!options_suit_daemon(options) ||
      address_find(client->arena, options, client->invocation.console->folder, &client->address))
    return NULL;
  uv_pipe_t *pipe = try_to_connect(client);
  for (int attempts = !pipe && start_daemon(client) ? START_ATTEMPTS : 0; !pipe && attempts; attempts--) {
    uv_sleep(START_PAUSE_MILLISECONDS);
    pipe = try_to_connect(client);
  }
  return pipe;
}

static cJSON *greeting_of(const Client *client) {
  // Paths need not be UTF-8, and cJSON carries any bytes, so these strings are not repaired.
  cJSON *greeting = cJSON_CreateObject(), *words = json_set_array(greeting, "arguments");
  VEC_EACH (argument, client->invocation.arguments) cJSON_AddItemToArray(words, cJSON_CreateString(*argument));
  cJSON_AddStringToObject(greeting, "folder", client->invocation.console->folder);
  cJSON_AddStringToObject(greeting, "build", client->address.build);
  cJSON_AddBoolToObject(greeting, "colour", client->invocation.console->colour);
  return greeting;
}

static Stage read_message(Client *client, const cJSON *message) {
  if (!message) return STAGE_FAILED;
  if (client->stage == STAGE_ANSWER) return json_true_at(message, "accepted") ? STAGE_STATUS : STAGE_FAILED;
  const Console *console = client->invocation.console;
  uint32_t done = 0, total = 0;
  json_count_at(message, "done", &done);
  json_count_at(message, "total", &total);
  if (console->progress) console->progress(console->context, done, total);
  return json_count_at(message, "status", &client->status) ? STAGE_OUTPUT : STAGE_STATUS;
}

static void on_end(void *context) {
  Client *client = context;
  if (client->stage != STAGE_DONE) client->stage = STAGE_FAILED;
}

static void on_silence(uv_timer_t *timer) {
  on_end(timer->data);
  uv_stop(timer->loop);
}

static void on_frame(void *context, Frame frame) {
  Client *client = context;
  uv_timer_again(client->patience);
  if (frame.kind != FRAME_WHOLE) {
    on_end(client);
  } else if (client->stage < STAGE_OUTPUT) {
    cJSON *message = json_parse(frame.body, frame.size, NULL);
    client->stage = read_message(client, message);
    cJSON_Delete(message);
  } else if (client->stage < STAGE_DONE) {
    text_append(client->stage++ == STAGE_OUTPUT ? &client->output : &client->errors, frame.body, frame.size);
  }
}

// False if the daemon hangs up, falls silent or talks nonsense before `goal`; the channel is closed then.
static bool converse(Client *client, Stage goal) {
  uv_pipe_t *pipe = reach(client);
  if (!pipe) return false;
  client->channel = channel_open_pipe(pipe, (ChannelHandler){on_frame, on_end, client, UINT32_MAX});
  client->patience = checked_calloc(sizeof *client->patience);
  uv_timer_init(client->loop, client->patience);
  client->patience->data = client;
  uv_timer_start(client->patience, on_silence, PATIENCE_MILLISECONDS, PATIENCE_MILLISECONDS);
  channel_send_json(client->channel, greeting_of(client));
  while (client->stage < goal) uv_run(client->loop, UV_RUN_ONCE);
  handle_discard(client->patience);
  if (client->stage != goal) channel_close(client->channel);
  return client->stage == goal;
}

Channel *client_join(uv_loop_t *loop, Invocation invocation) {
  Client client = {.arena = arena_create(), .loop = loop, .invocation = invocation};
  client.output.arena = client.errors.arena = client.arena;
  bool accepted = converse(&client, STAGE_STATUS);
  arena_destroy(client.arena);
  return accepted ? client.channel : NULL;
}

bool client_check(Invocation invocation, int *status) {
  uv_loop_t loop;
  if (uv_loop_init(&loop) != 0) return false;
  Client client = {.arena = arena_create(), .loop = &loop, .invocation = invocation};
  client.output.arena = client.errors.arena = client.arena;
  system_survive_broken_pipes(true);
  bool finished = converse(&client, STAGE_DONE);
  if (finished) channel_close(client.channel);
  uv_run(&loop, UV_RUN_DEFAULT);
  uv_loop_close(&loop);
  system_survive_broken_pipes(false);
  if (finished) {
    fwrite(client.errors.bytes, 1, client.errors.length, invocation.console->errors);
    fwrite(client.output.bytes, 1, client.output.length, invocation.console->output);
    *status = (int)client.status;
  }
  arena_destroy(client.arena);
  return finished;
}
