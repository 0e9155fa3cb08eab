#include "analysis/facts/sampler.h"

enum {
  LARGE_SIZE = 2048,
  GUESSED_BLOCKS = 8,
  GUESSED_TRIPS = 4,
  SPREAD = 32,      // samples, where they cannot all be visited
  MAX_ATTEMPTS = 4, // times that many, while guards reject most
  MAX_VISITED = 256,
  MAX_VISITED_THOROUGH = 1024,
  PERIOD_BYTES = 256, // no cost or alignment tells addresses apart that differ by this
  MAX_DIMENSIONS = 16,
  MAX_STEPS = 10000000,
};

struct Sampler {
  Model *model;
  Evaluator evaluator;
  GuessStyle style;
  uint32_t warp;
  int64_t blocks[3], *counters;
};

// A variable that the samples range over.
typedef struct {
  const Atom *variable;
  const Term *extent; // NULL if it is not known
  int64_t most;       // values that need visiting
  double repeats;     // how often those come round
} Dimension;

typedef struct {
  Sampler *sampler;
  const Access *access;
  TermList conditions; // the conjuncts of the guard that are evaluated
  AtomList opaque;     // the outermost opaque atoms of the address that differ between threads
  uint32_t warps[MAX_BLOCK_THREADS], warp_count;
  Dimension dimensions[MAX_DIMENSIONS];
  uint32_t dimension_count;
  Sampling result;
  void (*visit)(void *context, const Sample *sample);
  void *context;
} Run;

int64_t guess_unknown(const Model *model, uint32_t index, GuessStyle style) {
  const UnknownModel *unknown = &model->unknowns[index];
  const Unknown *declared = &model->kernel->unknowns.items[index];
  if (scalar_is_float(declared->type)) return scalar_from_double(declared->type, 1);
  int64_t wanted = unknown->is_size          ? LARGE_SIZE + (style == GUESS_FRIENDLY) * unknown->congruence.modulus
                   : !unknown->is_multiplier ? 0
                   : style == GUESS_LARGE    ? LARGE_SIZE
                                             : 1;
  return range_nearest(declared->kind == UNKNOWN_GRID ? GUESSED_BLOCKS : wanted, unknown->range, unknown->congruence);
}

// Opaque data is a function of its arguments: large, aligned, and different for different ones.
static void supply_opaque(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  uint64_t hashes[BATCH_SIZE] = {0};
  Batch argument;
  batch->varies = false;
  for (uint32_t i = 0; i < atom->argument_count; i++) {
    if (!(atom->arguments[i]->depends & ON_THREAD)) continue;
    evaluate_term(evaluator, atom->arguments[i], &argument);
    for (uint32_t point = 0; argument.varies && point < evaluator->points; point++) {
      hashes[point] = hash_mix(hashes[point], (uint64_t)argument.values[point]);
      batch->varies |= hashes[point] != hashes[0];
    }
  }
  for (uint32_t point = 0; point < (batch->varies ? evaluator->points : 1); point++)
    batch->values[point] = range_nearest(LARGE_SIZE * (1 + (batch->varies ? (int64_t)(hashes[point] >> 48) : 0)),
                                         atom->range, atom->congruence);
}

static bool supply(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  Sampler *sampler = evaluator->context;
  switch (atom->kind) {
  case ATOM_THREAD: model_thread_ids(sampler->model, sampler->warp, atom->value, batch); return true;
  case ATOM_BLOCK: batch_set(batch, sampler->blocks[atom->value]); return true;
  case ATOM_COUNTER: batch_set(batch, sampler->counters[atom->value]); return true;
  case ATOM_PARAMETER:
    batch_set(batch, guess_unknown(sampler->model, (uint32_t)atom->value, sampler->style));
    return true;
  case ATOM_BASE: batch_set(batch, (atom->value + 1) << 40); return true;
  case ATOM_DIVIDE:
    // A quotient of two sizes, such as a head's share of the channels, is a size too, not 1.
    if (atom->depends != ON_PARAMETER || term_is_constant(atom->arguments[1])) return false;
    batch_set(batch, range_nearest(LARGE_SIZE / 8 + (sampler->style == GUESS_FRIENDLY), atom->range, atom->congruence));
    return true;
  default:
    if (atom->kind < ATOM_LOAD && atom->kind != ATOM_PLACEHOLDER) return false;
    supply_opaque(evaluator, atom, batch);
    return true;
  }
}

