#include "server/loop/host.h"

#include "server/base/memory.h"
#include "server/platform/system.h"

#include <stdio.h>
#include <stdlib.h>

// More than there are processors, so that long proofs cannot keep the facts of a keystroke waiting.
enum { MAX_RUNNING_JOBS = 8 };
enum { REST_MILLISECONDS = 1000 };

void host_open(Host *host, bool remember_runs) {
  system_survive_broken_pipes(true);
  *host = (Host){.caches = caches_create(remember_runs)};
  if (uv_loop_init(&host->loop) != 0) abort();
  uv_timer_init(&host->loop, &host->rest);
  uv_unref((uv_handle_t *)&host->rest);
}

void host_run_and_close(Host *host) {
  uv_run(&host->loop, UV_RUN_DEFAULT);
  uv_close((uv_handle_t *)&host->rest, NULL);
  uv_run(&host->loop, UV_RUN_DEFAULT);
  uv_loop_close(&host->loop);
  caches_destroy(&host->caches);
}

static void work(void *context) {
  Job *job = context;
  job->run(job);
  uv_async_send(&job->finished);
}

static void start_waiting_jobs(Host *host);

// Once idle, return freed memory to the system: long-lived results fragment the heap, so malloc never would.
static void on_rest(uv_timer_t *timer) {
  (void)timer;
  system_trim_memory();
}

static void on_job_closed(uv_handle_t *handle) {
  Job *job = handle->data;
  Host *host = job->host;
  host->running--;
  job->done(job);
  start_waiting_jobs(host);
  if (!host->running) uv_timer_start(&host->rest, on_rest, REST_MILLISECONDS, 0);
}

static void on_job_finished(uv_async_t *finished) {
  Job *job = finished->data;
  uv_thread_join(&job->thread);
  uv_close((uv_handle_t *)finished, on_job_closed);
}

static void start_waiting_jobs(Host *host) {
  while (host->waiting && host->running < MAX_RUNNING_JOBS) {
    Job *job = host->waiting;
    host->waiting = job->next;
    host->running++;
    uv_async_init(&host->loop, &job->finished, on_job_finished);
    job->finished.data = job;
    if (thread_start(&job->thread, work, job)) continue;
    fputs("lanewise: cannot start a thread\n", stderr);
    abort();
  }
}

void host_start_job(Host *host, Job *job) {
  Job **last = &host->waiting;
  while (*last) last = &(*last)->next;
  job->host = host;
  *last = job;
  uv_timer_stop(&host->rest);
  start_waiting_jobs(host);
}

static void free_handle(uv_handle_t *handle) { free(handle); }
void handle_discard(void *handle) { uv_close(handle, free_handle); }

uv_timer_t *host_new_timer(Host *host, void *context) {
  uv_timer_t *timer = checked_calloc(sizeof *timer);
  uv_timer_init(&host->loop, timer);
  timer->data = context;
  return timer;
}
