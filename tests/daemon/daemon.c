#include "server/base/file.h"
#include "server/base/path.h"
#include "tests/support/editor.h"
#include "tests/support/samples.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

enum { ATTEMPTS = 3000, PAUSE_MILLISECONDS = 10 };

#define THROUGH_DAEMON "--use-daemon", "--socket=d.sock", "--idle-timeout=1"

static pid_t start_daemon(const char *folder) {
  pid_t daemon = program_start(folder, ARGUMENTS(lanewise_program, "--daemon", "--socket=d.sock"), 0, 1, 2);
  CHECK(socket_await(folder, "d.sock"));
  return daemon;
}

static int end_daemon(pid_t daemon, int signal) {
  kill(daemon, signal);
  return program_wait(daemon);
}

static bool socket_goes_away(Arena *arena, const char *folder) {
  const char *path = path_resolve(arena, folder, "d.sock");
  for (int i = 0; i < ATTEMPTS && file_exists(path); i++) uv_sleep(PAUSE_MILLISECONDS);
  return !file_exists(path);
}

static const char *check_both_ways(Arena *arena, const char *folder, const char *flag) {
  Outcome cold = LANEWISE(folder, "--check", flag), warm = LANEWISE(folder, "--check", flag, THROUGH_DAEMON);
  CHECK_STRING(warm.output, cold.output);
  CHECK_STRING(warm.errors, cold.errors);
  CHECK_INT(warm.status, cold.status);
  return warm.output;
}

TEST(results_equal_a_cold_runs_whatever_changes) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cuh", test_replace(arena, STRIDED_KERNEL, "* 2", "* STEP"));
  test_write(arena, folder, "a.cu",
             "#include \"step.h\"\n#ifndef STEP\n#define STEP 2\n#endif\n#include \"k.cuh\"\n" STRIDED_LAUNCH);
  pid_t daemon = start_daemon(folder);
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "8 sectors");
  CHECK_CONTAINS(check_both_ways(arena, folder, "--color=always"), "\033[");
  CHECK_CONTAINS(check_both_ways(arena, folder, "-DSTEP=3"), "12 sectors");
  CHECK_CONTAINS(check_both_ways(arena, folder, "--block=16"), "4 sectors");
  test_write(arena, folder, "include/step.h", "#define STEP 4\n");
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "16 sectors");
  test_write(arena, folder, "include/step.h", "#define STEP 5\n");
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "20 sectors");
  test_write(arena, folder, "b.cu", RACY);
  check_both_ways(arena, folder, "missing.cu");
  CHECK_CONTAINS(check_both_ways(arena, folder, "--format=json"), "\"race\"");
  test_write(arena, folder, "lanewise.toml", "excludes = ['k.cuh']\n");
  CHECK_LACKS(check_both_ways(arena, folder, "."), "uncoalesced");
  CHECK_INT(end_daemon(daemon, SIGTERM), 0);
}

TEST(the_daemon_does_the_work) {
  // Only the daemon has this home folder, in which it looks for no includers.
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cuh", STRIDED_KERNEL);
  test_write(arena, folder, "a.cu", "#include \"k.cuh\"\n" STRIDED_LAUNCH);
  program_run(arena, folder, NULL,
              ARGUMENTS("env", arena_printf(arena, "HOME=%s", folder), lanewise_program, "--check", "--use-daemon",
                        "--socket=d.sock", "--idle-timeout=5"));
  int keeps_it_alive = socket_connect(folder, "d.sock");
  CHECK_CONTAINS(LANEWISE(folder, "--facts", "k.cuh", THROUGH_DAEMON).output, "(assumed)");
  CHECK_CONTAINS(LANEWISE(folder, "--facts", "k.cuh").output, "from a.cu:2");
  struct stat status;
  CHECK(stat(path_resolve(arena, folder, "d.sock"), &status) == 0 && (status.st_mode & 0777) == 0600);
  CHECK(keeps_it_alive >= 0 && close(keeps_it_alive) == 0);
  CHECK(socket_goes_away(arena, folder));
}

