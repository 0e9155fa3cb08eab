// Barriers, waits and fences, and the addresses through which the blocks of a cluster reach each other.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_SEARCH_STEPS = 400, CLUSTER_ADDRESS_MASK = (2 * MAX_CLUSTER_BLOCKS << PEER_SHIFT) - 1 };

void flatten_barrier(Flattener *flattener, const Code *code) {
  int64_t scope = 0, fences = 0;
  bool known = graph_is_constant(&flattener->graph, flatten_number(flattener, code->operands[0], SCALAR_I32), &scope);
  known &= graph_is_constant(&flattener->graph, flatten_number(flattener, code->operands[1], SCALAR_I32), &fences);
  ValueId mask = code->operand_count > 2 ? flatten_number(flattener, code->operands[2], SCALAR_U64)
                                         : graph_constant(&flattener->graph, SCALAR_U64, -1);
  Site site = {.span = code->span, .scope = (Scope)(scope & 3), .fences = (uint8_t)fences};
  if (!known)
    emit_opaque(flattener, code->span, "the barrier's scope or flags are not constant");
  else if (site.scope != SCOPE_THREAD)
    emit_effect(flattener, (Instruction){.op = OP_BARRIER, .operands = {mask}}, site);
}

uint32_t cluster_blocks(Flattener *flattener, Span span) {
  uint32_t blocks = flattener->cluster[0] * flattener->cluster[1] * flattener->cluster[2];
  flattener->reads_cluster = true;
  if (!blocks) emit_opaque(flattener, span, "the cluster has too many blocks");
  return blocks;
}

Value flatten_cluster_size(Flattener *flattener, const Code *code) {
  int64_t axis = 0;
  graph_is_constant(&flattener->graph, flatten_number(flattener, code->operands[0], SCALAR_U32), &axis);
  if (!cluster_blocks(flattener, code->span) || axis > 2)
    return (Value){.bits = emit_unknown(flattener, SCALAR_U32, SCOPE_GRID, "it is the size of the cluster")};
  return (Value){.bits = graph_constant(&flattener->graph, SCALAR_U32, flattener->cluster[axis])};
}

// True too where it cannot tell.
static bool may_differ_in_block(const Graph *graph, ValueId id, int *steps) {
  const Instruction *instruction = graph_at(graph, id);
  if (--*steps < 0 || instruction->op == OP_THREAD_ID || instruction->op == OP_LANE_ID) return true;
  if (instruction->op == OP_UNKNOWN) return instruction->value < SCOPE_BLOCK;
  for (int i = 0; i < (instruction->op == OP_CARRIED ? 1 : MAX_OPERANDS); i++) {
    if (instruction->operands[i] && may_differ_in_block(graph, instruction->operands[i], steps)) return true;
  }
  return false;
}

// A named barrier that all the block's threads wait at in one place is an ordinary one, which more proofs understand.
static bool holds_whole_block(const Flattener *flattener, ValueId id, ValueId threads) {
  const uint32_t *block = flattener->shape->block;
  int steps = MAX_SEARCH_STEPS;
  return graph_equals(&flattener->graph, threads, (int64_t)block[0] * block[1] * block[2]) &&
         !may_differ_in_block(&flattener->graph, id, &steps) &&
         !may_differ_in_block(&flattener->graph, flattener->state.path->guard, &steps);
}

