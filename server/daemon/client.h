// client.h: reaching the daemon. A daemon that is absent, stuck, killed or of another build is never an error: the
// caller then does the work itself.
#pragma once
#include "server/cli/command.h"

// Starts the daemon if there is none, and hands it the command line. Returns the socket, or -1.
int client_connect(Arena *arena, const Options *options, StringList arguments, const Console *console);
// Prints the outcome of a check and closes the socket. False, with nothing printed, if the daemon did not finish.
bool client_finish_check(int socket, const Console *console, int *status);
