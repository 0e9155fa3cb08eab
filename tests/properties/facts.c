// No fact may contradict a brute-force count over all that the interpreter sees, for any value of the unknown `n`.
#include "analysis/facts/facts.h"
#include "analysis/driver/passes.h"
#include "analysis/facts/cost.h"
#include "tests/properties/trace.h"
#include "tests/support/test.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

// How many claims of each kind were put to the test, so that the test cannot pass by claiming nothing.
typedef struct {
  uint64_t strides, costs, unique, not_unique, race_free, races;
} Claims;

typedef struct {
  Arena *arena;
  uint64_t seed;
  Specimen specimen;
  const Kernel *kernel;
  const Facts *facts;
  Claims *claims;
} Trial;

static void refute(const Trial *trial, int64_t n, uint32_t line, const char *claim) {
  const uint32_t *block = trial->specimen.block;
  FAIL("seed %" PRIu64 ", block %u,%u, grid %u, n = %" PRId64 ": %s at line %u of\n%s", trial->seed, block[0], block[1],
       trial->specimen.grid[0], n, claim, line - FIRST_LINE + 1, trial->specimen.body);
}

static uint32_t line_of(const Trial *trial, ValueId id) {
  return span_start(kernel_site(trial->kernel, id)->span).line;
}

static bool has_assumption(const AccessReport *report, const char *part) {
  VEC_EACH (assumption, report->assumes) {
    if (strstr(*assumption, part)) return true;
  }
  return false;
}

static void check_pattern(const Trial *trial, Trace trace, int64_t n, const AccessFacts *access) {
  const AccessReport *report = &access->report;
  uint32_t line = line_of(trial, access->instruction),
           width = trial->specimen.block[0] > 1 ? trial->specimen.block[0] : 32;
  bool has_stride = report->stride.kind == STRIDE_CONSTANT && !has_assumption(report, "divided by"),
       wrong_stride = false, wrong_alignment = false;
  VEC_EACH (step, trace) {
    if (step->line != line) continue;
    wrong_alignment |= step->event.offset % report->alignment != 0;
    bool has_neighbour = step > trace.items && same_request(step, step - 1) &&
                         step[-1].event.thread + 1 == step->event.thread && step->event.thread % width;
    wrong_stride |= has_stride && has_neighbour && step->event.offset - step[-1].event.offset != report->stride.bytes;
  }
  trial->claims->strides += has_stride;
  if (wrong_stride) refute(trial, n, line, "the stride is wrong");
  if (wrong_alignment) refute(trial, n, line, "the alignment is wrong");
}

// A cost that assumes nothing but the base's alignment is exact, as these launches are small.
static void check_cost(const Trial *trial, Trace trace, int64_t n, const AccessFacts *access) {
  const AccessReport *report = &access->report;
  uint32_t line = line_of(trial, access->instruction), requests = 0, total = 0;
  if (!report->cost.known || report->assumes.count > 1) return;
  for (const Step *step = trace.items; step && step < trace.items + trace.count;) {
    const Step *first = step;
    int64_t addresses[MAX_LANES] = {0};
    Request request = {kernel_object(trial->kernel, step->event.instruction)->space,
                       kernel_site(trial->kernel, step->event.instruction)->kind, 4, 0, addresses};
    for (; step < trace.items + trace.count && same_request(step, first); step++) {
      request.active |= (uint64_t)1 << step->event.thread % 32;
      addresses[step->event.thread % 32] = step->event.offset;
    }
    if (first->line != line) continue;
    requests++;
    total += request_cost(trial->kernel->target, &request).actual;
  }
  trial->claims->costs += requests > 0;
  if (requests && fabs(report->cost.mean * requests / total - 1) > 1e-9) refute(trial, n, line, "the cost is wrong");
}

static uint64_t cell_of(const Kernel *kernel, const Step *step) {
  const Object *object = kernel_object(kernel, step->event.instruction);
  return hash_mix(hash_mix(object->storage, object->space == SPACE_SHARED ? step->block : 0),
                  (uint64_t)step->event.offset);
}

typedef VEC(const Step *) StepList;

