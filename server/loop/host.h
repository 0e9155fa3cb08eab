// host.h: what all the clients of one process share: the loop, the caches, and threads for slow work.
// The loop owns all state. A job gets what it needs before it starts, and hands its result back on the loop.
#pragma once
#include "server/check/caches.h"

typedef struct Job {
  void (*run)(struct Job *job);  // on a thread with the analysis's stack
  void (*done)(struct Job *job); // on the loop, even if cancelled; may free the job
  atomic_bool cancelled;
  struct Host *host;
  struct Job *next;
  uv_thread_t thread;
  uv_async_t finished;
} Job;

typedef struct Host {
  uv_loop_t loop;
  uv_timer_t rest; // runs while no job does
  Caches caches;
  uint32_t running;
  Job *waiting;
} Host;

void host_open(Host *host, bool remember_runs);
// Runs the loop until every handle is closed and every job is done, then frees all.
void host_run_and_close(Host *host);
void host_start_job(Host *host, Job *job);
// Closes a handle that was allocated on its own, and frees it.
void handle_discard(void *handle);
// A timer for handle_discard, with `context` as its data.
uv_timer_t *host_new_timer(Host *host, void *context);
