// Restates a launch in the kernel's own terms. An argument that the host does not fix becomes an unknown named after
// its parameter, and whatever the host computed from such arguments alone, like the grid, keeps its formula.
#include "analysis/ir/flatten/flattener.h"

#include <stdlib.h>
#include <string.h>

// Formulas are cut off at this depth. A block's size is tried with the host's unknowns at this value.
enum {
  MAX_FORMULA_DEPTH = 24,
  MAX_CONDITION_DEPTH = 4,
  NOT_EXPRESSIBLE = INT32_MAX,
  LIKELY_SIZE = 1 << 20,
  MAX_USEFUL_BOUND = 1 << 24
};

typedef struct {
  Arena *arena;
  Flattener *host;
  const Path *path;
  Launch *launch;
  Map imported; // the launch's value by the host's
} Importer;

// 0 unless the value is a formula over constants and the unknowns made so far.
static ValueId import(Importer *importer, ValueId id, int depth) {
  ValueId known = map_get_number(&importer->imported, id);
  if (known || !id) return known == NOT_EXPRESSIBLE ? 0 : known;
  Instruction instruction = *graph_at(&importer->host->graph, id);
  bool expressible = depth < MAX_FORMULA_DEPTH && instruction.type != SCALAR_POINTER &&
                     (instruction.op == OP_CONSTANT || op_is_arithmetic(instruction.op));
  for (int i = 0; expressible && i < MAX_OPERANDS && instruction.operands[i]; i++) {
    instruction.operands[i] = import(importer, instruction.operands[i], depth + 1);
    expressible = instruction.operands[i] != 0;
  }
  ValueId imported = expressible ? graph_pure(&importer->launch->graph, instruction) : 0;
  map_put_number(importer->host->arena, &importer->imported, id, imported ? imported : NOT_EXPRESSIBLE);
  return imported;
}

static ValueId add_unknown(Arena *arena, Launch *launch, const Field *field, ValueId formula) {
  VEC_PUSH(arena, launch->unknowns,
           (Unknown){.kind = field->is_size ? UNKNOWN_SIZE : UNKNOWN_ARGUMENT, field->name, field->type});
  return graph_pure(&launch->graph, (Instruction){.op = OP_PARAMETER,
                                                  .type = field->type,
                                                  .operands = {formula},
                                                  .value = launch->unknowns.count - 1});
}

static bool is_integer_cast(const Graph *graph, const Instruction *cast) {
  return cast->op == OP_CAST && !scalar_is_float(cast->type) &&
         !scalar_is_float(graph_type(graph, cast->operands[0])) && scalar_size(cast->type) >= 4;
}

// Whether the imported value is only sums and products, which the facts see through better than through a name.
static bool is_polynomial(const Graph *graph, ValueId id, int depth) {
  const Instruction *instruction = graph_at(graph, id);
  if (instruction->op == OP_CONSTANT || instruction->op == OP_PARAMETER) return true;
  if (depth > MAX_CONDITION_DEPTH || scalar_is_float(instruction->type)) return false;
  if (is_integer_cast(graph, instruction)) return is_polynomial(graph, instruction->operands[0], depth);
  return instruction->op <= OP_MULTIPLY && is_polynomial(graph, instruction->operands[0], depth + 1) &&
         is_polynomial(graph, instruction->operands[1], depth + 1);
}

// A longer formula is a magic number or the like, which would only burden the proofs.
static bool is_short(const Graph *graph, ValueId id, int depth) {
  const Instruction *instruction = graph_without_casts(graph, id);
  if (!op_is_arithmetic(instruction->op)) return true;
  return depth > 0 && is_short(graph, instruction->operands[0], depth - 1) &&
         is_short(graph, instruction->operands[1], depth - 1) && is_short(graph, instruction->operands[2], depth - 1);
}

// Makes the unknown stand for the host's value, and for what that was cast from: in `k<<<n / 4, 64>>>((int)n)`, the
// grid is then a formula of the parameter.
static void stand_for(Importer *importer, ValueId unknown, ValueId id) {
  const Graph *host = &importer->host->graph;
  map_put_number(importer->host->arena, &importer->imported, id, unknown);
  while (is_integer_cast(host, graph_at(host, id))) {
    id = graph_at(host, id)->operands[0];
    if (!import(importer, id, 0))
      map_put_number(importer->host->arena, &importer->imported, id,
                     graph_cast(&importer->launch->graph, graph_type(host, id), unknown));
  }
}

