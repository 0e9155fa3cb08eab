#include "analysis/proofs/witness.h"

#include "analysis/facts/cost.h"
#include "analysis/proofs/releases.h"

#include <string.h>

enum { MAX_ATTEMPTS = 8, MAX_RECORDS_PER_CELL = 32, MAX_CELLS_PER_ACCESS = 16, MAX_BLOCKS = 64, SHADOW_STEPS = 4 };

typedef struct {
  ValuesKind values;
  Fill fill;
  bool all_threads;
  uint32_t blocks_per_axis, max_trips;
  int64_t steps;
  bool takes_turns;  // the first block draws the last ticket
  bool across_warps; // threads of one warp are taken to be ordered
} Plan;

// An access that later ones may collide with.
typedef struct Record {
  Event event;
  uint32_t block; // its index in the run
  struct Record *next;
} Record;

typedef struct {
  Witnesses *witnesses;
  const Kernel *kernel;
  const Plan *plan;
  const Stretch *stretch; // or NULL
  Arena *arena;
  const int64_t *unknowns;
  uint32_t blocks[MAX_BLOCKS][3], block_count, block;
  int64_t *cell_sizes, *capacities; // by storage; a capacity of -1 is not known
  VEC(Record) grid_barriers;        // that any block has passed, each with the last block to do so
  uint8_t *watched;                 // a Watch by instruction
  bool lacked_values;
  Map shadow;
  int64_t steps;
} Search;

void witnesses_init(Witnesses *witnesses, Model *model, const uint32_t *group_of) {
  uint32_t count = model->kernel->graph.instructions.count;
  *witnesses =
      (Witnesses){.context = {model, valuations_create(model), ARENA_ARRAY(model->arena, const Access *, count)},
                  .group_of = group_of,
                  .may_collide = ARENA_ARRAY(model->arena, bool, count),
                  .may_violate = ARENA_ARRAY(model->arena, bool, count),
                  .needs_value = ARENA_ARRAY(model->arena, bool, count)};
  VEC_EACH (access, model->accesses) witnesses->context.access_of[access->id] = access;
  witnesses->first_gap = kernel_first_opaque(model->kernel);
  VEC_EACH (id, model->kernel->effects) {
    if (kernel_at(model->kernel, *id)->op == OP_OPAQUE) witnesses->last_gap = *id;
  }
}

static uint64_t pair_key(uint32_t first, uint32_t second) {
  return first < second ? (uint64_t)first << 32 | second : (uint64_t)second << 32 | first;
}

const Collision *witnesses_collision(const Witnesses *witnesses, uint32_t first, uint32_t second) {
  return map_get(&witnesses->collision_of, pair_key(first, second));
}

const Trip *copy_trip(Arena *arena, const Trip *trip) {
  return trip ? arena_copy(arena, &(Trip){trip->loop, trip->number, copy_trip(arena, trip->outer)}, 1, sizeof *trip)
              : NULL;
}

static ThreadStep step_of(const Search *search, const Event *event, uint32_t block) {
  ThreadStep step = {.instruction = event->instruction, .point.trip = event->trip, .offset = event->offset};
  kernel_thread_ids(search->kernel, event->thread, step.point.thread);
  memcpy(step.point.block, search->blocks[block], sizeof step.point.block);
  return step;
}

// Finding what a counterexample depends on is slow, so a run judges its first few and then only each power of two.
static bool is_worth_judging(Counterexample *best, uint8_t taint) {
  if (best->dependence == DEPENDS_ON_NOTHING || (taint & TAINT_INVENTED) ||
      ((taint & TAINT_CHOICE) && best->dependence <= DEPENDS_ON_DATA))
    return false;
  uint32_t attempt = best->attempts++;
  return attempt < MAX_ATTEMPTS || !(attempt & (attempt - 1));
}