Value flatten_sync(Flattener *flattener, const Code *code) {
  Graph *graph = &flattener->graph;
  ValueId first = flatten_number(flattener, code->operands[0], SCALAR_I32),
          second = flatten_number(flattener, code->operands[1], SCALAR_I32);
  Site site = {.span = code->span, .sync = (Sync)code->value, .queue = code->queue};
  // A poll outside a spin is taken to fail, which leads to the wait that code must have for that case.
  Value passed = {.bits = graph_constant(graph, SCALAR_BOOL, flattener->is_spinning)};
  if (site.sync == SYNC_POLL && flattener->is_spinning) site.sync = SYNC_WAIT;
  if (site.sync == SYNC_PREVIOUS_GRID) flattener->running_launch = NULL;
  if (flattener->mode != MODE_KERNEL || !flattener->state.path) return passed;
  if (site.sync == SYNC_CLUSTER_ARRIVE || site.sync == SYNC_CLUSTER_WAIT) cluster_blocks(flattener, code->span);
  if (sync_is_of_mbarrier(site.sync))
    access_mbarrier(flattener, flatten_code(flattener, code->operands[2]), site, first, second);
  else if (site.sync == SYNC_NAMED_WAIT && holds_whole_block(flattener, first, second))
    emit_effect(flattener, (Instruction){.op = OP_BARRIER, .operands = {graph_constant(graph, SCALAR_U64, -1)}},
                (Site){.span = code->span, .scope = SCOPE_BLOCK, .fences = FENCE_ALL});
  else
    emit_effect(flattener, (Instruction){.op = OP_SYNC, .operands = {first, second}}, site);
  return passed;
}

// Sets `base` to the OP_BASE_ADDRESS of shared memory that the number is computed from. False if there are two.
static bool find_base(const Flattener *flattener, ValueId id, ValueId *base, Map *seen) {
  const Instruction *instruction = graph_at(&flattener->graph, id);
  if (!id || instruction->op == OP_ACCESS || map_get(seen, id)) return true;
  map_put(flattener->arena, seen, id, flattener);
  if (instruction->op == OP_BASE_ADDRESS) {
    const Place *place = &flattener->places.items[graph_at(&flattener->graph, instruction->operands[0])->value];
    bool is_second = place->object.space == SPACE_SHARED && *base;
    if (place->object.space == SPACE_SHARED) *base = id;
    return !is_second;
  }
  for (int i = 0; i < MAX_OPERANDS; i++) {
    if (seen->count > MAX_SEARCH_STEPS || !find_base(flattener, instruction->operands[i], base, seen)) return false;
  }
  return true;
}

static ValueId masked(Graph *graph, ValueId offset, int64_t mask) {
  return graph_binary(graph, OP_AND, offset, graph_constant(graph, SCALAR_I64, mask));
}

// A descriptor keeps only the low bits of an address, so the offset is taken from those too.
static Value pointer_into_shared(Flattener *flattener, Value address) {
  Graph *graph = &flattener->graph;
  ValueId base = 0;
  if (!address.bits) return address;
  address.bits = graph_cast(graph, SCALAR_I64, address.bits);
  if (address.object || !find_base(flattener, address.bits, &base, &(Map){0}) || !base) return address;
  return (Value){masked(graph, graph_binary(graph, OP_SUBTRACT, address.bits, base), CLUSTER_ADDRESS_MASK),
                 graph_at(graph, base)->operands[0]};
}

Value flatten_shared_pointer(Flattener *flattener, const Code *code) {
  Graph *graph = &flattener->graph;
  Value pointer = pointer_into_shared(flattener, flatten_code(flattener, code->operands[0]));
  PlaceList places = {0};
  bool is_shared = pointer.object && place_candidates(flattener, pointer.object, &places);
  VEC_EACH (place, places) is_shared &= !*place || flattener->places.items[*place].object.space == SPACE_SHARED;
  if (!is_shared) {
    emit_opaque(flattener, code->span, "this address is not traced to shared memory");
    return unknown_value(flattener, SCALAR_POINTER, "it is an address that is not traced", code);
  }
  if (code->operand_count == 1) return pointer;
  ValueId rank = flatten_number(flattener, code->operands[1], SCALAR_I64), one = graph_constant(graph, SCALAR_I64, 1);
  if (cluster_blocks(flattener, code->span) <= 1) return pointer;
  VEC_EACH (place, places) flattener->places.items[*place].object.is_open_to_peers = true;
  ValueId block = graph_binary(graph, OP_MULTIPLY, graph_binary(graph, OP_ADD, rank, one),
                               graph_constant(graph, SCALAR_I64, 1 << PEER_SHIFT));
  return (Value){graph_binary(graph, OP_ADD, masked(graph, pointer.bits, (1 << PEER_SHIFT) - 1), block),
                 pointer.object};
}