Sampler *sampler_create(Model *model) {
  Sampler *sampler = ARENA_NEW(model->arena, Sampler);
  *sampler = (Sampler){.model = model,
                       .evaluator = {.arena = model->arena,
                                     .points = model->kernel->target->lanes,
                                     .supply = supply,
                                     .context = sampler},
                       .counters = ARENA_ARRAY(model->arena, int64_t, model->kernel->graph.loops.count)};
  return sampler;
}

bool sampler_is_exhausted(const Sampler *sampler) {
  return sampler->evaluator.steps + sampler->model->lanes.steps > MAX_STEPS;
}

static bool picks_few_lanes(const Term *conjunct) {
  const Atom *test = term_as_atom(conjunct);
  if (!test) return false;
  return test->kind == ATOM_ZERO || (test->kind == ATOM_OPERATE && (test->value & 0xff) == OP_EQUAL) ||
         (test->kind == ATOM_NONNEGATIVE && test->arguments[0]->range.high == 0);
}

// A condition that the whole launch shares says nothing of the lanes, and one on opaque data cannot be evaluated.
static void choose_conditions(Run *run) {
  Model *model = run->sampler->model;
  TermList conjuncts = term_conjuncts(&run->access->guard);
  VEC_EACH (conjunct, conjuncts) {
    uint32_t depends = (*conjunct)->depends;
    if (depends & ON_OPAQUE) {
      bool varies = model_scope(model, *conjunct) == SCOPE_THREAD;
      run->result.lanes_assumed |= varies;
      run->result.lanes_chosen |= varies && picks_few_lanes(*conjunct);
      run->result.exhaustive &= !(depends & ON_POSITION);
    } else if (depends & ON_POSITION) {
      VEC_PUSH(model->arena, run->conditions, *conjunct);
      run->result.guessed |= (depends & ON_PARAMETER) != 0;
    }
  }
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++) {
    if (model_possible_lanes(model, run->access->guard, warp)) run->warps[run->warp_count++] = warp;
  }
}

static void find_opaque(Run *run, const Term *term, Map *seen) {
  Arena *arena = run->sampler->model->arena;
  TERM_EACH (summand, term) {
    for (uint32_t i = 0; i < summand->product->degree; i++) {
      const Atom *atom = summand->product->atoms[i];
      if (!(atom->depends & ON_OPAQUE) || map_get(seen, atom->id)) continue;
      map_put(arena, seen, atom->id, atom);
      if (atom->kind >= ATOM_LOAD) {
        run->result.shared_data = atom;
        if (atom->depends & ON_THREAD) VEC_PUSH(arena, run->opaque, atom);
      }
      for (uint32_t j = 0; atom->kind < ATOM_LOAD && j < atom->argument_count; j++)
        find_opaque(run, atom->arguments[j], seen);
    }
  }
}

// After how many of its values a variable that only shifts the whole warp's addresses repeats itself; else 0.
static int64_t period_of(Run *run, const Term *variable) {
  Terms *terms = &run->sampler->model->terms;
  VEC_EACH (condition, run->conditions) {
    if (term_mentions(terms, *condition, variable)) return 0;
  }
  for (uint32_t i = 0; i < run->dimension_count; i++) {
    if (run->dimensions[i].extent && term_mentions(terms, run->dimensions[i].extent, variable)) return 0;
  }
  int64_t period = 1;
  const Term *const offsets[] = {run->access->offset, run->access->partner};
  for (size_t i = 0; i < COUNT_OF(offsets) && offsets[i]; i++) {
    const Term *step = NULL, *rest = NULL;
    term_split(terms, offsets[i], variable, &step, &rest);
    if ((step->depends & ON_POSITION) || term_mentions(terms, rest, variable)) return 0;
    period = greater(period, PERIOD_BYTES / congruence_alignment(step->congruence, PERIOD_BYTES));
  }
  return period;
}

// The most that any lane needs, where the outer variables now are.
static int64_t current_extent(Sampler *sampler, const Dimension *dimension) {
  if (!dimension->extent) return lesser(dimension->most, GUESSED_TRIPS);
  Batch extents;
  evaluate_term(&sampler->evaluator, dimension->extent, &extents);
  int64_t extent = extents.values[0];
  for (uint32_t lane = 1; extents.varies && lane < sampler->evaluator.points; lane++)
    extent = greater(extent, extents.values[lane]);
  return lesser(extent, lesser(dimension->most, INT32_MAX));
}

static Dimension dimension_of(const Term *variable, const Term *extent) {
  return (Dimension){term_as_atom(variable), extent && !(extent->depends & ON_OPAQUE) ? extent : NULL,
                     range_count(variable->range), 1};
}

