// What each kind of barrier and wait does, and the checks that make its phases the same under every schedule:
// an arrival follows the end of the phase before its own, and a wait lies between the ends of its phase's neighbours.
#include "analysis/order/player.h"

#include "analysis/ir/range.h"

enum { WARPGROUP_WARPS = 4, NAMED_BARRIERS = 16 };
enum { FIRST_TILE_BARRIER = 64 }; // the prelude gives such ids to tiles of several warps
typedef enum { KIND_MEMORY, KIND_NAMED, KIND_WARP, KIND_BLOCK, KIND_CLUSTER } BarrierKind;

static const char unsettled[] = "which phase of the barrier this meets may depend on the schedule";

static Barrier *barrier_at(Player *player, BarrierKind kind, uint32_t owner, uint64_t number) {
  uint64_t key = hash_mix((uint64_t)owner << 8 | kind, number);
  Barrier *barrier = map_get(&player->barriers, key);
  if (!barrier) map_put(player->arena, &player->barriers, key, barrier = ARENA_NEW(player->arena, Barrier));
  if (player->width && !barrier->gathered) {
    barrier->gathered = clock_copy(player, NULL);
    barrier->arrivals = ARENA_ARRAY(player->arena, uint32_t, player->thread_count);
  }
  return barrier;
}

Barrier *counted_barrier(Player *player, const Action *action) {
  int64_t offset = action->operands.offset;
  Barrier *barrier =
      sync_is_of_mbarrier(action->site->sync)
          ? barrier_at(player, KIND_MEMORY, block_of(player, action->thread, offset),
                       (uint64_t)kernel_object(player->kernel, action->step->instruction)->storage << 32 |
                           (uint64_t)offset_in_block(offset))
          : barrier_at(player, KIND_NAMED, action->thread / player->block_threads, (uint32_t)action->operands.first);
  if (!barrier->agent) barrier->agent = player->agent_count++;
  return barrier;
}

static void give_up(Player *player, const Action *action, const char *reason) {
  gap_note(&player->gap, action->step->instruction, reason);
  player->is_lost = true;
}

// A product is complete only once each warp has issued it, and so has passed all that comes before it.
static bool precedes_product(const Player *player, const Barrier *barrier, const Passage *passage) {
  const Thread *first = &player->threads[passage->first_thread];
  for (uint32_t i = first->products.count; i-- > 0 && first->products.items[i].step >= passage->time;) {
    if (barrier->gathered[first->products.items[i].agent] >= first->products.items[i].time) return true;
  }
  return false;
}

static void end_phase(Player *player, Barrier *barrier) {
  // One lane stands for its warp: all the lanes of a producer often wait, though only one goes on to signal.
  VEC_EACH (passage, barrier->must_precede) {
    bool precedes = precedes_product(player, barrier, passage);
    EACH_LANE(lane, passage->lanes) precedes |= barrier->gathered[passage->first_thread + lane] >= passage->time;
    if (!precedes) gap_note(&player->gap, passage->instruction, unsettled);
  }
  barrier->must_precede.count = 0;
  barrier->phase++;
  barrier->pending = barrier->expected;
  if (barrier->agent) barrier->gathered[barrier->agent] = barrier->phase;
  VEC_PUSH(player->arena, barrier->released, clock_copy(player, barrier->gathered));
}

static void require_before_end(Player *player, Barrier *barrier, const Action *action) {
  uint32_t lane = action->thread % player->lanes;
  Passage passage = {action->thread - lane, action->index + 1, 0, action->step->instruction};
  if (!barrier->must_precede.count || VEC_LAST(barrier->must_precede).first_thread != passage.first_thread ||
      VEC_LAST(barrier->must_precede).time != passage.time)
    VEC_PUSH(player->arena, barrier->must_precede, passage);
  VEC_LAST(barrier->must_precede).lanes |= (uint64_t)1 << lane;
}

static void require_after_phase(Player *player, const Barrier *barrier, const Action *action, uint32_t phase) {
  if (phase > barrier->first_phase && !thread_knows(player, action->thread, barrier->agent, phase))
    gap_note(&player->gap, action->step->instruction, unsettled);
}

