#include "server/cli/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <uv.h>

enum { QUIET_NANOSECONDS = 300 * 1000 * 1000, UPDATE_NANOSECONDS = 100 * 1000 * 1000 };

void progress_start(Progress *progress) {
  progress->next_update = uv_hrtime() + QUIET_NANOSECONDS;
  progress->shown = false;
}

void progress_update(void *progress, uint32_t done, uint32_t total) {
  Progress *state = progress;
  if (!total) {
    if (state->shown) fputs("\r\033[K", stderr);
  } else if (uv_hrtime() >= state->next_update) {
    state->next_update = uv_hrtime() + UPDATE_NANOSECONDS;
    state->shown = true;
    fprintf(stderr, "\rChecking: %u of %u files\033[K", done, total);
  }
}
