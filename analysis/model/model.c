#include "analysis/model/model.h"

static const Term *variable(Model *model, AtomKind kind, int axis, int64_t count) {
  const PositionNames *names = model->kernel->positions;
  Range range = {0, count == INT64_MAX ? INT64_MAX : greater(count, 1) - 1};
  return term_atom(&model->terms, (Atom){.kind = kind,
                                         .value = axis,
                                         .name = (kind == ATOM_BLOCK ? names->block : names->thread)[axis],
                                         .range = range});
}

static bool supply_thread_ids(Evaluator *evaluator, const Atom *atom, Batch *batch) {
  const Model *model = evaluator->context;
  if (atom->kind == ATOM_THREAD) model_thread_ids(model, model->lanes_warp, atom->value, batch);
  return atom->kind == ATOM_THREAD;
}

static void add_premise(Model *model, const Term *truth) {
  TermList conjuncts = term_conjuncts(&truth);
  VEC_EACH (conjunct, conjuncts) {
    bool known = false;
    VEC_EACH (premise, model->premises) known |= *premise == *conjunct;
    if (!known) VEC_PUSH(model->arena, model->premises, *conjunct);
  }
}

static void create_positions(Model *model) {
  Terms *terms = &model->terms;
  const Kernel *kernel = model->kernel;
  model->thread_number = terms->zero;
  int64_t step = 1;
  for (int axis = 0; axis < 3; step *= kernel->block[axis++]) {
    model->thread[axis] = variable(model, ATOM_THREAD, axis, kernel->block[axis]);
    model->thread_number = term_add_scaled(terms, model->thread_number, step, model->thread[axis]);
  }
  model->lane = term_modulo(terms, model->thread_number, term_constant(terms, kernel->target->lanes));
  model->warp = term_divide(terms, model->thread_number, term_constant(terms, kernel->target->lanes));
  for (int axis = 0; axis < 3; axis++) {
    model->grid[axis] = model_value(model, kernel->grid[axis]);
    int64_t most = model->grid[axis]->range.high;
    bool is_telling = term_is_constant(model->grid[axis]) || most <= MAX_TELLING_BOUND;
    model->block[axis] = variable(model, ATOM_BLOCK, axis, is_telling ? most : INT64_MAX);
    if (!term_is_constant(model->grid[axis])) add_premise(model, term_less(terms, terms->zero, model->grid[axis]));
  }
}

const Term *model_guard(Model *model, ValueId effect) {
  Terms *terms = &model->terms;
  const Instruction *instruction = kernel_at(model->kernel, effect);
  const Term *guard = model_value(model, instruction->guard);
  for (uint32_t index = instruction->loop; index; index = kernel_loop(model->kernel, index)->parent) {
    const LoopModel *loop = model_loop(model, index);
    if (loop->needs_bound)
      guard =
          term_and(terms, guard, term_less(terms, loop->counter, term_offset(terms, loop->passes, !loop->tests_first)));
  }
  return guard;
}

static const Term *assumption(Model *model, const Instruction *assume) {
  return term_or(&model->terms, term_not(&model->terms, model_value(model, assume->guard)),
                 model_value(model, assume->operands[0]));
}

const Term *model_assumed(Model *model, ValueId effect) {
  const Kernel *kernel = model->kernel;
  const Term *known = model->terms.one, *guard = model_value(model, kernel_at(kernel, effect)->guard);
  VEC_EACH (id, model->assumptions) {
    const Instruction *assume = kernel_at(kernel, *id);
    if (*id > effect || !graph_loop_within(&kernel->graph, kernel_at(kernel, effect)->loop, assume->loop)) continue;
    known = term_and(&model->terms, known,
                     term_implies(guard, model_value(model, assume->guard)) ? model_value(model, assume->operands[0])
                                                                            : assumption(model, assume));
  }
  return known;
}

// The store of a copy follows its load.
static void pair_copy(Model *model) {
  Access *store = &VEC_LAST(model->accesses), *load = store - (model->accesses.count > 1);
  if (kernel_at(model->kernel, store->id)->operands[2] != load->id || store->object->space != SPACE_SHARED ||
      load->object->space != SPACE_GLOBAL || model->kernel->target->phases != PHASES_NVIDIA)
    return;
  store->partner = load->offset;
  if (load->site->route == ROUTE_BYPASS) load->partner = store->offset;
}

