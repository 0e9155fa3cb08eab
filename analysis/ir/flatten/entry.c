// Starts a kernel: binds its parameters and its grid to what the launch says, and runs its body.
#include "analysis/ir/flatten/flattener.h"
#include "analysis/ir/verify.h"

enum { USUAL_CLUSTER = 2 };

typedef struct {
  Flattener *flattener;
  const Launch *launch;
  ValueId *values;  // ours, by the launch's
  uint32_t *places; // by argument
  uint32_t next_argument;
} Entry;

static Unknown launch_unknown_at(const Entry *entry, ValueId id) {
  Unknown unknown = entry->launch->unknowns.items[graph_at(&entry->launch->graph, id)->value];
  for (int axis = 0; axis < 3 && unknown.kind == UNKNOWN_GRID; axis++) {
    if (entry->launch->grid[axis] == id) unknown.name = shape_positions(entry->flattener->shape)->grid[axis];
  }
  return unknown;
}

static void copy_formulas(Entry *entry) {
  const Graph *source = &entry->launch->graph;
  entry->values = ARENA_ARRAY(entry->flattener->arena, ValueId, source->instructions.count);
  for (ValueId id = 1; id < source->instructions.count; id++) {
    Instruction instruction = *graph_at(source, id);
    for (int i = 0; i < MAX_OPERANDS; i++) instruction.operands[i] = entry->values[instruction.operands[i]];
    entry->values[id] = instruction.op == OP_PARAMETER
                            ? unknown_named(entry->flattener, launch_unknown_at(entry, id), instruction.operands[0])
                            : graph_pure(&entry->flattener->graph, instruction);
  }
}

static Value bind_field(Entry *entry, const Field *field) {
  Flattener *flattener = entry->flattener;
  uint32_t index = entry->next_argument++;
  const Argument *argument = &entry->launch->arguments.items[index];
  if (field->type != SCALAR_POINTER) return (Value){.bits = entry->values[argument->value]};
  if (argument->is_null && !flattener->shape->distrusts_nulls) return place_pointer(flattener, 0);
  if (argument->function) return place_pointer(flattener, place_of_function(flattener, argument->function));
  Object object = {.kind = OBJECT_ARGUMENT,
                   .name = field->name,
                   .space = field->space,
                   .storage = argument->is_null ? 0 : entry->places[argument->storage],
                   .start = argument->start,
                   .size = entry->values[argument->size],
                   .alignment = field->space == SPACE_SHARED ? SHARED_ALIGNMENT : ALLOCATION_ALIGNMENT,
                   .alignment_assumed = !argument->size,
                   .may_be_null = !argument->is_allocated && field->space != SPACE_SHARED,
                   .is_still_written = argument->is_still_written,
                   .previous_name = argument->previous_name,
                   .element_size = field->pointee_size,
                   .element_struct = field->pointee_struct};
  entry->places[index] = place_add(flattener, (Place){.object = object});
  return place_pointer(flattener, entry->places[index]);
}

static Value bind_parameter(Entry *entry, const Parameter *parameter) {
  Flattener *flattener = entry->flattener;
  if (!parameter->struct_size && parameter->fields.count == 1) return bind_field(entry, parameter->fields.items);
  Variable *copy = ARENA_NEW(flattener->arena, Variable);
  uint32_t place = place_declare(flattener, copy);
  ValueId rest = emit_unknown(flattener, SCALAR_VOID, SCOPE_GRID, "it is part of an argument");
  const Contents *contents =
      contents_new(flattener, place,
                   &(Cell){0, parameter->struct_size ? parameter->struct_size : UNBOUNDED_BYTES, {.bits = rest}}, 1);
  VEC_EACH (field, parameter->fields)
    contents =
        contents_write(flattener, contents, (Cell){field->offset, scalar_size(field->type), bind_field(entry, field)});
  place_update(flattener, place, contents);
  return place_pointer(flattener, place);
}

static void bind_upload(Entry *entry, const Upload *upload) {
  Flattener *flattener = entry->flattener;
  Cell word = {upload->field.offset, scalar_size(upload->field.type), bind_field(entry, &upload->field)};
  uint32_t index = upload->symbol ? place_of_variable(flattener, upload->symbol) : entry->places[upload->holder];
  Place *place = &flattener->places.items[index];
  place->uploaded =
      contents_write(flattener, place->uploaded ? place->uploaded : contents_new(flattener, 0, NULL, 0), word);
}