static void note_source(Player *player, Barrier *barrier, const Action *action) {
  VEC_EACH (source, barrier->sources) {
    if (*source == action->step->instruction) return;
  }
  VEC_PUSH(player->arena, barrier->sources, action->step->instruction);
}

static void note_wait(Player *player, const Action *action, ValueId source) {
  if (player->settings->observe_wait && is_first_lane(player, action))
    player->settings->observe_wait(player->settings->context, action->step->instruction, source);
}

static void arrive(Player *player, Barrier *barrier, const Action *action) {
  thread_release(player, action->thread, action->index + 1, barrier);
  barrier->arrivals[action->thread] = barrier->phase + 1;
}

static void release_other_lanes(Player *player, Barrier *barrier, const Action *action) {
  uint32_t first = action->thread / player->lanes * player->lanes;
  if (!player->settings->joins_lanes || !is_first_lane(player, action)) return;
  for (uint32_t thread = first; thread < first + player->lanes; thread++) {
    const Thread *other = &player->threads[thread];
    thread_release(player, thread, other->awaited ? (uint32_t)lesser(other->position, action->index) : action->index,
                   barrier);
  }
}

static bool pass(Player *player, Barrier *barrier, const Action *action, uint32_t phase) {
  Thread *self = &player->threads[action->thread];
  self->awaited = barrier->phase < phase ? barrier : NULL;
  if (self->awaited) return false;
  if (phase > barrier->first_phase) thread_acquire(player, action->thread, barrier->released.items[phase - 1]);
  for (uint32_t i = 0; phase > barrier->first_phase && i < barrier->sources.count; i++)
    note_wait(player, action, barrier->sources.items[i]);
  self->has_arrived = false;
  return true;
}

// Ends the phase of a barrier for the threads from `first` on, once all that are still alive have arrived.
static void settle_members(Player *player, Barrier *barrier, uint32_t first, uint32_t count, uint64_t lanes) {
  for (uint32_t thread = first + count; thread-- > first; --*player->steps) {
    if (lanes >> thread % player->lanes & 1 && barrier->arrivals[thread] <= barrier->phase &&
        !has_ended(player, thread))
      return;
  }
  for (uint32_t thread = first; thread < first + count; thread++) {
    if (lanes >> thread % player->lanes & 1 && has_ended(player, thread))
      thread_release(player, thread, player->threads[thread].position, barrier);
  }
  end_phase(player, barrier);
}

static bool is_last_lane(const Player *player, const Action *action) {
  return action->step->lanes >> action->thread % player->lanes == 1;
}

static bool await_members(Player *player, Barrier *barrier, const Action *action, uint32_t count, uint64_t lanes) {
  // One look for each warp is enough, since a warp that waits is tried again until nothing moves.
  if (barrier->arrivals[action->thread] > barrier->phase && is_last_lane(player, action))
    settle_members(player, barrier, action->thread / count * count, count, lanes);
  return pass(player, barrier, action, barrier->arrivals[action->thread]);
}

static bool play_plain_barrier(Player *player, const Action *action) {
  Scope scope = action->site->scope;
  if (!(action->site->fences & FENCE_SHARED) && player->trace->purpose == FOR_PROOF) return true;
  uint32_t count = scope == SCOPE_WARP    ? player->lanes
                   : scope == SCOPE_BLOCK ? player->block_threads
                                          : player->thread_count;
  uint64_t lanes = scope == SCOPE_WARP ? (uint64_t)(int64_t)action->operands.first : UINT64_MAX;
  Barrier *barrier =
      barrier_at(player, scope == SCOPE_WARP ? KIND_WARP : KIND_BLOCK, action->thread / count << 2 | scope, lanes);
  if (!player->threads[action->thread].has_arrived) arrive(player, barrier, action);
  player->threads[action->thread].has_arrived = true;
  return await_members(player, barrier, action, count, lanes);
}