// Whether the loaded value reaches no access but the compare-and-swaps of its buffer, which reject a stale one.
static bool only_feeds_exchanges(Model *model, const Access *load) {
  const Kernel *kernel = model->kernel;
  bool *is_reached = ARENA_ARRAY(model->arena, bool, kernel->graph.instructions.count);
  is_reached[load->id] = true;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
      const Instruction *user = kernel_at(kernel, id);
      bool uses = is_reached[user->guard];
      for (int i = 0; i < MAX_OPERANDS; i++) uses |= is_reached[user->operands[i]];
      if (!uses || is_reached[id]) continue;
      if (user->op != OP_ACCESS)
        is_reached[id] = has_grown = true;
      else if (kernel_object(kernel, id)->storage != load->object->storage ||
               kernel_site(kernel, id)->atomic != ATOMIC_COMPARE_EXCHANGE)
        return false;
    }
  }
  return true;
}

// Costs are those of a tile's vectors, and proofs are about its elements.
static const Site *site_of(Model *model, ValueId id) {
  const Site *site = kernel_site(model->kernel, id);
  if (!site->tile || model->naming != KEEP_NAMES || site->tile->vector_bytes == site->size) return site;
  Site *vector = arena_copy(model->arena, site, 1, sizeof *site);
  vector->size = vector->alignment = site->tile->vector_bytes;
  return vector;
}

static void collect_effect(Model *model, ValueId id) {
  const Kernel *kernel = model->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  if (instruction->op == OP_ASSUME) {
    const Term *truth = assumption(model, instruction);
    if (truth->depends & ON_POSITION)
      VEC_PUSH(model->arena, model->assumptions, id);
    else
      add_premise(model, truth);
  }
  const Term *guard = instruction->op == OP_ACCESS ? model_guard(model, id) : model->terms.zero;
  if (guard == model->terms.zero) return;
  const Object *object = kernel_object(kernel, id);
  const Term *offset = term_given(&model->terms, model_value(model, instruction->operands[1]), guard);
  term_settle_steps(&model->terms, &offset, &guard);
  VEC_PUSH(model->arena, model->accesses,
           (Access){id, site_of(model, id), object, instruction->loop,
                    term_offset(&model->terms, offset, object->start), guard, NULL, false});
  const Access *added = &VEC_LAST(model->accesses);
  if (added->site->route != ROUTE_REGISTERS) pair_copy(model);
  if (added->site->kind != ACCESS_ATOMIC || added->site->atomic != ATOMIC_COMPARE_EXCHANGE) return;
  VEC_EACH (load, model->accesses) {
    if (load->site->kind == ACCESS_LOAD && load->object->storage == object->storage && load->offset == added->offset)
      load->seeds_exchange = only_feeds_exchanges(model, load);
  }
}

Model *model_create(Arena *arena, const Kernel *kernel, Naming naming) {
  Model *model = ARENA_NEW(arena, Model);
  uint32_t count = kernel->graph.instructions.count;
  *model = (Model){
      .naming = naming,
      .arena = arena,
      .kernel = kernel,
      .unknowns = ARENA_ARRAY(arena, UnknownModel, kernel->unknowns.count),
      .loops = ARENA_ARRAY(arena, LoopModel, kernel->graph.loops.count),
      .written = ARENA_ARRAY(arena, bool, kernel->objects.count),
      .values = ARENA_ARRAY(arena, const Term *, count),
      .open_values = ARENA_ARRAY(arena, const Term *, count),
      .lanes = {.arena = arena, .points = kernel->target->lanes, .supply = supply_thread_ids, .context = model}};
  terms_init(&model->terms, arena);
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op == OP_ACCESS && kernel_site(kernel, *id)->kind != ACCESS_LOAD)
      model->written[kernel_object(kernel, *id)->storage] = true;
    model->has_grid_barriers |=
        kernel_at(kernel, *id)->op == OP_BARRIER && kernel_site(kernel, *id)->scope == SCOPE_GRID;
    model->has_warp_operations |= op_is_warp_wide(kernel_at(kernel, *id)->op);
  }
  model_classify_unknowns(model);
  create_positions(model);
  VEC_EACH (id, kernel->effects) collect_effect(model, *id);
  VEC_EACH (divisor, model->divisors) add_premise(model, term_less(&model->terms, model->terms.zero, *divisor));
  model_find_multipliers(model);
  return model;
}