// Keeps the counterexample that depends on least.
static void offer(Search *search, Counterexample *best, FaultKind kind, Counterexample seen, uint8_t taint) {
  seen.values = search->plan->values;
  seen.fill = search->plan->fill;
  if (search->stretch) seen.passing = search->stretch->passing;
  seen.dependence = counterexample_dependence(&search->witnesses->context, kind, &seen, taint);
  if (kind == FAULT_RACE && race_is_ordinary(&search->witnesses->context, best, &seen, taint))
    best->dependence = DEPENDS_ON_NOTHING;
  if (seen.dependence >= best->dependence) return;
  for (uint32_t i = 0; i < seen.count; i++)
    seen.steps[i].point.trip = copy_trip(search->witnesses->context.model->arena, seen.steps[i].point.trip);
  seen.attempts = best->attempts;
  *best = seen;
}

static bool events_conflict(const Search *search, const Record *earlier, const Event *event) {
  const RunContext *context = &search->witnesses->context;
  const Event *other = &earlier->event;
  const Access *first = context->access_of[other->instruction], *second = context->access_of[event->instruction];
  uint32_t lanes = search->kernel->target->lanes;
  bool same_block = earlier->block == search->block;
  if (!accesses_conflict(first, second, same_block ? SCOPE_BLOCK : SCOPE_GRID)) return false;
  if (!same_block || other->thread / lanes != event->thread / lanes) return true;
  // not.
  WarpExcuse excuse = warp_excuse(context->model, first, second, first == second && other->trip == event->trip);
  // A store that waits for its own trip's load does not order the next trip's.
  return excuse == EXCUSE_NONE || (excuse != EXCUSE_ALWAYS && second->site->kind == ACCESS_LOAD);
}

// Whether every thread of the block makes the access, at one address, whatever the data.
static bool is_made_by_all(const Search *search, const Event *event) {
  const Access *access = search->witnesses->context.access_of[event->instruction];
  return !event->address_taint && !event->control_taint &&
         !((access->offset->depends | access->guard->depends) & ON_THREAD);
}

// Epochs take code that is not understood for a barrier of the block. It may also order blocks, or two branches.
static bool may_wait_unseen(const Search *search, const Record *earlier, const Event *event) {
  const Witnesses *witnesses = search->witnesses;
  const Kernel *kernel = search->kernel;
  ValueId first = earlier->event.instruction, second = event->instruction;
  if (!witnesses->first_gap) return false;
  bool are_in_branches = term_and(&witnesses->context.model->terms, witnesses->context.access_of[first]->guard,
                                  witnesses->context.access_of[second]->guard) == witnesses->context.model->terms.zero;
  return (earlier->block != search->block || are_in_branches) &&
         gaps_may_order(kernel, witnesses->first_gap, witnesses->last_gap, first, second);
}

static bool store_different_values(Search *search, const Event *first, const Event *second) {
  if (search->watched[first->instruction] == WATCH_VALUE && search->watched[second->instruction] == WATCH_VALUE)
    return first->value != second->value;
  Witnesses *witnesses = search->witnesses;
  witnesses->needs_value[witnesses->group_of[first->instruction]] = true;
  witnesses->needs_value[witnesses->group_of[second->instruction]] = true;
  search->lacked_values = true;
  return false;
}

