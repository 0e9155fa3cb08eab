#include "server/cli/flags.h"

#include "server/base/strings.h"
#include "server/config/rules.h"
#include "server/report/format.h"

// The help holds no quotes, colons or square brackets, which the shells' completion scripts would need escaped.
static const Flag flags[FLAG_COUNT] = {
    [FLAG_CHECK] = {"--check", NULL, "report findings", "Modes"},
    [FLAG_FACTS] = {"--facts", NULL, "list every memory access with its facts", NULL},
    [FLAG_STDIO] = {"--stdio", NULL, "be a language server (the default)", NULL},
    [FLAG_DAEMON] = {"--daemon", NULL, "be the daemon that editors and checks share", NULL},
    [FLAG_EXPLAIN] = {"--explain", "RULE", "print the page of a rule", NULL},
    [FLAG_COMPLETIONS] = {"--completions", "SHELL", "print completions for bash, zsh or fish", NULL},
    [FLAG_VERSION] = {"--version", NULL, "print the version", NULL},
    [FLAG_HELP] = {"--help", NULL, "print this help", NULL},
    [FLAG_DEFINE] = {"-D", "NAME=VALUE", "define a macro", "Analysis"},
    [FLAG_INCLUDE] = {"-I", "DIR", "look for headers in this folder", NULL},
    [FLAG_TARGET] = {"--target", "CHIP", "sm_90 by default, and gfx942 for HIP", NULL},
    [FLAG_LANGUAGE] = {"--language", "NAME",
                       "cuda, hip, opencl, wgsl, taichi or cubecl, unless the suffix is .py or .rs", NULL},
    [FLAG_BLOCK] = {"--block", "X,Y,Z", "threads per block, in place of the launches", NULL},
    [FLAG_GRID] = {"--grid", "X,Y,Z", "blocks per grid, in place of the launches", NULL},
    [FLAG_ASSUME] = {"--assume", "EXPR", "a condition on the parameters of kernels", NULL},
    [FLAG_INSTANTIATE] = {"--instantiate", "NAME<ARGS>",
                          "an instance of a kernel or its launcher that the source does not name", NULL},
    [FLAG_MAX_ELEMENTS] = {"--max-elements", "N", "how large buffers get; an index that wraps before is an error",
                           NULL},
    [FLAG_RULE] = {"--rule", "ID=LEVEL", "set a rule to error, warning, note or off", NULL},
    [FLAG_CONFIG] = {"--config", "FILE", "use this in place of the nearest lanewise.toml", NULL},
    [FLAG_ISOLATED] = {"--isolated", NULL, "look for no lanewise.toml or compile_commands.json", NULL},
    [FLAG_COMPILE_COMMANDS] = {"--compile-commands", "FILE", "take compiler flags from this database", NULL},
    [FLAG_FORMAT] = {"--format", "NAME", "text, concise, json, sarif, github, gitlab or html", "Reports"},
    [FLAG_COLOR] = {"--color", "WHEN", "auto, always or never", NULL},
    [FLAG_NOTES] = {"--notes", NULL, "print the notes too, which are otherwise only counted", NULL},
    [FLAG_DETAILS] = {"--details", NULL, "with --facts, explain each access under its source line", NULL},
    [FLAG_STATISTICS] = {"--statistics", NULL, "count the findings of each rule", NULL},
    [FLAG_DUMP_IR] = {"--dump-ir", NULL, "print each kernel as lanewise read it, in both forms of its IR", NULL},
    [FLAG_FAIL_ON] = {"--fail-on", "LEVEL", "exit 1 on error (the default), warning, note or never", NULL},
    [FLAG_BASELINE] = {"--baseline", "FILE", "report only what is new, costlier or no longer proved", NULL},
    [FLAG_WRITE_BASELINE] = {"--write-baseline", "FILE", "record the present findings and verdicts in this file", NULL},
    [FLAG_FIX] = {"--fix", NULL, "pad or swizzle shared arrays and widen indices, then report what is left", "Fixes"},
    [FLAG_DIFF] = {"--diff", NULL, "print those fixes as a diff, and write nothing", NULL},
    [FLAG_UNSAFE_FIXES] = {"--unsafe-fixes", NULL, "also add barriers, waits, assertions and alignas, and swap axes",
                           NULL},
    [FLAG_STDIN_FILENAME] = {"--stdin-filename", "FILE", "check standard input as if it were this file", "Running"},
    [FLAG_SHARD] = {"--shard", "I/N", "check only part I of N, counting from 1", NULL},
    [FLAG_JOBS] = {"--jobs", "N", "threads to use; one per processor by default", NULL},
    [FLAG_CLIENT_PROCESS] = {"--clientProcessId", "PID", "stop serving when this process ends", NULL},
    [FLAG_USE_DAEMON] = {"--use-daemon", NULL, "work through the daemon, starting it if need be", "Daemon"},
    [FLAG_SOCKET] = {"--socket", "FILE", "where the daemon listens", NULL},
    [FLAG_IDLE_TIMEOUT] = {"--idle-timeout", "SECONDS", "how long it outlives its last client; 600 by default", NULL},
};