// A check of `length` also binds the argument `(length + 127) / 128`, though the launch cannot name `length`.
static void import_bounds(Importer *importer, ValueId unknown, ValueId id) {
  Launch *launch = importer->launch;
  Graph *graph = &launch->graph;
  Scalar type = graph_type(graph, unknown);
  Unknown *declared = &launch->unknowns.items[graph_at(graph, unknown)->value];
  if (scalar_is_float(type)) return;
  declared->has_former_value = host_former_value(importer->host, importer->path, id, &declared->former_value);
  if (scalar_size(type) < 4 || !op_is_arithmetic(graph_without_casts(&importer->host->graph, id)->op)) return;
  Range range = host_range(importer->host, importer->path, id);
  if (range.low > 0 && range.low <= MAX_USEFUL_BOUND)
    VEC_PUSH(importer->arena, launch->conditions,
             graph_binary(graph, OP_LESS_EQUAL, graph_constant(graph, type, range.low), unknown));
  if (range.high >= 0 && range.high <= MAX_USEFUL_BOUND)
    VEC_PUSH(importer->arena, launch->conditions,
             graph_binary(graph, OP_LESS_EQUAL, unknown, graph_constant(graph, type, range.high)));
}

// An extent without a formula is an unknown, about which the host's checks may still say something.
static ValueId import_extent(Importer *importer, ValueId id, UnknownKind kind, int axis) {
  ValueId formula = import(importer, id, 0);
  if (formula) return formula;
  Launch *launch = importer->launch;
  const char *name = kind == UNKNOWN_GRID ? default_position_names.grid[axis] : block_size_name(axis);
  VEC_PUSH(importer->arena, launch->unknowns, (Unknown){.kind = kind, name, SCALAR_U32});
  ValueId unknown = graph_pure(
      &launch->graph, (Instruction){.op = OP_PARAMETER, .type = SCALAR_U32, .value = launch->unknowns.count - 1});
  if (kind == UNKNOWN_GRID) import_bounds(importer, unknown, id);
  stand_for(importer, unknown, id);
  return unknown;
}

static ValueId import_number(Importer *importer, const Field *field, ValueId id) {
  Launch *launch = importer->launch;
  Graph *graph = &launch->graph;
  const Graph *host = &importer->host->graph;
  ValueId formula = import(importer, id, 0);
  if (graph_at(graph, formula)->op == OP_CONSTANT) return formula;
  if (formula && is_polynomial(graph, formula, 0)) return add_unknown(importer->arena, launch, field, formula);
  ValueId unknown = add_unknown(importer->arena, launch, field, 0);
  if (formula && !scalar_is_float(field->type) && is_short(graph, formula, MAX_CONDITION_DEPTH))
    VEC_PUSH(importer->arena, launch->conditions, graph_binary(graph, OP_EQUAL, unknown, formula));
  if (!formula) import_bounds(importer, unknown, id);
  stand_for(importer, unknown, id);
  const Instruction *product = graph_at(host, id);
  int64_t factor = 0;
  if (!formula && product->op == OP_MULTIPLY && !scalar_is_float(field->type) &&
      graph_is_constant(host, product->operands[1], &factor) && factor > 1) {
    ValueId rest = graph_binary(graph, OP_REMAINDER, unknown, graph_constant(graph, field->type, factor));
    VEC_PUSH(importer->arena, launch->conditions,
             graph_binary(graph, OP_EQUAL, rest, graph_constant(graph, field->type, 0)));
  }
  return unknown;
}

// What the launch before does to an argument's memory matters only if this one may start early.
static void relate_to_previous(const Importer *importer, const HostLaunch *source, Value pointer, Argument *argument) {
  const Graph *host = &importer->host->graph;
  argument->is_still_written = source->overlaps && !graph_equals(host, source->overlaps, 0);
  if (!argument->is_still_written || !source->follows_directly) return;
  argument->is_still_written = false;
  const Value *other = source[-1].arguments.items;
  VEC_EACH (parameter, source[-1].kernel->parameters) {
    for (uint32_t i = 0; i < parameter->fields.count; i++, other++) {
      if (other->object != pointer.object || (!parameter->struct_size && parameter->points_to_const)) continue;
      argument->is_still_written = true;
      if (other->bits == pointer.bits) argument->previous_name = parameter->fields.items[i].name;
    }
  }
}

