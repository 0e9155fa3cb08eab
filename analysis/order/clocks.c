// Vector clocks. A thread's own entries are kept beside its clock, so that a warp's lanes can share one.
#include "analysis/order/player.h"

#include "analysis/ir/range.h"

enum { ENTRIES_PER_STEP = 4 };

static void raise_to(uint32_t *entry, uint32_t time) { *entry = *entry < time ? time : *entry; }

static void join_into(Player *player, uint32_t *target, Clock source, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) raise_to(&target[i], source[i]);
  *player->steps -= count / ENTRIES_PER_STEP / 2;
}

uint32_t *clock_copy(Player *player, Clock clock) {
  *player->steps -= player->width / ENTRIES_PER_STEP;
  return clock ? arena_copy(player->arena, clock, player->width, sizeof *clock)
               : ARENA_ARRAY(player->arena, uint32_t, player->width);
}

bool thread_knows(const Player *player, uint32_t thread, uint32_t agent, uint32_t time) {
  const Thread *self = &player->threads[thread];
  if (agent == thread || self->known[agent] >= time) return true;
  for (Queue queue = QUEUE_COPY; agent >= player->thread_count && queue < QUEUE_COUNT; queue++) {
    if (self->queues[queue].agent == agent) return self->queues[queue].done >= time;
  }
  return false;
}

bool thread_knows_fenced(const Player *player, uint32_t thread, uint32_t agent, uint32_t time) {
  const Thread *self = &player->threads[thread];
  return self->known[player->agent_count + agent] >= time || (agent == thread && self->proxy_fenced >= time) ||
         (agent >= player->thread_count && agent == self->queues[QUEUE_COPY].agent &&
          self->proxy_fenced_copies >= time);
}

static bool includes(const Player *player, Clock clock, Clock other) {
  uint32_t is_behind = 0;
  for (uint32_t i = 0; i < player->width; i++) is_behind |= clock[i] < other[i];
  return !is_behind;
}

void thread_acquire(Player *player, uint32_t thread, Clock clock) {
  Clock *known = &player->threads[thread].known;
  uint64_t key = hash_mix(map_key(*known), map_key(clock));
  Clock joined = map_get(&player->joins, key);
  if (!joined && includes(player, clock, *known)) joined = clock;
  if (!joined) {
    uint32_t *both = clock_copy(player, clock);
    join_into(player, both, *known, player->width);
    joined = both;
  }
  map_put(player->arena, &player->joins, key, joined);
  *known = joined;
}

void thread_release(Player *player, uint32_t thread, uint32_t time, Barrier *barrier) {
  const Thread *self = &player->threads[thread];
  uint32_t *gathered = barrier->gathered;
  if (barrier->last_gathered != self->known) join_into(player, gathered, self->known, player->width);
  barrier->last_gathered = self->known;
  raise_to(&gathered[thread], time);
  for (Queue queue = QUEUE_COPY; queue < QUEUE_COUNT; queue++) {
    if (self->queues[queue].agent) raise_to(&gathered[self->queues[queue].agent], self->queues[queue].done);
  }
  if (player->width == player->agent_count) return;
  uint32_t *fenced = gathered + player->agent_count, copies = self->queues[QUEUE_COPY].agent;
  raise_to(&fenced[thread], (uint32_t)lesser(self->proxy_fenced, time));
  if (copies) raise_to(&fenced[copies], self->proxy_fenced_copies);
}

void thread_fence_proxy(Player *player, uint32_t thread, uint32_t time) {
  Thread *self = &player->threads[thread];
  if (player->width == player->agent_count) return;
  self->proxy_fenced = time;
  self->proxy_fenced_copies = self->queues[QUEUE_COPY].done;
  uint64_t key = hash_mix(map_key(self->known), 0);
  uint32_t *fenced = map_get(&player->joins, key);
  if (!fenced) {
    fenced = clock_copy(player, self->known);
    join_into(player, fenced + player->agent_count, self->known, player->agent_count);
    map_put(player->arena, &player->joins, key, fenced);
  }
  self->known = fenced;
}
