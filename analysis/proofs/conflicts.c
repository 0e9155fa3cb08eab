#include "analysis/proofs/conflicts.h"

enum { MAX_DEPENDENCE_STEPS = 2000 };

static bool is_write(const Site *site) {
  return site->kind == ACCESS_STORE || (site->kind == ACCESS_ATOMIC && site->atomic != ATOMIC_LOAD);
}

static bool is_atomic_within(const Access *access, Scope scope) {
  return access->seeds_exchange || (access->site->kind == ACCESS_ATOMIC && access->site->scope >= scope);
}

bool accesses_conflict(const Access *first, const Access *second, Scope scope) {
  return (is_write(first->site) || is_write(second->site)) &&
         !(is_atomic_within(first, scope) && is_atomic_within(second, scope));
}

// The walk from a store back to a load, within one trip of the loops around the store.
typedef struct {
  Model *model;
  const Access *load, *store;
  Map seen;
  int steps;
} DependenceWalk;

// Whether every lane that runs the load and lives on also runs the operation, and the storing lane waits for it there.
static bool joins_all_lanes(const DependenceWalk *walk, ValueId id) {
  Model *model = walk->model;
  const Instruction *operation = kernel_at(model->kernel, id);
  const Term *mask = model_value(model, operation->operands[0]), *guard = model_value(model, operation->guard);
  uint64_t all = first_bits(model->kernel->target->lanes);
  return term_is_constant(mask) && ((uint64_t)mask->constant & all) == all &&
         graph_loop_within(&model->kernel->graph, walk->store->loop, operation->loop) &&
         term_implies(walk->store->guard, guard) && term_implies(walk->load->guard, guard);
}

// `so_far` is what the path from the store to `id` would give, if `id` were the load.
static WarpExcuse follow(DependenceWalk *walk, ValueId id, WarpExcuse so_far) {
  const Kernel *kernel = walk->model->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  bool is_inner_variable =
      instruction->op == OP_CARRIED && !graph_loop_within(&kernel->graph, walk->store->loop, instruction->loop);
  if (id == walk->load->id) return so_far;
  uint64_t key = (uint64_t)id << 2 | so_far;
  bool is_earlier = id < walk->load->id || instruction->op == OP_CARRIED;
  if ((is_earlier && !is_inner_variable) || instruction->op == OP_ACCESS || --walk->steps < 0 ||
      map_get(&walk->seen, key))
    return EXCUSE_NONE;
  map_put(walk->model->arena, &walk->seen, key, instruction);
  if (op_is_warp_wide(instruction->op) && so_far < EXCUSE_SAME_TRIP)
    so_far = joins_all_lanes(walk, id) ? EXCUSE_SAME_TRIP : EXCUSE_POSSIBLE;
  WarpExcuse best = EXCUSE_NONE;
  for (int i = 0; i < MAX_OPERANDS && best < EXCUSE_SAME_TRIP; i++) {
    WarpExcuse found = follow(walk, instruction->operands[i], so_far);
    if (found > best) best = found;
  }
  return best;
}

static WarpExcuse dependence_excuse(Model *model, const Access *load, const Access *store) {
  if (!model->has_warp_operations || load->site->kind != ACCESS_LOAD || load->id > store->id) return EXCUSE_NONE;
  uint64_t key = (uint64_t)load->id << 32 | store->id;
  if (!map_get(&model->warp_excuses, key)) {
    const Instruction *instruction = kernel_at(model->kernel, store->id);
    const ValueId inputs[] = {instruction->operands[2], instruction->operands[1], instruction->guard};
    DependenceWalk walk = {model, load, store, .steps = MAX_DEPENDENCE_STEPS};
    WarpExcuse best = EXCUSE_NONE;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
      best = (WarpExcuse)greater(best, follow(&walk, inputs[i], EXCUSE_NONE));
    map_put_number(model->arena, &model->warp_excuses, key, best + 1);
  }
  return map_get_number(&model->warp_excuses, key) - 1;
}

WarpExcuse warp_excuse(Model *model, const Access *first, const Access *second, bool are_one_request) {
  if (!accesses_conflict(first, second, SCOPE_WARP) || (model->kernel->target->lockstep && !are_one_request))
    return EXCUSE_ALWAYS;
  return first->id < second->id ? dependence_excuse(model, first, second) : dependence_excuse(model, second, first);
}

const Term *pair_is_excused(Proofs *proofs, const AccessPair *pair) {
  Model *model = proofs->model;
  const Access *first = pair->accesses[0], *second = pair->accesses[1];
  WarpExcuse excuse = warp_excuse(model, first, second, first == second);
  if (excuse < EXCUSE_SAME_TRIP || !kernel_knows_warps(model->kernel)) return model->terms.zero;
  const Term *excused = share_a_warp(proofs, pair->views[0], pair->views[1]);
  for (uint32_t loop = first->loop; excuse == EXCUSE_SAME_TRIP && loop;
       loop = kernel_loop(model->kernel, loop)->parent) {
    const Term *counter = model_loop(model, loop)->counter;
    if (graph_loop_within(&model->kernel->graph, second->loop, loop))
      excused =
          term_and(&model->terms, excused,
                   term_equal(&model->terms, view_term(pair->views[0], counter), view_term(pair->views[1], counter)));
  }
  return excused;
}

bool excuses_some_threads(Model *model, const Access *first, const Access *second, bool are_one_request) {
  return warp_excuse(model, first, second, are_one_request) == EXCUSE_ALWAYS ||
         (model->has_warp_operations && (first->site->kind == ACCESS_LOAD || second->site->kind == ACCESS_LOAD));
}