static void note_collision(Search *search, const Record *earlier, const Event *event) {
  Witnesses *witnesses = search->witnesses;
  const Kernel *kernel = search->kernel;
  const Event *other = &earlier->event;
  uint32_t groups[] = {witnesses->group_of[other->instruction], witnesses->group_of[event->instruction]};
  Collision *collision = map_get(&witnesses->collision_of, pair_key(groups[0], groups[1]));
  if (!collision) {
    Arena *arena = witnesses->context.model->arena;
    collision = arena_copy(arena, &(Collision){{groups[0], groups[1]}, NO_COUNTEREXAMPLE, NO_COUNTEREXAMPLE}, 1,
                           sizeof *collision);
    map_put(arena, &witnesses->collision_of, pair_key(groups[0], groups[1]), collision);
    VEC_PUSH(arena, witnesses->collisions, collision);
  }
  const Site *first = kernel_site(kernel, other->instruction), *second = kernel_site(kernel, event->instruction);
  bool is_race = events_conflict(search, earlier, event) && !may_wait_unseen(search, earlier, event);
  // Two stores of one value may be the idiom, even where that is not proved.
  if (is_race && first->kind == ACCESS_STORE && second->kind == ACCESS_STORE)
    is_race = store_different_values(search, other, event);
  uint8_t taint = event->address_taint | event->control_taint | other->address_taint | other->control_taint;
  // In an argmax, an address follows from comparing floats. Real data need not give the order that made-up data did.
  uint8_t race_taint = taint | ((event->address_taint | other->address_taint) & TAINT_ORDER ? TAINT_CHOICE : 0);
  // Data may be such that only one thread takes a branch, but then that one races with an access that all make.
  if ((race_taint & TAINT_CHOICE) && !(event->address_taint | other->address_taint) &&
      (is_made_by_all(search, event) || is_made_by_all(search, other)))
    race_taint = (race_taint & ~TAINT_CHOICE) | TAINT_ORDER;
  bool tries_overlap = is_worth_judging(&collision->overlap, taint),
       tries_race = is_race && is_worth_judging(&collision->race, race_taint);
  if (!tries_overlap && !tries_race) return;
  Counterexample seen = {.count = 2,
                         .steps = {step_of(search, event, search->block), step_of(search, other, earlier->block)},
                         .hazard = taint & TAINT_TURN ? HAZARD_UNFENCED : HAZARD_UNORDERED};
  if (tries_overlap) offer(search, &collision->overlap, FAULT_RACE, seen, taint);
  if (tries_race) offer(search, &collision->race, FAULT_RACE, seen, race_taint);
}

static bool share_a_cluster(const Search *search, uint32_t other) {
  for (int axis = 0; axis < 3; axis++) {
    uint32_t size = search->kernel->cluster[axis];
    if (search->blocks[other][axis] / size != search->blocks[search->block][axis] / size) return false;
  }
  return true;
}

// A load before a block's ticket has its value by then, fence or no fence.
static bool lack_order_of_turns(const Search *search, const Record *earlier, const Event *event) {
  const Access *const *access_of = search->witnesses->context.access_of;
  const Event *sides[] = {&earlier->event, event};
  for (int i = 0; i < 2; i++) {
    if (!(sides[i]->control_taint & TAINT_TURN) && access_of[sides[i]->instruction]->site->kind == ACCESS_LOAD)
      return false;
  }
  return earlier->block != search->block && ((sides[0]->control_taint | event->control_taint) & TAINT_TURN) &&
         lack_release(search->kernel, access_of[sides[0]->instruction], access_of[event->instruction]);
}

static bool are_unordered(const Search *search, const Record *earlier, const Event *event) {
  const Event *other = &earlier->event;
  uint32_t lanes = search->kernel->target->lanes;
  if (search->plan->takes_turns && !lack_order_of_turns(search, earlier, event)) return false;
  // What partial barriers order is for a replay to say. They cannot come between the lanes of one request.
  if (search->kernel->has_partial_barriers && share_a_cluster(search, earlier->block) &&
      (earlier->block != search->block || other->instruction != event->instruction || other->trip != event->trip ||
       other->thread / lanes != event->thread / lanes))
    return false;
  if (earlier->block != search->block) return other->grid_epoch == event->grid_epoch;
  if (search->plan->across_warps && other->thread / lanes == event->thread / lanes) return false;
  if (other->collective_epoch != event->collective_epoch &&
      kernel_site(search->kernel, other->instruction)->fences & FENCE_COLLECTIVE)
    return false;
  return other->thread != event->thread && other->block_epoch == event->block_epoch &&
         (other->thread / lanes != event->thread / lanes || other->warp_epoch == event->warp_epoch);
}

