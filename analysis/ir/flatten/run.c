// The walk over the tree IR: control flow and calls.
#include "analysis/ir/flatten/flattener.h"
#include "analysis/ir/purity.h"

#include <string.h>

enum {
  MAX_KERNEL_STEPS = 10000000,
  MAX_ARGUMENT_DEPTH = 8,
  MAX_HOST_STEPS = 400000,
  MAX_CONSTANT_STEPS = 1000000,
  MAX_BYTES = 256 << 20,
  MAX_NESTING = 4000,
  MAX_CALL_DEPTH = 64,
  MAX_RECURSION = 2, // of a kernel's or a host's function; a constant expression may go as deep as any call
  SHORT_FUNCTION_TOKENS = 160,
  SHORT_TABLE_TOKENS =
      1000, // of one that builds a struct, or only looks at its template arguments as `tag_of<T>()` does
};

void flattener_init(Flattener *flattener, Arena *arena, Mode mode, const Shape *shape) {
  static const uint32_t step_limits[] = {
      [MODE_KERNEL] = MAX_KERNEL_STEPS, [MODE_HOST] = MAX_HOST_STEPS, [MODE_CONSTANT] = MAX_CONSTANT_STEPS};
  *flattener = (Flattener){.arena = arena, .mode = mode, .shape = shape, .step_limit = step_limits[mode]};
  graph_init(&flattener->graph, arena);
  place_add(flattener, (Place){.object = {.kind = OBJECT_NULL, .name = "null", .alignment = 1}});
  Path *always = ARENA_NEW(arena, Path);
  always->guard = graph_constant(&flattener->graph, SCALAR_BOOL, true);
  flattener->state.path = always;
}

void flattener_bind(Flattener *flattener, const void *key, const void *value) {
  const void *previous = map_get(&flattener->bindings, map_key(key));
  if (flattener->frame.recursion) VEC_PUSH(flattener->arena, flattener->shadowed, (Shadowed){key, previous});
  map_put(flattener->arena, &flattener->bindings, map_key(key), value);
}

ValueId unknown_named(Flattener *flattener, Unknown unknown, ValueId formula) {
  if (flattener->shape) {
    VEC_EACH (binding, flattener->shape->bindings) {
      if (strcmp(binding->name, unknown.name) == 0)
        return graph_constant(&flattener->graph, unknown.type, binding->value);
    }
  }
  uint32_t index = 0;
  while (index < flattener->unknowns.count && strcmp(flattener->unknowns.items[index].name, unknown.name) != 0) index++;
  if (index == flattener->unknowns.count) VEC_PUSH(flattener->arena, flattener->unknowns, unknown);
  Instruction parameter = {
      .op = OP_PARAMETER, .type = flattener->unknowns.items[index].type, .operands = {formula}, .value = index};
  return graph_cast(&flattener->graph, unknown.type, graph_pure(&flattener->graph, parameter));
}

ValueId flatten_number(Flattener *flattener, const Code *code, Scalar type) {
  return value_number(flattener, value_convert(flattener, flatten_code(flattener, code), type, code));
}

// The state goes with the departure. What stays behind is not reached, so nothing writes to it.
static void depart(Flattener *flattener, uint32_t region, Value value) {
  if (flattener->state.path)
    VEC_PUSH(flattener->arena, flattener->departures, (PendingExit){region, flattener->state, value});
  flattener->state.path = NULL;
  flattener->state.slots.capacity = 0;
}

static void end_thread(Flattener *flattener, Span span, const char *fault) {
  if (!flattener->state.path) return;
  if (flattener->mode == MODE_KERNEL)
    emit_effect(flattener, (Instruction){.op = OP_EXIT}, (Site){.span = span, .reason = fault});
  flattener->endings++;
  flattener->state.path = NULL;
}

