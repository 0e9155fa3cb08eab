// Looks for a value that nobody wrote on its way to global memory, to an address or to a branch around a store.
// The run has one set of ordinary sizes. A test that other arguments could turn the other way counts as made-up data,
// but for those that end a loop or a grid: code that guards a tail says that there may be one.
#include "analysis/proofs/checker.h"

#include <string.h>

enum { RUN_STEPS = 250000, MAX_TRIPS = 4096, TAIL_THREADS = 32 };

typedef struct {
  Model *model;
  RunSettings settings;
  uint32_t block[3];
  Event read, use; // without an instruction until they are seen
} Hunt;

static bool is_open_counter(const Atom *atom) {
  return atom->kind == ATOM_COUNTER && atom->range.high > MAX_TELLING_BOUND;
}

static AtomList counters_of(Model *model, const Term *term) {
  AtomList atoms = {0};
  term_atoms(model->arena, term, ON_COUNTER, &(Map){0}, &atoms);
  return atoms;
}

static bool is_doubtful_test(Model *model, ValueId id) {
  const Term *test = model_value(model, id);
  uint32_t unsure = ON_PARAMETER | (model->kernel->shape_is_guessed && !(test->depends & ON_BLOCK) ? ON_THREAD : 0);
  if (!(test->depends & (unsure | ON_UNKNOWN))) return false;
  if (kernel_at(model->kernel, id)->op != OP_LESS || (test->depends & ON_UNKNOWN)) return true;
  AtomList atoms = counters_of(model, test);
  bool ends_loop = false;
  VEC_EACH (atom, atoms) ends_loop |= is_open_counter(*atom);
  return !ends_loop && !(test->depends & ON_BLOCK);
}

// Whether other arguments, or another block, could have it touch other elements.
static bool is_doubtful_access(Model *model, const Access *access) {
  if ((access->offset->depends & (ON_PARAMETER | ON_UNKNOWN)) ||
      (model->kernel->shape_is_guessed && access->site->kind == ACCESS_STORE))
    return true;
  AtomList atoms = counters_of(model, access->offset);
  VEC_EACH (atom, atoms) {
    const Term *passes =
        (*atom)->kind == ATOM_COUNTER ? model_loop(model, (uint32_t)(*atom)->value)->passes : model->terms.zero;
    if (!passes || (passes->depends & ON_PARAMETER)) return true;
  }
  return false;
}

static bool has_unset_variables(const Kernel *kernel) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    if (instruction->op == OP_UNSET) return true;
  }
  return false;
}

// NULL if nothing could be read unset.
static bool *find_doubts(Model *model) {
  const Kernel *kernel = model->kernel;
  bool *doubtful = ARENA_ARRAY(model->arena, bool, kernel->graph.instructions.count), is_worth_it = false;
  bool *is_in_doubt = ARENA_ARRAY(model->arena, bool, kernel->objects.count);
  VEC_EACH (access, model->accesses) {
    if (access->object->space != SPACE_SHARED || kernel->zeroes_shared) continue;
    // Under a guessed block, a store by `threadIdx.y == 1` may be gone. Only counters that nothing clears are sure.
    bool is_guessed_read =
        kernel->shape_is_guessed && access->site->kind == ACCESS_LOAD && !model->written[access->object->storage];
    doubtful[access->id] = is_doubtful_access(model, access) || is_guessed_read;
    is_in_doubt[access->object->storage] |= doubtful[access->id] && access->site->kind != ACCESS_LOAD;
    is_worth_it |= access->site->kind != ACCESS_STORE && !doubtful[access->id] && !is_in_doubt[access->object->storage];
  }
  is_worth_it |= has_unset_variables(kernel);
  for (ValueId id = 1; is_worth_it && id < kernel->graph.instructions.count; id++) {
    const Instruction *instruction = kernel_at(kernel, id);
    if (instruction->op == OP_PARAMETER && !instruction->operands[0])
      doubtful[id] = !model->unknowns[instruction->value].is_size &&
                     !model->unknowns[instruction->value].is_multiplier && !scalar_is_float(instruction->type);
    if (instruction->op >= OP_EQUAL && instruction->op <= OP_LESS_EQUAL && !instruction->is_data)
      doubtful[id] = is_doubtful_test(model, id);
  }
  return is_worth_it ? doubtful : NULL;
}

// The run must be one that can happen: its threads meet only at barriers, and nothing else is wrong with it.
static bool runs_as_written(const Checker *checker) {
  const Kernel *kernel = checker->model->kernel;
  VEC_EACH (fault, checker->facts->faults) {
    if (fault_is_alarm(fault)) return false;
  }
  if (kernel_first_opaque(kernel) || kernel->has_pending_accesses || kernel->has_partial_barriers ||
      kernel_cluster_blocks(kernel) > 1)
    return false;
  return is_proved(&checker->barriers);
}

static UnsetUse use_in(const Kernel *kernel, const Event *event) {
  bool is_sure = !(event->control_taint & (TAINT_CHOICE | TAINT_INVENTED));
  bool is_result = kernel_object(kernel, event->instruction)->space == SPACE_GLOBAL &&
                   kernel_site(kernel, event->instruction)->kind != ACCESS_LOAD;
  if (is_sure && (event->address_taint & TAINT_UNSET)) return UNSET_IN_ADDRESS;
  if (is_sure && is_result && (event->control_taint & TAINT_UNSET)) return UNSET_IN_BRANCH;
  return is_sure && is_result && (event->value_taint & TAINT_UNSET) ? UNSET_STORED : UNSET_NOT_USED;
}