// A cell remembers two threads for each instruction and block, from the latest barrier interval.
static void visit_cell(Search *search, uint64_t key, const Event *event) {
  Record *first = map_get(&search->shadow, key), *stale = NULL;
  uint32_t length = 0, alike = 0, size = kernel_site(search->kernel, event->instruction)->size;
  for (Record *record = first; record; record = record->next, length++) {
    const Event *other = &record->event;
    bool overlaps = other->offset < event->offset + size &&
                    event->offset < other->offset + kernel_site(search->kernel, other->instruction)->size;
    if (overlaps && are_unordered(search, record, event)) note_collision(search, record, event);
    if (other->instruction != event->instruction || record->block != search->block) continue;
    if (other->block_epoch != event->block_epoch || other->thread == event->thread) stale = record;
    alike++;
  }
  search->steps -= SHADOW_STEPS + length;
  if (stale)
    stale->event = *event;
  else if (alike < 2 && length < MAX_RECORDS_PER_CELL)
    map_put(search->arena, &search->shadow, key,
            arena_copy(search->arena, &(Record){*event, search->block, first}, 1, sizeof *first));
}

static Counterexample *violation_counterexample(Search *search, FaultKind kind, ValueId instruction) {
  Witnesses *witnesses = search->witnesses;
  uint64_t key = (uint64_t)kernel_at(search->kernel, instruction)->value << 8 | kind;
  Violation *violation = map_get(&witnesses->violation_of, key);
  if (!violation) {
    Arena *arena = witnesses->context.model->arena;
    violation = arena_copy(arena, &(Violation){kind, NO_COUNTEREXAMPLE}, 1, sizeof *violation);
    map_put(arena, &witnesses->violation_of, key, violation);
    VEC_PUSH(arena, witnesses->violations, violation);
  }
  return &violation->counterexample;
}

static void note_violation(Search *search, FaultKind kind, const Event *event, int64_t detail) {
  Counterexample *best = violation_counterexample(search, kind, event->instruction);
  uint8_t taint = event->address_taint | event->control_taint;
  if (!is_worth_judging(best, taint)) return;
  Counterexample seen = {.count = event->kind == EVENT_ACCESS || event->other == event->thread ? 1 : 2,
                         .detail = detail};
  seen.steps[0] = seen.steps[1] = step_of(search, event, search->block);
  kernel_thread_ids(search->kernel, event->other, seen.steps[1].point.thread);
  offer(search, best, kind, seen, taint);
}

static void note_grid_barrier(Search *search, const Event *event) {
  VEC_EACH (passed, search->grid_barriers) {
    if (passed->event.instruction != event->instruction) continue;
    passed->block = search->block;
    return;
  }
  VEC_PUSH(search->arena, search->grid_barriers, (Record){*event, search->block, NULL});
}

// A block that has run to its end without a barrier that another block waits at.
static void check_grid_barriers(Search *search) {
  VEC_EACH (passed, search->grid_barriers) {
    ValueId barrier = passed->event.instruction;
    if (passed->block == search->block ||
        (model_guard(search->witnesses->context.model, barrier)->depends & ON_OPAQUE) ||
        kernel_at(search->kernel, barrier)->loop)
      continue;
    Counterexample seen = {
        .count = 2,
        .steps = {step_of(search, &passed->event, passed->block), step_of(search, &passed->event, search->block)}};
    Counterexample *best = violation_counterexample(search, FAULT_DIVERGENT_BARRIER, barrier);
    if (is_worth_judging(best, passed->event.control_taint))
      offer(search, best, FAULT_DIVERGENT_BARRIER, seen, passed->event.control_taint);
  }
}

static bool is_cancelled(const Witnesses *witnesses) { return witnesses->cancelled && *witnesses->cancelled; }

