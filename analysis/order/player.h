// player.h: the state of a replay, for the files of this folder only.
#pragma once
#include "analysis/order/replay.h"

#include <assert.h>

// For each agent, the time up to which all that it did is known to be complete. An agent is a thread, whose time is
// its step; a queue, whose time is its group; or a barrier, whose time is its phase. Where the async proxy is used, a
// second half says the same of what a proxy fence has followed. Threads share a clock until their knowledge differs.
typedef const uint32_t *Clock;

typedef struct {
  ValueId instruction;
  uint32_t group;
} Pending;

typedef struct {
  uint32_t agent;        // 0 if it never holds an access
  uint32_t closed, done; // how many groups; what is issued joins the next
  ValueId last_drain;
  VEC(Pending) pending;  // that no drain has covered; only of the first lane of a step
  VEC(uint32_t) commits; // the groups that a commit closed, rather than a signal
} QueueState;

// An access that later ones may conflict with.
typedef struct {
  uint32_t agent, time, thread, step;
} Record;

typedef struct Barrier Barrier;

typedef struct {
  Clock known;
  uint32_t position;             // of its next step
  uint32_t fenced, proxy_fenced; // its own time at its last fence of each kind
  uint32_t proxy_fenced_copies;
  QueueState queues[QUEUE_COUNT];
  VEC(uint32_t) bulk_loads; // the steps that its next signal completes
  VEC(Record) products;     // the last that it issued in each group, with that group as its time
  Barrier *awaited;         // while it is blocked
  uint64_t blocked_since;
  bool has_arrived;    // in the step that it is blocked in
  uint32_t met_blocks; // a bit for each that it knows to have started
  ValueId last_wait;
} Thread;

// Some lanes of a warp, at a step.
typedef struct {
  uint32_t first_thread, time;
  uint64_t lanes;
  ValueId instruction;
} Passage;

struct Barrier {
  uint32_t agent;
  bool is_initialised;
  uint32_t phase, first_phase; // how many have ended; how many had when it was initialised
  int64_t expected, pending, bytes;
  uint32_t *gathered; // what the arrivals of this phase have released
  Clock last_gathered;
  VEC(Clock) released;       // by phase
  uint32_t *arrivals;        // by thread: the phase of its last, plus 1
  ValueList sources;         // the instructions that have arrived at it
  VEC(Passage) must_precede; // the end of this phase, under every schedule
};

typedef VEC(Record) RecordList;

// Bytes that every access takes whole or not at all.
typedef struct {
  RecordList reads, writes; // since the last plain write; the second holds that one, and atomics
} Cell;

typedef struct {
  uint32_t bytes, cell_count;
  uint32_t *cell_of, *starts; // by byte; by cell
  Cell *cells;                // block by block
} Shadow;

typedef struct {
  Record record;
  uint32_t block;
  int64_t offset;
} RemoteAccess;

typedef struct {
  Arena *arena;
  const Trace *trace;
  const Kernel *kernel;
  const ReplaySettings *settings;
  uint32_t lanes, block_threads; // the second is rounded up to whole warps
  uint32_t thread_count, agent_count, width;
  Thread *threads;
  Map barriers, joins;
  Map products;     // the latest Record of each by a warp
  Shadow *shadows;  // by storage
  uint32_t *stamps; // by agent, for pruning
  uint32_t stamp;
  VEC(RemoteAccess) remote_accesses;
  uint64_t now;
  int64_t *steps;
  Gap gap;
  uint64_t surplus;
  bool is_past_unread; // threads may have run code that is not understood, and so have waited unseen
  bool is_lost;        // what the chip does from here on is not defined
} Player;

// A thread's part in a step. `thread` is its number in the cluster.
typedef struct {
  uint32_t thread, index;
  const Step *step;
  const Site *site;
  LaneOperands operands;
} Action;

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is a declarator
#define EACH_LANE(lane, mask)                                                                                          \
  for (uint64_t rest_ = (mask), lane = 0; rest_ && ((lane) = (uint64_t)__builtin_ctzll(rest_), true);                  \
       rest_ &= rest_ - 1)
// NOLINTEND(bugprone-macro-parentheses)

static inline const WarpTrace *warp_of(const Player *player, uint32_t thread) {
  return &player->trace->warps[thread / player->lanes];
}
static inline bool has_ended(const Player *player, uint32_t thread) {
  return player->threads[thread].position == warp_of(player, thread)->steps.count && !warp_of(player, thread)->is_cut;
}
static inline Action action_at(const Player *player, uint32_t thread, uint32_t index) {
  const Step *step = &warp_of(player, thread)->steps.items[index];
  return (Action){thread, index, step, kernel_site(player->kernel, step->instruction),
                  *step_operands(warp_of(player, thread), step, thread % player->lanes)};
}
static inline bool is_first_lane(const Player *player, const Action *action) {
  return (uint32_t)__builtin_ctzll(action->step->lanes) == action->thread % player->lanes;
}
// The block whose shared memory an offset names.
static inline uint32_t block_of(const Player *player, uint32_t thread, int64_t offset) {
  return offset_is_of_peer(offset) ? (uint32_t)(offset >> PEER_SHIFT) - 1 : thread / player->block_threads;
}
static inline Actor actor_at(const Player *player, uint32_t thread, uint32_t index) {
  assert(player->block_threads);
  const Step *step = &warp_of(player, thread)->steps.items[index];
  return (Actor){step->instruction, thread / player->block_threads, thread % player->block_threads, step->trip};
}

// clocks.c
uint32_t *clock_copy(Player *player, Clock clock);
// Whether the agent's doings up to `time` come before the thread's next step.
bool thread_knows(const Player *player, uint32_t thread, uint32_t agent, uint32_t time);
// Whether a proxy fence does too, after them.
bool thread_knows_fenced(const Player *player, uint32_t thread, uint32_t agent, uint32_t time);
void thread_acquire(Player *player, uint32_t thread, Clock clock);
// Adds what the thread knows, and its own steps before `time`, to the barrier's phase.
void thread_release(Player *player, uint32_t thread, uint32_t time, Barrier *barrier);
void thread_fence_proxy(Player *player, uint32_t thread, uint32_t time);

// barriers.c
// The mbarrier or the named barrier of an action. It is made, with an agent, when it is first asked for.
Barrier *counted_barrier(Player *player, const Action *action);
// False if the thread has to wait.
bool play_sync(Player *player, const Action *action);

// shadow.c
void shadow_create(Player *player);
// Checks an access against earlier ones, and remembers it as complete at that time of that agent.
void shadow_access(Player *player, const Action *action, uint32_t agent, uint32_t time);
// Checks that a store of a matrix product follows the wait for it.
void check_product(Player *player, const Action *store, ValueId product);
// Checks that each block outlives the accesses to its memory.
void check_lifetimes(Player *player);
