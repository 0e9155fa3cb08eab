// Faults of pipelines: replays with real arguments that are just large enough to go round each ring a few times.
// A fault is certain if two unrelated choices both show it, and no argument decides where it happens.
#include "analysis/order/replay.h"
#include "analysis/proofs/checker.h"

enum {
  SEARCH_STEPS = 12000000,
  CHEAP_STEPS = 4000000,
  PLAIN_STEPS = 2000000,
  MAX_TRIPS = 40,
  MAX_FOUND = 16,
  FEW_WAITS = 4,
  LARGEST_TILE = 1024,
  DECISIVE_RUNS = 2
};

static const struct {
  ValuesKind others;
  int64_t trips;
  int64_t plain_size; // see `is_plain`
} choices[] = {{VALUES_ROUND, 16, 512}, {VALUES_ODD, 12, 384}, {VALUES_ROUND, 7, 256}};

typedef struct {
  uint64_t key;
  Fault fault;
  uint32_t runs;    // a bit for each choice that showed it
  bool spans_warps; // which convinces more than two lanes of one
} Found;

typedef struct {
  Checker *checker;
  Model *model;
  const Kernel *kernel;
  const Slice *for_proof;
  bool *uses_arguments; // by instruction: other than through the tests of sizes
  bool *has_run;        // by instruction: under a decisive choice
  const bool *storages;
  // Where the first run gets to no wait, or to few, the next leave out all optional buffers, such as a table of
  // lengths, and give every number one size.
  bool is_plain;
  bool *is_length; // by instruction: a number that the whole block reads from a buffer, and that those runs choose too

  uint32_t waits; // that the first warp has passed

  uint32_t choice;
  VEC(Found) found;
} Search;

static void find_uses_of_arguments(Search *search) {
  const Kernel *kernel = search->kernel;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
      const Instruction *instruction = kernel_at(kernel, id);
      bool uses = (instruction->op == OP_PARAMETER && !instruction->operands[0]) || search->is_length[id];
      for (int i = 0; i < MAX_OPERANDS; i++) uses |= search->uses_arguments[instruction->operands[i]];
      if (uses && !search->uses_arguments[id] && search->for_proof->roles[id] < ROLE_DECIDED)
        search->uses_arguments[id] = has_grown = true;
    }
  }
}

static bool is_placed_by_arguments(const Search *search, ValueId id) {
  for (int i = 0; id && i < MAX_OPERANDS; i++) {
    if (trace_reads_operand(search->kernel, id, i) &&
        search->uses_arguments[kernel_at(search->kernel, id)->operands[i]])
      return true;
  }
  // In `if (lane < n) row[lane]`, callers may well keep n small.
  const Term *guard = id ? model_guard(search->model, id) : search->model->terms.one;
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    uint32_t depends = (*conjunct)->depends;
    if ((depends & ON_PARAMETER) && (depends & ON_THREAD) && !(depends & (ON_BLOCK | ON_COUNTER))) return true;
  }
  return false;
}

// The part of a guard that picks the warps of a role.
static const Term *role_of(Model *model, ValueId id) {
  const Term *guard = model_guard(model, id), *role = model->terms.one;
  TermList conjuncts = term_conjuncts(&guard);
  VEC_EACH (conjunct, conjuncts) {
    if ((*conjunct)->depends && !((*conjunct)->depends & ~(uint32_t)ON_THREAD) &&
        model_scope(model, *conjunct) >= SCOPE_WARP)
      role = term_and(&model->terms, role, *conjunct);
  }
  return role;
}

static bool share_a_role(const Search *search, ValueId first, ValueId second) {
  const Term *roles[] = {role_of(search->model, first), role_of(search->model, second)};
  return !proofs_refute(&search->checker->proofs, (TermList){roles, COUNT_OF(roles), COUNT_OF(roles)});
}

