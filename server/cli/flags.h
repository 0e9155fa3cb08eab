// flags.h: the table of flags, from which parsing, --help and the shell completions all come.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>
#include <stdio.h>

typedef enum {
  FLAG_CHECK,
  FLAG_FACTS,
  FLAG_STDIO,
  FLAG_DAEMON,
  FLAG_EXPLAIN,
  FLAG_COMPLETIONS,
  FLAG_VERSION,
  FLAG_HELP,
  FLAG_DEFINE,
  FLAG_INCLUDE,
  FLAG_TARGET,
  FLAG_LANGUAGE,
  FLAG_BLOCK,
  FLAG_GRID,
  FLAG_ASSUME,
  FLAG_INSTANTIATE,
  FLAG_MAX_ELEMENTS,
  FLAG_RULE,
  FLAG_CONFIG,
  FLAG_ISOLATED,
  FLAG_COMPILE_COMMANDS,
  FLAG_FORMAT,
  FLAG_COLOR,
  FLAG_NOTES,
  FLAG_DETAILS,
  FLAG_STATISTICS,
  FLAG_DUMP_IR,
  FLAG_FAIL_ON,
  FLAG_BASELINE,
  FLAG_WRITE_BASELINE,
  FLAG_FIX,
  FLAG_DIFF,
  FLAG_UNSAFE_FIXES,
  FLAG_STDIN_FILENAME,
  FLAG_SHARD,
  FLAG_JOBS,
  FLAG_CLIENT_PROCESS,
  FLAG_USE_DAEMON,
  FLAG_SOCKET,
  FLAG_IDLE_TIMEOUT,
  FLAG_COUNT,
} FlagId;

typedef struct {
  const char *name;
  const char *value; // its name in the help; NULL for a switch
  const char *help;
  const char *heading; // of the group that it starts
} Flag;

const Flag *flag_get(FlagId id);
// The values that a flag takes, if they can be listed.
StringList flag_choices(Arena *arena, FlagId id);
void print_help(FILE *stream, Arena *arena);
// `shell` is one of the flag's choices.
void print_completions(FILE *stream, Arena *arena, const char *shell);