TEST(a_check_carries_on_past_a_stuck_or_dead_daemon) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", RACY);
  pid_t daemon = start_daemon(folder);
  CHECK_CONTAINS(LANEWISE(folder, "--daemon", "--socket=d.sock").errors, "a daemon is already running");
  kill(daemon, SIGSTOP);
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "error[race]");
  end_daemon(daemon, SIGKILL);
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "error[race]");
  CHECK(socket_goes_away(arena, folder));
}

TEST(another_build_is_turned_away_and_carries_on) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", STRIDED);
  program_run(arena, folder, NULL, ARGUMENTS("cp", lanewise_program, "other"));
  pid_t daemon = start_daemon(folder);
  CHECK_CONTAINS(program_run(arena, folder, NULL, ARGUMENTS("./other", "--check", THROUGH_DAEMON)).output, "1 warning");
  static const char greeting[] = "Content-Length: 28\r\n\r\n{\"build\":\"0.0\",\"folder\":\"/\"}";
  int connection = socket_connect(folder, "d.sock");
  char answer[100] = "";
  CHECK(write(connection, greeting, strlen(greeting)) > 0 && read(connection, answer, sizeof answer - 1) > 0);
  CHECK_CONTAINS(answer, "{\"accepted\":false}");
  close(connection);
  CHECK_INT(end_daemon(daemon, SIGTERM), 0);
}

TEST(the_socket_never_replaces_a_file) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "d.sock", "precious");
  CHECK_CONTAINS(LANEWISE(folder, "--daemon", "--socket=d.sock").errors, "it is not a socket");
  CHECK_STRING(test_read_file(arena, path), "precious");
}

static Editor *join(Arena *arena, const char *folder, const char *extra) {
  Editor *editor = editor_spawn(arena, folder, ARGUMENTS(lanewise_program, THROUGH_DAEMON));
  editor_initialize(editor, extra);
  return editor;
}

TEST(each_editor_keeps_its_own_text_and_settings_even_if_the_daemon_is_killed) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", RACY);
  pid_t daemon = start_daemon(folder);
  Editor *first = join(arena, folder, ""),
         *second = join(arena, folder, "'initializationOptions': {'target': 'gfx942'}");
  editor_open(first, "k.cu", STRIDED);
  editor_open(second, "k.cu", test_replace(arena, STRIDED, "* 2", "* 3"));
  editor_edit(first, "k.cu", 1, 2, 18, 19, "5");
  CHECK_CONTAINS(editor_hover(first, "k.cu", 2, 12), "stride 20 B");
  CHECK_CONTAINS(editor_hover(second, "k.cu", 2, 12), "stride 12 B");
  CHECK_CONTAINS(check_both_ways(arena, folder, "."), "error[race]");

  kill(daemon, SIGSTOP);
  editor_edit(first, "k.cu", 2, 2, 18, 19, "7");
  int owed = editor_ask(first, "textDocument/hover",
                        arena_printf(arena, "{'textDocument': {'uri': '%s'}, 'position': {'line': 2, 'character': 12}}",
                                     editor_uri(first, "k.cu")));
  end_daemon(daemon, SIGKILL);
  CHECK_CONTAINS(json_string_at(editor_reply(first, owed), "result.contents.value"), "stride 28 B");
  CHECK_CONTAINS(editor_hover(second, "k.cu", 2, 12), "on gfx942");
  VEC_EACH (message, first->unclaimed) CHECK(!json_at(*message, "result"));
  editor_stop(first);
  editor_stop(second);
}

TEST(an_editor_that_vanishes_leaves_the_daemon_serving) {
  const char *folder = test_folder(arena);
  pid_t daemon = start_daemon(folder);
  Editor *leaver = join(arena, folder, ""), *stayer = join(arena, folder, "");
  editor_open(leaver, "k.cu", RACY);
  CHECK_INT(editor_vanish(leaver), 1);
  editor_open(stayer, "k.cu", RACY);
  editor_await_diagnostics(stayer, "k.cu", "race,race");
  editor_stop(stayer);
  CHECK_INT(end_daemon(daemon, SIGTERM), 0);
}
