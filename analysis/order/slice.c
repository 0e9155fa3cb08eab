#include "analysis/order/slice.h"

#include "analysis/order/products.h"

// A loop with more trips than this is cheaper to prove for any number than to run.
enum { MAX_CONSTANT_TRIPS = 256 };
// A test that turns many trips from the others would make as many more runs.
enum { MAX_TEST_DISTANCE = 16 };
enum { MAX_COUNTER_STEPS = 64, MAX_NEEDED_TESTS = 256 };

typedef struct {
  Slice slice;
  const Kernel *kernel;
  Terms *terms;
  const bool *chosen; // by instruction: loads whose values the caller decides; or NULL
  Purpose purpose;
  bool *decides_order; // by instruction
  TermList steps;      // by which the counters of the sizes' tests advance
} Builder;

int64_t slice_rank_modulus(const Kernel *kernel, ValueId id, int *axis) {
  const Instruction *instruction = kernel_at(kernel, id);
  int64_t modulus = 0;
  if ((instruction->op != OP_REMAINDER && instruction->op != OP_AND) ||
      !graph_is_constant(&kernel->graph, instruction->operands[1], &modulus))
    return 0;
  const Instruction *block = graph_without_casts(&kernel->graph, instruction->operands[0]);
  modulus += instruction->op == OP_AND;
  if (block->op != OP_BLOCK_ID || modulus < 1 || (instruction->op == OP_AND && !is_power_of_two(modulus))) return 0;
  *axis = (int)block->value;
  return kernel->cluster[*axis] % modulus == 0 ? modulus : 0;
}

typedef struct {
  ValueId open[MAX_COUNTER_STEPS]; // the loop variables that the walk is inside
  int depth, steps;
} CounterWalk;

static bool is_counter(const Kernel *kernel, ValueId id, CounterWalk *walk) {
  const Instruction *value = kernel_at(kernel, id);
  const ValueId *from = value->operands;
  if (!value->loop || scalar_is_float(value->type) || scalar_size(value->type) < 4 ||
      ++walk->steps >= MAX_COUNTER_STEPS)
    return false;
  if (value->op == OP_SELECT) return is_counter(kernel, from[1], walk) && is_counter(kernel, from[2], walk);
  if (value->op == OP_CAST || value->op == OP_LOOP_RESULT ||
      (value->op <= OP_SUBTRACT && kernel_at(kernel, from[1])->op == OP_CONSTANT))
    return is_counter(kernel, from[0], walk);
  for (int i = 0; i < walk->depth; i++) {
    if (walk->open[i] == id) return true;
  }
  walk->open[walk->depth++] = id;
  return value->op == OP_CARRIED && is_counter(kernel, from[1], walk) &&
         (!kernel_loop(kernel, value->loop)->parent || is_counter(kernel, from[0], walk));
}

bool slice_is_counter(const Kernel *kernel, ValueId id) { return is_counter(kernel, id, &(CounterWalk){0}); }

static bool is_open(const Builder *builder, ValueId id) {
  const Instruction *instruction = kernel_at(builder->kernel, id);
  const uint8_t *roles = builder->slice.roles;
  Op op = instruction->op;
  if (op == OP_UNKNOWN || op == OP_ACCESS || op == OP_APPLY || op == OP_EXTRACT || op == OP_ACTIVE_MASK) return true;
  if (op == OP_BLOCK_ID || (op == OP_PARAMETER && !instruction->operands[0])) return builder->purpose == FOR_PROOF;
  // One operand may decide these alone.
  if (op == OP_SELECT || (instruction->type == SCALAR_BOOL && (op == OP_AND || op == OP_OR))) return false;
  for (int i = 0; i < (op == OP_CARRIED ? 1 : MAX_OPERANDS); i++) {
    if (roles[instruction->operands[i]] == ROLE_OPEN) return true;
  }
  return false;
}

static void assign_roles(Builder *builder) {
  for (ValueId id = 1; id < builder->kernel->graph.instructions.count; id++) {
    const SizeTest *test = map_get(&builder->slice.tests, id);
    int axis = 0;
    if (test || map_get(&builder->slice.passed, id) || (builder->chosen && builder->chosen[id]) ||
        (builder->purpose == FOR_PROOF && slice_rank_modulus(builder->kernel, id, &axis)))
      builder->slice.roles[id] = test && test->has_own_counter ? ROLE_BOUNDED : ROLE_DECIDED;
    else
      builder->slice.roles[id] = is_open(builder, id) ? ROLE_OPEN : ROLE_COMPUTED;
  }
}