// In `while (p < end && (size_t)p % 4)`, the bound says nothing of how long the loop runs.
static bool ends_at_a_residue(Model *model, uint32_t index) {
  AtomList atoms = {0};
  term_atoms(model->arena, model_value(model, kernel_loop(model->kernel, index)->again), ON_COUNTER, &(Map){0}, &atoms);
  VEC_EACH (atom, atoms) {
    bool is_residue = (*atom)->kind == ATOM_MODULO || (*atom)->kind == ATOM_AND;
    if (is_residue && !((*atom)->depends & ON_DATA) && (*atom)->range.high < SPREAD &&
        term_mentions(&model->terms, (*atom)->term, model_loop(model, index)->counter))
      return true;
  }
  return false;
}

static const Term *trips_of(Model *model, const LoopModel *loop) {
  if (!loop->passes || (!loop->least_passes && ends_at_a_residue(model, (uint32_t)(loop - model->loops)))) return NULL;
  return term_offset(&model->terms, loop->passes, !loop->tests_first);
}

static void add_dimension(Run *run, const Term *variable, const Term *extent) {
  if (term_is_constant(variable)) return;
  Dimension dimension = dimension_of(variable, extent);
  int64_t period = period_of(run, variable);
  if (period == 1 || (period && dimension.most % period == 0))
    dimension = (Dimension){dimension.variable, term_constant(&run->sampler->model->terms, period), period,
                            (double)greater(current_extent(run->sampler, &dimension), 1) / (double)period};
  else if (!dimension.extent || (dimension.extent->depends & ON_PARAMETER))
    run->result.exhaustive = false;
  if (run->dimension_count < MAX_DIMENSIONS)
    run->dimensions[run->dimension_count++] = dimension;
  else
    run->result.exhaustive = false;
}

// Inner loops come first, since their extents may mention the outer variables.
static void choose_dimensions(Run *run) {
  Model *model = run->sampler->model;
  for (uint32_t index = run->access->loop; index; index = kernel_loop(model->kernel, index)->parent) {
    const LoopModel *loop = model_loop(model, index);
    add_dimension(run, loop->counter, trips_of(model, loop));
    run->result.exhaustive &= loop->passes_exact;
    run->result.trips_assumed |= !loop->passes_exact;
  }
  for (int axis = 0; axis < 3; axis++) add_dimension(run, model->block[axis], model->grid[axis]);
  run->result.per_block = 1;
  for (const Dimension *each = run->dimensions; each < run->dimensions + run->dimension_count; each++)
    run->result.per_block *= each->variable->kind == ATOM_COUNTER
                                 ? each->repeats
                                 : 1 / (double)greater(current_extent(run->sampler, each), 1);
}

static void set_warp(Sampler *sampler, uint32_t warp) {
  if (sampler->warp != warp) evaluator_invalidate(&sampler->evaluator, ON_THREAD);
  sampler->warp = warp;
}

static void set_variable(Sampler *sampler, const Atom *variable, int64_t value) {
  int64_t *current =
      variable->kind == ATOM_BLOCK ? &sampler->blocks[variable->value] : &sampler->counters[variable->value];
  if (*current != value) evaluator_invalidate(&sampler->evaluator, variable->depends);
  *current = value;
}

// Lanes that share opaque data in groups of eight or more, such as a row's number, still make a pattern.
static bool has_lane_data(Run *run, uint64_t active) {
  VEC_EACH (atom, run->opaque) {
    const Batch *values = evaluate_atom(&run->sampler->evaluator, *atom);
    uint32_t changes = 0;
    int64_t last = batch_at(values, (uint32_t)__builtin_ctzll(active));
    for (uint64_t lanes = active; values->varies && lanes; lanes &= lanes - 1) {
      changes += values->values[__builtin_ctzll(lanes)] != last;
      last = values->values[__builtin_ctzll(lanes)];
    }
    if (changes * 8 >= (uint32_t)__builtin_popcountll(active)) run->result.lane_data = *atom;
  }
  return run->result.lane_data != NULL;
}

static void evaluate_lanes(Sampler *sampler, const Term *term, Batch *batch) {
  evaluate_term(&sampler->evaluator, term, batch);
  for (uint32_t lane = 1; !batch->varies && lane < sampler->evaluator.points; lane++)
    batch->values[lane] = batch->values[0];
}

