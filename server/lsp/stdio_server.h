// stdio_server.h: the language server on standard input and output.
#pragma once
#include "server/cli/options.h"
#include "server/loop/channel.h"
#include "server/loop/host.h"

// With `daemon`, a channel on which the daemon has accepted this editor, it only passes messages along, and takes over
// if the daemon goes away. Runs and closes the host, and returns the exit status.
int stdio_server_run(Host *host, const Options *options, Channel *daemon);