static void observe(void *context, const Event *event) {
  Search *search = context;
  if (is_cancelled(search->witnesses)) search->steps = 0;
  if ((event->control_taint & TAINT_TURN) && event->kind != EVENT_ACCESS) return;
  if (event->kind == EVENT_GRID_BARRIER) {
    note_grid_barrier(search, event);
    return;
  }
  if (event->kind != EVENT_ACCESS) {
    note_violation(search, event->kind == EVENT_DIVERGENCE ? FAULT_DIVERGENT_BARRIER : FAULT_SHUFFLE_MASK, event,
                   event->value);
    return;
  }
  const Object *object = kernel_object(search->kernel, event->instruction);
  const Site *site = kernel_site(search->kernel, event->instruction);
  if (((event->address_taint | event->control_taint) & TAINT_INVENTED) || magnitude(event->offset) > INT64_MAX / 4)
    return;
  int64_t capacity = search->capacities[object->storage], cell_size = search->cell_sizes[object->storage];
  if (event->address_taint & TAINT_TURN) return;
  if (search->witnesses->may_violate[event->instruction] && !search->plan->takes_turns &&
      !(event->address_taint & (TAINT_DATA | TAINT_TICKET))) {
    if (capacity >= 0 &&
        (event->offset < 0 ||
         (object->is_open_to_peers ? offset_in_block(event->offset) : event->offset) + site->size > capacity))
      note_violation(search, FAULT_OUT_OF_BOUNDS, event, capacity);
    if (event->offset % lesser(site->alignment, request_width(site->size, site->alignment)))
      note_violation(search, FAULT_MISALIGNED, event, 0);
  }
  if (!search->witnesses->may_collide[event->instruction]) return;
  int64_t cell = floor_divide(event->offset, cell_size),
          last = lesser(floor_divide(event->offset + site->size - 1, cell_size), cell + MAX_CELLS_PER_ACCESS - 1);
  uint64_t region = (uint64_t)object->storage << 8 | (object->space == SPACE_SHARED ? search->block : 0);
  for (; cell <= last; cell++) visit_cell(search, hash_mix(region, (uint64_t)cell), event);
}

static void add_block(Search *search, const uint32_t block[3]) {
  for (uint32_t i = 0; i < search->block_count; i++) {
    if (memcmp(search->blocks[i], block, sizeof search->blocks[i]) == 0) return;
  }
  if (search->block_count < MAX_BLOCKS) memcpy(search->blocks[search->block_count++], block, sizeof search->blocks[0]);
}

// The first block, its neighbours, the last, and then ever more distant ones. False if the grid is empty.
static bool choose_blocks(Search *search, bool crosses_blocks) {
  uint32_t last[3];
  for (int axis = 0; axis < 3; axis++) {
    int64_t size = 0;
    if (!machine_launch_value(search->kernel, search->unknowns, search->kernel->grid[axis], &size) || size < 1)
      return false;
    last[axis] = crosses_blocks || search->kernel->reads_block[axis] ? (uint32_t)size - 1 : 0;
  }
  add_block(search, (uint32_t[3]){0});
  for (uint32_t step = 1; step < search->plan->blocks_per_axis; step++) {
    for (int axis = 0; axis < 3; axis++) {
      uint32_t block[3] = {0};
      block[axis] = (uint32_t)lesser(step <= 4 ? step : (int64_t)1 << (step - 2), last[axis]);
      add_block(search, block);
      // Blocks that mirror each other meet in transforms and reversals.
      block[axis] = last[axis] - block[axis];
      if (search->plan->blocks_per_axis > 3) add_block(search, block);
    }
    if (step == 1 && search->plan->blocks_per_axis > 2) add_block(search, last);
  }
  return true;
}

uint32_t choose_threads(const Kernel *kernel, uint32_t *threads) {
  uint32_t count = 0, total = kernel_threads(kernel), row = kernel->block[0], plane = row * kernel->block[1];
  for (uint32_t thread = 0; thread < total && count < MAX_SAMPLED_THREADS; thread++) {
    if (thread < 4 || is_power_of_two(thread) || thread == total - 1 || thread == total / 2 || thread == row - 1 ||
        thread == row || thread == row + 1 || thread == plane)
      threads[count++] = thread;
  }
  return count;
}

