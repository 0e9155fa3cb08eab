// threads.h: threads with the stack that the analysis needs, and counting references across them.
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <uv.h>

// False if the system has no thread to give.
bool thread_start(uv_thread_t *thread, void (*run)(void *context), void *context);
enum { MAX_WORKERS = 256 };
typedef void Work(void *context, uint32_t index);
// Calls `work` for each index below `count`, on at most `jobs` threads, and returns when all calls have.
// The caller is one of the threads.
void parallel_for(uint32_t count, uint32_t jobs, Work *work, void *context);
uint32_t processor_count(void);

// How many owners an object has beyond its first, so a zeroed one has one.
typedef atomic_uint Owners;
static inline void owners_add(Owners *owners) { atomic_fetch_add(owners, 1); }
// True for the last owner, who must free the object.
static inline bool owners_leave(Owners *owners) { return atomic_fetch_sub(owners, 1) == 0; }
