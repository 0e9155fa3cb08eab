#include "server/base/file.h"
#include "server/base/strings.h"
#include "server/cli/command.h"
#include "server/cli/progress.h"
#include "server/config/rules.h"
#include "server/daemon/client.h"
#include "server/daemon/daemon.h"
#include "server/lsp/stdio_server.h"
#include "server/platform/system.h"

#include <stdlib.h>

typedef struct {
  Arena *arena;
  StringList arguments;
  Console console;
  Options options;
  int status;
} Program;

static bool is_terminal(FILE *stream) {
  const char *terminal = getenv("TERM");
  return uv_guess_handle(fileno(stream)) == UV_TTY && !(terminal && string_equal(terminal, "dumb"));
}

static bool wants_colour(const char *when) {
  const char *refused = getenv("NO_COLOR");
  if (when && !string_equal(when, "auto")) return string_equal(when, "always");
  return is_terminal(stdout) && !(refused && *refused);
}

static bool wants_daemon(const Program *program) {
  const char *variable = getenv("LANEWISE_DAEMON");
  return program->options.given[FLAG_USE_DAEMON] || (variable && string_equal(variable, "1"));
}

static int run_server(Program *program) {
  if (uv_guess_handle(fileno(stdin)) == UV_TTY)
    fputs("lanewise: waiting for an editor to speak LSP; for anything else, see --help\n", stderr);
  Host host;
  host_open(&host, false);
  Invocation invocation = {&program->options, program->arguments, &program->console};
  return stdio_server_run(&host, &program->options, wants_daemon(program) ? client_join(&host.loop, invocation) : NULL);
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
  console.progress = is_terminal(stderr) ? progress_update : NULL;
  console.context = &progress;
  int status = EXIT_TROUBLE;
  if (wants_daemon(program) && client_check((Invocation){options, program->arguments, &console}, &status))
    return status;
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
  Program program = {.arena = arena_create(), .console = {.output = stdout, .errors = stderr}};
  program.arguments = system_start(program.arena, argc, argv);
  program.console.folder = known_path(program.arena, uv_cwd);
  // The first thread's stack is whatever the shell or the system allows, which may be too little for the analysis.
  uv_thread_t thread;
  if (!program.console.folder) {
    fputs("lanewise: cannot find the working folder\n", stderr);
    program.status = EXIT_TROUBLE;
  } else if (thread_start(&thread, run, &program)) {
    uv_thread_join(&thread);
  } else {
    program.status = console_complain(&program.console, "cannot start a thread");
  }
  arena_destroy(program.arena);
  return program.status;
}