// Runs a body, then joins all that left for its end: the latest first, since each of those undoes the last branch.
static Value run_region(Flattener *flattener, const Code *label, const Code *body) {
  Fork fork = fork_open(flattener);
  uint32_t region = flattener->regions.count;
  VEC_PUSH(flattener->arena, flattener->regions, label);
  Value value = flatten_code(flattener, body);
  flattener->regions.count--;
  PendingExit *departures = flattener->departures.items;
  for (uint32_t i = flattener->departures.count; i-- > fork.departures;) {
    if (departures[i].region == region) state_join(flattener, &value, &departures[i].state, departures[i].value);
  }
  uint32_t kept = fork.departures;
  for (uint32_t i = fork.departures; i < flattener->departures.count; i++) {
    if (departures[i].region != region) departures[kept++] = departures[i];
  }
  flattener->departures.count = kept;
  fork_close(flattener, fork);
  return value;
}

static void leave(Flattener *flattener, const Code *code) {
  for (uint32_t region = flattener->regions.count; region-- > 0 && flattener->regions.items[region];) {
    if (flattener->regions.items[region] == code->target) {
      depart(flattener, region, (Value){0});
      return;
    }
  }
  emit_opaque(flattener, code->span, "the jump leads to no enclosing statement");
}

static Value run_arm(Flattener *flattener, const Code *code, uint32_t arm) {
  if (arm >= code->operand_count || !code->operands[arm]) return (Value){0};
  Value value = flatten_code(flattener, code->operands[arm]);
  return code->type == SCALAR_VOID || !flattener->state.path ? (Value){0}
                                                             : value_convert(flattener, value, code->type, code);
}

static Value run_if(Flattener *flattener, const Code *code) {
  ValueId condition = flatten_number(flattener, code->operands[0], SCALAR_BOOL);
  Fork fork = fork_open(flattener);
  const Path *taken = path_extend(flattener, fork.path, condition);
  if (taken == fork.path || !taken) return run_arm(flattener, code, taken ? 1 : 2);
  State otherwise = state_copy(flattener, &flattener->state);
  otherwise.path = path_extend(flattener, fork.path, graph_not(&flattener->graph, condition));
  flattener->state.path = taken;
  Value if_true = run_arm(flattener, code, 1);
  State after_true = flattener->state;
  flattener->state = otherwise;
  Value value = run_arm(flattener, code, 2);
  state_join(flattener, &value, &after_true, if_true);
  fork_close(flattener, fork);
  return value;
}

static void run_return(Flattener *flattener, const Code *code) {
  Value value = code->operand_count ? flatten_code(flattener, code->operands[0]) : (Value){0};
  if (flattener->mode == MODE_KERNEL && flattener->frame.depth == 1)
    end_thread(flattener, code->span, NULL);
  else
    depart(flattener, flattener->frame.region, value);
}

static bool is_private(const Flattener *flattener, Value pointer) {
  int64_t place = 0;
  return graph_is_constant(&flattener->graph, pointer.object, &place) &&
         flattener->places.items[place].kind == PLACE_PRIVATE;
}

// As `params.fill(data)` does. Skipped, it would cut the kernel's arguments off from the host's checks.
static bool fills_a_local(const Flattener *flattener, const Function *function, const Value *first) {
  return first && function->result == SCALAR_VOID && function->parameters.count &&
         !function->parameters.items[0].points_to_const && is_private(flattener, *first);
}

// Why a call is not followed, or NULL if it is. `first` is its first argument, if it has one.
static const char *refuse_call(Flattener *flattener, Function *function, const Value *first, uint32_t recursion) {
  if (flattener->frame.depth >= MAX_CALL_DEPTH) return "calls are nested more than 64 deep";
  if (recursion >= MAX_RECURSION && flattener->mode != MODE_CONSTANT)
    return arena_printf(flattener->arena, "`%s` is recursive", function->name);
  if (flattener->mode == MODE_HOST && flattener->frame.depth) {
    // Half the budget is kept for the launches of the functions that are already running.
    bool is_table =
        !function->parameters.count && function->result != SCALAR_VOID && function->instance != function->name;
    bool builds = function->builds_first || fills_a_local(flattener, function, first);
    bool worthwhile = function->reaches_launch || function->is_library ||
                      function->token_count <= (is_table || builds ? SHORT_TABLE_TOKENS : SHORT_FUNCTION_TOKENS);
    if (!worthwhile || (flattener->steps > flattener->step_limit / 2 && !function->is_library))
      return "it comes from a host function";
  }
  return function_body(function) ? NULL : arena_printf(flattener->arena, "`%s` is only declared", function->name);
}

