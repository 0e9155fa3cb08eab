// Running host code to find its launches.
#include "analysis/ir/flatten/flattener.h"

enum { MAX_LAUNCHES_PER_HOST = 4096, HOST_ARGUMENT_BYTES = 2048, MAX_STEPS_FOR_SKIPPED = 2000000 };
enum { MAX_CHOICE_DEPTH = 5 };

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

// In `bytes = base + (caches ? row : 0); if (caches) k<<<1, 64, bytes>>>();` the way to the launch settles the choice.
static ValueId as_dispatched(Flattener *flattener, ValueId id, int depth) {
  if (!id) return 0;
  id = path_simplify(flattener, id);
  Instruction formula = *graph_at(&flattener->graph, id);
  if (!op_is_arithmetic(formula.op) || formula.op == OP_SELECT || depth == MAX_CHOICE_DEPTH) return id;
  bool has_changed = false;
  for (int i = 0; i < 2; i++) {
    ValueId settled = as_dispatched(flattener, formula.operands[i], depth + 1);
    has_changed |= settled != formula.operands[i];
    formula.operands[i] = settled;
  }
  return has_changed ? graph_pure(&flattener->graph, formula) : id;
}

static void record_launch(Flattener *flattener, const Code *code, Function *kernel, const Value *operands) {
  HostLaunch launch = {.kernel = kernel, .span = code->span, .path = flattener->state.path};
  state_change_memory(flattener, &flattener->state);
  for (uint32_t i = 0; code->target && i < 4; i++)
    *(i < 3 ? &launch.cluster[i] : &launch.overlaps) = flatten_number(flattener, code->target->operands[i], SCALAR_U32);
  if (flattener->frame.library_call.file) launch.span = flattener->frame.library_call;
  for (uint32_t i = LAUNCH_GRID; i < LAUNCH_ARGUMENTS; i++) {
    launch.shape[i] = value_convert(flattener, operands[i], i == LAUNCH_SHARED ? SCALAR_I64 : SCALAR_U32, NULL);
    if (i == LAUNCH_SHARED) launch.shape[i].bits = as_dispatched(flattener, launch.shape[i].bits, 0);
  }
  for (uint32_t i = 0; i < kernel->parameters.count; i++) {
    const Parameter *parameter = &kernel->parameters.items[i];
    Value argument = code->value                                  ? read_fixed(flattener, operands[LAUNCH_ARGUMENTS],
                                                                               (int64_t)i * scalar_size(SCALAR_POINTER), SCALAR_POINTER)
                     : LAUNCH_ARGUMENTS + i < code->operand_count ? operands[LAUNCH_ARGUMENTS + i]
                                                                  : (Value){0};
    VEC_EACH (field, parameter->fields) {
      Value value = code->value || parameter->struct_size ? read_fixed(flattener, argument, field->offset, field->type)
                                                          : argument;
      // A pointer that is passed as an integer is its address, and not its offset.
      if (value.object && field->type != SCALAR_POINTER) value = (Value){.bits = value_number(flattener, value)};
      VEC_PUSH(flattener->arena, launch.arguments, value_convert(flattener, value, field->type, NULL));
    }
  }
  pass_uploads(flattener, &launch);
  launch.extents = map_copy(flattener->arena, flattener->host_extents);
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

static void forget_set_arguments(Flattener *flattener) {
  uint32_t place = flattener->set_arguments;
  if (flattener->state.path && place_contents(flattener, place)->count)
    place_forget(flattener, place_pointer(flattener, place), "code that is not followed may set it");
}

// A handle that is not known may be that of any kernel.
Value flatten_kernel_arguments(Flattener *flattener, const Code *code) {
  Value kernel = flatten_code(flattener, code->operands[0]);
  PlaceList kernels = {0};
  if (flattener->mode != MODE_HOST || !flattener->state.path) return (Value){0};
  bool is_known = kernel.object && place_candidates(flattener, kernel.object, &kernels);
  // So may a name that is put together at run time, which is a variable. Another file's kernel is an allocation.
  VEC_EACH (index, kernels) {
    const Place *named = &flattener->places.items[*index];
    is_known &= named->function || named->object.kind != OBJECT_VARIABLE;
  }
  VEC_EACH (place, flattener->places) {
    if (!is_known && place->function && place->function->is_kernel)
      VEC_PUSH(flattener->arena, flattener->skipped, place->function);
  }
  if (!is_known || kernels.count != 1) {
    forget_set_arguments(flattener);
    return place_pointer(flattener, 0);
  }
  Value own = place_pointer(flattener, flattener->set_arguments);
  own.bits = graph_constant(&flattener->graph, SCALAR_I64, (int64_t)kernels.items[0] * HOST_ARGUMENT_BYTES);
  return own;
}

// A function pointer may also lie in a struct or in a lambda's captures.
static void skip_functions_in(Flattener *flattener, ValueId object, Map *seen) {
  PlaceList places = {0};
  if (object) place_candidates(flattener, object, &places);
  VEC_EACH (place, places) {
    if (map_get(seen, *place)) continue;
    map_put(flattener->arena, seen, *place, flattener);
    Function *function = flattener->places.items[*place].function;
    if (function) VEC_PUSH(flattener->arena, flattener->skipped, function);
    const Contents *contents = place_contents(flattener, *place);
    for (uint32_t i = 0; contents && i < contents->count; i++)
      skip_functions_in(flattener, contents->cells[i].value.object, seen);
  }
}

void host_skip_call(Flattener *flattener, Function *function, const Value *arguments, uint32_t count) {
  if (!function->reaches_launch) return;
  VEC_PUSH(flattener->arena, flattener->skipped, function);
  forget_set_arguments(flattener);
  Map seen = {0};
  for (uint32_t i = 0; i < count; i++) skip_functions_in(flattener, arguments[i].object, &seen);
}

typedef struct {
  Arena *arena, *scratch;
  const Target *target;
  LaunchList launches;
  Map entered, launched, had_own_run;
  Map listed;             // the functions of `unsure`, and the code that has been searched for them
  VEC(Function *) unsure; // what may be called or launched in ways that no run has seen
  uint64_t steps;
} HostRuns;

static void add_unsure(HostRuns *runs, Function *function) {
  if (!(function->is_kernel || function->reaches_launch) || map_get(&runs->listed, map_key(function))) return;
  map_put(runs->scratch, &runs->listed, map_key(function), function);
  VEC_PUSH(runs->scratch, runs->unsure, function);
}

static void add_named_functions(HostRuns *runs, Function *host) {
  CodeList pending = {0};
  if (function_body(host)) VEC_PUSH(runs->scratch, pending, host->body);
  while (pending.count) {
    const Code *code = pending.items[--pending.count];
    if (!code || map_get(&runs->listed, map_key(code))) continue;
    map_put(runs->scratch, &runs->listed, map_key(code), code);
    for (uint32_t i = 0; i < code->operand_count; i++) VEC_PUSH(runs->scratch, pending, code->operands[i]);
    if (code->kind == CODE_FUNCTION) add_unsure(runs, code->function);
  }
}

static void run_host(HostRuns *runs, Function *host, bool has_callers) {
  Flattener flattener;
  flattener_init(&flattener, arena_create(), MODE_HOST, &(Shape){.target = runs->target});
  flattener.set_arguments = place_declare(&flattener, ARENA_NEW(flattener.arena, Variable));
  // Callers that are in sight may well keep a size within the limits.
  const char *origin = has_callers ? "a caller that is not followed decides it" : FROM_CALLER;
  function_body(host); // which tells whether it returns a struct
  Value *arguments = ARENA_ARRAY(flattener.arena, Value, host->parameters.count);
  for (uint32_t i = 0; i < host->parameters.count; i++) {
    const Parameter *parameter = &host->parameters.items[i];
    arguments[i] = unknown_value(&flattener, parameter->type, origin, NULL);
    if (!parameter->struct_size && !(i == 0 && host->builds_first)) continue;
    // As private memory, a member reads the same each time.
    Variable *copy = ARENA_NEW(flattener.arena, Variable);
    arguments[i] = place_pointer(&flattener, place_declare(&flattener, copy));
    place_forget(&flattener, arguments[i], origin);
  }
  flatten_call(&flattener, host, arguments, host->parameters.count, host->span);
  map_put(runs->scratch, &runs->had_own_run, map_key(host), host);
  VEC_EACH (function, flattener.entered) map_put(runs->scratch, &runs->entered, map_key(*function), *function);
  const Launch *imported = NULL;
  VEC_EACH (launch, flattener.launches) {
    imported = launch_import(runs->arena, &flattener, launch, launch->follows_directly ? imported : NULL);
    VEC_PUSH(runs->arena, runs->launches, imported);
    map_put(runs->scratch, &runs->launched, map_key(launch->kernel), host);
  }
  VEC_EACH (function, flattener.skipped) add_unsure(runs, *function);
  if (flattener.refusal) add_named_functions(runs, host);
  runs->steps += flattener.steps;
  arena_destroy(flattener.arena);
}

// A run with unknown arguments stands for every call that was not followed. The list grows meanwhile.
static void run_unsure_hosts(HostRuns *runs) {
  runs->steps = 0;
  for (uint32_t i = 0; i < runs->unsure.count; i++) {
    Function *host = runs->unsure.items[i];
    if (host->is_kernel || map_get(&runs->had_own_run, map_key(host))) continue;
    if (runs->steps < MAX_STEPS_FOR_SKIPPED)
      run_host(runs, host, true);
    else
      add_named_functions(runs, host);
  }
}

// An instance that no run has launched may be launched in any way. One that has launches may have more, so they prove
// nothing.
static void add_unreached_launch(HostRuns *runs, Function *kernel) {
  if (map_get(&runs->launched, map_key(kernel)))
    kernel->unread_instances = "host code that may launch it again could not be followed to its end";
  else
    VEC_PUSH(runs->arena, runs->launches, launch_unknown(runs->arena, kernel));
}

LaunchList flatten_hosts(Arena *arena, Function *const *hosts, uint32_t count, const Target *target) {
  HostRuns runs = {.arena = arena, .scratch = arena_create(), .target = target};
  for (uint32_t i = 0; i < count; i++) {
    if (!map_get(&runs.entered, map_key(hosts[i]))) run_host(&runs, hosts[i], map_get(&runs.listed, map_key(hosts[i])));
  }
  run_unsure_hosts(&runs);
  VEC_EACH (function, runs.unsure) {
    if ((*function)->is_kernel) add_unreached_launch(&runs, *function);
  }
  arena_destroy(runs.scratch);
  return runs.launches;
}
