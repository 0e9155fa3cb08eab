// progress.h: a line on standard error that counts the files of a long run, and is wiped at its end.
#pragma once
#include <stdatomic.h>
#include <stdint.h>

typedef struct {
  _Atomic uint64_t next_update; // on uv_hrtime's clock
  atomic_bool shown;
} Progress;

void progress_start(Progress *progress);
// Fits Console.progress; any thread.
void progress_update(void *progress, uint32_t done, uint32_t total);