// Only what can run between two accesses orders them. With partial barriers, that is all that the warps of either do
// before the later.
static bool may_order(const Search *search, ValueId id, const Fault *fault) {
  const Kernel *kernel = search->kernel;
  if (!fault->other || fault->kind == FAULT_DEADLOCK) return true;
  ValueId first = (ValueId)lesser(fault->instruction, fault->other),
          last = (ValueId)greater(fault->instruction, fault->other);
  uint32_t loop = kernel_at(kernel, id)->loop;
  while (kernel_loop(kernel, loop)->parent) loop = kernel_loop(kernel, loop)->parent;
  bool is_in_reach = ((id > first || kernel->has_partial_barriers) && id < last) ||
                     (loop && (graph_loop_within(&kernel->graph, kernel_at(kernel, first)->loop, loop) ||
                               graph_loop_within(&kernel->graph, kernel_at(kernel, last)->loop, loop)));
  return is_in_reach &&
         (!kernel->has_partial_barriers || share_a_role(search, id, first) || share_a_role(search, id, last));
}

// A wait that the chosen arguments never reach, as in a loop that they leave empty, shows that they are not real ones.
static bool is_synchronised_by_arguments(const Search *search, const Fault *fault) {
  const Kernel *kernel = search->kernel;
  VEC_EACH (id, kernel->effects) {

    const Instruction *effect = kernel_at(kernel, *id);
    bool is_sync = (effect->op == OP_SYNC || effect->op == OP_ACCESS) && kernel_site(kernel, *id)->sync >= SYNC_COMMIT;
    bool is_skipped =
        (is_sync || effect->op == OP_BARRIER) && !search->has_run[*id] && search->uses_arguments[effect->guard];
    if ((is_skipped || (is_sync && is_placed_by_arguments(search, *id))) && may_order(search, *id, fault)) return true;
  }
  return false;
}

// An access that meets only itself, in a loop that callers may well keep to one trip.
static bool repeats_by_arguments(const Search *search, const Fault *fault) {
  const Kernel *kernel = search->kernel;
  if (fault->kind != FAULT_RACE || fault->other != fault->instruction) return false;
  for (uint32_t loop = kernel_at(kernel, fault->other)->loop; loop; loop = kernel_loop(kernel, loop)->parent) {
    const Term *passes = model_loop(search->model, loop)->passes;
    if (passes && (passes->depends & ON_PARAMETER)) return true;
  }
  return false;
}

// Halves the unknowns in each size that is still too large. False once none is.
static bool shrink_sizes(Search *search, int64_t *values, int64_t trips) {
  Model *model = search->model;
  bool has_shrunk = false;
  VEC_EACH (size, search->for_proof->sizes) {
    int64_t value = 0;
    AtomList atoms = {0};
    if (term_value_at(search->checker->witnesses.context.valuations, VALUES_GIVEN, &(ExecutionPoint){0}, size->term,
                      &value) &&
        value + size->largest_offset > trips + 1)
      term_atoms(model->arena, size->term, ON_PARAMETER, &(Map){0}, &atoms);
    VEC_EACH (atom, atoms) {
      if ((*atom)->kind != ATOM_PARAMETER || values[(*atom)->value] < 2 * trips ||
          search->kernel->unknowns.items[(*atom)->value].kind == UNKNOWN_GRID)
        continue;
      values[(*atom)->value] /= 2;
      has_shrunk = true;
    }
  }
  return has_shrunk;
}

// An argument that alone gives a loop its trips is a size too, whatever else the kernel does with it.
static void enlarge_size(const Search *search, uint32_t size, int64_t *values, int64_t value) {
  Model *model = search->model;
  AtomList atoms = {0};
  term_atoms(model->arena, search->for_proof->sizes.items[size].term, ON_PARAMETER, &(Map){0}, &atoms);
  uint32_t arguments = 0;
  bool counts_trips = false;
  VEC_EACH (atom, atoms) arguments += (*atom)->kind == ATOM_PARAMETER;
  for (uint32_t loop = 1; loop < search->kernel->graph.loops.count; loop++)
    counts_trips |= search->for_proof->loop_sizes[loop] == size + 1;
  VEC_EACH (atom, atoms) {
    if ((*atom)->kind == ATOM_PARAMETER &&
        (model->unknowns[(*atom)->value].is_size || (counts_trips && arguments == 1)) &&
        search->kernel->unknowns.items[(*atom)->value].kind != UNKNOWN_GRID)
      values[(*atom)->value] = value;
  }
}