// True if there is anything to watch.
static bool choose_watches(Search *search, bool *crosses_blocks) {
  uint8_t *watched = search->watched;
  const Witnesses *witnesses = search->witnesses;
  const Kernel *kernel = search->kernel;
  bool any = false;
  for (uint32_t storage = 0; storage < kernel->objects.count; storage++) search->capacities[storage] = -1;
  VEC_EACH (id, kernel->effects) {
    // A search of one block is for a race alone.
    any |= watched[*id] =
        witnesses->may_collide[*id] || (witnesses->may_violate[*id] && search->plan->blocks_per_axis > 1);
    if (!watched[*id] || kernel_at(kernel, *id)->op != OP_ACCESS) continue;
    const Object *object = kernel_object(kernel, *id);
    const Site *site = kernel_site(kernel, *id);
    if (witnesses->may_collide[*id] && witnesses->needs_value[witnesses->group_of[*id]]) watched[*id] = WATCH_VALUE;
    *crosses_blocks |= witnesses->may_collide[*id] && object->space != SPACE_SHARED;
    search->cell_sizes[object->storage] = greatest_divisor(search->cell_sizes[object->storage], site->size);
    if (object->size)
      machine_launch_value(kernel, search->unknowns, object->size, &search->capacities[object->storage]);
  }
  return any;
}

typedef struct {
  Counterexample *counterexample;
  Counterexample before;
} Saved;

typedef VEC(Saved) SavedList;

static void forget_run(Witnesses *witnesses, SavedList saved) {
  VEC_EACH (collision, witnesses->collisions) (*collision)->overlap = (*collision)->race = NO_COUNTEREXAMPLE;
  VEC_EACH (violation, witnesses->violations) (*violation)->counterexample = NO_COUNTEREXAMPLE;
  VEC_EACH (entry, saved) *entry->counterexample = entry->before;
}

static SavedList begin_run(Search *search) {
  SavedList saved = {0};
  VEC_EACH (collision, search->witnesses->collisions) {
    VEC_PUSH(search->arena, saved, (Saved){&(*collision)->overlap, (*collision)->overlap});
    VEC_PUSH(search->arena, saved, (Saved){&(*collision)->race, (*collision)->race});
  }
  VEC_EACH (violation, search->witnesses->violations)
    VEC_PUSH(search->arena, saved, (Saved){&(*violation)->counterexample, (*violation)->counterexample});
  VEC_EACH (entry, saved) entry->counterexample->attempts = 0;
  return saved;
}

// False if it has to be repeated with more values.
static bool run_once(Witnesses *witnesses, const Plan *plan, const Stretch *stretch) {
  const Kernel *kernel = witnesses->context.model->kernel;
  Arena *arena = arena_create();
  Search search = {.witnesses = witnesses,
                   .kernel = kernel,
                   .plan = plan,
                   .stretch = stretch,
                   .arena = arena,
                   .unknowns = valuation_of(witnesses->context.valuations, plan->values),
                   .cell_sizes = ARENA_ARRAY(arena, int64_t, kernel->objects.count),
                   .capacities = ARENA_ARRAY(arena, int64_t, kernel->objects.count),
                   .watched = ARENA_ARRAY(arena, uint8_t, kernel->graph.instructions.count)};
  uint32_t threads[MAX_SAMPLED_THREADS];
  bool crosses_blocks = false;
  if (search.unknowns && choose_watches(&search, &crosses_blocks) && choose_blocks(&search, crosses_blocks)) {
    RunSettings settings = {.stretch = stretch,
                            .watched = search.watched,
                            .unknowns = search.unknowns,
                            .fill = plan->fill,
                            .max_trips = plan->max_trips,
                            .threads = plan->all_threads ? NULL : threads,
                            .thread_count = choose_threads(kernel, threads),
                            .observe = observe,
                            .context = &search};
    size_t ticket_bytes = kernel->graph.instructions.count * sizeof(int64_t);
    int64_t *tickets = plan->takes_turns ? last_tickets(arena, witnesses->context.model, search.unknowns) : NULL;
    settings.tickets = tickets;
    Machine *machine = machine_create(arena, kernel, &settings);
    SavedList saved = begin_run(&search);
    for (int64_t left = plan->steps; search.block < search.block_count && left > 0 && !is_cancelled(witnesses);
         search.block++) {
      // The first blocks may each take half of what is left, so that a long kernel still gets to a second one.
      int64_t allowed = search.steps = search.block + 1 < search.block_count ? left / 2 : left;
      RunOutcome outcome = machine_run(machine, search.blocks[search.block], &search.steps);
      if (tickets) memset(tickets, 0, ticket_bytes);
      left -= allowed - search.steps;
      witnesses->steps += (uint64_t)(allowed - search.steps);
      if (outcome == RUN_FINISHED && !tickets) check_grid_barriers(&search);
      witnesses->ran_out_of_steps |= outcome == RUN_OUT_OF_STEPS && plan->all_threads && !search.block;
      if (outcome == RUN_EXCLUDED) forget_run(witnesses, saved);
      if (outcome == RUN_EXCLUDED) break;
    }
    witnesses->cut_a_loop |= machine_cut_a_loop(machine);
  }
  arena_destroy(arena);
  return !search.lacked_values;
}