// The bytes of the allocation, for a pointer at a known offset in it; else 0.
static ValueId host_extent(const Flattener *host, const HostLaunch *source, Value pointer) {
  int64_t place = 0;
  if (graph_at(&host->graph, pointer.bits)->op != OP_CONSTANT) return 0;
  if (!graph_is_constant(&host->graph, pointer.object, &place)) return map_get_number(&source->extents, pointer.object);
  const Object *object = &host->places.items[place].object;
  return object->kind == OBJECT_ARGUMENT ? object->size : 0;
}

// A kernel without a guard is often not told the size that both its buffer and its grid follow from.
static void import_untold_size(Importer *importer, const HostLaunch *source, const Field *field, Value pointer) {
  ValueId size =
      host_common_size(importer->host, host_extent(importer->host, source, pointer), source->shape[LAUNCH_GRID].bits);
  if (!size || import(importer, size, 0)) return;
  Field untold = {.name = arena_printf(importer->arena, "length(%s)", field->name),
                  .type = graph_type(&importer->host->graph, size)};
  ValueId unknown = add_unknown(importer->arena, importer->launch, &untold, 0);
  // What had no formula may have one now.
  for (ValueId id = size; id < importer->host->graph.instructions.count; id++) {
    if (map_get_number(&importer->imported, id) == NOT_EXPRESSIBLE)
      map_put_number(importer->host->arena, &importer->imported, id, 0);
  }
  stand_for(importer, unknown, size);
}

// Pointers share an allocation if they have one object, and offsets that are equal or both constant.
static Argument import_pointer(Importer *importer, const HostLaunch *source, uint32_t index) {
  const Graph *host = &importer->host->graph;
  Value pointer = source->arguments.items[index];
  Argument argument = {.storage = index};
  int64_t place = 0, offset = 0, other_offset = 0;
  bool fixed = graph_is_constant(host, pointer.bits, &offset);
  if (graph_is_constant(host, pointer.object, &place)) {
    const Place *target = &importer->host->places.items[place];
    argument =
        (Argument){.is_null = place == 0, .is_allocated = place != 0, .storage = index, .function = target->function};
  }
  if (fixed) argument.start = offset;
  argument.size = import(importer, host_extent(importer->host, source, pointer), 0);
  relate_to_previous(importer, source, pointer, &argument);
  for (uint32_t other = index; other-- > 0;) {
    Value earlier = source->arguments.items[other];
    if (earlier.object == pointer.object &&
        (earlier.bits == pointer.bits || (fixed && graph_is_constant(host, earlier.bits, &other_offset))))
      argument.storage = other;
  }
  return argument;
}

// If the condition says that two unknowns are equal, the later becomes a name for the earlier.
static bool identify_unknowns(Graph *graph, ValueId condition) {
  const Instruction *test = graph_at(graph, condition);
  if (test->op != OP_EQUAL || scalar_is_float(graph_type(graph, test->operands[0]))) return false;
  bool is_swapped = test->operands[0] > test->operands[1];
  Instruction *later = &graph->instructions.items[test->operands[!is_swapped]];
  if (graph_at(graph, test->operands[is_swapped])->op != OP_PARAMETER || later->op != OP_PARAMETER ||
      later->operands[0])
    return false;
  later->operands[0] = test->operands[is_swapped];
  return true;
}