static void arrive_at_cluster(Player *player, const Action *action) {
  Barrier *barrier = barrier_at(player, KIND_CLUSTER, 0, 0);
  if (barrier->arrivals[action->thread] > barrier->phase)
    give_up(player, action, "a thread arrives twice before it waits");
  bool is_relaxed = action->operands.first && player->trace->purpose == FOR_PROOF;
  // Even a relaxed arrival shows that the block has started.
  thread_release(player, action->thread, is_relaxed ? player->threads[action->thread].fenced : action->index + 1,
                 barrier);
  barrier->arrivals[action->thread] = barrier->phase + 1;
}

static bool wait_for_cluster(Player *player, const Action *action) {
  Barrier *barrier = barrier_at(player, KIND_CLUSTER, 0, 0);
  if (!await_members(player, barrier, action, player->thread_count, UINT64_MAX)) return false;
  if (barrier->arrivals[action->thread]) player->threads[action->thread].met_blocks = UINT32_MAX;
  return true;
}

static void arrive_by_name(Player *player, Barrier *barrier, const Action *action) {
  uint32_t in_block = action->thread % player->block_threads, lane = in_block % player->lanes;
  int64_t present = lesser(kernel_threads(player->kernel) - (in_block - lane), player->lanes),
          count = action->operands.second;
  if (barrier->pending == barrier->expected) barrier->pending = barrier->expected = count;
  if (__builtin_popcountll(action->step->lanes) != present || count <= 0 || count % player->lanes ||
      count != barrier->expected || barrier->arrivals[action->thread] > barrier->phase ||
      ((uint32_t)action->operands.first >= NAMED_BARRIERS && action->operands.first < FIRST_TILE_BARRIER))
    give_up(player, action, "a named barrier needs whole warps, each once, that agree on the count");
  if (action->operands.first == 0)
    gap_note(&player->gap, action->step->instruction, "`__syncthreads` uses barrier 0 too");
  require_after_phase(player, barrier, action, barrier->phase);
  arrive(player, barrier, action);
  note_source(player, barrier, action);
  barrier->pending -= lane ? 1 : 1 + player->lanes - present;
  if (!barrier->pending) end_phase(player, barrier);
}

static bool play_named(Player *player, const Action *action) {
  Barrier *barrier = counted_barrier(player, action);
  Thread *self = &player->threads[action->thread];
  if (!self->has_arrived) arrive_by_name(player, barrier, action);
  self->has_arrived = action->site->sync == SYNC_NAMED_WAIT;
  return !self->has_arrived || pass(player, barrier, action, barrier->arrivals[action->thread]);
}

static void signal_completion(Player *player, Barrier *barrier, const Action *action) {
  Thread *self = &player->threads[action->thread];
  QueueState *queue = &self->queues[action->site->queue];
  if (queue->agent) barrier->gathered[queue->agent] = ++queue->closed;
  if (action->site->queue != QUEUE_BULK_LOAD) return;
  VEC_EACH (index, self->bulk_loads) {
    Action load = action_at(player, action->thread, *index);
    shadow_access(player, &load, barrier->agent, barrier->phase + 1);
  }
  self->bulk_loads.count = 0;
}

// Copies complete as early as they can. The checks show that later would give the same phases.
static void contribute(Player *player, Barrier *barrier, const Action *action) {
  int64_t count = action->operands.first, bytes = action->operands.second;
  bool is_signal = action->site->sync == SYNC_SIGNAL;
  require_after_phase(player, barrier, action, barrier->phase);
  note_source(player, barrier, action);
  if (is_signal) signal_completion(player, barrier, action);
  // A copy ends after it starts, so its end also tells of all that its thread had waited for. Production code also
  // counts on what that had fenced, which is not promised.
  if (is_signal && bytes)
    thread_release(player, action->thread,
                   player->trace->purpose == FOR_WITNESS ? player->threads[action->thread].fenced : 0, barrier);
  if (count) {
    arrive(player, barrier, action);
    release_other_lanes(player, barrier, action);
  } else if (!is_signal || !bytes) {
    require_before_end(player, barrier, action); // it only delays the phase, so an arrival must follow it
  }
  barrier->bytes += is_signal ? -bytes : bytes;
  barrier->pending -= count;
  if (barrier->pending < 0 || count < 0) give_up(player, action, "the barrier gets more arrivals than it counts");
  if (!barrier->pending && !barrier->bytes) end_phase(player, barrier);
}