static Frame enter_frame(Flattener *flattener, const Frame *caller, Function *function, Span span) {
  Frame frame = {.caller = caller,
                 .function = function,
                 .region = flattener->regions.count,
                 .via = caller->via,
                 .depth = caller->depth + 1};
  for (const Frame *outer = caller; outer; outer = outer->caller) frame.recursion += outer->function == function;
  Span call = caller->library_call.file ? caller->library_call : span;
  if (function->is_library || function->is_building_block) {
    frame.library_call = call;
    frame.held = caller->library_call.file ? caller->held : flattener->held;
  } else if (call.file && caller->depth) {
    CallChain *link = ARENA_NEW(flattener->arena, CallChain);
    *link = (CallChain){.span = call, .caller = caller->via};
    frame.via = link;
  }
  return frame;
}

Value flatten_call(Flattener *flattener, Function *function, const Value *arguments, uint32_t count, Span span) {
  Frame caller = flattener->frame, frame = enter_frame(flattener, &caller, function, span);
  const char *refusal = refuse_call(flattener, function, count ? arguments : NULL, frame.recursion);
  if (refusal) {
    if (flattener->mode == MODE_HOST) host_skip_call(flattener, function, arguments, count);
    emit_opaque(flattener, span, refusal);
    for (uint32_t i = 0; i < count; i++) {
      if (i >= function->parameters.count || !function->parameters.items[i].points_to_const)
        place_forget(flattener, arguments[i], refusal);
    }
    return unknown_value(flattener, function->result, refusal, NULL);
  }
  if (function->is_library) unset_note_library_call(flattener, function, arguments, count);
  uint32_t slots = flattener->state.slots.count, shadowed = flattener->shadowed.count;
  frame.arguments = arguments;
  frame.argument_count = count;
  flattener->frame = frame;
  Value value = run_region(flattener, NULL, function->body);
  flattener->frame = caller;
  if (function->reaches_launch && !flattener->refusal) VEC_PUSH(flattener->arena, flattener->entered, function);
  for (; flattener->shadowed.count > shadowed; flattener->shadowed.count--) {
    map_put(flattener->arena, &flattener->bindings, map_key(VEC_LAST(flattener->shadowed).key),
            VEC_LAST(flattener->shadowed).previous);
  }
  if (flattener->state.slots.count > slots) flattener->state.slots.count = slots;
  return value;
}

static Value *run_operands(Flattener *flattener, const Code *code) {
  Value *values = ARENA_ARRAY(flattener->arena, Value, code->operand_count);
  for (uint32_t i = 0; i < code->operand_count; i++) values[i] = flatten_code(flattener, code->operands[i]);
  return values;
}

static Value give_up(Flattener *flattener, const Code *code, const Value *operands, const char *reason) {
  emit_opaque(flattener, code->span, reason);
  for (uint32_t i = 0; i < code->operand_count; i++) place_forget(flattener, operands[i], reason);
  return unknown_value(flattener, code->type, reason, code);
}

static Value run_shortcut(Flattener *flattener, const Code *call, Shortcut shortcut) {
  Graph *graph = &flattener->graph;
  Value part = {0};
  for (uint32_t i = 1; i < call->operand_count; i++) {
    Value argument = flatten_code(flattener, call->operands[i]);
    if (i == shortcut.argument + 1) part = argument;
  }
  if (shortcut.kind == SHORTCUT_CONSTANT) return (Value){.bits = graph_constant(graph, call->type, shortcut.number)};
  part = value_convert(flattener, part, SCALAR_POINTER, call);
  if (shortcut.number)
    part.bits = graph_binary(graph, OP_ADD, part.bits, graph_constant(graph, SCALAR_I64, shortcut.number));
  return part;
}

