// Usage: test_soak [EDITS [FILE...]]
// Makes random edits to the files, which stay as they are on disk: first in a server, then in a daemon that several
// editors and a check share. Ten times on the way, each editor's diagnostics must equal those of a fresh server.
#include "server/base/path.h"
#include "tests/soak/typist.h"
#include "tests/support/samples.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_EDITS = 150, STAGES = 10, DAEMON_EDITORS = 3, ATTEMPTS = 100, PAUSE_MICROSECONDS = 100000 };

#define THROUGH_DAEMON "--use-daemon", "--socket=d.sock"

typedef struct {
  Arena *arena;
  const char *folder; // where the programs run
  StringList paths;
  uint32_t edits;
} Soak;

static Client start_server(const Soak *soak, const char *const *arguments) {
  return client_start(soak->folder, arguments, STDERR_FILENO, CLIENT_PULLS, NULL);
}

static void expect_success(const char *what, int status) {
  if (status) give_up("%s ended with status %d", what, status);
}

static cJSON *pull_diagnostics(Client *client, const Buffer *buffer) {
  cJSON *reply = client_reply(client, client_ask(client, "textDocument/diagnostic", about_document(buffer->uri, 0)));
  cJSON *items = cJSON_DetachItemFromObject(json_at(reply, "result"), "items");
  cJSON_Delete(reply);
  if (!items) give_up("no diagnostics came for %s", buffer->uri);
  return items;
}

// A file follows an edit of another only after a pause, so a difference counts once it has lasted.
static cJSON *await_diagnostics(Client *client, const Buffer *buffer, const cJSON *expected) {
  cJSON *found = pull_diagnostics(client, buffer);
  for (int attempt = 0; attempt < ATTEMPTS && !cJSON_Compare(found, expected, true); attempt++) {
    cJSON_Delete(found);
    usleep(PAUSE_MICROSECONDS);
    found = pull_diagnostics(client, buffer);
  }
  return found;
}

// Returns how many diagnostics there are.
static int compare_with_fresh_server(const Soak *soak, Typist *typist) {
  Client fresh = start_server(soak, ARGUMENTS(lanewise_program));
  int count = 0;
  typist_drain(typist);
  // Opened twice, so that each is analysed with the others' unsaved text at once.
  for (int round = 0; round < 2; round++) {
    VEC_EACH (buffer, typist->buffers) client_open(&fresh, buffer->uri, buffer->version, buffer->text.bytes);
  }
  VEC_EACH (buffer, typist->buffers) {
    cJSON *expected = pull_diagnostics(&fresh, buffer), *found = await_diagnostics(&typist->client, buffer, expected);
    if (!cJSON_Compare(found, expected, true))
      give_up("version %d of %s has\n%s\nwhere a fresh server has\n%s", buffer->version, buffer->uri,
              cJSON_Print(found), cJSON_Print(expected));
    count += cJSON_GetArraySize(found);
    cJSON_Delete(expected);
    cJSON_Delete(found);
  }
  expect_success("a fresh server", client_stop(&fresh));
  return count;
}

static pid_t start_check(const Soak *soak, uint32_t stage) {
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  const char *path = soak->paths.items[stage % soak->paths.count];
  pid_t check = program_start(soak->folder, ARGUMENTS(lanewise_program, "--facts", THROUGH_DAEMON, path), nowhere,
                              nowhere, STDERR_FILENO);
  close(nowhere);
  return check;
}

// `daemon` is 0 for a server of the editor's own.
static void run_stages(const Soak *soak, Typist *typists, uint32_t count, pid_t daemon) {
  int compared = 0;
  printf("%s, memory in MB after each tenth:", daemon ? "Daemon" : "Server");
  for (uint32_t stage = 1, edit = 0; stage <= STAGES; stage++) {
    pid_t check = daemon ? start_check(soak, stage) : 0;
    for (; edit < (uint64_t)soak->edits * stage / STAGES; edit++) typist_step(&typists[edit % count]);
    if (check) expect_success("a check", program_wait(check));
    for (uint32_t i = 0; i < count; i++) {
      if (stage == STAGES || stage % count == i) compared += compare_with_fresh_server(soak, &typists[i]);
    }
    // A server at rest hands its free memory back, which a short run does not wait for.
    if (soak->edits > USUAL_EDITS) sleep(2);
    printf(" %.0f", process_megabytes(daemon ? daemon : typists->client.server.process, "VmRSS"));
    fflush(stdout);
  }
  printf("\n  %u edits; %d diagnostics were those of a fresh server\n", soak->edits, compared);
  if (!compared) give_up("the files gave no diagnostics to compare");
  for (uint32_t i = 0; i < count; i++) expect_success("an editor's server", client_stop(&typists[i].client));
}

static void soak_server(const Soak *soak) {
  Typist typist = typist_start(soak->arena, start_server(soak, ARGUMENTS(lanewise_program)), soak->paths, 0);
  run_stages(soak, &typist, 1, 0);
}

static void soak_daemon(const Soak *soak) {
  pid_t daemon =
      program_start(soak->folder, ARGUMENTS(lanewise_program, "--daemon", "--socket=d.sock", "--idle-timeout=60"),
                    STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO);
  if (!socket_await(soak->folder, "d.sock")) give_up("the daemon did not start");
  Typist typists[DAEMON_EDITORS];
  for (uint32_t i = 0; i < DAEMON_EDITORS; i++)
    typists[i] =
        typist_start(soak->arena, start_server(soak, ARGUMENTS(lanewise_program, THROUGH_DAEMON)), soak->paths, i + 1);
  run_stages(soak, typists, DAEMON_EDITORS, daemon);
  // Its clients would have carried on alone had it crashed, so only its own status tells.
  kill(daemon, SIGTERM);
  expect_success("the daemon", program_wait(daemon));
}

// Kernels with faults of several kinds, in a project of their own, with a header that is open beside its includer.
static StringList usual_files(Arena *arena) {
  static const char *const cases[] = {"bank-conflict-column-reduce.bad.cu", "race-inplace-stencil.bad.cu",
                                      "uncoalesced-swapped-axes.bad.cu"};
  const char *folder = test_folder(arena);
  StringList paths = {0};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text = client_read(arena, arena_printf(arena, SOURCE_ROOT "/tests/kernels/cases/%s", cases[i]));
    VEC_PUSH(arena, paths, test_write(arena, folder, cases[i], text));
  }
  VEC_PUSH(arena, paths, test_write(arena, folder, "strided.cuh", STRIDED_KERNEL));
  VEC_PUSH(arena, paths, test_write(arena, folder, "main.cu", "#include \"strided.cuh\"\n" STRIDED_LAUNCH RACY));
  return paths;
}

int main(int argc, char **argv) {
  Arena *arena = arena_create();
  char here[PATH_MAX];
  Soak soak = {arena, test_folder(arena), .edits = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : USUAL_EDITS};
  if (!soak.edits || !getcwd(here, sizeof here)) give_up("usage: %s [EDITS [FILE...]]", argv[0]);
  for (int i = 2; i < argc; i++) VEC_PUSH(arena, soak.paths, path_resolve(arena, here, argv[i]));
  if (!soak.paths.count) soak.paths = usual_files(arena);
  program_time_limit = 0;
  soak_server(&soak);
  soak_daemon(&soak);
  arena_destroy(arena);
  return EXIT_SUCCESS;
}