static void mark_deciding(Builder *builder, ValueList *pending, ValueId id) {
  if (!id || builder->decides_order[id]) return;
  builder->decides_order[id] = true;
  VEC_PUSH(builder->slice.model->arena, *pending, id);
}

// All that says whether and how threads synchronise, back to the first comparison or number that is open.
static void find_deciding(Builder *builder) {
  const Kernel *kernel = builder->kernel;
  ValueList pending = {0};
  VEC_EACH (id, kernel->effects) {
    Op op = kernel_at(kernel, *id)->op;
    if (op == OP_LOOP) continue;
    const Site *site = kernel_site(kernel, *id);
    if (op == OP_BARRIER ? site->scope > SCOPE_WARP : site->sync >= SYNC_COMMIT) mark_deciding(builder, &pending, *id);
  }
  while (pending.count) {
    ValueId id = pending.items[--pending.count];
    const Instruction *instruction = kernel_at(kernel, id);
    bool is_effect = instruction->op == OP_SYNC || (instruction->op == OP_ACCESS && kernel_site(kernel, id)->sync);
    if (builder->slice.roles[id] == ROLE_OPEN && !is_effect && instruction->op != OP_BARRIER &&
        instruction->op != OP_NOT && instruction->op != OP_LOOP_RESULT)
      continue;
    mark_deciding(builder, &pending, instruction->guard);
    for (int i = 0; i < MAX_OPERANDS; i++) mark_deciding(builder, &pending, instruction->operands[i]);
    mark_deciding(builder, &pending, kernel_loop(kernel, instruction->loop)->again);
    mark_deciding(builder, &pending, kernel_loop(kernel, instruction->loop)->start);
  }
}

static bool is_fixed_for_cluster(const Builder *builder, const Term *term) {
  Model *model = builder->slice.model;
  if (term->depends & (ON_THREAD | ON_COUNTER) || model_scope(model, term) < SCOPE_BLOCK) return false;
  for (int axis = 0; axis < 3; axis++) {
    int64_t size = builder->kernel->cluster[axis];
    if (size == 1 || !(term->depends & (uint32_t)ON_BLOCK_X << axis)) continue;
    const Term *first = term_scale(builder->terms, model->block[axis], size);
    for (int64_t rank = 1; rank < size; rank++) {
      if (term_substitute(builder->terms, term, model->block[axis], first) !=
          term_substitute(builder->terms, term, model->block[axis], term_offset(builder->terms, first, rank)))
        return false;
    }
  }
  return true;
}

// Records `test` as comparing the trip with `bound`. False if that is no size yet, and may not become one.
static bool add_test(Builder *builder, ValueId id, SizeTest test, const Term *bound, bool may_add) {
  Slice *slice = &builder->slice;
  const Term *term = term_offset(builder->terms, bound, -bound->constant);
  test.offset = bound->constant;
  while (test.size < slice->sizes.count && slice->sizes.items[test.size].term != term) test.size++;
  // With two sizes in one loop, the trips between their ends would need a proof of their own.
  if (slice->loop_sizes[test.loop] && slice->loop_sizes[test.loop] != test.size + 1) return false;
  if (test.size == slice->sizes.count) {
    if (!may_add) return false;
    VEC_PUSH(slice->model->arena, slice->sizes, (Size){term, test.offset});
  }
  Size *size = &slice->sizes.items[test.size];
  if (!may_add && magnitude(test.offset - size->largest_offset) > MAX_TEST_DISTANCE) return false;
  size->largest_offset = greater(size->largest_offset, test.offset);
  if (test.loop) slice->loop_sizes[test.loop] = test.size + 1;
  map_put(slice->model->arena, &slice->tests, id, arena_copy(slice->model->arena, &test, 1, sizeof test));
  return true;
}

// `margin >= 0` is `-margin - 1 < 0`, and `margin == 0` is `-margin == 0`.
static const Term *mirrored(Terms *terms, const Term *margin, SizeTest *test) {
  test->is_negated ^= !test->is_equality;
  return term_offset(terms, term_scale(terms, margin, -1), test->is_equality ? 0 : -1);
}

