#include "server/base/strings.h"
#include "server/cli/command.h"
#include "server/cli/progress.h"
#include "server/config/rules.h"
#include "server/daemon/client.h"
#include "server/daemon/daemon.h"
#include "server/lsp/stdio_server.h"

#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  StringList arguments;
  Console console;
  Options options;
  int status;
} Program;

static bool is_terminal(int descriptor) {
  const char *terminal = getenv("TERM");
  return isatty(descriptor) && !(terminal && string_equal(terminal, "dumb"));
}

static bool wants_colour(const char *when) {
  const char *refused = getenv("NO_COLOR");
  if (when && !string_equal(when, "auto")) return string_equal(when, "always");
  return is_terminal(STDOUT_FILENO) && !(refused && *refused);
}

// The socket, or -1 if this process is to do the work.
static int reach_daemon(Program *program, const Console *console) {
  const char *variable = getenv("LANEWISE_DAEMON");
  bool wanted = program->options.given[FLAG_USE_DAEMON] || (variable && string_equal(variable, "1"));
  return wanted ? client_connect(program->arena, &program->options, program->arguments, console) : -1;
}

static int run_server(Program *program) {
  if (isatty(STDIN_FILENO))
    fputs("lanewise: waiting for an editor to speak LSP; for anything else, see --help\n", stderr);
  return stdio_server_run(&program->options, reach_daemon(program, &program->console));
}

static int run_command(Program *program) {
  const Options *options = &program->options;
  Console console = program->console;
  const char *cause =
      options->given[FLAG_STDIN_FILENAME] ? stream_read(program->arena, stdin, MAX_SOURCE_BYTES, &console.input) : NULL;
  if (cause) return console_complain(&console, arena_printf(program->arena, "cannot read standard input: %s", cause));
  Progress progress;
  progress_start(&progress);
  console.colour = wants_colour(options->given[FLAG_COLOR]);
  console.progress = is_terminal(STDERR_FILENO) ? progress_update : NULL;
  console.context = &progress;
  int daemon = reach_daemon(program, &console), status = EXIT_TROUBLE;
  if (daemon >= 0 && client_finish_check(daemon, &console, &status)) return status;
  Caches caches = caches_create(false);
  status = command_run(options, &console, &caches);
  caches_destroy(&caches);
  return status;
}

static int run_mode(Program *program) {
  const Options *options = &program->options;
  const char *value = options->given[options->mode];
  switch (options->mode) {
  case FLAG_CHECK:
  case FLAG_FACTS: return run_command(program);
  case FLAG_STDIO: return run_server(program);
  case FLAG_DAEMON: return daemon_run(options, &program->console);
  case FLAG_EXPLAIN: fputs(rule_page(known_rule_find(value)), stdout); break;
  case FLAG_COMPLETIONS: print_completions(stdout, program->arena, value); break;
  case FLAG_VERSION: puts("lanewise " LANEWISE_VERSION); break;
  default: print_help(stdout, program->arena); break;
  }
  return EXIT_CLEAN;
}

static void run(void *context) {
  Program *program = context;
  const char *error = options_parse(program->arena, program->arguments, program->console.folder, &program->options);
  program->status = error ? console_complain(&program->console, error) : run_mode(program);
  if (fflush(stdout) != 0 || ferror(stdout))
    program->status = console_complain(&program->console, "cannot write the output");
}

int main(int argc, char **argv) {
  // For the widths of characters. Source is read as UTF-8 whatever the user's locale.
  setlocale(LC_CTYPE, "C.UTF-8");
  char folder[PATH_MAX];
  if (!getcwd(folder, sizeof folder)) {
    perror("lanewise: cannot find the working folder");
    return EXIT_TROUBLE;
  }
  Program program = {.arena = arena_create(), .console = {.folder = folder, .output = stdout, .errors = stderr}};
  for (int i = 1; i < argc; i++) VEC_PUSH(program.arena, program.arguments, argv[i]);
  // The first thread's stack is whatever the shell allows, which may be too little for the analysis.
  uv_thread_t thread;
  if (thread_start(&thread, run, &program))
    uv_thread_join(&thread);
  else
    program.status = console_complain(&program.console, "cannot start a thread");
  arena_destroy(program.arena);
  return program.status;
}