static bool wait_for_phase(Player *player, Barrier *barrier, const Action *action) {
  int32_t parity = action->operands.first;
  uint32_t phase = barrier->phase + ((barrier->phase - barrier->first_phase) % 2 == (parity & 1));
  if (parity == PARITY_OF_OWN_ARRIVAL) phase = barrier->arrivals[action->thread];
  if (parity == PARITY_OF_OWN_ARRIVAL && !phase) give_up(player, action, "it waits with another thread's token");
  if (phase <= barrier->phase && phase) require_after_phase(player, barrier, action, phase - 1);
  if (!pass(player, barrier, action, phase)) return false;
  if (phase < barrier->phase) gap_note(&player->gap, action->step->instruction, unsettled);
  require_before_end(player, barrier, action);
  return true;
}

static bool play_mbarrier(Player *player, const Action *action) {
  Barrier *barrier = counted_barrier(player, action);
  Sync sync = action->site->sync;
  if (!barrier->is_initialised && sync != SYNC_INIT) {
    player->threads[action->thread].awaited = barrier;
    return false;
  }
  if (sync == SYNC_WAIT && !wait_for_phase(player, barrier, action)) return false;
  player->threads[action->thread].awaited = NULL;
  if (sync == SYNC_INIT) {
    barrier->is_initialised = true;
    barrier->first_phase = barrier->phase;
    barrier->pending = barrier->expected = action->operands.first;
    barrier->bytes = barrier->must_precede.count = 0;
  } else if (sync == SYNC_POLL) {
    gap_note(&player->gap, action->step->instruction, "what follows a successful test of the barrier is not followed");
  } else if (sync != SYNC_WAIT) {
    contribute(player, barrier, action);
  }
  return true;
}

// A warpgroup multiplies together, so no warp's group is complete before all four have issued theirs.
static bool warpgroup_has_committed(const Player *player, uint32_t thread, uint32_t group) {
  uint32_t size = WARPGROUP_WARPS * player->lanes, in_block = thread % player->block_threads;
  uint32_t first = thread - in_block % size, end = thread - in_block + player->block_threads;
  for (uint32_t other = first; other < first + size && other < end; other += player->lanes) {
    if (player->threads[other].queues[QUEUE_MATRIX].closed < group && !has_ended(player, other)) return false;
  }
  return true;
}

static bool drain(Player *player, const Action *action) {
  QueueState *queue = &player->threads[action->thread].queues[action->site->queue];
  uint32_t left = (uint32_t)greater(action->operands.first, 0);
  uint32_t group = queue->commits.count > left ? queue->commits.items[queue->commits.count - 1 - left] : 0;
  if (action->site->queue == QUEUE_MATRIX && !warpgroup_has_committed(player, action->thread, group)) return false;
  queue->done = (uint32_t)greater(queue->done, group);
  uint32_t kept = 0;
  VEC_EACH (each, queue->pending) {
    if (each->group <= group)
      note_wait(player, action, each->instruction);
    else
      queue->pending.items[kept++] = *each;
  }
  queue->pending.count = kept;
  return true;
}

bool play_sync(Player *player, const Action *action) {
  Thread *self = &player->threads[action->thread];
  QueueState *queue = &self->queues[action->site->queue];
  switch (action->site->sync) {
  case SYNC_NONE: return play_plain_barrier(player, action);
  case SYNC_FENCE: self->fenced = action->index + 1; return true;
  case SYNC_PROXY_FENCE: thread_fence_proxy(player, action->thread, action->index + 1); return true;
  case SYNC_COMMIT: VEC_PUSH(player->arena, queue->commits, ++queue->closed); return true;
  case SYNC_DRAIN: return drain(player, action);
  case SYNC_NAMED_ARRIVE:
  case SYNC_NAMED_WAIT: return play_named(player, action);
  case SYNC_CLUSTER_ARRIVE: arrive_at_cluster(player, action); return true;
  case SYNC_CLUSTER_WAIT: return wait_for_cluster(player, action);
  default: return !sync_is_of_mbarrier(action->site->sync) || play_mbarrier(player, action);
  }
}
