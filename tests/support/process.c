#include "tests/support/process.h"

#include "server/base/path.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

const char *lanewise_program = LANEWISE_PROGRAM;
unsigned program_time_limit = 120;
static char scratch_root[] = P_tmpdir "/lanewise-test-XXXXXX";
static unsigned folders_made;

__attribute__((constructor)) static void choose_program(void) {
  const char *other = getenv("TEST_PROGRAM");
  if (other) lanewise_program = other;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
  (void)status, (void)type, (void)place;
  return remove(path);
}

static void remove_scratch(void) { nftw(scratch_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *test_folder(Arena *arena) {
  if (!folders_made++ && (!mkdtemp(scratch_root) || atexit(remove_scratch))) abort();
  const char *folder = arena_printf(arena, "%s/%u", scratch_root, folders_made);
  if (mkdir(folder, 0700) != 0) abort();
  return folder;
}

const char *test_write_bytes(Arena *arena, const char *folder, const char *name, const void *bytes, size_t size) {
  for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/'))
    mkdir(arena_printf(arena, "%s/%.*s", folder, (int)(slash - name), name), 0700);
  const char *path = path_resolve(arena, folder, name);
  FILE *file = fopen(path, "wb");
  if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
  return path;
}

const char *test_write(Arena *arena, const char *folder, const char *name, const char *text) {
  return test_write_bytes(arena, folder, name, text, strlen(text));
}

pid_t program_start(const char *folder, const char *const *arguments, int input, int output, int errors) {
  pid_t process = fork();
  if (process < 0) abort();
  if (process) return process;
  alarm(program_time_limit);
  signal(SIGPIPE, SIG_DFL);
  if (chdir(folder) == 0 && dup2(input, 0) >= 0 && dup2(output, 1) >= 0 && dup2(errors, 2) >= 0)
    execvp(arguments[0], (char *const *)arguments);
  perror(arguments[0]);
  _exit(SIGNALLED - 1);
}

int program_wait_measured(pid_t process, struct rusage *usage) {
  int status = 0;
  if (wait4(process, &status, 0, usage) < 0) abort();
  return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

double process_megabytes(pid_t process, const char *field) {
  char line[256];
  snprintf(line, sizeof line, "/proc/%d/status", (int)process);
  FILE *status = fopen(line, "r");
  double kilobytes = 0;
  while (status && fgets(line, sizeof line, status)) {
    if (strncmp(line, field, strlen(field)) == 0) kilobytes = strtod(line + strlen(field) + 1, NULL);
  }
  if (status) fclose(status);
  return kilobytes / 1024;
}

int socket_connect(const char *folder, const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s/%s", folder, name);
  int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0) return connection;
  close(connection);
  return -1;
}

bool socket_await(const char *folder, const char *name) {
  enum { ATTEMPTS = 3000, PAUSE_MICROSECONDS = 10000 };
  int connection = -1;
  for (int i = 0; i < ATTEMPTS && (connection = socket_connect(folder, name)) < 0; i++) usleep(PAUSE_MICROSECONDS);
  return connection >= 0 && close(connection) == 0;
}

Peer peer_start(const char *folder, const char *const *arguments, int errors) {
  signal(SIGPIPE, SIG_IGN);
  int input[2], output[2];
  if (pipe2(input, O_CLOEXEC) != 0 || pipe2(output, O_CLOEXEC) != 0) abort();
  Peer peer = {
      program_start(folder, arguments, input[0], output[1], errors), input[1], output[0], {.limit = UINT32_MAX}};
  close(input[0]);
  close(output[1]);
  return peer;
}

bool peer_send(Peer *peer, const char *body, size_t size) {
  char header[FRAME_HEADER_BYTES];
  size_t length = frame_header(header, size);
  return write(peer->input, header, length) == (ssize_t)length && write(peer->input, body, size) == (ssize_t)size;
}

char *peer_receive(Peer *peer, int milliseconds) {
  Frame frame = framer_next(&peer->framer);
  for (; frame.kind == FRAME_INCOMPLETE; frame = framer_next(&peer->framer)) {
    char buffer[1 << 16];
    if (poll(&(struct pollfd){.fd = peer->output, .events = POLLIN}, 1, milliseconds) != 1) return NULL;
    ssize_t got = read(peer->output, buffer, sizeof buffer);
    if (got <= 0) return NULL;
    framer_feed(&peer->framer, buffer, (size_t)got);
  }
  return frame.body;
}

int peer_close(Peer *peer) {
  close(peer->input);
  close(peer->output);
  framer_release(&peer->framer);
  return program_wait(peer->process);
}
