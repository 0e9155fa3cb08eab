// command.h: --check and --facts, from parsed options to a printed report and an exit status.
// It uses none of the process's own state, so the daemon can run it for a client.
// Threads: any with the analysis's stack.
#pragma once
#include "server/base/file.h"
#include "server/cli/options.h"

enum { EXIT_CLEAN, EXIT_FINDINGS, EXIT_TROUBLE };

typedef struct {
  const char *folder; // the working one
  FILE *output, *errors;
  Contents input; // for --stdin-filename
  bool colour;
  const atomic_bool *cancelled;                                   // may be NULL
  void (*progress)(void *context, uint32_t done, uint32_t total); // may be NULL; 0 of 0 once it is all done
  void *context;
} Console;

int command_run(const Options *options, const Console *console, Caches *caches);
// Prints one line of trouble, naming files from the working folder, and returns EXIT_TROUBLE.
int console_complain(const Console *console, const char *message);
