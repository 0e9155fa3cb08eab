// fixing.h: --fix and --diff. Files are fixed one after another in memory, each on top of those before it.
#pragma once
#include "server/cli/command.h"

// Writes the fixed files, or prints their diff, and says what was fixed and refused. Returns the exit status of that.
// `request` gets a workspace with the fixed text in place of its own, which is destroyed, and *results follow it.
int fixing_run(Arena *arena, const Console *console, const Options *options, CheckRequest *request, Results **results);
