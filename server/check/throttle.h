// throttle.h: keeps a check within one budget of memory on any number of threads. As memory fills, the analyses that
// began last wait for the others. The two oldest never wait, so the check always ends. Results do not depend on it.
// Threads: any. A waiting thread must hold no lock.
#pragma once
#include "server/base/threads.h"

typedef struct Throttle Throttle;

// One analysis. Start with `{.throttle = throttle}`; with a NULL throttle nothing waits.
typedef struct Turn {
  Throttle *throttle;
  struct Turn *next; // began later
  uint64_t next_look;
} Turn;

Throttle *throttle_create(void);
void throttle_destroy(Throttle *throttle);
// These two return once there is room to go on.
void turn_begin(Turn *turn);
void turn_pause(Turn *turn);
// The bytes that outlast the analysis, as its report does, are outside the budget.
void turn_end(Turn *turn, size_t kept_bytes);
