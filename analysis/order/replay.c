// The schedule: each warp runs until its lanes block, in turn, until all have ended or none can move.
#include "analysis/order/player.h"

#include "analysis/ir/range.h"

enum { WARPGROUP_THREADS = 128 };

static void add_queue_agent(Player *player, uint32_t thread, Queue queue) {
  if (queue == QUEUE_BULK_LOAD || player->threads[thread].queues[queue].agent) return;
  uint32_t in_block = thread % player->block_threads;
  uint32_t first = queue == QUEUE_MATRIX ? thread - in_block % WARPGROUP_THREADS : thread,
           end = queue == QUEUE_MATRIX
                     ? (uint32_t)lesser(first + WARPGROUP_THREADS, thread - in_block + player->block_threads)
                     : thread + 1;
  for (uint32_t member = first; member < end; member++)
    player->threads[member].queues[queue].agent = player->agent_count;
  player->agent_count++;
}

// True if the async proxy reads anything.
static bool number_agents(Player *player, uint32_t first_thread) {
  const WarpTrace *warp = warp_of(player, first_thread);
  bool needs_fences = false;
  for (uint32_t index = 0; index < warp->steps.count; index++) {
    const Site *site = kernel_site(player->kernel, warp->steps.items[index].instruction);
    bool is_counted =
        sync_is_of_mbarrier(site->sync) || site->sync == SYNC_NAMED_ARRIVE || site->sync == SYNC_NAMED_WAIT;
    bool is_queued = site->queue && !site->sync;
    needs_fences |= is_queued && queue_is_async_proxy(site->queue) && site->kind == ACCESS_LOAD;
    EACH_LANE(lane, is_counted || is_queued ? warp->steps.items[index].lanes : 0) {
      Action action = action_at(player, first_thread + (uint32_t)lane, index);
      if (is_counted)
        counted_barrier(player, &action);
      else
        add_queue_agent(player, action.thread, site->queue);
    }
  }
  return needs_fences;
}

static bool play_action(Player *player, const Action *action) {
  Thread *self = &player->threads[action->thread];
  const Site *site = action->site;
  QueueState *queue = &self->queues[site->queue];
  Op op = kernel_at(player->kernel, action->step->instruction)->op;
  // It may be what keeps the warps together, so each lets the others have a turn first.
  if (op == OP_OPAQUE) return player->is_past_unread && self->position == action->index;
  bool is_access = op == OP_ACCESS;
  ValueId product = player->trace->products ? player->trace->products[action->step->instruction] : 0;
  if (product) check_product(player, action, product);
  if (is_access && !site->sync && !action->operands.second) return true;
  if (is_access && site->sync)
    shadow_access(player, action, action->thread, action->index + 1);
  else if (is_access && site->queue == QUEUE_BULK_LOAD)
    VEC_PUSH(player->arena, self->bulk_loads, action->index);
  else if (is_access)
    shadow_access(player, action, site->queue ? queue->agent : action->thread,
                  site->queue ? queue->closed + 1 : action->index + 1);
  if (is_access && site->queue == QUEUE_MATRIX) {
    if (self->products.count && VEC_LAST(self->products).time == queue->closed + 1) self->products.count--;
    VEC_PUSH(player->arena, self->products, (Record){queue->agent, queue->closed + 1, action->thread, action->index});
  }
  if (is_access && !site->sync && queue->agent && is_first_lane(player, action))
    VEC_PUSH(player->arena, queue->pending, (Pending){action->step->instruction, queue->closed + 1});
  if (is_access && !site->sync) return true;
  if (!play_sync(player, action)) return false;
  if (site->sync == SYNC_DRAIN) self->queues[site->queue].last_drain = action->step->instruction;
  if (site->sync == SYNC_WAIT) self->last_wait = action->step->instruction;
  return true;
}

// The lanes that have to wait.
static uint64_t play_step(Player *player, uint32_t first_thread, uint32_t index, uint64_t lanes) {
  uint64_t blocked = 0;
  EACH_LANE(lane, lanes) {
    Action action = action_at(player, first_thread + (uint32_t)lane, index);
    blocked |= (uint64_t)!play_action(player, &action) << lane;
    --*player->steps;
  }
  return blocked;
}

// Lanes move together while they can. True if any has moved.
static bool play_warp(Player *player, uint32_t first_thread) {
  const WarpTrace *warp = warp_of(player, first_thread);
  Thread *threads = &player->threads[first_thread];
  uint64_t moving = 0;
  uint32_t next = 0; // the next step at which a lane stands
  bool has_moved = false;
  for (uint32_t index = 0; index <= warp->steps.count && !player->is_lost && *player->steps >= 0;
       index = moving ? index + 1 : next) {
    if (index == next) {
      next = UINT32_MAX;
      for (uint32_t lane = 0; lane < player->lanes; lane++) {
        moving |= (uint64_t)(threads[lane].position == index) << lane;
        if (threads[lane].position > index) next = (uint32_t)lesser(next, threads[lane].position);
      }
    }
    uint64_t stopping = moving;
    if (index < warp->steps.count)
      stopping = play_step(player, first_thread, index, moving & warp->steps.items[index].lanes);
    // The last lane to arrive may have let the others through.
    if (index < warp->steps.count && stopping && stopping != (moving & warp->steps.items[index].lanes))
      stopping = play_step(player, first_thread, index, stopping);
    EACH_LANE(lane, stopping) {
      if (threads[lane].position != index) threads[lane].blocked_since = ++player->now;
      has_moved |= threads[lane].position != index;
      threads[lane].position = index;
    }
    moving &= ~stopping;
  }
  return has_moved;
}