// What follows from a condition for the launch's own values, as `n <= 4` does from `(p && n <= 4) || n < 4`; 0 if
// nothing.
static ValueId import_consequence(Importer *importer, ValueId condition, bool holds, int depth) {
  const Instruction *test = graph_at(&importer->host->graph, condition);
  Graph *graph = &importer->launch->graph;
  ValueId whole = import(importer, condition, 0);
  if (whole) return holds ? whole : graph_not(graph, whole);
  if (depth > MAX_CONDITION_DEPTH || test->type != SCALAR_BOOL) return 0;
  if (test->op == OP_NOT) return import_consequence(importer, test->operands[0], !holds, depth + 1);
  if (test->op != OP_AND && test->op != OP_OR) return 0;
  ValueId left = import_consequence(importer, test->operands[0], holds, depth + 1),
          right = import_consequence(importer, test->operands[1], holds, depth + 1);
  bool has_both = (test->op == OP_AND) == holds;
  if (left && right) return graph_binary(graph, has_both ? OP_AND : OP_OR, left, right);
  return has_both ? left | right : 0;
}

static void import_condition(Importer *importer, ValueId condition, bool holds, int depth) {
  const Instruction *test = graph_at(&importer->host->graph, condition);
  if (depth < MAX_FORMULA_DEPTH && (test->op == OP_NOT || test->op == (holds ? OP_AND : OP_OR))) {
    for (int i = 0; test->operands[i]; i++)
      import_condition(importer, test->operands[i], holds != (test->op == OP_NOT), depth + 1);
    return;
  }
  Graph *graph = &importer->launch->graph;
  ValueId imported = import_consequence(importer, condition, holds, 0);
  if (imported && !(holds && identify_unknowns(graph, imported)))
    VEC_PUSH(importer->arena, importer->launch->conditions, imported);
}

static int64_t evaluate_likely(const Graph *graph, ValueId id, int depth, int *steps) {
  const Instruction *instruction = graph_at(graph, id);
  if (instruction->op == OP_CONSTANT) return instruction->value;
  if (!op_is_arithmetic(instruction->op) || depth > MAX_FORMULA_DEPTH || --*steps < 0)
    return scalar_from_double(instruction->type, LIKELY_SIZE);
  int64_t operands[3] = {0};
  for (int i = 0; i < 3 && instruction->operands[i]; i++)
    operands[i] = evaluate_likely(graph, instruction->operands[i], depth + 1, steps);
  return op_evaluate(instruction->op, instruction->type, graph_type(graph, instruction->operands[0]), operands[0],
                     operands[1], operands[2]);
}

typedef struct {
  ValueId value;
  uint32_t index;
  const Field *field;
} Pending;

static int by_value(const void *left, const void *right) {
  const Pending *a = left, *b = right;
  return a->value != b->value ? (a->value > b->value) - (a->value < b->value)
                              : (a->index > b->index) - (a->index < b->index);
}

static Launch *launch_new(Arena *arena, Function *kernel) {
  Launch *launch = ARENA_NEW(arena, Launch);
  launch->kernel = kernel;
  graph_init(&launch->graph, arena);
  return launch;
}

static uint64_t hash_launch(const Launch *launch) {
  uint64_t hash = hash_mix(launch->shared_bytes, launch->unknowns.count);
  hash = hash_mix(hash, (uint64_t)(launch->block_growth.extent + launch->grid_growth[1].extent +
                                   launch->grid_growth[2].extent + launch->shared_growth.extent));
  VEC_EACH (instruction, launch->graph.instructions) hash = hash_mix(hash, instruction_hash(instruction));
  VEC_EACH (unknown, launch->unknowns)
    hash = hash_mix(hash, unknown->has_former_value ? ~(uint64_t)unknown->former_value : 0);
  VEC_EACH (condition, launch->conditions) hash = hash_mix(hash, *condition);
  VEC_EACH (upload, launch->uploads) hash = hash_string(hash_mix(hash, upload->field.offset), upload->field.name);
  VEC_EACH (argument, launch->arguments) {
    hash = hash_mix(hash_mix(hash, (uint64_t)argument->value << 32 | argument->size), (uint64_t)argument->start);
    hash = hash_mix(hash, argument->storage << 3 | argument->is_still_written << 2 | argument->is_null << 1 |
                              argument->is_allocated);
    if (argument->function) hash = hash_bytes(hash, argument->function->name, strlen(argument->function->name));
  }
  hash = hash_string(hash_mix(hash, launch->starts_early << 1 | launch->hands_block_on),
                     launch->previous ? launch->previous->kernel->name : NULL);
  hash = hash_bytes(hash, launch->cluster, sizeof launch->cluster);
  for (int axis = 0; axis < 3; axis++)
    hash =
        hash_mix(hash_mix(hash, (uint64_t)launch->grid[axis] << 32 | launch->block[axis]), launch->likely_block[axis]);
  return hash;
}