// NULL if the kernel's premises leave no such values.
static int64_t *choose_values(Search *search) {
  Model *model = search->model;
  Valuations *valuations = search->checker->witnesses.context.valuations;
  const int64_t *others = valuation_of(valuations, choices[search->choice].others);
  if (!others) others = valuation_of(valuations, VALUES_ROUND);
  if (!others) return NULL;
  int64_t *values = arena_copy(model->arena, others, search->kernel->unknowns.count, sizeof *values),
          trips = choices[search->choice].trips;
  for (uint32_t size = 0; size < search->for_proof->sizes.count; size++)
    enlarge_size(search, size, values, trips * LARGEST_TILE);
  for (uint32_t i = 0; search->is_plain && i < search->kernel->unknowns.count; i++) {
    const Unknown *unknown = &search->kernel->unknowns.items[i];
    if (!scalar_is_float(unknown->type) && scalar_size(unknown->type) >= 4)
      values[i] = unknown->kind == UNKNOWN_GRID ? 1 : choices[search->choice].plain_size;
  }
  valuation_give(valuations, values);
  while (!search->is_plain && shrink_sizes(search, values, trips)) continue;
  for (uint32_t i = 0; i < search->kernel->unknowns.count; i++) {
    if (values[i] != others[i])
      values[i] = range_nearest(values[i], model->unknowns[i].range, model->unknowns[i].congruence);
  }
  return valuation_repair(valuations) ? values : NULL;
}

static bool is_within_a_warp(const Search *search, const Hazard *hazard) {
  uint32_t lanes = search->kernel->target->lanes;
  return hazard->later.block == hazard->earlier.block && hazard->later.thread / lanes == hazard->earlier.thread / lanes;
}

// Two stores of one value are an idiom, and the lanes of a warp have their own excuses.
static bool is_excused(const Search *search, const Hazard *hazard) {
  const Access *const *access_of = search->checker->witnesses.context.access_of;
  const Access *later = access_of[hazard->later.instruction], *earlier = access_of[hazard->earlier.instruction];
  if (!later || (hazard->kind != HAZARD_LIFETIME && !earlier)) return true;
  if (hazard->kind == HAZARD_LIFETIME || hazard->kind == HAZARD_PRODUCT) return false;
  if (!search->storages[later->object->storage]) return true;
  // Production code leaves this fence out after cp.async.
  if (hazard->kind == HAZARD_PROXY) return earlier->site->queue == QUEUE_COPY;
  if (later->site->sync != earlier->site->sync) return false;
  if (!accesses_conflict(earlier, later, SCOPE_BLOCK)) return true;
  if (later->site == earlier->site && hazard->later.trip == hazard->earlier.trip) return true;
  if (hazard->kind == HAZARD_UNORDERED && is_within_a_warp(search, hazard) &&
      warp_excuse(search->model, earlier, later, false))
    return true;
  if (later->site->kind != ACCESS_STORE || earlier->site->kind != ACCESS_STORE) return false;
  const Term *value = model_value(search->model, kernel_at(search->kernel, later->id)->operands[2]);
  return value == model_value(search->model, kernel_at(search->kernel, earlier->id)->operands[2]) &&
         model_scope(search->model, value) >= SCOPE_BLOCK && !(value->depends & ON_COUNTER);
}

static ThreadStep step_of(const Search *search, Actor actor, int64_t offset) {
  ThreadStep step = {.instruction = actor.instruction, .point.trip = actor.trip, .offset = offset_in_block(offset)};
  kernel_thread_ids(search->kernel, actor.thread, step.point.thread);
  cluster_block_ids(search->kernel, actor.block, step.point.block);
  return step;
}

static Fault describe(const Search *search, const Hazard *hazard) {
  Counterexample seen = {
      .dependence = DEPENDS_ON_ARGUMENTS,
      .values = VALUES_GIVEN,
      .count = hazard->earlier.instruction || hazard->kind == HAZARD_LIFETIME ? 2 : 1,
      .steps = {step_of(search, hazard->later, hazard->offset), step_of(search, hazard->earlier, hazard->offset)},
      .detail = hazard->missing_arrivals,
      .hazard = hazard->kind};
  if (!seen.steps[1].instruction) seen.steps[1].instruction = seen.steps[0].instruction;
  Fault fault = describe_fault(search->checker->arena, &search->checker->witnesses.context,
                               hazard->kind == HAZARD_DEADLOCK ? FAULT_DEADLOCK : FAULT_RACE, &seen);
  if (!fault.witness.element) fault.offset = hazard->offset;
  if (hazard->kind == HAZARD_PRODUCT) fault.witness.element = NULL;
  fault.other = hazard->earlier.instruction;
  fault.wait = hazard->wait;
  fault.missing_bytes = hazard->missing_bytes;
  return fault;
}