// Marks the lines at which two threads meet through one access, and returns a line that races, or 0.
static uint32_t find_meetings(const Trial *trial, Trace trace, Map *shared_lines) {
  Map cells = {0};
  uint32_t race = 0;
  VEC_EACH (step, trace) {
    StepList *earlier = map_get(&cells, cell_of(trial->kernel, step));
    if (!earlier)
      map_put(trial->arena, &cells, cell_of(trial->kernel, step), earlier = ARENA_NEW(trial->arena, StepList));
    uint32_t alike = 0;
    VEC_EACH (entry, *earlier) {
      const Step *other = *entry;
      bool same_interval = other->block == step->block && other->event.block_epoch == step->event.block_epoch;
      if (same_interval && other->line == step->line) alike += other->event.thread == step->event.thread ? 2 : 1;
      if (other->block == step->block && (!same_interval || other->event.thread == step->event.thread)) continue;
      if (other->line == step->line) map_put(trial->arena, shared_lines, step->line, step);
      if (kernel_site(trial->kernel, other->event.instruction)->kind == ACCESS_STORE ||
          kernel_site(trial->kernel, step->event.instruction)->kind == ACCESS_STORE)
        race = step->line;
    }
    // Two threads of an interval stand for any more.
    if (alike < 2) VEC_PUSH(trial->arena, *earlier, step);
  }
  return race;
}

static bool is_listed(const Trial *trial, uint32_t line) {
  VEC_EACH (access, trial->facts->accesses) {
    if (line_of(trial, access->instruction) == line) return true;
  }
  return false;
}

static Verdict race_verdict(const Trial *trial) {
  VEC_EACH (fault, trial->facts->faults) {
    if (fault->kind == FAULT_RACE && fault_is_alarm(fault)) return VERDICT_NO;
  }
  return obligation_verdict(obligations_join(trial->arena, trial->facts->obligations));
}

// A claim that threads do not meet must hold whatever `n` is. Costs, and claims that they do, may rest on its value.
static void check_with(const Trial *trial, int64_t n, bool is_fixed) {
  Trace trace = kernel_trace(trial->arena, trial->kernel, &trial->specimen, n);
  Map shared_lines = {0};
  uint32_t race = find_meetings(trial, trace, &shared_lines), checked = 0;
  VEC_EACH (step, trace) {
    if (step->line != checked && !is_listed(trial, checked = step->line))
      refute(trial, n, step->line, "an access is missing");
  }
  VEC_EACH (access, trial->facts->accesses) {
    uint32_t line = line_of(trial, access->instruction);
    Verdict unique = obligation_verdict(access->unique);
    check_pattern(trial, trace, n, access);
    if (is_fixed) check_cost(trial, trace, n, access);
    if (unique == VERDICT_YES && map_get(&shared_lines, line)) refute(trial, n, line, "it is not unique");
    if (unique == VERDICT_NO && is_fixed && !map_get(&shared_lines, line)) refute(trial, n, line, "it is unique");
    trial->claims->unique += unique == VERDICT_YES;
    trial->claims->not_unique += unique == VERDICT_NO;
  }
  if (race_verdict(trial) == VERDICT_YES && race) refute(trial, n, race, "it races");
  if (race_verdict(trial) == VERDICT_NO && is_fixed && !race) refute(trial, n, FIRST_LINE, "it does not race");
  trial->claims->race_free += race_verdict(trial) == VERDICT_YES;
  trial->claims->races += race_verdict(trial) == VERDICT_NO;
}

static bool uses_size(const char *body) {
  for (const char *at = body; (at = strchr(at + 1, 'n'));) {
    if (!isalnum((unsigned char)at[-1]) && at[-1] != '_') return true;
  }
  return false;
}

TEST(facts_agree_with_brute_force) {
  static const int64_t small_sizes[] = {1, 6, 37};
  Claims claims = {0};
  uint64_t count = seed_count(250);
  for (uint64_t seed = 0; seed < count; seed++) {
    Trial trial = {.arena = arena_create(), .seed = seed, .claims = &claims};
    trial.specimen = specimen_generate(trial.arena, seed, true);
    trial.kernel = specimen_flatten(trial.arena, &trial.specimen);
    CHECK(trial.kernel && !kernel_first_opaque(trial.kernel));
    if (trial.kernel) {
      trial.facts = facts_compute(trial.arena, trial.kernel, DEPTH_ALL, NULL);
      for (size_t i = 0; i < COUNT_OF(small_sizes); i++) check_with(&trial, small_sizes[i], false);
      if (!uses_size(trial.specimen.body)) check_with(&trial, 1, true);
    }
    arena_destroy(trial.arena);
  }
  CHECK(claims.strides > count && claims.unique > count && claims.not_unique > count);
  CHECK(claims.costs > count / 10 && claims.race_free > count / 10 && claims.races > count);
}
