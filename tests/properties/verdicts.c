// Verdicts on kernels with atomics, scopes, warp operations and sizes, against every pair of accesses that the
// interpreter sees. What conflicts and what orders is worked out here afresh, from the text of each line.
#include "analysis/driver/passes.h"
#include "grammar/base/text.h"
#include "tests/properties/trace.h"
#include "tests/support/test.h"

#include <inttypes.h>

enum { MAX_LINES = 64 };

typedef enum { LINE_LOAD, LINE_STORE, LINE_BLOCK_ATOMIC, LINE_GRID_ATOMIC } LineKind;

typedef struct {
  LineKind kind;
  uint32_t waits_for; // the line of a load whose value this store needs through a shuffle, or 0
} Line;

typedef struct {
  uint64_t state;
  Text text;
  Line lines[MAX_LINES]; // by line of the file
  uint32_t line;
} Writer;

static uint32_t below(Writer *writer, uint32_t count) {
  writer->state = hash_mix(writer->state, 1);
  return (uint32_t)((writer->state >> 16) % count);
}

#define PICK(writer, ...) ((const char *[]){__VA_ARGS__})[below((writer), COUNT_OF(((const char *[]){__VA_ARGS__})))]

static void add_line(Writer *writer, Line line, const char *text) {
  writer->lines[writer->line++] = line;
  text_printf(&writer->text, "%s\n", text);
}

static const char *element(Writer *writer, bool in_loop) {
  Arena *arena = writer->text.arena;
  if (below(writer, 2))
    return arena_printf(
        arena, "s[%s]",
        PICK(writer, "tid", "tid", "tid", "tid ^ 1", "63 - tid", "tid / 32 * 32", "tid % 32", "0", "tid + n"));
  if (in_loop && below(writer, 2))
    return PICK(writer, "a[gid * n + i]", "a[i * n + gid]", "a[gid * 8 + i]", "a[bx * 64 + i]");
  return arena_printf(arena, "a[%s]",
                      PICK(writer, "gid", "gid", "gid ^ 1", "gid + n", "bx * n + tid", "bx * n + tid", "gid * n",
                           "bx * 64", "gid % n", "0"));
}

static void add_access(Writer *writer, bool in_loop) {
  Arena *arena = writer->text.arena;
  static const char *const forms[] = {[LINE_LOAD] = "sink += ",
                                      [LINE_STORE] = "",
                                      [LINE_BLOCK_ATOMIC] = "atomicAdd_block((int *)&",
                                      [LINE_GRID_ATOMIC] = "atomicAdd((int *)&"};
  LineKind kind = (LineKind)below(writer, 4);
  const char *guard = below(writer, 3) ? ""
                                       : PICK(writer, "if (tid % 32 == 0) ", "if (tid == 0) ", "if (tid < n) ",
                                              "if (gid < n) ", "if (bx == 0) ");
  const char *place = element(writer, in_loop);
  add_line(writer, (Line){kind, 0},
           arena_printf(arena, "%s%s%s%s;", guard, forms[kind], place,
                        kind == LINE_LOAD    ? ""
                        : kind == LINE_STORE ? " = gid"
                                             : ", 1)"));
}

// Each lane loads, and then one or all store what another lane loaded, or something else.
static void add_exchange(Writer *writer) {
  Arena *arena = writer->text.arena;
  uint32_t load = writer->line;
  bool is_dependent = below(writer, 3);
  add_line(writer, (Line){LINE_LOAD, 0},
           arena_printf(arena, "v = s[%s];", PICK(writer, "tid", "tid ^ 1", "tid / 32 * 32", "63 - tid")));
  add_line(writer, (Line){0}, is_dependent ? "w = __shfl_xor_sync(~0u, v, 1);" : "w = __shfl_xor_sync(~0u, tid, 1);");
  add_line(writer, (Line){LINE_STORE, is_dependent ? load : 0},
           PICK(writer, "s[tid] = w + gid;", "if (tid % 32 == 0) s[tid] = w + gid;"));
}

