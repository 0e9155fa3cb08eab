#include "server/daemon/daemon.h"

#include "server/daemon/connection.h"
#include "server/loop/channel.h"
#include "server/platform/private_pipe.h"

#include <signal.h>

static const int stop_signals[] = {SIGTERM, SIGINT};

typedef struct {
  Host host;
  Address address;
  uint64_t idle_milliseconds;
  uv_pipe_t listener;
  uv_timer_t idle_timer;
  uv_signal_t signals[COUNT_OF(stop_signals)];
  Connections connections;
} Daemon;

static void stop(Daemon *daemon) {
  if (uv_is_closing((uv_handle_t *)&daemon->listener)) return;
  uv_close((uv_handle_t *)&daemon->listener, NULL);
  uv_close((uv_handle_t *)&daemon->idle_timer, NULL);
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++) uv_close((uv_handle_t *)&daemon->signals[i], NULL);
  connections_end_all(&daemon->connections);
}

static void on_idle(uv_timer_t *timer) { stop(timer->data); }

static void on_signal(uv_signal_t *handle, int number) {
  (void)number;
  stop(handle->data);
}

static void on_vacated(void *context) {
  Daemon *daemon = context;
  uv_timer_start(&daemon->idle_timer, on_idle, daemon->idle_milliseconds, 0);
}

static void on_knock(uv_stream_t *listener, int status) {
  Daemon *daemon = listener->data;
  uv_pipe_t *client = pipe_create(listener->loop);
  if (status != 0 || uv_accept(listener, (uv_stream_t *)client) != 0 || !private_pipe_peer_is_us(client)) {
    handle_discard(client);
    return;
  }
  uv_timer_stop(&daemon->idle_timer);
  connection_open(&daemon->connections, client);
}

static void open_handles(Daemon *daemon) {
  uv_loop_t *loop = &daemon->host.loop;
  uv_pipe_init(loop, &daemon->listener, 0);
  uv_timer_init(loop, &daemon->idle_timer);
  daemon->listener.data = daemon->idle_timer.data = daemon;
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
    uv_signal_init(loop, &daemon->signals[i]);
    daemon->signals[i].data = daemon;
    uv_signal_start(&daemon->signals[i], on_signal, stop_signals[i]);
  }
}

// Returns why it cannot listen, or NULL once it has stopped.
static const char *serve(Arena *arena, Daemon *daemon) {
  host_open(&daemon->host, true);
  daemon->connections =
      (Connections){.host = &daemon->host, .build = daemon->address.build, .on_vacated = on_vacated, .context = daemon};
  open_handles(daemon);
  const char *cause = private_pipe_bind(arena, &daemon->listener, daemon->address.name);
  int error = cause ? 0 : uv_listen((uv_stream_t *)&daemon->listener, SOMAXCONN, on_knock);
  if (error) cause = uv_strerror(error);
  if (cause)
    stop(daemon);
  else
    on_vacated(daemon);
  host_run_and_close(&daemon->host);
  return cause ? arena_printf(arena, "cannot listen on %s: %s", daemon->address.name, cause) : NULL;
}

int daemon_run(const Options *options, const Console *console) {
  Arena *arena = arena_create();
  Daemon daemon = {.idle_milliseconds = (uint64_t)options->idle_seconds * 1000};
  const char *error = address_find(arena, options, console->folder, &daemon.address);
  if (!error) error = serve(arena, &daemon);
  int status = error ? console_complain(console, error) : EXIT_CLEAN;
  arena_destroy(arena);
  return status;
}
