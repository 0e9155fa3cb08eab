// Copies what a flattened kernel needs out of the flattener: the effects, and the instructions that they depend on.
#include "analysis/ir/flatten/flattener.h"

typedef struct {
  Arena *arena;
  const Flattener *flattener;
  Kernel *kernel;
  ValueId *values;    // new ids by old; nonzero marks a live one until it is copied
  uint32_t *loops;    // new indices by old
  uint32_t *objects;  // by place
  uint32_t *sites;    // new index + 1
  uint32_t *unknowns; // new index + 1
  ValueList unvisited;
} Compactor;

static void keep(Compactor *compactor, ValueId id) {
  if (!id || compactor->values[id]) return;
  compactor->values[id] = 1;
  VEC_PUSH(compactor->flattener->arena, compactor->unvisited, id);
}

static void keep_loop(Compactor *compactor, uint32_t index) {
  const Loop *loop = &compactor->flattener->graph.loops.items[index];
  if (!index || compactor->loops[index]) return;
  compactor->loops[index] = 1;
  keep(compactor, loop->start);
  keep(compactor, loop->again);
}

static void keep_dependencies(Compactor *compactor) {
  const Flattener *flattener = compactor->flattener;
  while (compactor->unvisited.count) {
    const Instruction *instruction =
        graph_at(&flattener->graph, compactor->unvisited.items[--compactor->unvisited.count]);
    for (int i = 0; i < MAX_OPERANDS; i++) keep(compactor, instruction->operands[i]);
    keep(compactor, instruction->guard);
    keep_loop(compactor, instruction->loop);
    if (instruction->op == OP_CONSTANT && instruction->type == SCALAR_POINTER)
      keep(compactor, flattener->places.items[instruction->value].object.size);
    if (instruction->op == OP_BLOCK_ID) compactor->kernel->reads_block[instruction->value] = true;
    if (instruction->op == OP_THREAD_ID || instruction->op == OP_BLOCK_SIZE)
      compactor->kernel->reads_thread[instruction->value] = true;
    if (instruction->op == OP_LANE_ID || op_is_warp_wide(instruction->op))
      compactor->kernel->reads_thread[0] = compactor->kernel->reads_lanes = true;
    if (instruction->op == OP_BARRIER && flattener->sites.items[instruction->value].scope == SCOPE_WARP)
      compactor->kernel->reads_lanes = true;
  }
}

static const char *copy_text(const Compactor *compactor, const char *text) {
  return text ? arena_strdup(compactor->arena, text) : NULL;
}

static uint32_t copy_object(Compactor *compactor, uint32_t place) {
  if (compactor->objects[place] || !place) return compactor->objects[place];
  Object object = compactor->flattener->places.items[place].object;
  object.name = copy_text(compactor, object.name);
  object.storage = object.storage == place ? compactor->kernel->objects.count : copy_object(compactor, object.storage);
  VEC_PUSH(compactor->arena, compactor->kernel->objects, object);
  return compactor->objects[place] = compactor->kernel->objects.count - 1;
}

static const CallChain *copy_chain(Arena *arena, const CallChain *chain) {
  return chain ? arena_copy(arena, &(CallChain){chain->span, copy_chain(arena, chain->caller), chain->reads_thread}, 1,
                            sizeof *chain)
               : NULL;
}

static uint32_t copy_site(Compactor *compactor, int64_t index) {
  if (!compactor->sites[index]) {
    Site site = compactor->flattener->sites.items[index];
    site.via = copy_chain(compactor->arena, site.via);
    site.reason = copy_text(compactor, site.reason);
    VEC_PUSH(compactor->arena, compactor->kernel->sites, site);
    compactor->sites[index] = compactor->kernel->sites.count;
  }
  return compactor->sites[index] - 1;
}

static uint32_t copy_unknown(Compactor *compactor, int64_t index) {
  if (!compactor->unknowns[index]) {
    Unknown unknown = compactor->flattener->unknowns.items[index];
    unknown.name = copy_text(compactor, unknown.name);
    VEC_PUSH(compactor->arena, compactor->kernel->unknowns, unknown);
    compactor->unknowns[index] = compactor->kernel->unknowns.count;
  }
  return compactor->unknowns[index] - 1;
}