static void add_statements(Writer *writer, bool in_loop) {
  for (uint32_t count = 1 + below(writer, 3); count > 0; count--) {
    uint32_t kind = below(writer, 10);
    if (kind < 2) {
      add_line(writer, (Line){0}, PICK(writer, "SYNC();", "__syncwarp();"));
    } else if (kind == 2) {
      add_exchange(writer);
    } else if (kind == 3 && !in_loop) {
      add_line(writer, (Line){0}, PICK(writer, "for (int i = 0; i < 3; i++) {", "for (int i = 0; i < n; i++) {"));
      add_statements(writer, true);
      add_line(writer, (Line){0}, "}");
    } else {
      add_access(writer, in_loop);
    }
  }
}

static void add_any_statements(Writer *writer) { add_statements(writer, false); }

// Steps of a butterfly, or levels of a tree, whose distance is an argument or a loop's variable.
static void add_butterflies(Writer *writer) {
  Arena *arena = writer->text.arena;
  bool has_loop = below(writer, 2);
  const char *id = has_loop ? "tid" : "gid";
  add_line(writer, (Line){0},
           has_loop ? PICK(writer, "for (unsigned p = 1; p < n; p *= 2) {", "for (unsigned p = n; p > 0; p /= 2) {")
                    : PICK(writer, "{ int p = n;", "{ unsigned p = n; p /= 2;"));
  const char *mask = PICK(writer, "p - 1", "p - 1", "p - 1", "2 * p - 1", "p");
  const char *start =
      has_loop && below(writer, 3) == 0 ? "2 * p * tid" : arena_printf(arena, "2 * %s - (%s & (%s))", id, id, mask);
  for (uint32_t count = 1 + below(writer, 3); count > 0; count--) {
    const char *place = arena_printf(arena, "a[%s%s%s]", has_loop ? "bx * 32768 + " : "", start,
                                     PICK(writer, "", "", " + p", " + p", " + 2 * p", " + 1"));
    LineKind kind = (LineKind)below(writer, 2);
    add_line(writer, (Line){kind, 0}, arena_printf(arena, kind == LINE_LOAD ? "sink += %s;" : "%s = gid;", place));
  }
  add_line(writer, (Line){0}, has_loop && below(writer, 4) ? "SYNC(); }" : "}");
}

// `first` ran before `second`, and they touch one word.
static bool steps_race(const Writer *writer, const Step *first, const Step *second) {
  const Event *a = &first->event, *b = &second->event;
  Line earlier = writer->lines[first->line], later = writer->lines[second->line];
  LineKind least_atomic = first->block == second->block ? LINE_BLOCK_ATOMIC : LINE_GRID_ATOMIC;
  if ((earlier.kind == LINE_LOAD && later.kind == LINE_LOAD) ||
      (earlier.kind >= least_atomic && later.kind >= least_atomic))
    return false;
  if (first->block != second->block) return true;
  if (a->thread == b->thread || a->block_epoch != b->block_epoch) return false;
  bool waits = later.waits_for == first->line;
  return a->thread / 32 != b->thread / 32 || (a->warp_epoch == b->warp_epoch && !waits);
}

typedef VEC(const Step *) StepList;

static bool trace_races(Arena *arena, const Writer *writer, const Kernel *kernel, Trace trace) {
  Map cells = {0};
  VEC_EACH (step, trace) {
    const Object *object = kernel_object(kernel, step->event.instruction);
    uint64_t key = hash_mix(hash_mix(object->storage, object->space == SPACE_SHARED ? step->block : 0),
                            (uint64_t)step->event.offset);
    StepList *earlier = map_get(&cells, key);
    if (!earlier) map_put(arena, &cells, key, earlier = ARENA_NEW(arena, StepList));
    const Step **own = NULL;
    VEC_EACH (other, *earlier) {
      if (steps_race(writer, *other, step)) return true;
      if ((*other)->line == step->line && (*other)->block == step->block &&
          (*other)->event.thread == step->event.thread)
        own = other;
    }
    // Whatever races with a thread's earlier access of a line also races with its latest.
    if (own)
      *own = step;
    else
      VEC_PUSH(arena, *earlier, step);
  }
  return false;
}

// Runs the condition as a kernel of its own.
static bool conditions_hold(Arena *arena, AssumptionList assumes, int64_t n) {
  VEC_EACH (assumption, assumes) {
    if (!assumption_is_conditional(assumption)) continue;
    if (assumption->kind != ASSUMES_CONDITION) return false;
    Specimen test = {arena_printf(arena, "if (%s) a[0] = 1;\n", assumption->text), {1, 1, 1}, {1, 1, 1}};
    if (!kernel_trace(arena, specimen_flatten(arena, &test), &test, n).count) return false;
  }
  return true;
}