// The size is the host's formula or an unknown, and all that is known of it is that it holds the thread.
static void bind_open_axis(Entry *entry, int axis) {
  Flattener *flattener = entry->flattener;
  Graph *graph = &flattener->graph;
  ValueId size = entry->values[entry->launch->block[axis]];
  if (!size || graph_at(graph, size)->op == OP_CONSTANT)
    size = unknown_named(flattener, (Unknown){.kind = UNKNOWN_BLOCK, block_size_name(axis), SCALAR_U32}, 0);
  flattener->block[axis] = size;
  ValueId id = graph_pure(graph, (Instruction){.op = OP_THREAD_ID, .type = SCALAR_U32, .value = axis}),
          limit = graph_constant(graph, SCALAR_U32, flattener->shape->block[axis]);
  const ValueId truths[] = {graph_binary(graph, OP_LESS, graph_constant(graph, SCALAR_U32, 0), size),
                            graph_binary(graph, OP_LESS_EQUAL, size, limit), graph_binary(graph, OP_LESS, id, size)};
  for (size_t i = 0; i < COUNT_OF(truths); i++)
    emit_effect(flattener, (Instruction){.op = OP_ASSUME, .operands = {truths[i]}},
                (Site){.span = entry->launch->kernel->span});
}

static void bind_shape(Entry *entry) {
  Flattener *flattener = entry->flattener;
  const Launch *launch = entry->launch;
  for (int axis = 0; axis < 3; axis++) {
    ValueId size = entry->values[launch->grid[axis]];
    if (flattener->shape->grid[axis])
      size = graph_constant(&flattener->graph, SCALAR_U32, flattener->shape->grid[axis]);
    bool usable = size && !graph_equals(&flattener->graph, size, 0);
    flattener->grid[axis] =
        usable
            ? size
            : unknown_named(flattener,
                            (Unknown){.kind = UNKNOWN_GRID, shape_positions(flattener->shape)->grid[axis], SCALAR_U32},
                            0);
    if (flattener->shape->is_limit[axis]) bind_open_axis(entry, axis);
  }
  if (!flattener->shape->replaces_block) flattener->shared_bytes = entry->values[launch->shared_bytes];
  VEC_EACH (condition, launch->conditions) {
    ValueId holds = entry->values[*condition];
    flattener->breaks_host_check |= graph_equals(&flattener->graph, holds, false);
    if (graph_at(&flattener->graph, holds)->op != OP_CONSTANT)
      emit_effect(flattener, (Instruction){.op = OP_ASSUME, .operands = {holds}}, (Site){.span = launch->span});
  }
}

// A size that is not known is guessed along the first such axis.
static void bind_cluster(Flattener *flattener, const Launch *launch) {
  const uint32_t *cluster = launch->kernel->required_cluster[0] ? launch->kernel->required_cluster : launch->cluster;
  uint32_t guess = flattener->shape->has_no_cluster ? 1 : USUAL_CLUSTER;
  uint64_t blocks = 1;
  for (int axis = 0; axis < 3; axis++) {
    int64_t grid = 0;
    graph_is_constant(&launch->graph, launch->grid[axis], &grid);
    bool is_open = !cluster[axis] || cluster[axis] == UINT32_MAX;
    flattener->cluster[axis] = !is_open                        ? cluster[axis]
                               : flattener->cluster_is_guessed ? 1
                                                               : (uint32_t)greatest_divisor(grid, guess);
    flattener->cluster_is_guessed |= is_open;
    blocks *= (uint64_t)lesser(flattener->cluster[axis], MAX_CLUSTER_BLOCKS + 1);
  }
  if (blocks > MAX_CLUSTER_BLOCKS) memset(flattener->cluster, 0, sizeof flattener->cluster);
}

const Kernel *flatten_kernel(Arena *arena, const Launch *launch, const Shape *shape) {
  Flattener flattener;
  flattener_init(&flattener, arena_create(), MODE_KERNEL, shape);
  const Path *always = flattener.state.path;
  Function *function = launch->kernel;
  function_body(function); // which reads its attributes
  bind_cluster(&flattener, launch);
  flattener.starts_early = launch->starts_early;
  Entry entry = {.flattener = &flattener,
                 .launch = launch,
                 .places = ARENA_ARRAY(flattener.arena, uint32_t, launch->arguments.count)};
  copy_formulas(&entry);
  bind_shape(&entry);
  Value *arguments = ARENA_ARRAY(flattener.arena, Value, function->parameters.count);
  for (uint32_t i = 0; i < function->parameters.count; i++)
    arguments[i] = bind_parameter(&entry, &function->parameters.items[i]);
  VEC_EACH (upload, launch->uploads) bind_upload(&entry, upload);
  flatten_call(&flattener, function, arguments, function->parameters.count, function->span);
  if (flattener.refusal) {
    // A walk that was cut short leaves loops whose changes are not all carried.
    flattener.effects.count = 0;
    flattener.state.path = always;
    emit_opaque(&flattener, function->span, flattener.refusal);
  }
  const Kernel *kernel = kernel_compact(arena, &flattener);
  ASSERT_VERIFIED(function->name, function_verify(function));
  ASSERT_VERIFIED(function->name, kernel_verify(kernel));
  arena_destroy(flattener.arena);
  return kernel;
}