static void copy_instruction(Compactor *compactor, Instruction instruction) {
  Kernel *kernel = compactor->kernel;
  for (int i = 0; i < MAX_OPERANDS; i++) instruction.operands[i] = compactor->values[instruction.operands[i]];
  instruction.guard = compactor->values[instruction.guard];
  instruction.loop = compactor->loops[instruction.loop];
  if (instruction.op == OP_UNKNOWN) instruction.text = copy_text(compactor, instruction.text);
  if (instruction.op == OP_LOOP || instruction.op == OP_LOOP_RESULT)
    instruction.value = compactor->loops[instruction.value];
  else if (instruction.guard || instruction.op == OP_UNSET)
    instruction.value = copy_site(compactor, instruction.value);
  else if (instruction.op == OP_PARAMETER)
    instruction.value = copy_unknown(compactor, instruction.value);
  else if (instruction.op == OP_CONSTANT && instruction.type == SCALAR_POINTER)
    instruction.value = copy_object(compactor, (uint32_t)instruction.value);
  ValueId id = graph_append(&kernel->graph, instruction);
  Loop *loop = &kernel->graph.loops.items[instruction.loop];
  if (instruction.op == OP_CARRIED)
    VEC_PUSH(compactor->arena, loop->carried, id);
  else
    VEC_PUSH(compactor->arena, loop->body, id);
  if (instruction.guard) VEC_PUSH(compactor->arena, kernel->effects, id);
  if (instruction.op != OP_ACCESS && instruction.op != OP_SYNC) return;
  const Site *site = kernel_site(kernel, id);
  kernel->has_pending_accesses |= site->queue && !site->sync;
  kernel->has_partial_barriers |= sync_is_partial(site->sync);
}

static void copy_live(Compactor *compactor) {
  const Graph *source = &compactor->flattener->graph;
  Kernel *kernel = compactor->kernel;
  ValueId count = 1;
  for (ValueId id = 1; id < source->instructions.count; id++) {
    if (compactor->values[id]) compactor->values[id] = count++;
  }
  for (uint32_t index = 1; index < source->loops.count; index++) {
    if (!compactor->loops[index]) continue;
    const Loop *loop = &source->loops.items[index];
    compactor->loops[index] = kernel->graph.loops.count;
    VEC_PUSH(compactor->arena, kernel->graph.loops,
             (Loop){.parent = compactor->loops[loop->parent],
                    .depth = loop->depth,
                    .start = compactor->values[loop->start],
                    .again = compactor->values[loop->again],
                    .span = loop->span,
                    .unroll = loop->unroll,
                    .is_of_library = loop->is_of_library});
  }
  for (ValueId id = 1; id < source->instructions.count; id++) {
    if (compactor->values[id]) copy_instruction(compactor, *graph_at(source, id));
  }
  VEC_EACH (object, kernel->objects) object->size = compactor->values[object->size];
}

// A cast that the graph folded away leaves its name to its operand.
static void copy_name(Compactor *compactor, const Variable *variable, uint32_t part, ValueId first_value) {
  const Graph *graph = &compactor->flattener->graph;
  const Instruction *value = graph_at(graph, first_value), *origin = graph_without_casts(graph, first_value);
  ValueId id = compactor->values[first_value];
  if (!id && !scalar_is_float(origin->type)) id = compactor->values[origin - graph->instructions.items];
  bool is_plain = !scalar_is_float(origin->type) && (origin->op == OP_PARAMETER || origin->op == OP_CARRIED);
  if (!id || value->type <= SCALAR_BOOL || scalar_is_float(value->type) || origin->op == OP_CONSTANT || is_plain)
    return;
  const char *name = variable->extents.count ? arena_printf(compactor->arena, "%s[%u]", variable->name, part)
                                             : copy_text(compactor, variable->name);
  VEC_PUSH(compactor->arena, compactor->kernel->names, (ValueName){id, name});
}

static void copy_names(Compactor *compactor) {
  VEC_EACH (place, compactor->flattener->places) {
    for (uint32_t part = 0; part < NAMED_PARTS && !place->is_reassigned; part++) {
      if (place->first_values[part] && place->variable->name)
        copy_name(compactor, place->variable, part, place->first_values[part]);
    }
  }
}

