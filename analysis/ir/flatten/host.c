// Running host code to find its launches.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_LAUNCHES_PER_HOST = 4096 };

static void record_launch(Flattener *flattener, const Code *code, Function *kernel, const Value *operands) {
  HostLaunch launch = {.kernel = kernel, .span = code->span, .path = flattener->state.path};
  if (flattener->frame.library_call.file) launch.span = flattener->frame.library_call;
  for (uint32_t i = LAUNCH_GRID; i < LAUNCH_ARGUMENTS; i++)
    launch.shape[i] = value_convert(flattener, operands[i], i == LAUNCH_SHARED ? SCALAR_I64 : SCALAR_U32, NULL);
  for (uint32_t i = 0; i < kernel->parameters.count; i++) {
    const Parameter *parameter = &kernel->parameters.items[i];
    Value argument = LAUNCH_ARGUMENTS + i < code->operand_count ? operands[LAUNCH_ARGUMENTS + i] : (Value){0};
    int64_t place = 0, offset = 0;
    bool readable = graph_is_constant(&flattener->graph, argument.object, &place) &&
                    graph_is_constant(&flattener->graph, argument.bits, &offset);
    const Contents *members = parameter->struct_size && readable ? place_contents(flattener, (uint32_t)place) : NULL;
    VEC_EACH (field, parameter->fields) {
      Value value = !parameter->struct_size ? argument
                    : members               ? contents_read(flattener, members, offset + field->offset, field->type)
                                            : (Value){0};
      VEC_PUSH(flattener->arena, launch.arguments, value_convert(flattener, value, field->type, NULL));
    }
  }
  if (flattener->launches.count < MAX_LAUNCHES_PER_HOST) VEC_PUSH(flattener->arena, flattener->launches, launch);
}

void flatten_launch(Flattener *flattener, const Code *code) {
  Value *operands = ARENA_ARRAY(flattener->arena, Value, code->operand_count);
  for (uint32_t i = 0; i < code->operand_count; i++) operands[i] = flatten_code(flattener, code->operands[i]);
  if (flattener->mode != MODE_HOST) emit_opaque(flattener, code->span, "it launches another kernel");
  if (flattener->mode != MODE_HOST || !flattener->state.path || !operands[0].object) return;
  PlaceList kernels = {0};
  place_candidates(flattener, operands[0].object, &kernels);
  VEC_EACH (place, kernels) {
    Function *kernel = flattener->places.items[*place].function;
    if (kernel && kernel->is_kernel) record_launch(flattener, code, kernel, operands);
  }
}

static void run_host(Arena *arena, Function *host, const Target *target, Map *entered, LaunchList *launches) {
  Flattener flattener;
  flattener_init(&flattener, arena_create(), MODE_HOST, &(Shape){.target = target});
  Value *arguments = ARENA_ARRAY(flattener.arena, Value, host->parameters.count);
  for (uint32_t i = 0; i < host->parameters.count; i++) {
    const Parameter *parameter = &host->parameters.items[i];
    arguments[i] = unknown_value(&flattener, parameter->type, "the caller decides it", NULL);
    if (!parameter->struct_size) continue;
    // As private memory, a member reads the same each time.
    Variable *copy = ARENA_NEW(flattener.arena, Variable);
    arguments[i] = place_pointer(&flattener, place_declare(&flattener, copy));
    place_forget(&flattener, arguments[i], "the caller decides it");
  }
  flatten_call(&flattener, host, arguments, host->parameters.count, host->span);
  VEC_EACH (function, flattener.entered) map_put(arena, entered, map_key(*function), *function);
  VEC_EACH (launch, flattener.launches) VEC_PUSH(arena, *launches, launch_import(arena, &flattener, launch));
  arena_destroy(flattener.arena);
}

LaunchList flatten_hosts(Arena *arena, Function *const *hosts, uint32_t count, const Target *target) {
  LaunchList launches = {0};
  Map entered = {0};
  for (uint32_t i = 0; i < count; i++) {
    if (!map_get(&entered, map_key(hosts[i]))) run_host(arena, hosts[i], target, &entered, &launches);
  }
  return launches;
}
