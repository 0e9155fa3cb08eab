// connection.h: one client of the daemon, from its greeting to its end. Each has its own text and settings.
// Threads: the loop's.
#pragma once
#include "server/daemon/address.h"
#include "server/loop/host.h"

typedef struct {
  Host *host;
  const char *build;
  void (*on_vacated)(void *context); // the last client has left
  void *context;
  struct Connection *first;
} Connections;

// Takes the pipe, which pipe_create made.
void connection_open(Connections *connections, uv_pipe_t *pipe);
void connections_end_all(Connections *connections);