static void run_plan(Witnesses *witnesses, const Plan *plan, const Stretch *stretch) {
  if (!run_once(witnesses, plan, stretch)) run_once(witnesses, plan, stretch);
}

void witnesses_search_stretch(Witnesses *witnesses, const Stretch *stretch, bool across_warps) {
  const Plan first_trips = {VALUES_ROUND, FILL_MIXED, true, 1, 3, 300000, .across_warps = across_warps},
             odd = {VALUES_ODD, FILL_MIXED, true, 1, 3, 300000, .across_warps = across_warps},
             to_the_end = {VALUES_SMALL, FILL_MIXED, false, 1, UINT32_MAX, 300000, .across_warps = across_warps};
  const Kernel *kernel = witnesses->context.model->kernel;
  memset(witnesses->may_collide, 0, kernel->graph.instructions.count * sizeof(bool));
  witnesses->may_collide[stretch->ends[0]] = witnesses->may_collide[stretch->ends[1]] = true;
  witnesses->cut_a_loop = false;
  witnesses->steps += kernel->graph.instructions.count;
  run_plan(witnesses, &first_trips, stretch);
  const Collision *seen =
      witnesses_collision(witnesses, witnesses->group_of[stretch->ends[0]], witnesses->group_of[stretch->ends[1]]);
  if (seen && seen->race.dependence == DEPENDS_ON_ARGUMENTS)
    run_plan(witnesses, &odd, stretch);
  else if (witnesses->cut_a_loop && (!seen || seen->race.dependence == NOT_OBSERVED))
    run_plan(witnesses, &to_the_end, stretch);
}

static bool is_within_a_warp(const Kernel *kernel, const Counterexample *race) {
  uint32_t warps[2];
  for (int i = 0; i < 2; i++) {
    const uint32_t *ids = race->steps[i].point.thread;
    warps[i] = (ids[0] + kernel->block[0] * (ids[1] + kernel->block[1] * ids[2])) / kernel->target->lanes;
  }
  return warps[0] == warps[1] &&
         memcmp(race->steps[0].point.block, race->steps[1].point.block, sizeof(uint32_t[3])) == 0;
}

Counterexample witnesses_clearest(const Witnesses *witnesses, const Collision *collision) {
  const Counterexample *race = &collision->race;
  Model *model = witnesses->context.model;
  if (kernel_threads(model->kernel) <= model->kernel->target->lanes || !is_within_a_warp(model->kernel, race))
    return *race;
  Witnesses own = *witnesses;
  uint32_t count = model->kernel->graph.instructions.count;
  own.collisions = (__typeof__(own.collisions)){0};
  own.violations = (__typeof__(own.violations)){0};
  own.collision_of = own.violation_of = (Map){0};
  own.may_collide = ARENA_ARRAY(model->arena, bool, count);
  own.may_violate = ARENA_ARRAY(model->arena, bool, count);
  own.may_collide[race->steps[0].instruction] = own.may_collide[race->steps[1].instruction] = true;
  run_plan(&own, &(Plan){race->values, race->fill, true, 1, 3, 200000, .across_warps = true}, NULL);
  const Collision *found = witnesses_collision(&own, collision->groups[0], collision->groups[1]);
  if (!found || found->race.dependence != DEPENDS_ON_NOTHING || found->race.hazard != race->hazard) return *race;
  Counterexample clearer = found->race;
  // The finding stays at its place.
  bool is_swapped = clearer.steps[0].instruction != race->steps[0].instruction;
  for (int i = 0; i < 2; i++) clearer.steps[i] = found->race.steps[i ^ is_swapped];
  return clearer;
}

