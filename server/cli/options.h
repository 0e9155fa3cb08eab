// options.h: the command line, parsed.
// Memory:  it lives in `arena` and borrows the arguments.
// Threads: any.
#pragma once
#include "server/cli/flags.h"
#include "server/report/format.h"

typedef struct {
  const char *given[FLAG_COUNT]; // the last value of each flag; empty for a switch, NULL if absent
  FlagId mode;
  StringList paths; // absolute, like all those below
  Settings settings;
  ConfigChoice config;
  const Format *format;
  Shard shard;
  uint32_t jobs, client_process, idle_seconds;
} Options;

// Paths are taken from `folder`. Returns what is wrong, or NULL.
const char *options_parse(Arena *arena, StringList arguments, const char *folder, Options *options);
// Whether the daemon can do this for a client. It neither reads a client's input nor writes files.
bool options_suit_daemon(const Options *options);
