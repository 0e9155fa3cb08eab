// A backward walk from what the trace records. Each rule says what of the operands fixes so much of the result.
#include "analysis/order/state.h"

enum { MAX_GROWTHS = 12, MAX_MODULUS = 1 << 20, MAX_CAP = 1 << 24 };

static const Relevance exactly = {.is_exact = true}, by_lag = {.has_lag = true};

typedef struct {
  const Slice *slice;
  const Kernel *kernel;
  Relevance *of;
  ValueList pending;
} Walk;

uint64_t relevance_hash(uint64_t hash, Relevance relevance, int64_t value, int64_t trip) {
  if (relevance.is_exact) return hash_mix(hash, (uint64_t)value);
  if (relevance.has_lag) hash = hash_mix(hash, (uint64_t)value - (uint64_t)trip);
  if (relevance.has_cap) hash = hash_mix(hash, (uint64_t)lesser(value, relevance.cap));
  return relevance.modulus > 1 ? hash_mix(hash, (uint64_t)floor_modulo(value, relevance.modulus)) : hash;
}

static void need(Walk *walk, ValueId id, Relevance wanted) {
  Relevance *known = &walk->of[id];
  if (!id || known->is_exact || walk->slice->roles[id] != ROLE_COMPUTED) return;
  int64_t old = greater(known->modulus, 1), added = greater(wanted.modulus, 1);
  int64_t modulus = added > MAX_MODULUS ? added : old / greatest_divisor(old, added) * added;
  bool raises_cap = wanted.has_cap && (!known->has_cap || wanted.cap > known->cap);
  if (!wanted.is_exact && modulus == old && !raises_cap && (known->has_lag || !wanted.has_lag)) return;
  known->has_lag |= wanted.has_lag;
  known->modulus = modulus;
  known->has_cap |= raises_cap;
  if (raises_cap) known->cap = wanted.cap;
  known->growths += kernel_at(walk->kernel, id)->op == OP_CARRIED;
  known->is_exact =
      wanted.is_exact || modulus > MAX_MODULUS || magnitude(known->cap) > MAX_CAP || known->growths > MAX_GROWTHS;
  VEC_PUSH(walk->slice->model->arena, walk->pending, id);
}

static Relevance up_to(int64_t cap) {
  return magnitude(cap) > MAX_CAP ? exactly : (Relevance){.has_cap = true, .cap = cap};
}

static Range range_of(const Walk *walk, ValueId id) { return model_value(walk->slice->model, id)->range; }

// Of a summand, where the other is at least `least`.
static Relevance of_summand(Relevance sum, int64_t least) {
  if (sum.has_cap && magnitude(least) > MAX_CAP) return exactly;
  if (sum.has_cap) sum.cap -= least;
  return sum;
}

// Division rounds towards zero, so the sign matters too.
static void need_dividend(Walk *walk, ValueId id, Relevance wanted) {
  need(walk, id, wanted);
  if (range_of(walk, id).low < 0) need(walk, id, up_to(0));
}

// False if the operation has no rule for a constant second operand.
static bool follow_with_constant(Walk *walk, Op op, ValueId operand, int64_t constant, Relevance result) {
  if ((op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT) && constant >= 0 && constant < 20) {
    op = op == OP_SHIFT_LEFT ? OP_MULTIPLY : OP_DIVIDE;
    constant = (int64_t)1 << constant;
  }
  bool is_threshold = op == OP_LESS || op == OP_EQUAL || op == OP_MIN;
  if (!is_threshold && (constant < 1 || constant > MAX_MODULUS)) return false;
  if (is_threshold)
    need(walk, operand, up_to(lesser(constant, INT32_MAX) + 1));
  else if (op == OP_REMAINDER)
    need_dividend(walk, operand, (Relevance){.modulus = constant});
  else if (op == OP_AND)
    need(walk, operand, (Relevance){.modulus = (int64_t)2 << (63 - __builtin_clzll((uint64_t)constant))});
  else if (op == OP_DIVIDE && !result.is_exact)
    need_dividend(walk, operand,
                  (Relevance){.has_cap = result.has_cap,
                              .modulus = result.modulus > 1 ? result.modulus * constant : 0,
                              .cap = (result.cap + 1) * constant});
  else if (op == OP_MULTIPLY && !result.is_exact)
    need(walk, operand,
         (Relevance){.has_cap = result.has_cap,
                     .cap = result.cap / constant + 1,
                     .modulus = result.modulus > 1 ? result.modulus / greatest_divisor(result.modulus, constant) : 0});
  else
    return false;
  return true;
}

