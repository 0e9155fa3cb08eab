#include "server/base/threads.h"

#include "analysis/analysis.h"

bool thread_start(uv_thread_t *thread, void (*run)(void *context), void *context) {
  uv_thread_options_t options = {.flags = UV_THREAD_HAS_STACK_SIZE, .stack_size = 2 * (size_t)ANALYSIS_STACK_BYTES};
  return uv_thread_create_ex(thread, &options, run, context) == 0;
}

typedef struct {
  atomic_uint next;
  uint32_t count;
  Work *work;
  void *context;
} Loop;

static void take_turns(void *context) {
  Loop *loop = context;

  for (uint32_t index = loop->next++; index < loop->count; index = loop->next++) loop->work(loop->context, index);
}

void parallel_for(uint32_t count, uint32_t jobs, Work *work, void *context) {
  Loop loop = {.count = count, .work = work, .context = context};
  uv_thread_t threads[MAX_WORKERS];
  uint32_t started = 0;
  while (started + 1 < jobs && started + 1 < count && started + 1 < MAX_WORKERS &&
         thread_start(&threads[started], take_turns, &loop))
    started++;
  take_turns(&loop);
  while (started) uv_thread_join(&threads[--started]);
}

uint32_t processor_count(void) { return uv_available_parallelism(); }
