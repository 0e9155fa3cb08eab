#include "server/daemon/daemon.h"

#include "server/daemon/connection.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const int stop_signals[] = {SIGTERM, SIGINT};

typedef struct {
  Host host;
  Address address;
  const char *lock_path;
  int lock, listener;
  uint64_t idle_milliseconds;
  uv_poll_t poll;
  uv_timer_t idle_timer;
  uv_signal_t signals[COUNT_OF(stop_signals)];
  Connections connections;
} Daemon;

static void stop(Daemon *daemon) {
  if (uv_is_closing((uv_handle_t *)&daemon->poll)) return;
  unlink(daemon->address.socket.sun_path);
  uv_close((uv_handle_t *)&daemon->poll, NULL);
  close(daemon->listener);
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

static void on_knock(uv_poll_t *poll, int status, int events) {
  (void)status, (void)events;
  Daemon *daemon = poll->data;
  int client = accept4(daemon->listener, NULL, NULL, SOCK_CLOEXEC);
  if (client < 0) return;
  if (!socket_peer_is_us(client)) {
    close(client);
    return;
  }
  uv_timer_stop(&daemon->idle_timer);
  connection_open(&daemon->connections, client);
}

// Whoever holds the lock owns the socket's name, so a socket that is there then is a dead daemon's.
static const char *claim_socket(Daemon *daemon) {
  const char *path = daemon->address.socket.sun_path;
  struct stat status;
  if (lstat(path, &status) == 0 && !S_ISSOCK(status.st_mode)) return "it is not a socket";
  daemon->lock = open(daemon->lock_path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (daemon->lock < 0) return strerror(errno);
  if (flock(daemon->lock, LOCK_EX | LOCK_NB) != 0) return "a daemon is already running there";
  unlink(path);
  daemon->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  int failed = bind(daemon->listener, (const struct sockaddr *)&daemon->address.socket, sizeof daemon->address.socket);
  umask(mask);
  return failed || listen(daemon->listener, SOMAXCONN) != 0 ? strerror(errno) : NULL;
}

static void serve(Daemon *daemon) {
  uv_loop_t *loop = &daemon->host.loop;
  host_open(&daemon->host, true);
  daemon->connections =
      (Connections){.host = &daemon->host, .build = daemon->address.build, .on_vacated = on_vacated, .context = daemon};
  uv_poll_init(loop, &daemon->poll, daemon->listener);
  uv_timer_init(loop, &daemon->idle_timer);
  daemon->poll.data = daemon->idle_timer.data = daemon;
  uv_poll_start(&daemon->poll, UV_READABLE, on_knock);
  for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
    uv_signal_init(loop, &daemon->signals[i]);
    daemon->signals[i].data = daemon;
    uv_signal_start(&daemon->signals[i], on_signal, stop_signals[i]);
  }
  on_vacated(daemon);
  host_run_and_close(&daemon->host);
}

int daemon_run(const Options *options, const Console *console) {
  Arena *arena = arena_create();
  Daemon daemon = {.idle_milliseconds = (uint64_t)options->idle_seconds * 1000};
  const char *error = address_find(arena, options, console->folder, &daemon.address),
             *path = daemon.address.socket.sun_path;
  daemon.lock_path = arena_printf(arena, "%s.lock", path);
  const char *cause = error ? NULL : claim_socket(&daemon);
  if (cause) error = arena_printf(arena, "cannot listen on %s: %s", path, cause);
  if (!error) serve(&daemon);
  int status = error ? console_complain(console, error) : EXIT_CLEAN;
  arena_destroy(arena);
  return status;
}