static void note_hazard(void *context, const Hazard *hazard) {
  Search *search = context;
  int64_t later = kernel_at(search->kernel, hazard->later.instruction)->value,
          earlier = hazard->earlier.instruction ? kernel_at(search->kernel, hazard->earlier.instruction)->value : -1;
  // Which of the waiters is named first depends on the schedule, and one deadlock is enough.
  uint64_t key = hazard->kind == HAZARD_DEADLOCK
                     ? 0
                     : hash_mix((uint64_t)lesser(later, earlier), (uint64_t)greater(later, earlier));
  Found *found = search->found.items, *end = found + search->found.count;
  while (found < end && found->key != key) found++;
  bool spans_warps = !is_within_a_warp(search, hazard),
       is_clearer = found < end && key && spans_warps && !found->spans_warps && hazard->kind == found->fault.hazard &&
                    hazard->later.instruction == found->fault.instruction;
  if (found < end ? found->runs >> search->choice && !is_clearer : key && search->found.count >= MAX_FOUND) return;
  if (key && is_excused(search, hazard)) return;
  if (found == end) {
    VEC_PUSH(search->model->arena, search->found, (Found){key, describe(search, hazard), 0, spans_warps});
    found = &VEC_LAST(search->found);
  } else if (is_clearer) {
    *found = (Found){key, describe(search, hazard), found->runs, true};
  }
  found->runs |= 1U << search->choice;
}

// With each lane on its own, only a store counts, and only if no operation of the whole warp may follow it.
static void note_lane_hazard(void *context, const Hazard *hazard) {
  const Kernel *kernel = ((Search *)context)->kernel;
  ValueId store = hazard->earlier.instruction;
  if (hazard->kind != HAZARD_UNORDERED || kernel_site(kernel, store)->kind != ACCESS_STORE ||
      kernel_site(kernel, store)->bulk || kernel_site(kernel, store)->is_volatile)
    return;
  VEC_EACH (id, kernel->effects) {
    if (op_is_warp_wide(kernel_at(kernel, *id)->op) && (*id > store || kernel_at(kernel, *id)->loop)) return;
  }
  note_hazard(context, hazard);
}

static void observe_wait(void *context, ValueId wait, ValueId source) {
  note_wait(((Search *)context)->checker, wait, source);
}

static void turn_plain(Search *search, Slice *slice) {
  Model *model = search->model;
  search->is_plain = true;
  memset(search->has_run, false, search->kernel->graph.instructions.count);
  VEC_EACH (access, model->accesses) {
    Scalar type = kernel_at(search->kernel, access->id)->type;
    search->is_length[access->id] = access->site->kind == ACCESS_LOAD && access->object->space == SPACE_GLOBAL &&
                                    !access->site->is_volatile && scalar_size(type) >= 4 && !scalar_is_float(type) &&
                                    !(access->offset->depends & ON_THREAD);
  }
  slice_choose_loads(slice, search->is_length);
}

// A table of running sums gives a length as the difference of two neighbours.
static int64_t choose_length(void *context, ValueId id, const uint32_t block[3], const Trip *trip, int64_t greatest) {
  (void)block, (void)trip, (void)greatest;
  const Search *search = context;
  const Access *access = search->checker->witnesses.context.access_of[id];
  return choices[search->choice].plain_size * (access->offset->constant == access->site->size ? 2 : 1);
}

