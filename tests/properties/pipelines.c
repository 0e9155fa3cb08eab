// Verdicts on generated pipelines, against a small machine that runs them under random schedules and completes each
// copy at a random time. It shares nothing with the analysis: it has no clocks, and sees only what overlaps in time.
#include "analysis/driver/passes.h"
#include "grammar/base/text.h"
#include "tests/properties/trace.h"
#include "tests/support/test.h"

#include <inttypes.h>

enum { WARPS = 3, MAX_STAGES = 4, MAX_OPERATIONS = 8, MAX_COPIES = 256, SCHEDULES = 24, LONGEST_RUN = 26 };

typedef enum { DO_COPY, DO_COMMIT, DO_DRAIN, DO_SYNC, DO_READ, DO_LOAD, DO_WAIT_FULL, DO_WAIT_EMPTY, DO_RELEASE } Verb;

// It is about tile t + ahead, and runs if that is not negative and, where it is bounded, less than n.
typedef struct {
  Verb verb;
  int ahead, number; // the second is the groups that a drain leaves, or what a wait adds to its lap
  bool is_bounded;
} Operation;

typedef struct {
  Operation operations[MAX_OPERATIONS];
  int count, first_trip, extra_trips;
} Role;

// Warp 0 has the first role, and the others the second.
typedef struct {
  Role roles[2];
  int stages, releases, lap;
  bool has_producer;
} Pipeline;

static int below(uint64_t *state, int count) {
  *state = hash_mix(*state, 1);
  return (int)((*state >> 16) % (uint64_t)count);
}

// Mostly 0, which is right.
static int slip(uint64_t *state) { return below(state, 7) ? 0 : below(state, 2) * 2 - 1; }

static void add(Role *role, Operation operation) { role->operations[role->count++] = operation; }

// Each warp copies its part of a tile some trips ahead, and reads all of the current one.
static void draw_groups(uint64_t *state, Pipeline *pipeline) {
  Role *role = &pipeline->roles[0];
  int ahead = 1 + below(state, pipeline->stages - 1);
  bool waits_first = below(state, 2);
  int pending = ahead - waits_first + slip(state);
  Operation drain = {DO_DRAIN, 0, pending > 0 ? pending : 0, false}, sync = {DO_SYNC, 0, 0, false};
  role->first_trip = -ahead;
  if (waits_first) add(role, drain), add(role, sync);
  add(role, (Operation){DO_COPY, ahead, 0, true});
  add(role, (Operation){DO_COMMIT, ahead, 0, slip(state) != 0});
  if (!waits_first) add(role, drain), add(role, sync);
  add(role, (Operation){DO_READ, 0, 0, false});
  if (below(state, 2)) add(role, sync);
  pipeline->roles[1] = *role;
}

static void draw_ring(uint64_t *state, Pipeline *pipeline) {
  Role *producer = &pipeline->roles[0], *consumer = &pipeline->roles[1];
  bool is_early = slip(state);
  Operation release = {DO_RELEASE, -below(state, 2), 0, false};
  pipeline->has_producer = true;
  pipeline->releases = WARPS - 1 + slip(state);
  pipeline->lap = pipeline->stages + slip(state);
  producer->extra_trips = slip(state);
  add(producer, below(state, 2) ? (Operation){DO_WAIT_EMPTY, 0, 1 + slip(state), false}
                                : (Operation){DO_WAIT_EMPTY, -pipeline->stages, 0, false});
  add(producer, (Operation){DO_LOAD, 0, 0, false});
  add(consumer, (Operation){DO_WAIT_FULL, 0, slip(state) != 0, false});
  if (is_early) add(consumer, release);
  add(consumer, (Operation){DO_READ, 0, 0, false});
  if (!is_early) add(consumer, release);
}

static void write_operation(Text *text, const Pipeline *pipeline, const Operation *operation) {
  static const char *const forms[] = {
      [DO_COPY] = "__pipeline_memcpy_async(&ring[s][threadIdx.x], in + threadIdx.x, 4);",
      [DO_COMMIT] = "__pipeline_commit();",
      [DO_DRAIN] = "__pipeline_wait_prior(number);",
      [DO_SYNC] = "__syncthreads();",
      [DO_READ] = "for (int w = 0; w < 96; w += 32) sum += ring[s][w + lane];",
      [DO_LOAD] =
          "cuda::device::barrier_arrive_tx(full[s], 1, 384); cuda::device::memcpy_async_tx(ring[s], in, 384, full[s]);",
      [DO_WAIT_FULL] = "full[s].wait_parity((u / lap + number) & 1);",
      [DO_WAIT_EMPTY] = "empty[s].wait_parity((u / lap + number) & 1);",
      [DO_RELEASE] = "__syncwarp(); if (lane == 0) empty[s].arrive();"};
  text_printf(text, "  { const int u = t + %d, s = u %% %d, number = %d; if (u >= 0%s) { %s } }\n", operation->ahead,
              pipeline->stages, operation->number, operation->is_bounded ? " && u < n" : "", forms[operation->verb]);
}

