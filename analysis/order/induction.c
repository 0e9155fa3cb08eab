#include "analysis/order/induction.h"

#include "analysis/order/state.h"

enum { MAX_SIZES = 8, MAX_VALUES = 80, MAX_TRIPS = 1 << 12 };

// What a run shows about the greater values of one size.
typedef struct {
  enum {
    LARGE_ENOUGH, // no test of it turned, so they give the same trace
    STEADY,       // each loop had repeated its state before one did
    TOO_SMALL,
  } kind;
  int64_t period;
} Coverage;

// The current run of a loop that a size is tested in.
typedef struct {
  uint64_t states[MAX_VALUES];
  int64_t period; // 0 until its state repeats
  bool has_turned;
} LoopHistory;

typedef struct {
  const Slice *slice;
  const Kernel *kernel;
  const Relevance *relevance;
  const ReplaySettings *settings;
  int64_t values[MAX_SIZES];
  Coverage *coverage;     // of the current run, by size
  LoopHistory *histories; // by loop
  uint32_t replays;
  Gap gap, *storage_gaps;
  int64_t *steps;
} Induction;

static void weaken(Coverage *coverage, Coverage other) {
  int64_t period = greater(coverage->period, 1), added = greater(other.period, 1);
  coverage->period = lesser(period / greatest_divisor(period, added) * added, MAX_VALUES);
  if (other.kind > coverage->kind) coverage->kind = other.kind;
}

static void begin_trip(void *context, const Machine *machine, const Trip *trip) {
  Induction *self = context;
  LoopHistory *history = &self->histories[trip->loop];
  if (!self->slice->loop_sizes[trip->loop]) return;
  if (!trip->number) history->period = history->has_turned = false;
  if (history->period || history->has_turned || trip->number >= MAX_VALUES) return;
  uint64_t state = 0;
  const uint32_t *threads = NULL;
  for (uint32_t i = 0, count = machine_running(machine, trip->loop, &threads); i < count; i++) {
    VEC_EACH (id, kernel_loop(self->kernel, trip->loop)->carried) {
      Relevance relevance = self->relevance[*id];
      if (!relevance_is_any(relevance)) continue;
      Datum datum = machine_read(machine, *id, threads[i]);
      state = datum.taint ? hash_mix(state, *id)
                          : relevance_hash(state, relevance, datum.value, trip->outer ? 0 : trip->number);
    }
    state = hash_mix(state, threads[i]);
  }
  history->states[trip->number] = state;
  for (uint32_t earlier = 0; earlier < trip->number; earlier++) {
    if (history->states[earlier] == state) history->period = trip->number - earlier;
  }
}

static int64_t decide(void *context, ValueId id, const uint32_t block[3], const Trip *trip, int64_t greatest) {
  Induction *self = context;
  const SizeTest *test = map_get(&self->slice->tests, id);
  if (map_get(&self->slice->passed, id)) return map_get_number(&self->slice->passed, id) - 1;
  int axis = 0;
  if (!test) {
    int64_t modulus = slice_rank_modulus(self->kernel, id, &axis);
    return floor_modulo(block[axis], greater(modulus, 1));
  }
  while (trip && trip->loop != test->loop) trip = trip->outer;
  int64_t bound = self->values[test->size] + test->offset;
  int64_t margin = bound - (test->has_own_counter ? greatest : trip ? trip->number : 0);
  LoopHistory *history = &self->histories[test->loop];
  if (margin < test->is_equality) {
    history->has_turned = true;
    weaken(&self->coverage[test->size], (Coverage){history->period ? STEADY : TOO_SMALL, history->period});
  }
  if (test->has_own_counter) return bound + 1;
  return (test->is_equality ? margin == 0 : margin >= 0) != test->is_negated;
}