// The test holds if `margin` is not negative. It must be a fixed number less a fixed step for each trip of one loop.
static void read_counter_test(Builder *builder, ValueId id, SizeTest test, const Term *margin) {
  Model *model = builder->slice.model;
  Terms *terms = builder->terms;
  const Term *moving = term_part(terms, margin, ON_COUNTER), *counter = terms->zero;
  for (test.loop = kernel_at(builder->kernel, id)->loop; test.loop;
       test.loop = kernel_loop(builder->kernel, test.loop)->parent) {
    counter = model_loop(model, test.loop)->counter;
    if (!term_is_constant(counter) && term_mentions(terms, moving, counter)) break;
  }
  const Term *step = test.loop ? term_substitute(terms, moving, counter, terms->one) : terms->zero;
  if (term_multiply(terms, step, counter) != moving) return;
  const Term *fixed = term_subtract(terms, margin, moving);
  if (step->range.low > 0)
    fixed = mirrored(terms, fixed, &test);
  else
    step = term_scale(terms, step, -1);
  if (step->range.low < 1 || (test.is_equality && step != terms->one) || !is_fixed_for_cluster(builder, step) ||
      !is_fixed_for_cluster(builder, fixed))
    return;
  const Term *bound = term_divide(terms, fixed, step);
  bool is_short = term_is_constant(bound) && bound->constant < MAX_CONSTANT_TRIPS;
  if (is_short && builder->slice.roles[id] != ROLE_OPEN) return;
  if (add_test(builder, id, test, bound, builder->decides_order[id])) VEC_PUSH(model->arena, builder->steps, step);
}

// `fetched < tiles`, where an inner loop advances `fetched` and leaves it without a closed form.
static void read_own_counter_test(Builder *builder, ValueId id) {
  const Kernel *kernel = builder->kernel;
  const Instruction *less = kernel_at(kernel, id);
  if (less->op != OP_LESS || builder->slice.roles[id] != ROLE_OPEN ||
      builder->slice.roles[less->operands[0]] != ROLE_COMPUTED || map_get(&builder->slice.tests, id) ||
      !slice_is_counter(kernel, less->operands[0]))
    return;
  SizeTest test = {.loop = less->loop, .has_own_counter = true};
  while (kernel_loop(kernel, test.loop)->parent) test.loop = kernel_loop(kernel, test.loop)->parent;
  const Term *bound = term_offset(builder->terms, model_exact(builder->slice.model, less->operands[1]), -1);
  if (is_fixed_for_cluster(builder, bound)) add_test(builder, id, test, bound, false);
}

// A prologue's `k > 64` speaks of the same size as its loop's `64 * trip < k`.
static void read_fixed_test(Builder *builder, ValueId id, SizeTest test, const Term *margin) {
  Terms *terms = builder->terms;
  if (builder->slice.roles[id] != ROLE_OPEN || !is_fixed_for_cluster(builder, margin)) return;
  if (margin->count && margin->summands[0].coefficient < 0) margin = mirrored(terms, margin, &test);
  for (int side = 0; side < 2; side++, margin = mirrored(terms, margin, &test)) {
    if (add_test(builder, id, test, margin, false)) return;
    VEC_EACH (step, builder->steps) {
      if (!test.is_equality && add_test(builder, id, test, term_divide(terms, margin, *step), false)) return;
    }
  }
  add_test(builder, id, test, margin, builder->decides_order[id]);
}

// NULL unless the instruction is a truth that says `margin >= 0`, or `margin == 0`.
static const Term *margin_of(Builder *builder, ValueId id, SizeTest *test) {
  Model *model = builder->slice.model;
  const Instruction *instruction = kernel_at(builder->kernel, id);
  Op op = instruction->op;
  if (instruction->type != SCALAR_BOOL || op == OP_NOT || op == OP_AND || op == OP_OR || op == OP_SELECT ||
      op == OP_CONSTANT || op == OP_CARRIED || op == OP_LOOP_RESULT || instruction->guard)
    return NULL;
  if ((op != OP_LESS && op != OP_EQUAL) ||
      scalar_is_float(graph_type(&builder->kernel->graph, instruction->operands[0])))
    return builder->decides_order[id] ? term_offset(builder->terms, model_value(model, id), -1) : NULL;
  test->is_equality = op == OP_EQUAL;
  const Term *gap = term_subtract(builder->terms, model_exact(model, instruction->operands[1]),
                                  model_exact(model, instruction->operands[0]));
  return term_offset(builder->terms, gap, -(op == OP_LESS));
}