static void run_choice(Search *search, const Slice *slice) {
  const int64_t *values = choose_values(search);
  if (!values) return;
  Arena *arena = arena_create();
  int64_t budget = search->is_plain ? PLAIN_STEPS : SEARCH_STEPS, steps = budget;
  Tracing tracing = {.traced = slice->traced, .roles = slice->roles, .decide = choose_length, .context = search};
  Trace trace = trace_record(
      arena, search->kernel, FOR_WITNESS,
      (RunSettings){.tracing = &tracing, .unknowns = values, .max_trips = MAX_TRIPS, .lacks_options = search->is_plain},
      &steps);
  search->checker->witnesses.steps += (uint64_t)(budget - steps);
  trace.products = slice->products;
  VEC_EACH (step, trace.warps[0].steps) {
    const Site *site = kernel_site(search->kernel, step->instruction);
    search->waits += site->sync == SYNC_DRAIN || site->sync == SYNC_WAIT;
  }
  for (uint32_t warp = 0; search->choice < DECISIVE_RUNS && warp < kernel_warps(search->kernel); warp++) {
    VEC_EACH (step, trace.warps[warp].steps) search->has_run[step->instruction] = true;
    // What follows the end of a trace that was cut short may well run.
    const WarpTrace *own = &trace.warps[warp];
    for (ValueId id = own->is_cut && own->steps.count ? VEC_LAST(own->steps).instruction : UINT32_MAX;
         id < search->kernel->graph.instructions.count; id++)
      search->has_run[id] = true;
  }
  // With whole barriers alone, every schedule gives the same order.
  int schedules = search->kernel->has_partial_barriers ? 3 : 1;
  for (int schedule = 0; schedule < schedules && !trace.is_excluded && !is_cancelled(search->checker); schedule++) {
    steps = SEARCH_STEPS;
    replay_trace(&trace,
                 &(ReplaySettings){schedule == 1, schedule < 2, schedule < 2 ? note_hazard : note_lane_hazard, search,
                                   observe_wait},
                 &steps);
    search->checker->witnesses.steps += (uint64_t)(SEARCH_STEPS - steps);
  }
  arena_destroy(arena);
}

static bool is_guarded_by_arguments(const Search *search, const Slice *slice) {
  VEC_EACH (id, search->kernel->effects) {
    if (slice->traced[*id] && (model_guard(search->model, *id)->depends & (ON_PARAMETER | ON_OPAQUE))) return true;
  }
  return false;
}

bool search_hazards(Checker *checker, const Slice *for_proof, const bool *storages) {
  Model *model = checker->model;
  Search search = {checker,
                   model,
                   model->kernel,
                   for_proof,
                   .uses_arguments = ARENA_ARRAY(model->arena, bool, model->kernel->graph.instructions.count),
                   .is_length = ARENA_ARRAY(model->arena, bool, model->kernel->graph.instructions.count),
                   .has_run = ARENA_ARRAY(model->arena, bool, model->kernel->graph.instructions.count),
                   .storages = storages};
  Slice slice = slice_create(model, storages, FOR_WITNESS);
  uint32_t runs = is_guarded_by_arguments(&search, &slice) ? COUNT_OF(choices) : 1;
  uint64_t cheap = checker->witnesses.steps + CHEAP_STEPS;
  // If the first choice shows nothing, the others can only give a note, which is not worth a long search.
  for (; search.choice < runs && (search.found.count || checker->witnesses.steps < cheap); search.choice++) {
    run_choice(&search, &slice);
    if (search.choice || search.found.count || search.waits >= FEW_WAITS || runs == 1 ||
        kernel_first_opaque(model->kernel))
      continue;
    turn_plain(&search, &slice);
    run_choice(&search, &slice);
  }
  if (search.found.count) find_uses_of_arguments(&search);
  uint32_t decisive = (1U << lesser(runs, DECISIVE_RUNS)) - 1;
  bool has_deadlock = false, has_note = false;
  VEC_EACH (found, search.found) {
    Fault fault = found->fault;
    if ((found->runs & decisive) == decisive && !repeats_by_arguments(&search, &fault) &&
        !is_synchronised_by_arguments(&search, &fault) && !is_placed_by_arguments(&search, fault.instruction) &&
        !is_placed_by_arguments(&search, fault.other))
      fault.condition = NULL;
    if (!fault.condition || !has_note) VEC_PUSH(checker->arena, checker->facts->faults, fault);
    has_note |= fault.condition != NULL;
    has_deadlock |= fault.kind == FAULT_DEADLOCK;
  }
  return has_deadlock;
}
