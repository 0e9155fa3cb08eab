// Paths, and the joining of states where control flow meets.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_CONDITIONS = 1024, MAX_CONDITIONS_SEARCHED = 64 };

// 1 if the path makes `condition` true, 0 if false, -1 if it does not say.
static int path_decides(const Graph *graph, const Path *path, ValueId condition) {
  bool negated = graph_at(graph, condition)->op == OP_NOT;
  if (negated) condition = graph_at(graph, condition)->operands[0];
  if (graph_at(graph, condition)->op == OP_CONSTANT) return graph_at(graph, condition)->value != 0;
  for (int searched = 0; path && searched < MAX_CONDITIONS_SEARCHED; path = path->parent, searched++) {
    const Instruction *known = graph_at(graph, path->condition);
    if (path->condition == condition) return !negated;
    if (known->op == OP_NOT && known->operands[0] == condition) return negated;
  }
  return -1;
}

const Path *path_extend(Flattener *flattener, const Path *path, ValueId condition) {
  int decided = path ? path_decides(&flattener->graph, path, condition) : 0;
  if (decided >= 0) return decided ? path : NULL;
  if (path->depth >= MAX_CONDITIONS && flattener->mode == MODE_KERNEL)
    flattener->refusal = "more than 1,024 conditions lead to one statement";
  Path *longer = ARENA_NEW(flattener->arena, Path);
  *longer = (Path){path, condition, graph_binary(&flattener->graph, OP_AND, path->guard, condition), path->depth + 1};
  return longer;
}

ValueId path_since(Flattener *flattener, const Path *path, const Path *ancestor) {
  ValueId conditions = graph_constant(&flattener->graph, SCALAR_BOOL, true);
  for (; path && path != ancestor; path = path->parent)
    conditions = graph_binary(&flattener->graph, OP_AND, path->condition, conditions);
  return conditions;
}

ValueId path_simplify(const Flattener *flattener, ValueId id) {
  for (const Instruction *select = NULL; (select = graph_at(&flattener->graph, id))->op == OP_SELECT;) {
    int decided = path_decides(&flattener->graph, flattener->state.path, select->operands[0]);
    if (decided < 0) break;
    id = select->operands[decided ? 1 : 2];
  }
  return id;
}

static bool may_meet(const Flattener *flattener, ValueId condition, int depth) {
  const Instruction *test = graph_at(&flattener->graph, condition);
  if (path_decides(&flattener->graph, flattener->state.path, condition) == 0) return false;
  return test->op != OP_AND || depth == 0 ||
         (may_meet(flattener, test->operands[0], depth - 1) && may_meet(flattener, test->operands[1], depth - 1));
}

bool path_may_meet(const Flattener *flattener, ValueId condition) { return may_meet(flattener, condition, 3); }

static const Path *common_ancestor(const Path *a, const Path *b) {
  while (a != b) {
    if (a->depth > b->depth)
      a = a->parent;
    else
      b = b->parent;
  }
  return a;
}

State state_copy(Flattener *flattener, const State *state) {
  uint32_t count = state->slots.count;
  flattener->steps += count / 64;
  return (State){state->path,
                 {arena_copy(flattener->arena, state->slots.items, count, sizeof *state->slots.items), count, count},
                 state->memory_version};
}

Value value_select(Flattener *flattener, ValueId condition, Value if_true, Value if_false) {
  // What was never written may be anything, so it may as well be the other value.
  if (!if_true.bits || !if_false.bits) return if_true.bits ? if_true : if_false;
  Graph *graph = &flattener->graph;
  ValueId other = graph_cast(graph, graph_type(graph, if_true.bits), if_false.bits);
  Value joined = {.bits = graph_select(graph, condition, if_true.bits, other)};
  if (if_true.object || if_false.object) {
    ValueId null = graph_constant(graph, SCALAR_POINTER, 0);
    joined.object = graph_select(graph, condition, if_true.object ? if_true.object : null,
                                 if_false.object ? if_false.object : null);
  }
  return joined;
}

// The first condition in which `path` differs from its ancestor.
static ValueId first_step(const Path *path, const Path *ancestor) {
  while (path != ancestor && path->parent != ancestor) path = path->parent;
  return path->condition;
}

void state_join(Flattener *flattener, Value *value, const State *other, Value other_value) {
  State *state = &flattener->state;
  if (!other->path) return;
  if (!state->path) {
    *state = *other;
    *value = other_value;
    return;
  }
  Graph *graph = &flattener->graph;
  const Path *ancestor = common_ancestor(state->path, other->path);
  ValueId ours = path_since(flattener, state->path, ancestor), theirs = path_since(flattener, other->path, ancestor);
  // Where the paths part at one branch, that branch alone tells them apart.
  ValueId parting = first_step(other->path, ancestor);
  ValueId from_other = graph_not(graph, parting) == first_step(state->path, ancestor) ? parting : theirs;
  state->path = path_extend(flattener, ancestor, graph_binary(graph, OP_OR, theirs, ours));
  if (state->memory_version != other->memory_version) state_change_memory(flattener, state);
  *value = value_select(flattener, from_other, other_value, *value);
  for (uint32_t slot = 0; slot < other->slots.count; slot++) {
    const Contents *contents = other->slots.items[slot];
    if (slot == state->slots.count)
      VEC_PUSH(flattener->arena, state->slots, contents);
    else if (contents != state->slots.items[slot])
      state->slots.items[slot] = contents_select(flattener, from_other, contents, state->slots.items[slot]);
  }
}

Fork fork_open(const Flattener *flattener) {
  return (Fork){flattener->state.path, flattener->departures.count, flattener->endings};
}

void fork_close(Flattener *flattener, Fork fork) {
  if (flattener->state.path && flattener->departures.count == fork.departures && flattener->endings == fork.endings)
    flattener->state.path = fork.path;
}