// A call through a pointer that may be one of several functions runs each, under the condition that it is that one.
static Value run_call(Flattener *flattener, const Code *code) {
  if (call_is_idle(code)) return (Value){0};
  Shortcut shortcut = call_shortcut(code);
  if (shortcut.kind != SHORTCUT_NONE) return run_shortcut(flattener, code, shortcut);
  Value *operands = run_operands(flattener, code), result = {0};
  PlaceList callees = {0};
  bool known = operands[0].object && place_candidates(flattener, operands[0].object, &callees);
  bool any = false;
  VEC_EACH (callee, callees) {
    known &= *callee == 0 || flattener->places.items[*callee].kind == PLACE_FUNCTION;
    any |= *callee != 0;
  }
  if (!known || !any) return give_up(flattener, code, operands, "the function pointer's target is not known");
  Fork fork = fork_open(flattener);
  State before = flattener->state, joined = {0};
  VEC_EACH (callee, callees) {
    if (!*callee) continue;
    if (callees.count > 1) {
      ValueId chosen =
          graph_binary(&flattener->graph, OP_EQUAL, operands[0].object, place_pointer(flattener, *callee).object);
      flattener->state = state_copy(flattener, &before);
      flattener->state.path = path_extend(flattener, before.path, chosen);
    }
    flattener->held = pointers_in_arguments(flattener, code, operands + 1);
    Value value = flatten_call(flattener, flattener->places.items[*callee].function, operands + 1,
                               code->operand_count - 1, code->span);
    state_join(flattener, &value, &joined, result);
    joined = flattener->state;
    result = value;
  }
  fork_close(flattener, fork);
  return code->type == SCALAR_VOID ? (Value){0} : value_convert(flattener, result, code->type, code);
}

// A tensor without elements is made in order to be resized, which any copy of its handle can do.
static void define_measure(Flattener *flattener, const Code *code) {
  ValueId measure = flatten_number(flattener, code->operands[0], SCALAR_I64),
          value = flatten_number(flattener, code->operands[1], SCALAR_I64);
  if (measure && !graph_equals(&flattener->graph, value, 0))
    map_put_number(flattener->arena, &flattener->definitions, measure, value);
}

static void run_assume(Flattener *flattener, const Code *code) {
  if (code->operand_count == 2) {
    define_measure(flattener, code);
    return;
  }
  ValueId condition = flatten_number(flattener, code->operands[0], SCALAR_BOOL);
  if (graph_equals(&flattener->graph, condition, true)) return;
  if (graph_equals(&flattener->graph, condition, false)) {
    // That is how a library marks an instruction that the target lacks.
    const Frame *frame = flattener->frame.function && flattener->frame.function->is_library ? flattener->frame.caller
                                                                                            : &flattener->frame;
    if (frame->function && frame->function->is_building_block && flattener->mode == MODE_KERNEL)
      emit_opaque(flattener, code->span,
                  arena_printf(flattener->arena, "the library's `%s` fails an assertion on the target %s",
                               frame->function->name, flattener->shape->target->name));
    end_thread(flattener, code->span, "an assertion fails");
  } else if (flattener->mode == MODE_KERNEL) {
    emit_effect(flattener, (Instruction){.op = OP_ASSUME, .operands = {condition}}, (Site){.span = code->span});
  } else if (flattener->mode == MODE_HOST) {
    flattener->state.path = path_extend(flattener, flattener->state.path, condition);
    flattener->endings++;
  }
}

static Value run_offset(Flattener *flattener, const Code *code) {
  Value pointer =
      value_convert(flattener, flatten_code(flattener, code->operands[0]), SCALAR_POINTER, code->operands[0]);
  pointer.bits =
      graph_binary(&flattener->graph, OP_ADD, pointer.bits, flatten_number(flattener, code->operands[1], SCALAR_I64));
  return pointer;
}

static Value run_hold(Flattener *flattener, const Code *code) {
  Value *held = ARENA_NEW(flattener->arena, Value);
  *held = flatten_code(flattener, code->operands[0]);
  flattener_bind(flattener, code, held);
  return *held;
}