static const Fault *certain_race(const Facts *facts) {
  VEC_EACH (fault, facts->faults) {
    if (fault->kind == FAULT_RACE && fault_is_alarm(fault)) return fault;
  }
  return NULL;
}

static int64_t size_in_witness(const Fault *race) {
  VEC_EACH (value, race->witness.values) {
    if (strcmp(value->name, "n") == 0) return value->value;
  }
  return 130;
}

static void check_bounds(const Kernel *kernel, const Facts *facts, Trace trace, const char *body) {
  VEC_EACH (access, facts->accesses) {
    if (obligation_verdict(access->in_bounds) != VERDICT_YES) continue;
    CHECK(kernel_object(kernel, access->instruction)->space == SPACE_SHARED);
    VEC_EACH (step, trace) {
      if (step->event.instruction == access->instruction && (step->event.offset < 0 || step->event.offset >= 64L * 4))
        FAIL("line %u leaves its array in\n%s", step->line - FIRST_LINE + 1, body);
    }
  }
}

// By verdict, how many were put to the test.
static void check_seed(Arena *arena, uint64_t seed, void (*write)(Writer *), uint64_t *tested) {
  static const int64_t sizes[] = {1, 2, 8, 32, 63, 64, 128, 192};
  Writer writer = {.state = seed, .text.arena = arena, .line = FIRST_LINE};
  add_line(&writer, (Line){0}, "int tid = tx, gid = bx * 64 + tid, v = 0, w = 0;");
  write(&writer);
  Specimen specimen = {writer.text.bytes, {64, 1, 1}, {1 + below(&writer, 3), 1, 1}};
  const Kernel *kernel = specimen_flatten(arena, &specimen);
  REQUIRE(kernel && !kernel_first_opaque(kernel));
  const Facts *facts = facts_compute(arena, kernel, DEPTH_FINDINGS, NULL);
  Obligation all = obligations_join(arena, facts->obligations);
  const Fault *race = certain_race(facts);
  if (race) {
    tested[VERDICT_NO]++;
    if (!trace_races(arena, &writer, kernel, kernel_trace(arena, kernel, &specimen, size_in_witness(race))))
      FAIL("seed %" PRIu64 ", grid %u: a race is reported in\n%s", seed, specimen.grid[0], specimen.body);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(sizes) && all.state == OBLIGATION_PROVED; i++) {
    if (!conditions_hold(arena, all.assumes, sizes[i])) continue;
    Trace trace = kernel_trace(arena, kernel, &specimen, sizes[i]);
    tested[obligation_verdict(all)]++;
    check_bounds(kernel, facts, trace, specimen.body);
    if (trace_races(arena, &writer, kernel, trace))
      FAIL("seed %" PRIu64 ", grid %u, n = %" PRId64 ": it is proved, and races:\n%s", seed, specimen.grid[0], sizes[i],
           specimen.body);
  }
}

TEST(a_proved_kernel_has_no_race_under_its_conditions) {
  uint64_t count = seed_count(500), tested[VERDICT_NO + 1] = {0};
  for (uint64_t seed = 0; seed < count; seed++) {
    Arena *scratch = arena_create();
    check_seed(scratch, seed, add_any_statements, tested);
    arena_destroy(scratch);
  }
  CHECK(tested[VERDICT_YES] > count && tested[VERDICT_CONDITIONAL] > count / 20 && tested[VERDICT_NO] > count / 10);
}

TEST(a_proved_butterfly_has_no_race_under_its_conditions) {
  uint64_t count = seed_count(100), tested[VERDICT_NO + 1] = {0};
  for (uint64_t seed = 0; seed < count; seed++) {
    Arena *scratch = arena_create();
    check_seed(scratch, seed, add_butterflies, tested);
    arena_destroy(scratch);
  }
  CHECK(tested[VERDICT_YES] > count / 4 && tested[VERDICT_CONDITIONAL] > count / 4 && tested[VERDICT_NO] > 0);
}