static void take_sample(Run *run, double weight) {
  Sampler *sampler = run->sampler;
  uint64_t active = model_warp_lanes(sampler->model, sampler->warp);
  VEC_EACH (condition, run->conditions) {
    if (active && (!run->result.guard_ignored || !((*condition)->depends & ~(uint32_t)ON_THREAD)))
      active &= evaluate_truth(&sampler->evaluator, *condition);
  }
  if (!active || has_lane_data(run, active)) return;
  Batch addresses, partners;
  evaluate_lanes(sampler, run->access->offset, &addresses);
  if (run->access->partner) evaluate_lanes(sampler, run->access->partner, &partners);
  run->result.samples++;
  run->visit(run->context, &(Sample){sampler->warp, active, addresses.values, partners.values, weight});
}

static void visit_all(Run *run, uint32_t unset) {
  if (!unset) {
    take_sample(run, 1);
    return;
  }
  const Dimension *dimension = &run->dimensions[unset - 1];
  for (int64_t value = 0, extent = current_extent(run->sampler, dimension); value < extent && !run->result.lane_data;
       value++) {
    set_variable(run->sampler, dimension->variable, value);
    visit_all(run, unset - 1);
  }
}

// Sample 0 is the first request. Over SPREAD samples, each dimension meets every residue modulo SPREAD once.
static int64_t coordinate(uint32_t sample, uint32_t dimension, int64_t extent) {
  uint32_t turned = (sample % SPREAD << dimension % 5 | sample % SPREAD >> (5 - dimension % 5)) % SPREAD;
  uint64_t residue = (dimension ? turned ^ turned >> 1 ^ turned >> 3 : turned) % SPREAD;
  return sample && extent > 1 ? (int64_t)((residue + SPREAD * (hash_mix(sample, dimension) >> 32)) % (uint64_t)extent)
                              : 0;
}

// The last request, where a tail or a clamp shows, is visited too, but has no weight.
static void visit_one(Run *run, uint32_t sample, bool last) {
  double weight = last ? 0 : (double)run->warp_count / SPREAD;
  set_warp(run->sampler, run->warps[last ? run->warp_count - 1 : coordinate(sample, 0, run->warp_count)]);
  for (uint32_t i = run->dimension_count; i-- > 0;) {
    int64_t extent = current_extent(run->sampler, &run->dimensions[i]);
    if (extent < 1 && !run->result.guard_ignored) return;
    extent = greater(extent, 1);
    // Later attempts stay near the start, where guards that reject most requests tend to let some through.
    set_variable(run->sampler, run->dimensions[i].variable,
                 last ? extent - 1 : coordinate(sample, i + 1, sample < SPREAD ? extent : lesser(extent, 2)));
    weight *= (double)extent;
  }
  take_sample(run, weight);
}

static void visit_spread(Run *run) {
  for (uint32_t sample = 0; !run->result.lane_data &&
                            (sample < SPREAD || (run->result.samples < SPREAD / 8 && sample < SPREAD * MAX_ATTEMPTS));
       sample++)
    visit_one(run, sample, false);
  if (run->result.samples && !run->result.lane_data) visit_one(run, 0, true);
}

// The requests that differ, if the guesses are right; they only decide whether to visit all.
static double count_requests(Run *run) {
  double requests = run->warp_count;
  for (uint32_t i = 0; i < run->dimension_count; i++) {
    const Dimension *dimension = &run->dimensions[i];
    requests *= (double)(dimension->extent && (dimension->extent->depends & ON_POSITION)
                             ? dimension->most
                             : greater(current_extent(run->sampler, dimension), 1));
  }
  return requests;
}

// Goes to the first request.
static void rewind_to(Sampler *sampler, const Access *access, GuessStyle style) {
  evaluator_invalidate(&sampler->evaluator, ON_POSITION | (sampler->style != style ? ON_PARAMETER : 0));
  sampler->style = style;
  sampler->warp = 0;
  for (int axis = 0; axis < 3; axis++) sampler->blocks[axis] = 0;
  for (uint32_t loop = access->loop; loop; loop = kernel_loop(sampler->model->kernel, loop)->parent)
    sampler->counters[loop] = 0;
}

