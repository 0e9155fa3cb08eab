// client.h: reaching the daemon. A daemon that is absent, stuck, killed or of another build is never an error: the
// caller then does the work itself.
#pragma once
#include "server/cli/command.h"
#include "server/loop/channel.h"

// What the daemon is handed. Both functions start it if there is none.
typedef struct {
  const Options *options;
  StringList arguments;
  const Console *console;
} Invocation;

// Runs the loop until the daemon has accepted an editor. The caller takes the channel over; NULL if there is none.
Channel *client_join(uv_loop_t *loop, Invocation invocation);
// Prints the outcome of a check. False, with nothing printed, if the daemon did not finish it.
bool client_check(Invocation invocation, int *status);