const Launch *launch_import(Arena *arena, Flattener *host, const HostLaunch *source, const Launch *previous) {
  Launch *launch = launch_new(arena, source->kernel);
  int64_t overlaps = 0;
  launch->starts_early = source->overlaps && graph_is_constant(&host->graph, source->overlaps, &overlaps) && overlaps;
  if (launch->starts_early) launch->previous = previous;
  launch->span = source->span;
  Importer importer = {arena, host, source->path, launch, {0}};
  VEC(Pending) pending = {0};
  VEC_EACH (parameter, source->kernel->parameters) {
    VEC_EACH (field, parameter->fields) {
      VEC_PUSH(host->arena, pending, (Pending){source->arguments.items[pending.count].bits, pending.count, field});
      VEC_PUSH(arena, launch->arguments, (Argument){0});
    }
  }
  VEC_EACH (upload, source->uploads) VEC_PUSH(arena, launch->uploads, *upload);
  VEC_EACH (upload, launch->uploads) {
    Field *word = &upload->field;
    word->name = word->type == SCALAR_POINTER ? arena_printf(arena, "tensor(%s)", word->name)
                                              : arena_printf(arena, "word(%s, %u)", word->name, word->offset);
    VEC_PUSH(host->arena, pending, (Pending){source->arguments.items[pending.count].bits, pending.count, word});
    VEC_PUSH(arena, launch->arguments, (Argument){0});
  }
  // In the order in which the host computed them, so that an argument can be stated through earlier ones.
  if (pending.count) qsort(pending.items, pending.count, sizeof *pending.items, by_value);
  VEC_EACH (next, pending) {
    if (next->field->type != SCALAR_POINTER)
      launch->arguments.items[next->index].value = import_number(&importer, next->field, next->value);
  }
  VEC_EACH (next, pending) {
    if (next->field->type == SCALAR_POINTER)
      import_untold_size(&importer, source, next->field, source->arguments.items[next->index]);
  }
  VEC_EACH (next, pending) {
    if (next->field->type == SCALAR_POINTER)
      launch->arguments.items[next->index] = import_pointer(&importer, source, next->index);
  }
  for (int axis = 0; axis < 3; axis++) {
    launch->grid[axis] = import_extent(&importer, source->shape[LAUNCH_GRID + axis].bits, UNKNOWN_GRID, axis);
    launch->block[axis] = import_extent(&importer, source->shape[LAUNCH_BLOCK + axis].bits, UNKNOWN_BLOCK, axis);
    int64_t blocks = 1;
    if (!source->cluster[axis] || graph_is_constant(&host->graph, source->cluster[axis], &blocks))
      launch->cluster[axis] = (uint32_t)blocks;
    int steps = 256;
    int64_t likely = evaluate_likely(&host->graph, source->shape[LAUNCH_BLOCK + axis].bits, 0, &steps);
    // A tiny size only means that two unknowns, both taken to be LIKELY_SIZE, were divided.
    if (likely >= (axis ? 2 : 8) && likely <= MAX_BLOCK_THREADS) launch->likely_block[axis] = (uint32_t)likely;
  }
  launch->shared_bytes = import(&importer, source->shape[LAUNCH_SHARED].bits, 0);
  for (const Path *path = source->path; path && path->parent; path = path->parent)
    import_condition(&importer, path->condition, true, 0);
  launch_find_growth(launch, host, source);
  launch->hash = hash_launch(launch);
  return launch;
}

const Launch *launch_unknown(Arena *arena, Function *kernel) {
  Launch *launch = launch_new(arena, kernel);
  VEC_EACH (parameter, kernel->parameters) {
    VEC_EACH (field, parameter->fields) {
      VEC_PUSH(arena, launch->arguments,
               (Argument){.value = field->type == SCALAR_POINTER ? 0 : add_unknown(arena, launch, field, 0),
                          .is_still_written = true,
                          .storage = launch->arguments.count});
    }
  }
  launch->hash = hash_launch(launch);
  return launch;
}