static Value run_held(Flattener *flattener, const Code *code) {
  const Value *held = map_get(&flattener->bindings, map_key(code->target));
  return value_convert(flattener, held ? *held : (Value){0}, code->type, code);
}

static Value run_allocate(Flattener *flattener, const Code *code) {
  ValueId size = flatten_number(flattener, code->operands[0], SCALAR_I64);
  if (code->operand_count > 1) {
    Value pointer = value_convert(flattener, flatten_code(flattener, code->operands[1]), SCALAR_POINTER, code);
    if (graph_equals(&flattener->graph, pointer.bits, 0))
      map_put_number(flattener->arena, &flattener->host_extents, pointer.object, size);
    return pointer;
  }
  if (flattener->mode != MODE_HOST)
    return unknown_value(flattener, SCALAR_POINTER, "it is allocated at run time", code);
  return place_pointer(
      flattener,
      place_add(flattener,
                (Place){.object = {.kind = OBJECT_ARGUMENT, .size = size, .alignment = ALLOCATION_ALIGNMENT}}));
}

static bool follows_from_arguments(const Graph *graph, ValueId id, int depth) {
  const Instruction *instruction = graph_at(graph, id);
  if (instruction->op == OP_CONSTANT || instruction->op == OP_PARAMETER) return true;
  bool follows = op_is_arithmetic(instruction->op) && depth < MAX_ARGUMENT_DEPTH;
  for (int i = 0; follows && i < MAX_OPERANDS && instruction->operands[i]; i++)
    follows = follows_from_arguments(graph, instruction->operands[i], depth + 1);
  return follows;
}

static Value run_varies(Flattener *flattener, const Code *code) {
  Graph *graph = &flattener->graph;
  ValueId number = flatten_number(flattener, code->operands[0], SCALAR_I64);
  bool varies = flattener->mode == MODE_KERNEL && graph_at(graph, number)->op != OP_CONSTANT &&
                (!code->value || follows_from_arguments(graph, number, 0));
  return (Value){.bits = graph_constant(graph, SCALAR_BOOL, varies)};
}

static Value run_is_private(Flattener *flattener, const Code *code) {
  bool holds = is_private(flattener, flatten_code(flattener, code->operands[0]));
  return (Value){.bits = graph_constant(&flattener->graph, SCALAR_BOOL, holds)};
}

static Value run_leaf(Flattener *flattener, const Code *code) {
  static const UnknownKind symbol_kinds[] = {
      [SYMBOL_MACRO] = UNKNOWN_SYMBOL, [SYMBOL_ARGUMENT] = UNKNOWN_ARGUMENT, [SYMBOL_SIZE] = UNKNOWN_SIZE};
  const Frame *frame = &flattener->frame;
  Value value = {0};
  if (code->kind == CODE_CONSTANT)
    value.bits = graph_constant(&flattener->graph, bits_type(code->type), code->value);
  else if (code->kind == CODE_SYMBOL)
    value.bits =
        unknown_named(flattener, (Unknown){.kind = symbol_kinds[code->value], code->text, bits_type(code->type)}, 0);
  else if (code->kind == CODE_UNKNOWN)
    value.bits = emit_unknown(flattener, code->type, (Scope)code->value, code->text);
  else if (code->value < frame->argument_count)
    value = frame->arguments[code->value];
  return value_convert(flattener, value, code->type, code);
}