static void observe(void *context, const Event *event) {
  Hunt *hunt = context;
  bool is_use = event->kind == EVENT_ACCESS && use_in(hunt->model->kernel, event) != UNSET_NOT_USED;
  if (hunt->use.instruction || (!is_use && event->kind != EVENT_UNSET_READ)) return;
  Event *kept = is_use ? &hunt->use : &hunt->read;
  *kept = *event;
  kept->trip = copy_trip(hunt->model->arena, event->trip);
}

// How many unset reads the block makes, if one of the first `reads` does harm; else 0.
static uint64_t harmful_reads(Hunt *hunt, uint64_t reads) {
  Arena *arena = arena_create();
  hunt->settings.unset_reads = reads;
  hunt->read = hunt->use = (Event){0};
  Machine *machine = machine_create(arena, hunt->model->kernel, &hunt->settings);
  bool counts = machine_run(machine, hunt->block, &(int64_t){RUN_STEPS}) != RUN_EXCLUDED && hunt->use.instruction;
  uint64_t made = counts ? machine_unset_reads(machine) : 0;
  arena_destroy(arena);
  return made;
}

static void add_fault(Checker *checker, const Hunt *hunt) {
  const Kernel *kernel = hunt->model->kernel;
  const Instruction *read = kernel_at(kernel, hunt->read.instruction);
  // A private read is no effect, so its use stands for it.
  const Event *shown = read->op == OP_UNSET ? &hunt->use : &hunt->read;
  Counterexample seen = {.values = VALUES_SCALED,
                         .count = 1,
                         .steps = {{shown->instruction, {.trip = shown->trip}, shown->offset}},
                         .detail = use_in(kernel, &hunt->use)};
  bool all_read_it = read->op == OP_UNSET && !(model_value(hunt->model, read->operands[1])->depends & ON_THREAD);
  kernel_thread_ids(kernel, all_read_it ? hunt->use.thread : hunt->read.thread, seen.steps[0].point.thread);
  memcpy(seen.steps[0].point.block, hunt->block, sizeof hunt->block);
  Fault fault = describe_fault(checker->arena, &checker->witnesses.context, FAULT_UNINITIALIZED, &seen);
  fault.instruction = hunt->read.instruction;
  fault.other = hunt->use.instruction;
  if (read->op == OP_UNSET) fault.witness.element = arena_strdup(checker->arena, read->text);
  VEC_PUSH(checker->arena, checker->facts->faults, fault);
}

static bool search_block(Checker *checker, Hunt *hunt) {
  uint64_t harmless = 0, harmful = harmful_reads(hunt, UINT64_MAX);
  while (harmless + 1 < harmful && !is_cancelled(checker)) {
    uint64_t middle = (harmless + harmful) / 2;
    *(harmful_reads(hunt, middle) ? &harmful : &harmless) = middle;
  }
  bool is_found = harmful && harmful_reads(hunt, harmful) && hunt->read.instruction;
  if (is_found) add_fault(checker, hunt);
  return is_found;
}

static const uint8_t *watch_uses(Model *model) {
  bool has_variables = has_unset_variables(model->kernel);
  uint8_t *watched = ARENA_ARRAY(model->arena, uint8_t, model->kernel->graph.instructions.count);
  VEC_EACH (access, model->accesses) {
    if (access->object->space == SPACE_GLOBAL && access->site->kind != ACCESS_LOAD)
      watched[access->id] = WATCH_VALUE;
    else if ((access->offset->depends & ON_OPAQUE) || has_variables)
      watched[access->id] = WATCH_PLACE;
  }
  return watched;
}

// Only a test of the block's id can make one block read what another does not.
static bool blocks_differ(Model *model) {
  const Kernel *kernel = model->kernel;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *test = kernel_at(kernel, id);
    if (test->op >= OP_EQUAL && test->op <= OP_LESS_EQUAL && !test->is_data &&
        (model_value(model, id)->depends & ON_BLOCK))
      return true;
  }
  return false;
}

void find_unwritten_reads(Checker *checker) {
  Model *model = checker->model;
  const Kernel *kernel = model->kernel;
  const bool *doubtful = runs_as_written(checker) ? find_doubts(model) : NULL;
  const int64_t *unknowns =
      doubtful ? valuation_scale(checker->witnesses.context.valuations, kernel_threads(kernel) + TAIL_THREADS, true)
               : NULL;
  if (!unknowns) return;
  Hunt hunt = {.model = model};
  uint32_t threads[MAX_SAMPLED_THREADS];
  hunt.settings = (RunSettings){.watched = watch_uses(model),
                                .unknowns = unknowns,
                                .max_trips = MAX_TRIPS,
                                .threads = threads,
                                .thread_count = choose_threads(kernel, threads),
                                .doubtful = doubtful,
                                .observe = observe,
                                .context = &hunt};
  uint32_t last[3];
  for (int axis = 0; axis < 3; axis++) {
    int64_t blocks = 0;
    if (!machine_launch_value(kernel, unknowns, kernel->grid[axis], &blocks) || blocks < 1) return;
    // A grid that nothing ties to the sizes has a tail in its second block.
    last[axis] = (uint32_t)(term_as_atom(model->grid[axis]) ? axis == 0 && blocks > 1 : blocks - 1);
  }
  if (search_block(checker, &hunt) || !(last[0] | last[1] | last[2]) || !blocks_differ(model)) return;
  memcpy(hunt.block, last, sizeof last);
  search_block(checker, &hunt);
}
