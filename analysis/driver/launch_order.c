#include "analysis/driver/launch_order.h"

#include <stdlib.h>

typedef struct {
  const Launch *launch;
  int64_t threads, shared_bytes; // 0 where they are not known
  uint32_t position;
} Sized;

static int64_t constant_or_zero(const Launch *launch, ValueId id) {
  int64_t value = 0;
  return graph_is_constant(&launch->graph, id, &value) ? value : 0;
}

static int by_size(const void *left, const void *right) {
  const Sized *a = left, *b = right;
  if (a->threads != b->threads) return a->threads < b->threads ? -1 : 1;
  if (a->shared_bytes != b->shared_bytes) return a->shared_bytes < b->shared_bytes ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

// The smallest, the largest, and then by halving, so that any few are spread out.
static LaunchList extremes_first(Arena *arena, LaunchList launches) {
  if (launches.count < 3) return launches;
  Sized *sorted = ARENA_ARRAY(arena, Sized, launches.count);
  for (uint32_t i = 0; i < launches.count; i++) {
    const Launch *launch = launches.items[i];
    sorted[i] = (Sized){launch, 1, constant_or_zero(launch, launch->shared_bytes), i};
    for (int axis = 0; axis < 3; axis++) sorted[i].threads *= constant_or_zero(launch, launch->block[axis]) & 0xffff;
  }
  qsort(sorted, launches.count, sizeof *sorted, by_size);
  LaunchList ordered = {0};
  uint32_t last = launches.count - 1;
  VEC_PUSH(arena, ordered, sorted[0].launch);
  VEC_PUSH(arena, ordered, sorted[last].launch);
  for (uint32_t step = 1U << (31 - __builtin_clz(last)); step; step /= 2) {
    for (uint32_t i = step; i < last; i += 2 * step) VEC_PUSH(arena, ordered, sorted[i].launch);
  }
  return ordered;
}

LaunchList order_launches(Arena *arena, LaunchList launches) {
  VEC(LaunchList) instances = {0}, rounds = {0};
  Map numbers = {0};
  VEC_EACH (launch, launches) {
    if (!map_get(&numbers, map_key((*launch)->kernel))) {
      VEC_PUSH(arena, instances, (LaunchList){0});
      map_put_number(arena, &numbers, map_key((*launch)->kernel), instances.count);
    }
    VEC_PUSH(arena, instances.items[map_get_number(&numbers, map_key((*launch)->kernel)) - 1], *launch);
  }
  VEC_EACH (instance, instances) {
    LaunchList own = extremes_first(arena, *instance);
    for (uint32_t round = 0; round < own.count; round++) {
      if (round == rounds.count) VEC_PUSH(arena, rounds, (LaunchList){0});
      VEC_PUSH(arena, rounds.items[round], own.items[round]);
    }
  }
  LaunchList ordered = {0};
  VEC_EACH (round, rounds) {
    LaunchList spread = extremes_first(arena, *round);
    VEC_EACH (launch, spread) VEC_PUSH(arena, ordered, *launch);
  }
  return ordered;
}
