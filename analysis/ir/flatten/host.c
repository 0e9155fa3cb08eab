// Running host code to find its launches.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_LAUNCHES_PER_HOST = 4096 };

bool launch_has_aliases(const Flattener *flattener, const HostLaunch *launch) {
  VEC_EACH (argument, launch->arguments) {
    for (const Value *earlier = launch->arguments.items; earlier < argument; earlier++) {
      if (argument->object && argument->object == earlier->object &&
          !graph_equals(&flattener->graph, argument->object, 0))
        return true;
    }
  }
  return false;
}

static void add_launch(Flattener *flattener, HostLaunch launch) {
  if (flattener->launches.count < MAX_LAUNCHES_PER_HOST)
    VEC_PUSH(flattener->arena, flattener->launches, launch);
  else
    flattener->refusal = "it has too many launches";
}

// `k<<<...>>>(in, in_place ? in : spare)` is also a launch of its own with one buffer for both.
static void add_aliased_launches(Flattener *flattener, const HostLaunch *launch) {
  VEC_EACH (argument, launch->arguments) {
    Instruction choice = *graph_at(&flattener->graph, argument->object);
    for (int arm = 0; choice.op == OP_SELECT && arm < 2; arm++) {
      HostLaunch narrowed = *launch;
      narrowed.follows_directly = false;
      narrowed.path = flattener->state.path = path_extend(
          flattener, launch->path, arm ? choice.operands[0] : graph_not(&flattener->graph, choice.operands[0]));
      VEC_DETACH(flattener->arena, narrowed.arguments);
      VEC_EACH (each, narrowed.arguments)
        *each = (Value){path_simplify(flattener, each->bits), path_simplify(flattener, each->object)};
      flattener->state.path = launch->path;
      if (narrowed.path && launch_has_aliases(flattener, &narrowed)) add_launch(flattener, narrowed);
    }
  }
}

static void record_launch(Flattener *flattener, const Code *code, Function *kernel, const Value *operands) {
  HostLaunch launch = {.kernel = kernel, .span = code->span, .path = flattener->state.path};
  flattener->host_loads = (Map){0};
  for (uint32_t i = 0; code->target && i < 4; i++)
    *(i < 3 ? &launch.cluster[i] : &launch.overlaps) = flatten_number(flattener, code->target->operands[i], SCALAR_U32);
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
  launch.follows_directly = flattener->running_launch == launch.path && flattener->launches.count &&
                            VEC_LAST(flattener->launches).path == launch.path;
  flattener->running_launch = launch.path;
  add_launch(flattener, launch);
  if (!launch_has_aliases(flattener, &launch)) add_aliased_launches(flattener, &launch);
}

void flatten_launch(Flattener *flattener, const Code *code) {
  Value *operands = ARENA_ARRAY(flattener->arena, Value, code->operand_count);
  for (uint32_t i = 0; i < code->operand_count; i++) operands[i] = flatten_code(flattener, code->operands[i]);
  if (flattener->mode != MODE_HOST) emit_opaque(flattener, code->span, "it launches another kernel");
  if (flattener->mode != MODE_HOST || !flattener->state.path || !operands[0].object) return;
  if (!path_is_feasible(&flattener->graph, flattener->state.path)) return;
  PlaceList kernels = {0};
  place_candidates(flattener, operands[0].object, &kernels);
  VEC_EACH (place, kernels) {
    Function *kernel = flattener->places.items[*place].function;
    if (kernel && kernel->is_kernel) record_launch(flattener, code, kernel, operands);
  }
}

typedef struct {
  Arena *arena, *scratch;
  LaunchList launches;
  Map entered, launched;
  Map seen;            // hosts that had a run of their own, and code that has been searched
  VEC(Function *) cut; // the hosts that were not run to their end
} HostRuns;

// An instance that it names, and that no run has launched, may be launched in any way. One that has launches may have
// more, so they prove nothing.
static void add_unreached_launches(HostRuns *runs, const Function *host) {
  CodeList pending = {0};
  if (host->body) VEC_PUSH(runs->scratch, pending, host->body);
  while (pending.count) {
    const Code *code = pending.items[--pending.count];
    const void *key = code->kind == CODE_FUNCTION ? (const void *)code->function : code;
    if (map_get(&runs->seen, map_key(key))) continue;
    map_put(runs->scratch, &runs->seen, map_key(key), code);
    for (uint32_t i = 0; i < code->operand_count; i++) VEC_PUSH(runs->scratch, pending, code->operands[i]);
    if (code->kind != CODE_FUNCTION) continue;
    if (map_get(&runs->launched, map_key(code->function)))
      code->function->unread_instances = "host code that may launch it again could not be followed to its end";
    else if (code->function->is_kernel)
      VEC_PUSH(runs->arena, runs->launches, launch_unknown(runs->arena, code->function));
    else if (code->function->reaches_launch && function_body(code->function))
      VEC_PUSH(runs->scratch, pending, code->function->body);
  }
}

static void run_host(HostRuns *runs, Function *host, const Target *target) {
  Flattener flattener;
  flattener_init(&flattener, arena_create(), MODE_HOST, &(Shape){.target = target});
  Value *arguments = ARENA_ARRAY(flattener.arena, Value, host->parameters.count);
  for (uint32_t i = 0; i < host->parameters.count; i++) {
    const Parameter *parameter = &host->parameters.items[i];
    arguments[i] = unknown_value(&flattener, parameter->type, FROM_CALLER, NULL);
    if (!parameter->struct_size) continue;
    // As private memory, a member reads the same each time.
    Variable *copy = ARENA_NEW(flattener.arena, Variable);
    arguments[i] = place_pointer(&flattener, place_declare(&flattener, copy));
    place_forget(&flattener, arguments[i], FROM_CALLER);
  }
  flatten_call(&flattener, host, arguments, host->parameters.count, host->span);
  map_put(runs->scratch, &runs->seen, map_key(host), host);
  VEC_EACH (function, flattener.entered) map_put(runs->scratch, &runs->entered, map_key(*function), *function);
  const Launch *imported = NULL;
  VEC_EACH (launch, flattener.launches) {
    imported = launch_import(runs->arena, &flattener, launch, launch->follows_directly ? imported : NULL);
    VEC_PUSH(runs->arena, runs->launches, imported);
    map_put(runs->scratch, &runs->launched, map_key(launch->kernel), host);
  }
  if (flattener.refusal || flattener.skipped_launches) VEC_PUSH(runs->scratch, runs->cut, host);
  arena_destroy(flattener.arena);
}

LaunchList flatten_hosts(Arena *arena, Function *const *hosts, uint32_t count, const Target *target) {
  HostRuns runs = {.arena = arena, .scratch = arena_create()};
  for (uint32_t i = 0; i < count; i++) {
    if (!map_get(&runs.entered, map_key(hosts[i]))) run_host(&runs, hosts[i], target);
  }
  VEC_EACH (host, runs.cut) add_unreached_launches(&runs, *host);
  arena_destroy(runs.scratch);
  return runs.launches;
}