static const char *pipeline_text(Arena *arena, const Pipeline *pipeline) {
  Text text = {.arena = arena};
  text_printf(&text,
              "__global__ void k(const float *in, float *out, int n) {\n"
              "__shared__ alignas(16) float ring[4][96];\nint lane = threadIdx.x %% 32, lap = %d;\nfloat sum = 0;\n",
              pipeline->lap);
  if (pipeline->has_producer)
    text_printf(&text,
                "__shared__ cuda::barrier<cuda::thread_scope_block> full[4], empty[4];\n"
                "if (threadIdx.x < 4) init(&full[lane], 1), init(&empty[lane], %d);\n__syncthreads();\n",
                pipeline->releases);
  for (int i = 0; i <= pipeline->has_producer; i++) {
    const Role *role = &pipeline->roles[i];
    text_printf(&text, "%sfor (int t = %d; t < n + %d; t++) {\n",
                !pipeline->has_producer ? ""
                : i                     ? "if (threadIdx.x >= 32) "
                                        : "if (threadIdx.x == 0) ",
                role->first_trip, role->extra_trips);
    for (int j = 0; j < role->count; j++) write_operation(&text, pipeline, &role->operations[j]);
    text_add(&text, "}\n");
  }
  text_add(&text, "out[threadIdx.x] = sum;\n}\n");
  return text.bytes;
}

typedef struct {
  int trip, next, groups, syncs;
  int reading; // the stage, plus 1
  bool has_arrived;
} WarpState;

typedef struct {
  int warp, stage, group;
} Copy;

typedef struct {
  int phase, arrivals;
} Gate;

typedef struct {
  const Pipeline *pipeline;
  int n;
  WarpState warps[WARPS];
  Copy copies[MAX_COPIES];
  int copy_count;
  Gate full[MAX_STAGES], empty[MAX_STAGES];
} Chip;

static bool has_ended(const Chip *chip, int warp) {
  return chip->warps[warp].trip >= chip->n + chip->pipeline->roles[warp > 0].extra_trips;
}

// False if the warp has to wait.
static bool perform(Chip *chip, int warp, const Operation *operation, int tile) {
  WarpState *self = &chip->warps[warp];
  int stage = tile % chip->pipeline->stages, parity = (tile / chip->pipeline->lap + operation->number) & 1;
  bool may_pass = true;
  switch (operation->verb) {
  case DO_COPY:
  case DO_LOAD: chip->copies[chip->copy_count++] = (Copy){warp, stage, self->groups}; return true;
  case DO_COMMIT: self->groups++; return true;
  case DO_DRAIN:
    for (int i = 0; i < chip->copy_count; i++)
      may_pass &= chip->copies[i].warp != warp || chip->copies[i].group >= self->groups - operation->number;
    return may_pass;
  case DO_SYNC:
    self->syncs += !self->has_arrived;
    for (int i = 0; i < WARPS; i++) may_pass &= chip->warps[i].syncs >= self->syncs;
    self->has_arrived = !may_pass;
    return may_pass;
  case DO_READ: self->reading = self->reading ? 0 : stage + 1; return !self->reading;
  case DO_WAIT_FULL: return chip->full[stage].phase % 2 != parity;
  case DO_WAIT_EMPTY: return chip->empty[stage].phase % 2 != parity;
  default:
    if (++chip->empty[stage].arrivals == chip->pipeline->releases)
      chip->empty[stage] = (Gate){chip->empty[stage].phase + 1, 0};
    return true;
  }
}