static bool depends_on(const Witnesses *witnesses, uint32_t mask) {
  Model *model = witnesses->context.model;
  VEC_EACH (id, model->kernel->effects) {
    const Access *access = witnesses->context.access_of[*id];
    if (!witnesses->may_collide[*id] && !witnesses->may_violate[*id]) continue;
    if ((model_guard(model, *id)->depends |
         (access
              ? access->offset->depends | (access->object->size ? model_value(model, access->object->size)->depends : 0)
              : 0)) &
        mask)
      return true;
  }
  return false;
}

static bool has_race_at_round_sizes(const Witnesses *witnesses) {
  VEC_EACH (collision, witnesses->collisions) {
    const Counterexample *race = &(*collision)->race;
    if (race->dependence == DEPENDS_ON_ARGUMENTS && witnesses->may_collide[race->steps[0].instruction]) return true;
  }
  return false;
}

void witnesses_search(Witnesses *witnesses, SearchKind kind) {
  static const struct {
    SearchKind kind;
    Plan plan;
  } plans[] = {
      {SEARCH_GLANCE, {VALUES_ROUND, FILL_MIXED, false, 2, 2, 60000, .takes_turns = false}},
      {SEARCH_WIDE, {VALUES_ROUND, FILL_MIXED, true, 3, 3, 500000, .takes_turns = false}},
      {SEARCH_WIDE, {VALUES_ROUND, FILL_MIXED, false, 14, 3, 100000, .takes_turns = false}},
      {SEARCH_LONG, {VALUES_ROUND, FILL_MIXED, false, 3, UINT32_MAX, 200000, .takes_turns = false}},
      {SEARCH_LONG, {VALUES_ROUND, FILL_MIXED, true, 3, 64, 500000, .takes_turns = false}},
      {SEARCH_DEEP, {VALUES_ROUND, FILL_MIXED, true, 1, 16, 3000000, .takes_turns = false}},
      {SEARCH_AGAIN, {VALUES_ODD, FILL_MIXED, true, 1, 16, 3000000, .takes_turns = false}},
      {SEARCH_ODD, {VALUES_ODD, FILL_MIXED, false, 3, 4, 100000, .takes_turns = false}},
      {SEARCH_SPARSE, {VALUES_ODD, FILL_MIXED, true, 3, 4, 200000, .takes_turns = false}},
      {SEARCH_SPARSE, {VALUES_SPARSE, FILL_MIXED, false, 3, 16, 50000, .takes_turns = false}},
      {SEARCH_DATA, {VALUES_ROUND, FILL_ZEROS, false, 2, 16, 50000, .takes_turns = false}},
      {SEARCH_DATA, {VALUES_ROUND, FILL_ONES, false, 2, 16, 50000, .takes_turns = false}},
      {SEARCH_TURNS, {VALUES_ROUND, FILL_MIXED, true, 2, 3, 500000, .takes_turns = true}},
  };
  bool is_deep = kind == SEARCH_DEEP || kind == SEARCH_AGAIN;
  if ((kind == SEARCH_LONG && !witnesses->cut_a_loop) || (is_deep && !witnesses->ran_out_of_steps) ||
      (kind == SEARCH_AGAIN && !has_race_at_round_sizes(witnesses)) ||
      ((kind == SEARCH_ODD || kind == SEARCH_SPARSE) && !depends_on(witnesses, ON_PARAMETER)) ||
      (kind == SEARCH_TURNS && !kernel_takes_turns(witnesses->context.model->kernel)) ||
      (kind == SEARCH_DATA && !depends_on(witnesses, ON_OPAQUE)))
    return;
  for (size_t i = 0; i < COUNT_OF(plans); i++) {
    if (plans[i].kind == kind && !is_cancelled(witnesses)) run_plan(witnesses, &plans[i].plan, NULL);
  }
}
