// daemon.h: serves many editors and checks from one loop and one set of caches, until it has been idle for a while.
#pragma once
#include "server/cli/command.h"

// Returns the exit status.
int daemon_run(const Options *options, const Console *console);