// Whether no launch has these sizes, nor greater ones that this run would stand for.
static bool is_impossible(const Induction *self) {
  for (uint32_t i = 0; i < self->slice->sizes.count; i++) {
    const Term *size = self->slice->sizes.items[i].term;
    Coverage coverage = self->coverage[i];
    int64_t modulus = size->congruence.modulus, miss = self->values[i] - size->congruence.residue;
    if (coverage.kind == STEADY) modulus = greatest_divisor(modulus, coverage.period);
    if (coverage.kind != LARGE_ENOUGH && (modulus ? miss % modulus : miss)) return true;
    if (coverage.kind == TOO_SMALL && self->values[i] < size->range.low) return true;
  }
  return false;
}

static uint64_t run_once(Induction *self, Coverage *coverage) {
  uint64_t surplus = 0;
  Arena *arena = arena_create();
  Tracing tracing = {self->slice->traced, self->slice->roles, decide, begin_trip, self};
  self->coverage = coverage;
  Trace trace = trace_record(arena, self->kernel, FOR_PROOF, (RunSettings){.max_trips = MAX_TRIPS, .tracing = &tracing},
                             self->steps);
  trace.products = self->slice->products;
  if (trace.gap.reason || (!trace.is_excluded && !is_impossible(self))) {
    Replay replay = trace.gap.reason ? (Replay){.gap = trace.gap} : replay_trace(&trace, self->settings, self->steps);
    self->gap = replay.gap;
    surplus = replay.surplus;
    self->replays++;
    for (uint32_t storage = 0; storage < self->kernel->objects.count; storage++)
      gap_note(&self->storage_gaps[storage], trace.storage_gaps[storage].instruction,
               trace.storage_gaps[storage].reason);
  }
  arena_destroy(arena);
  return surplus;
}

// Tries the values of the sizes from `index` on. `coverage` gets the least that those runs show of each earlier size.
// Returns the sum of their surpluses.
static uint64_t explore(Induction *self, uint32_t index, Coverage *coverage) {
  if (index == self->slice->sizes.count) return run_once(self, coverage);
  uint64_t surpluses[MAX_VALUES + 1], total = 0;
  const Size *size = &self->slice->sizes.items[index];
  Range range = size->term->range;
  // Below this, all its tests have turned from the start.
  int64_t first = lesser(-size->largest_offset - 1, range.high), steady_runs = 0;
  if (range.low > first && range.low < first + MAX_VALUES / 2) first = range.low;
  for (int64_t value = first; value <= range.high && !self->gap.reason; value++) {
    Coverage found[MAX_SIZES] = {0};
    self->values[index] = value;
    total += surpluses[value - first] = explore(self, index + 1, found);
    for (uint32_t i = 0; i < index; i++) weaken(&coverage[i], found[i]);
    steady_runs = found[index].kind == STEADY ? steady_runs + 1 : 0;
    // A surplus that grows from trip to trip might end a phase only in a longer run.
    if (steady_runs > found[index].period && surpluses[value - first] != surpluses[value - first - found[index].period])
      gap_note(&self->gap, 0, "what a barrier is left with at the end depends on the number of trips");
    // Where some residues are impossible, the others need a second period to get as far.
    int64_t periods = size->term->congruence.modulus == 1 ? 1 : 2;
    if (found[index].kind == LARGE_ENOUGH || steady_runs > periods * found[index].period) break;
    if (value - first >= MAX_VALUES) gap_note(&self->gap, 0, "the stages of its loop do not repeat");
  }
  return total;
}

Gap replay_all_sizes(const Slice *slice, const ReplaySettings *settings, Gap *storage_gaps, int64_t *steps) {
  const Kernel *kernel = slice->model->kernel;
  if (slice->sizes.count > MAX_SIZES) return (Gap){"too many arguments decide how its threads synchronise", 0};
  Induction self = {slice,
                    kernel,
                    state_relevance(slice),
                    settings,
                    .histories = ARENA_ARRAY(slice->model->arena, LoopHistory, kernel->graph.loops.count),
                    .storage_gaps = storage_gaps,
                    .steps = steps};
  explore(&self, 0, (Coverage[MAX_SIZES]){0});
  if (!self.replays) gap_note(&self.gap, 0, "no run of its pipeline meets its assertions");
  return self.gap;
}