const Flag *flag_get(FlagId id) { return &flags[id]; }

static StringList words(Arena *arena, const char *text) {
  StringList list = {0};
  for (char *rest = arena_strdup(arena, text); rest;) VEC_PUSH(arena, list, strsep(&rest, " "));
  return list;
}

StringList flag_choices(Arena *arena, FlagId id) {
  StringList choices = {0};
  switch (id) {
  case FLAG_COMPLETIONS: return words(arena, "bash zsh fish");
  case FLAG_COLOR: return words(arena, "auto always never");
  case FLAG_FAIL_ON: return words(arena, "error warning note never");
  case FLAG_LANGUAGE: return language_names(arena);
  case FLAG_EXPLAIN:
    for (uint32_t i = 0; known_rule_at(i); i++) VEC_PUSH(arena, choices, known_rule_at(i)->id);
    break;
  case FLAG_TARGET:
    for (uint32_t i = 0; target_at(i); i++) VEC_PUSH(arena, choices, target_at(i)->name);
    break;
  case FLAG_FORMAT:
    for (uint32_t i = 0; format_at(i); i++) VEC_PUSH(arena, choices, format_at(i)->name);
    break;
  default: break;
  }
  return choices;
}

void print_help(FILE *stream, Arena *arena) {
  fputs("Shows the stride, alignment, uniqueness and cost of each memory access in a GPU kernel.\n\n"
        "Usage: lanewise --check [FLAG...] [PATH...]\n"
        "       lanewise --facts [FLAG...] [PATH...]\n"
        "       lanewise [--stdio] [FLAG...]\n",
        stream);
  for (const Flag *flag = flags; flag < flags + FLAG_COUNT; flag++) {
    if (flag->heading) fprintf(stream, "\n%s:\n", flag->heading);
    fprintf(stream, "  %-25s %s\n", arena_printf(arena, "%s %s", flag->name, flag->value ? flag->value : ""),
            flag->help);
  }
  fputs("\nA PATH is a file or a folder; the default is the current folder.\n"
        "Exit status: 0 clean, 1 findings, 2 bad usage or configuration, unreadable input, or no kernel in a folder.\n",
        stream);
}

static const char *choices_of(Arena *arena, FlagId id) { return string_list_join(arena, flag_choices(arena, id), " "); }

static void complete_bash(FILE *stream, Arena *arena) {
  StringList names = {0};
  fputs("_lanewise() {\n  local words=\n  case $3 in\n", stream);
  for (FlagId id = 0; id < FLAG_COUNT; id++) {
    VEC_PUSH(arena, names, flags[id].name);
    if (*choices_of(arena, id)) fprintf(stream, "    %s) words='%s' ;;\n", flags[id].name, choices_of(arena, id));
  }
  fprintf(stream,
          "    *) [[ $2 == -* ]] && words='%s' ;;\n  esac\n"
          "  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}\n"
          "complete -o default -F _lanewise lanewise\n",
          string_list_join(arena, names, " "));
}

static void complete_zsh(FILE *stream, Arena *arena) {
  fputs("#compdef lanewise\n_arguments \\\n", stream);
  for (FlagId id = 0; id < FLAG_COUNT; id++) {
    const char *choices = choices_of(arena, id);
    const char *action = *choices ? arena_printf(arena, "(%s)", choices) : "_files";
    const char *value = flags[id].value ? arena_printf(arena, ":%s:%s", flags[id].value, action) : "";
    fprintf(stream, "  '*%s[%s]%s' \\\n", flags[id].name, flags[id].help, value);
  }
  fputs("  '*:path:_files'\n", stream);
}

static void complete_fish(FILE *stream, Arena *arena) {
  for (FlagId id = 0; id < FLAG_COUNT; id++) {
    const char *name = flags[id].name, *choices = choices_of(arena, id);
    const char *value = *choices ? arena_printf(arena, " -x -a '%s'", choices) : flags[id].value ? " -r" : "";
    fprintf(stream, "complete -c lanewise -%c %s%s -d '%s'\n", name[1] == '-' ? 'l' : 's', name + strspn(name, "-"),
            value, flags[id].help);
  }
}

void print_completions(FILE *stream, Arena *arena, const char *shell) {
  (string_equal(shell, "bash")  ? complete_bash
   : string_equal(shell, "zsh") ? complete_zsh
                                : complete_fish)(stream, arena);
}