Sampling sampler_run(Sampler *sampler, const Access *access, GuessStyle style, bool thorough,
                     void (*visit)(void *context, const Sample *sample), void *context) {
  if (sampler_is_exhausted(sampler)) return (Sampling){0};
  rewind_to(sampler, access, style);
  Run run = {.sampler = sampler,
             .access = access,
             .visit = visit,
             .context = context,
             .result = {.exhaustive = true, .guessed = (access->offset->depends & ON_PARAMETER) != 0}};
  choose_conditions(&run);
  if (!run.warp_count) return (Sampling){.exhaustive = true};
  find_opaque(&run, access->offset, &(Map){0});
  choose_dimensions(&run);
  bool is_certain = run.result.exhaustive && !run.result.guessed;
  if (count_requests(&run) <= (!is_certain ? SPREAD : thorough ? MAX_VISITED_THOROUGH : MAX_VISITED)) {
    for (uint32_t i = 0; i < run.warp_count; i++) {
      set_warp(sampler, run.warps[i]);
      visit_all(&run, run.dimension_count);
    }
  } else {
    is_certain = false;
    visit_spread(&run);
  }
  if (!run.result.samples && !is_certain && !run.result.lane_data) {
    run.result.guard_ignored = true;
    VEC_EACH (condition, run.conditions)
      run.result.lanes_chosen |= ((*condition)->depends & ~(uint32_t)ON_THREAD) && picks_few_lanes(*condition);
    visit_spread(&run);
  }
  run.result.exhaustive = is_certain && (!run.result.shared_data || !run.result.samples) && !run.result.lane_data;
  return run.result;
}

static uint32_t settle_selector(Selector *selector, int64_t count) {
  selector->count = (uint32_t)greater(count, 1);
  return selector->chosen = (uint32_t)lesser(selector->chosen, selector->count - 1);
}

static void pick_trips(Sampler *sampler, uint32_t index, Selector *selectors, uint32_t selector_count) {
  if (!index) return;
  const Loop *loop = kernel_loop(sampler->model->kernel, index);
  pick_trips(sampler, loop->parent, selectors, selector_count);
  if (loop->depth >= selector_count) return;
  const LoopModel *solved = model_loop(sampler->model, index);
  Dimension trips = dimension_of(solved->counter, trips_of(sampler->model, solved));
  uint32_t trip = settle_selector(&selectors[loop->depth], current_extent(sampler, &trips));
  if (trips.variable) set_variable(sampler, trips.variable, trip);
}

void sampler_pick(Sampler *sampler, const Access *access, Selector *selectors, uint32_t selector_count,
                  void (*visit)(void *context, const Sample *sample), void *context) {
  Run run = {.sampler = sampler, .access = access, .visit = visit, .context = context};
  rewind_to(sampler, access, GUESS_LARGE);
  choose_conditions(&run);
  find_opaque(&run, access->offset, &(Map){0});
  set_warp(sampler, settle_selector(selectors, kernel_warps(sampler->model->kernel)));
  pick_trips(sampler, access->loop, selectors, selector_count);
  take_sample(&run, 1);
}

// Runs the loops around the access from `depth` inwards.
static void follow_trips(Run *run, uint32_t depth, uint32_t *left) {
  Model *model = run->sampler->model;
  uint32_t index = run->access->loop;
  if (!index || kernel_loop(model->kernel, index)->depth < depth) {
    take_sample(run, 1);
    --*left;
    return;
  }
  while (kernel_loop(model->kernel, index)->depth > depth) index = kernel_loop(model->kernel, index)->parent;
  const LoopModel *loop = model_loop(model, index);
  Dimension trips = dimension_of(loop->counter, trips_of(model, loop));
  for (int64_t trip = 0, count = greater(current_extent(run->sampler, &trips), 1); trip < count && *left; trip++) {
    if (trips.variable) set_variable(run->sampler, trips.variable, trip);
    follow_trips(run, depth + 1, left);
  }
}

void sampler_follow(Sampler *sampler, const Access *access, uint32_t warp, uint32_t most,
                    void (*visit)(void *context, const Sample *sample), void *context) {
  if (sampler_is_exhausted(sampler)) return;
  Run run = {.sampler = sampler, .access = access, .visit = visit, .context = context, .result.guard_ignored = true};
  rewind_to(sampler, access, GUESS_LARGE);
  choose_conditions(&run);
  find_opaque(&run, access->offset, &(Map){0});
  set_warp(sampler, warp);
  follow_trips(&run, 1, &most);
}

double sampler_warp_trips(Sampler *sampler, uint32_t loop) {
  Model *model = sampler->model;
  const Term *guard = loop ? model_guard(model, kernel_loop(model->kernel, loop)->start) : model->terms.one;
  double trips = 0;
  for (uint32_t warp = 0; warp < kernel_warps(model->kernel); warp++)
    trips += model_possible_lanes(model, guard, warp) != 0;
  rewind_to(sampler, &(Access){.loop = loop}, GUESS_LARGE);
  for (; loop; loop = kernel_loop(model->kernel, loop)->parent) {
    const LoopModel *solved = model_loop(model, loop);
    Dimension dimension = dimension_of(solved->counter, trips_of(model, solved));
    trips *= (double)greater(current_extent(sampler, &dimension), 1);
  }
  return trips;
}