// False if the operands are needed exactly.
static bool follow_integers(Walk *walk, const Instruction *instruction, Relevance result) {
  const Graph *graph = &walk->kernel->graph;
  ValueId left = instruction->operands[0], right = instruction->operands[1];
  Op op = instruction->op;
  int64_t constant = 0;
  bool is_periodic = !result.is_exact && !result.has_cap;
  if (scalar_is_float(instruction->type) || scalar_is_float(graph_type(graph, left))) return false;
  if (right && graph_is_constant(graph, right, &constant) && follow_with_constant(walk, op, left, constant, result))
    return true;
  if ((op == OP_LESS || op == OP_EQUAL) && slice_is_counter(walk->kernel, left) &&
      slice_is_counter(walk->kernel, right)) {
    need(walk, left, by_lag);
    need(walk, right, by_lag);
  } else if (op == OP_LESS && graph_is_constant(graph, left, &constant)) {
    need(walk, right, up_to(lesser(constant, INT32_MAX) + 1));
  } else if (op == OP_CAST) {
    uint32_t bits = 8 * scalar_size(instruction->type);
    need(walk, left, bits < 32 ? (Relevance){.modulus = 1 << bits} : result);
  } else if (op == OP_ADD && !result.is_exact) {
    need(walk, left, of_summand(result, range_of(walk, right).low));
    need(walk, right, of_summand(result, range_of(walk, left).low));
  } else if (op == OP_SUBTRACT && graph_is_constant(graph, right, &constant)) {
    need(walk, left, of_summand(result, -lesser(magnitude(constant), INT32_MAX)));
  } else if (is_periodic && (op <= OP_MULTIPLY || (op >= OP_AND && op <= OP_XOR && is_power_of_two(result.modulus)))) {
    need(walk, left, result);
    need(walk, right, result);
  } else {
    return false;
  }
  return true;
}

static void need_control(Walk *walk, const Instruction *instruction) {
  need(walk, instruction->guard, exactly);
  for (uint32_t index = instruction->op == OP_LOOP_RESULT ? (uint32_t)instruction->value : instruction->loop; index;
       index = kernel_loop(walk->kernel, index)->parent) {
    need(walk, kernel_loop(walk->kernel, index)->again, exactly);
    need(walk, kernel_at(walk->kernel, kernel_loop(walk->kernel, index)->start)->guard, exactly);
  }
}

static void follow(Walk *walk, ValueId id) {
  const Instruction *instruction = kernel_at(walk->kernel, id);
  Relevance result = walk->of[id];
  Op op = instruction->op;
  need_control(walk, instruction);
  if (op < OP_SELECT && follow_integers(walk, instruction, result)) return;
  bool passes_on = op == OP_SELECT || op == OP_CARRIED || op == OP_LOOP_RESULT;
  for (int i = 0; i < MAX_OPERANDS; i++)
    need(walk, instruction->operands[i], passes_on && (op != OP_SELECT || i > 0) ? result : exactly);
}

const Relevance *state_relevance(const Slice *slice) {
  const Kernel *kernel = slice->model->kernel;
  Walk walk = {slice, kernel, ARENA_ARRAY(slice->model->arena, Relevance, kernel->graph.instructions.count), {0}};
  VEC_EACH (id, kernel->effects) {
    const Instruction *effect = kernel_at(kernel, *id);
    if (slice->traced[*id] || effect->op == OP_EXIT) need_control(&walk, effect);
    for (int i = 0; slice->traced[*id] && i < MAX_OPERANDS; i++) {
      if (trace_reads_operand(kernel, *id, i)) need(&walk, effect->operands[i], exactly);
    }
  }
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    if (slice->roles[id] == ROLE_BOUNDED) need(&walk, kernel_at(kernel, id)->operands[0], by_lag);
  }
  while (walk.pending.count) follow(&walk, walk.pending.items[--walk.pending.count]);
  return walk.of;
}