// The tests of counters that decide the order make the sizes, so they go first.
static void find_sizes(Builder *builder) {
  find_deciding(builder);
  for (int pass = 0; pass < 4; pass++) {
    for (ValueId id = 1; id < builder->kernel->graph.instructions.count; id++) {
      SizeTest test = {0};
      const Term *margin = builder->decides_order[id] == (pass < 2) && !map_get(&builder->slice.passed, id)
                               ? margin_of(builder, id, &test)
                               : NULL;
      if (margin && pass % 2 == 0 && (margin->depends & ON_COUNTER)) read_counter_test(builder, id, test, margin);
      if (margin && pass % 2 == 1 && !(margin->depends & ON_COUNTER)) read_fixed_test(builder, id, test, margin);
      if (margin && pass % 2 == 1) read_own_counter_test(builder, id);
    }
  }
}

static bool is_traced(const Kernel *kernel, ValueId id, const bool *storages) {
  Op op = kernel_at(kernel, id)->op;
  if (op == OP_ACCESS) return kernel_site(kernel, id)->sync || storages[kernel_object(kernel, id)->storage];
  return op == OP_BARRIER || op == OP_SYNC || op == OP_OPAQUE || (op == OP_EXIT && kernel_site(kernel, id)->reason);
}

// Marks the parts of a guard that must have one truth for it to hold, by instruction and truth.
static void list_needed(Builder *builder, ValueId id, bool holds, Map *needed) {
  const Instruction *test = kernel_at(builder->kernel, id);
  if (map_get(needed, (uint64_t)id << 1 | holds) || needed->count > MAX_NEEDED_TESTS) return;
  map_put(builder->slice.model->arena, needed, (uint64_t)id << 1 | holds, test);
  for (int i = 0; (test->op == OP_NOT || test->op == (holds ? OP_AND : OP_OR)) && i < 2 && test->operands[i]; i++)
    list_needed(builder, test->operands[i], holds != (test->op == OP_NOT), needed);
}

// Where threads only wait for whole blocks, whole warps and their own copies, one that does none of that, as after an
// early return, gives the others no order. So the proof may let it take part.
static void pass_early_returns(Builder *builder) {
  const Kernel *kernel = builder->kernel;
  VEC_EACH (site, kernel->sites) {
    if (kernel->has_partial_barriers || queue_is_async_proxy(site->queue)) return;
  }
  VEC(Map) needs = {0};
  Map seen = {0};
  VEC_EACH (id, kernel->effects) {
    ValueId guard = kernel_at(kernel, *id)->guard;
    if (!builder->slice.traced[*id] || kernel_at(kernel, *id)->op == OP_EXIT || map_get(&seen, guard)) continue;
    map_put(builder->slice.model->arena, &seen, guard, kernel);
    VEC_PUSH(builder->slice.model->arena, needs, (Map){0});
    list_needed(builder, guard, true, &VEC_LAST(needs));
  }
  for (uint64_t key = 2; needs.count && key < 2 * (uint64_t)kernel->graph.instructions.count; key++) {
    const Instruction *test = kernel_at(kernel, (ValueId)(key >> 1));
    bool is_common = builder->slice.roles[key >> 1] == ROLE_OPEN && !test->loop && !test->guard && test->op != OP_NOT;
    for (uint32_t i = 0; is_common && i < needs.count; i++) is_common = map_get(&needs.items[i], key);
    if (is_common) map_put_number(builder->slice.model->arena, &builder->slice.passed, key >> 1, 1 + (key & 1));
  }
}

Slice slice_create(Model *model, const bool *storages, Purpose purpose) {
  const Kernel *kernel = model->kernel;
  uint32_t count = kernel->graph.instructions.count;
  Builder builder = {.slice = {.model = model,
                               .products = find_stored_products(model->arena, kernel),
                               .roles = ARENA_ARRAY(model->arena, uint8_t, count),
                               .traced = ARENA_ARRAY(model->arena, bool, count),
                               .loop_sizes = ARENA_ARRAY(model->arena, uint32_t, kernel->graph.loops.count)},
                     .kernel = kernel,
                     .terms = &model->terms,
                     .purpose = purpose,
                     .decides_order = ARENA_ARRAY(model->arena, bool, count)};
  VEC_EACH (id, kernel->effects)
    builder.slice.traced[*id] =
        is_traced(kernel, *id, storages) || (builder.slice.products && builder.slice.products[*id]);
  assign_roles(&builder);
  if (purpose == FOR_WITNESS) return builder.slice;
  pass_early_returns(&builder);
  assign_roles(&builder);
  find_sizes(&builder);
  assign_roles(&builder);
  return builder.slice;
}

void slice_choose_loads(Slice *slice, const bool *chosen) {
  assign_roles(&(Builder){*slice, slice->model->kernel, .chosen = chosen, .purpose = FOR_WITNESS});
}
