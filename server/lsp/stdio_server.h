// stdio_server.h: the language server on standard input and output.
#pragma once
#include "server/cli/options.h"

// With `daemon`, a socket on which the daemon has accepted this editor, it only passes messages along, and takes over
// if the daemon goes away. Otherwise `daemon` is -1. Returns the exit status.
int stdio_server_run(const Options *options, int daemon);