// A round in which a warp only arrives moves nobody, so it takes two idle ones to be sure.
static void play_until_idle(Player *player) {
  uint32_t count = player->thread_count, lanes = player->lanes;
  for (int idle_rounds = 0; idle_rounds < 2 && *player->steps >= 0; idle_rounds++) {
    for (uint32_t thread = 0; thread < count; thread += lanes) {
      if (play_warp(player, player->settings->is_reversed ? count - lanes - thread : thread)) idle_rounds = -1;
    }
  }
}

// The thread that has been blocked longest at a counted barrier other than `skipped`; UINT32_MAX if there is none.
static uint32_t longest_waiter(const Player *player, ValueId skipped) {
  uint32_t found = UINT32_MAX;
  for (uint32_t thread = 0; thread < player->thread_count; thread++) {
    const Thread *self = &player->threads[thread];
    if (self->awaited && self->awaited->agent && actor_at(player, thread, self->position).instruction != skipped &&
        (found == UINT32_MAX || self->blocked_since < player->threads[found].blocked_since))
      found = thread;
  }
  return found;
}

// Whether no thread can move, for a reason that the model is sure of.
static bool is_surely_stuck(const Player *player) {
  bool has_named = false, has_ended_warp = false;
  for (uint32_t thread = 0; thread < player->thread_count; thread++) {
    const Thread *self = &player->threads[thread];
    bool is_at_end = self->position == warp_of(player, thread)->steps.count;
    has_ended_warp |= is_at_end && thread % player->lanes == 0;
    if (is_at_end && warp_of(player, thread)->is_cut) return false;
    if (is_at_end) continue;
    Sync sync = action_at(player, thread, self->position).site->sync;
    has_named |= sync == SYNC_NAMED_WAIT;
    // Code that was not read may have initialised it, and a warp's lanes may meet in ways that are not modelled.
    if (!self->awaited || (sync_is_of_mbarrier(sync) && !self->awaited->is_initialised)) return false;
  }
  // The manual does not say whether a warp that has ended counts towards a named barrier.
  return !(has_named && has_ended_warp);
}

static void report_deadlock(Player *player) {
  uint32_t thread = longest_waiter(player, 0);
  if (thread == UINT32_MAX || !is_surely_stuck(player)) return;
  const Thread *self = &player->threads[thread];
  Action action = action_at(player, thread, self->position);
  Hazard hazard = {HAZARD_DEADLOCK, actor_at(player, thread, self->position),
                   .offset = sync_is_of_mbarrier(action.site->sync) ? action.operands.offset : action.operands.first,
                   .missing_arrivals = self->awaited->pending, .missing_bytes = self->awaited->bytes};
  uint32_t other = longest_waiter(player, hazard.later.instruction);
  if (other != UINT32_MAX) hazard.earlier = actor_at(player, other, player->threads[other].position);
  player->settings->observe(player->settings->context, &hazard);
}

static void add_surplus(Player *player, uint32_t first_thread) {
  const WarpTrace *warp = warp_of(player, first_thread);
  for (uint32_t index = 0; index < warp->steps.count; index++) {
    const Step *step = &warp->steps.items[index];
    EACH_LANE(lane, kernel_site(player->kernel, step->instruction)->sync == SYNC_INIT ? step->lanes : 0) {
      Action init = action_at(player, first_thread + (uint32_t)lane, index);
      const Barrier *barrier = counted_barrier(player, &init);
      if (barrier->pending != barrier->expected || barrier->bytes)
        player->surplus += hash_mix(hash_mix(step->instruction, (uint64_t)barrier->pending), (uint64_t)barrier->bytes);
    }
  }
}

static void finish(Player *player) {
  if (*player->steps < 0) gap_note(&player->gap, 0, "following its pipeline takes more than the budget");
  if (*player->steps < 0 || player->is_lost) return;
  for (uint32_t thread = 0; thread < player->thread_count; thread++) {
    if (has_ended(player, thread)) continue;
    if (!player->trace->gap.reason)
      player->gap =
          (Gap){"this wait may never end", actor_at(player, thread, player->threads[thread].position).instruction};
    report_deadlock(player);
    return;
  }
  for (uint32_t thread = 0; thread < player->thread_count; thread += player->lanes) add_surplus(player, thread);
  check_lifetimes(player);
}

Replay replay_trace(const Trace *trace, const ReplaySettings *settings, int64_t *steps) {
  uint32_t lanes = trace->kernel->target->lanes, block_threads = kernel_warps(trace->kernel) * lanes;
  uint32_t count = block_threads * trace->blocks;
  Arena *arena = arena_create();
  Player player = {arena,
                   trace,
                   trace->kernel,
                   settings,
                   lanes,
                   block_threads,
                   count,
                   count,
                   .threads = ARENA_ARRAY(arena, Thread, count),
                   .steps = steps,
                   .gap = trace->gap};
  bool needs_fences = false;
  for (uint32_t thread = 0; thread < count; thread += lanes) needs_fences |= number_agents(&player, thread);
  player.width = player.agent_count << needs_fences;
  Clock nothing = clock_copy(&player, NULL);
  for (uint32_t thread = 0; thread < count; thread++) player.threads[thread].known = nothing;
  shadow_create(&player);
  play_until_idle(&player);
  finish(&player);
  player.is_past_unread = trace->purpose == FOR_WITNESS && kernel_first_opaque(trace->kernel);
  if (player.is_past_unread) play_until_idle(&player);
  arena_destroy(arena);
  return (Replay){player.gap, player.surplus};
}