// A cast to u64 that an address casts on to i64 has folded away, so a widening is listed under what it widens.
static void copy_arithmetic(Compactor *compactor) {
  const Flattener *flattener = compactor->flattener;
  Map seen = {0};
  VEC_EACH (written, flattener->arithmetic) {
    const Instruction *instruction = graph_at(&flattener->graph, written->value);
    bool widens = instruction->op == OP_CAST;
    ValueId id = compactor->values[widens ? instruction->operands[0] : written->value];
    uint64_t key = hash_mix(hash_mix(map_key(written->span.file), written->span.begin), (uint64_t)id << 1 | widens);
    if (!id || map_get(&seen, key)) continue;
    map_put(flattener->arena, &seen, key, written);
    VEC_PUSH(compactor->arena, compactor->kernel->arithmetic, (Arithmetic){id, widens, written->span});
  }
}

const Kernel *kernel_compact(Arena *arena, const Flattener *flattener) {
  Kernel *kernel = ARENA_NEW(arena, Kernel);
  *kernel = (Kernel){.follows_null = flattener->follows_null,
                     .reads_lanes = flattener->reads_warp_size,
                     .breaks_host_check = flattener->breaks_host_check,
                     .is_explained = flattener->shape->is_explained,
                     .steps = flattener->steps,
                     .starts_early = flattener->starts_early,
                     .zeroes_shared = flattener->shape->zeroes_shared,
                     .max_elements = flattener->shape->max_elements,
                     .target = flattener->shape->target,
                     .positions = shape_positions(flattener->shape),
                     .exited_threads_excused = flattener->shape->exited_threads_excused,
                     .stores_pointers = flattener->stores_pointers};
  graph_init(&kernel->graph, arena);
  VEC_PUSH(arena, kernel->objects, flattener->places.items[0].object);
  Arena *scratch = flattener->arena;
  Compactor compactor = {arena,
                         flattener,
                         kernel,
                         ARENA_ARRAY(scratch, ValueId, flattener->graph.instructions.count),
                         ARENA_ARRAY(scratch, uint32_t, flattener->graph.loops.count),
                         ARENA_ARRAY(scratch, uint32_t, flattener->places.count),
                         ARENA_ARRAY(scratch, uint32_t, flattener->sites.count),
                         ARENA_ARRAY(scratch, uint32_t, flattener->unknowns.count),
                         {0}};
  VEC_EACH (effect, flattener->effects) {
    if (graph_at(&flattener->graph, *effect)->op != OP_LOOP) keep(&compactor, *effect);
  }
  keep_dependencies(&compactor);
  for (int axis = 0; axis < 3; axis++) {
    const Instruction *size = graph_at(&flattener->graph, flattener->grid[axis]);
    bool is_own_unknown = size->op == OP_PARAMETER && flattener->unknowns.items[size->value].kind == UNKNOWN_GRID;
    if (!is_own_unknown || kernel->reads_block[axis]) keep(&compactor, flattener->grid[axis]);
  }
  keep_dependencies(&compactor);
  copy_live(&compactor);
  copy_names(&compactor);
  copy_arithmetic(&compactor);
  kernel->cluster_is_guessed = flattener->reads_cluster && flattener->cluster_is_guessed;
  kernel->shape_is_guessed =
      flattener->shape->block_is_guessed || (flattener->shape->lanes_guessed && kernel->reads_lanes);
  for (int axis = 0; axis < 3; axis++) {
    kernel->block[axis] = flattener->shape->block[axis];
    kernel->block_is_limit |= flattener->shape->is_limit[axis];
    kernel->cluster[axis] = flattener->reads_cluster && flattener->cluster[axis] ? flattener->cluster[axis] : 1;
    kernel->grid[axis] = compactor.values[flattener->grid[axis]];
    if (kernel->grid[axis]) continue;
    // The grid is taken to be one block along an axis that neither the launch nor the kernel speaks of.
    copy_instruction(&compactor, (Instruction){.op = OP_CONSTANT, .type = SCALAR_U32, .value = 1});
    kernel->grid[axis] = kernel->graph.instructions.count - 1;
    kernel->grid_assumed[axis] = true;
  }
  return kernel;
}