// False if nothing changed. The numbers past the warps complete a copy.
static bool advance(Chip *chip, int agent, uint64_t *state) {
  if (agent >= WARPS) {
    if (!chip->copy_count) return false;
    Copy *copy = &chip->copies[below(state, chip->copy_count)];
    chip->full[copy->stage].phase++;
    *copy = chip->copies[--chip->copy_count];
    return true;
  }
  WarpState *self = &chip->warps[agent], before = *self;
  const Role *role = &chip->pipeline->roles[agent > 0];
  if (has_ended(chip, agent)) return false;
  const Operation *operation = &role->operations[self->next];
  int tile = self->trip + operation->ahead;
  if (tile >= 0 && (!operation->is_bounded || tile < chip->n) && !perform(chip, agent, operation, tile))
    return self->reading != before.reading || self->syncs != before.syncs;
  self->next = (self->next + 1) % role->count;
  self->trip += !self->next;
  return true;
}

static bool overlaps(const Chip *chip) {
  for (const Copy *copy = chip->copies; copy < chip->copies + chip->copy_count; copy++) {
    for (int i = 0; i < WARPS; i++) {
      if (chip->warps[i].reading == copy->stage + 1) return true;
    }
    for (const Copy *other = chip->copies; other < copy; other++) {
      if (other->stage == copy->stage && other->warp == copy->warp) return true;
    }
  }
  return false;
}

// Each agent keeps a speed for a while, so that some get far ahead of others.
static bool run_fails(const Pipeline *pipeline, int n, uint64_t state) {
  Chip chip = {.pipeline = pipeline, .n = n};
  for (int i = 0; i < WARPS; i++) chip.warps[i].trip = pipeline->roles[i > 0].first_trip;
  for (int slowest = below(&state, WARPS + 1);;) {
    if (!below(&state, 40)) slowest = below(&state, WARPS + 1);
    bool has_moved = false;
    for (int i = 0, first = below(&state, WARPS + 1); i <= WARPS && !has_moved; i++)
      has_moved = (first + i) % (WARPS + 1) != slowest && advance(&chip, (first + i) % (WARPS + 1), &state);
    if (!has_moved && !advance(&chip, slowest, &state)) break;
    if (overlaps(&chip)) return true;
  }
  return !has_ended(&chip, 0) || !has_ended(&chip, 1) || !has_ended(&chip, 2);
}

static bool some_run_fails(const Pipeline *pipeline, int n, int schedules) {
  for (int schedule = 0; schedule < schedules; schedule++) {
    if (run_fails(pipeline, n, hash_mix((uint64_t)n, (uint64_t)schedule))) return true;
  }
  return false;
}

// By verdict, how many were put to the test.
static void check_pipeline_seed(Arena *arena, uint64_t seed, uint64_t *tested) {
  uint64_t state = seed;
  Pipeline pipeline = {.stages = 2 + below(&state, MAX_STAGES - 1), .lap = 1};
  (seed % 2 ? draw_ring : draw_groups)(&state, &pipeline);
  const char *text = pipeline_text(arena, &pipeline);
  const Kernel *kernel = source_flatten(arena, text, &(Specimen){NULL, {32 * WARPS, 1, 1}, {1, 1, 1}});
  REQUIRE(kernel && !kernel_first_opaque(kernel));
  const Facts *facts = facts_compute(arena, kernel, DEPTH_FINDINGS, NULL);
  VEC_EACH (fault, facts->faults) {
    if (!fault_is_alarm(fault)) continue;
    if (!some_run_fails(&pipeline, (int)fault->witness.values.items[0].value, 50 * SCHEDULES))
      FAIL("seed %" PRIu64 ": no run shows the fault that is reported in\n%s", seed, text);
    tested[VERDICT_NO]++;
    return;
  }
  Verdict verdict = obligation_verdict(obligations_join(arena, facts->obligations));
  for (int n = 1; verdict == VERDICT_YES && n <= LONGEST_RUN; n++) {
    if (some_run_fails(&pipeline, n == LONGEST_RUN ? 101 : n, SCHEDULES))
      FAIL("seed %" PRIu64 ", n = %d: it is proved, and races or hangs:\n%s", seed, n, text);
  }
  tested[verdict]++;
}

TEST(a_proved_pipeline_survives_every_schedule_and_a_reported_one_does_not) {
  uint64_t count = seed_count(160), tested[VERDICT_NO + 1] = {0};
  for (uint64_t seed = 0; seed < count; seed++) {
    Arena *scratch = arena_create();
    check_pipeline_seed(scratch, seed, tested);
    arena_destroy(scratch);
  }
  CHECK(tested[VERDICT_YES] > count / 4 && tested[VERDICT_NO] > count / 4 && tested[VERDICT_UNKNOWN] < count / 5);
}