static Value run(Flattener *flattener, const Code *code) {
  Value value = {0};
  switch (code->kind) {
  case CODE_CONSTANT:
  case CODE_SYMBOL:
  case CODE_UNKNOWN:
  case CODE_ARGUMENT: return run_leaf(flattener, code);
  case CODE_ADDRESS: return place_pointer(flattener, place_of_variable(flattener, code->variable));
  case CODE_FUNCTION: return place_pointer(flattener, place_of_function(flattener, code->function));
  case CODE_OPERATE: return flatten_operation(flattener, code);
  case CODE_OFFSET: return run_offset(flattener, code);
  case CODE_HOLD: return run_hold(flattener, code);
  case CODE_HELD: return run_held(flattener, code);
  case CODE_VARIES: return run_varies(flattener, code);
  case CODE_IS_PRIVATE: return run_is_private(flattener, code);
  case CODE_ALLOCATE: return run_allocate(flattener, code);
  case CODE_KERNEL_ARGUMENTS: return flatten_kernel_arguments(flattener, code);
  case CODE_SYNC: return flatten_sync(flattener, code);
  case CODE_CLUSTER_SIZE: return flatten_cluster_size(flattener, code);
  case CODE_SHARED_POINTER: return flatten_shared_pointer(flattener, code);
  case CODE_PEEK:
  case CODE_LOAD:
  case CODE_STORE:
  case CODE_COPY:
  case CODE_FILL:
  case CODE_READ:
  case CODE_ATOMIC: return flatten_access(flattener, code);
  case CODE_IF: return run_if(flattener, code);
  case CODE_BLOCK: return run_region(flattener, code, code->operands[0]);
  case CODE_CALL: return run_call(flattener, code);
  case CODE_OPAQUE: return give_up(flattener, code, run_operands(flattener, code), code->text);
  case CODE_SEQUENCE:
    for (uint32_t i = 0; i < code->operand_count; i++) value = flatten_code(flattener, code->operands[i]);
    break;
  case CODE_DECLARE:
    if (code->variable->storage == STORAGE_PRIVATE) unset_declare(flattener, place_declare(flattener, code->variable));
    break;
  case CODE_LOOP: flatten_loop(flattener, code); break;
  case CODE_UPLOAD: flatten_upload(flattener, code); break;
  case CODE_LEAVE: leave(flattener, code); break;
  case CODE_RETURN: run_return(flattener, code); break;
  case CODE_EXIT: end_thread(flattener, code->span, NULL); break;
  case CODE_TRAP: end_thread(flattener, code->span, "it traps"); break;
  case CODE_BARRIER: flatten_barrier(flattener, code); break;
  case CODE_ASSUME: run_assume(flattener, code); break;
  case CODE_LAUNCH: flatten_launch(flattener, code); break;
  }
  return value;
}

// All of a macro's body has the place of its use, and only the outermost expression is what the user wrote there.
static Value run_probed(Flattener *flattener, const Code *code) {
  Span outer = flattener->marked;
  if (!probe_hits(flattener->shape->probe, PROBE_VALUE, code->span) || span_equals(code->span, outer))
    return run(flattener, code);
  if (code->type != SCALAR_VOID) flattener->marked = code->span;
  Value value = run(flattener, code);
  flattener->marked = outer;
  emit_mark(flattener, code, value);
  return value;
}

Value flatten_code(Flattener *flattener, const Code *code) {
  if (!flattener->state.path || !code) return (Value){0};
  if (++flattener->steps > flattener->step_limit)
    flattener->refusal = "it is too large once its calls are inlined (the limit is 10,000,000 steps)";
  if (arena_size(flattener->arena) > MAX_BYTES)
    flattener->refusal = "it is too large once its calls are inlined (the limit is 256 MiB)";
  if (flattener->depth >= MAX_NESTING)
    flattener->refusal = "it is nested more than 4,000 deep once its calls are inlined";
  if (flattener->refusal) {
    flattener->state.path = NULL;
    return (Value){0};
  }
  flattener->depth++;
  Value value = flattener->shape && flattener->shape->probe ? run_probed(flattener, code) : run(flattener, code);
  flattener->depth--;
  return value;
}

bool code_evaluate(const Code *code, int64_t *value) {
  *value = code->value;
  if (code->kind == CODE_CONSTANT) return true;
  Flattener flattener;
  flattener_init(&flattener, arena_create(), MODE_CONSTANT, NULL);
  Value result = run_region(&flattener, NULL, code);
  bool constant = !flattener.refusal && flattener.state.path &&
                  graph_is_constant(&flattener.graph, value_number(&flattener, result), value);
  arena_destroy(flattener.arena);
  return constant;
}
