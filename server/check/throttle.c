#include "server/check/throttle.h"

#include "server/base/memory.h"
#include "server/platform/system.h"

// An analysis may take about RESERVE_BYTES more before its next pause, so each that is ahead counts for that much.
enum { BUDGET_BYTES = 448 << 20, RESERVE_BYTES = 20 << 20, NEVER_WAITING = 2 };
enum { LOOK_NANOSECONDS = 1000 * 1000, WAIT_NANOSECONDS = 50 * 1000 * 1000 };

struct Throttle {
  uv_mutex_t lock; // guards all below
  uv_cond_t turn_ended;
  Turn *oldest;
  size_t outside_bytes; // what the process held before, and the reports so far
  uint32_t waiting;
};

static size_t resident_bytes(void) {
  size_t bytes = 0;
  return uv_resident_set_memory(&bytes) == 0 ? bytes : 0;
}

Throttle *throttle_create(void) {
  Throttle *throttle = checked_calloc(sizeof *throttle);
  uv_mutex_init(&throttle->lock);
  uv_cond_init(&throttle->turn_ended);
  throttle->outside_bytes = resident_bytes();
  return throttle;
}

void throttle_destroy(Throttle *throttle) {
  if (!throttle) return;
  uv_cond_destroy(&throttle->turn_ended);
  uv_mutex_destroy(&throttle->lock);
  free(throttle);
}

static bool has_room(const Throttle *throttle, const Turn *turn) {
  size_t ahead = 0;
  for (const Turn *other = throttle->oldest; other != turn; other = other->next) ahead++;
  return ahead < NEVER_WAITING || resident_bytes() + ahead * RESERVE_BYTES < throttle->outside_bytes + BUDGET_BYTES;
}

void turn_pause(Turn *turn) {
  Throttle *throttle = turn->throttle;
  if (!throttle || uv_hrtime() < turn->next_look) return;
  uv_mutex_lock(&throttle->lock);
  throttle->waiting++;
  while (!has_room(throttle, turn)) uv_cond_timedwait(&throttle->turn_ended, &throttle->lock, WAIT_NANOSECONDS);
  throttle->waiting--;
  uv_mutex_unlock(&throttle->lock);
  turn->next_look = uv_hrtime() + LOOK_NANOSECONDS;
}

static Turn **link_to(Throttle *throttle, const Turn *turn) {
  Turn **link = &throttle->oldest;
  while (*link != turn) link = &(*link)->next;
  return link;
}

void turn_begin(Turn *turn) {
  if (!turn->throttle) return;
  uv_mutex_lock(&turn->throttle->lock);
  *link_to(turn->throttle, NULL) = turn;
  uv_mutex_unlock(&turn->throttle->lock);
  turn_pause(turn);
}

void turn_end(Turn *turn, size_t kept_bytes) {
  Throttle *throttle = turn->throttle;
  if (!throttle) return;
  uv_mutex_lock(&throttle->lock);
  *link_to(throttle, turn) = turn->next;
  throttle->outside_bytes += kept_bytes;
  bool is_short = throttle->waiting && resident_bytes() > throttle->outside_bytes + BUDGET_BYTES / 2;
  uv_mutex_unlock(&throttle->lock);
  // malloc keeps what a thread has freed for that thread alone.
  if (is_short) system_trim_memory();
  uv_cond_broadcast(&throttle->turn_ended);
}
