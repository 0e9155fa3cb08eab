// Which instructions a run needs: what is watched, what decides whether threads get there, and all that those read.
#include "analysis/ir/interpret/machine.h"
#include "analysis/ir/range.h"

enum { MAX_WAIT_DEPTH = 8 };

typedef struct {
  Machine *machine;
  ValueList pending;
  bool *value_needed;
} Planner;

static void need_value(Planner *planner, ValueId id) {
  const Tracing *tracing = planner->machine->settings.tracing;
  if (!id || planner->value_needed[id]) return;
  if (tracing && tracing->roles[id] == ROLE_OPEN) {
    planner->machine->registers[id] = (Register){.is_settled = true, .common.taint = TAINT_INVENTED};
    return;
  }
  planner->value_needed[id] = true;
  VEC_PUSH(planner->machine->arena, planner->pending, id);
}

static void need_loop(Planner *planner, uint32_t index) {
  const Kernel *kernel = planner->machine->kernel;
  for (; index && !planner->machine->loops[index].is_needed; index = kernel_loop(kernel, index)->parent) {
    const Loop *loop = kernel_loop(kernel, index);
    planner->machine->loops[index].is_needed = planner->machine->needed[loop->start] = true;
    need_value(planner, kernel_at(kernel, loop->start)->guard);
    need_value(planner, loop->again);
  }
}

static void need_run(Planner *planner, ValueId id, int operands) {
  const Instruction *instruction = kernel_at(planner->machine->kernel, id);
  planner->machine->needed[id] = true;
  need_value(planner, instruction->guard);
  need_loop(planner, instruction->loop);
  for (int i = 0; i < operands; i++) need_value(planner, instruction->operands[i]);
}

static void track(Planner *planner, uint32_t storage) {
  Machine *machine = planner->machine;
  if (machine->tracked[storage] || !machine->written[storage] || machine->settings.stretch) return;
  machine->tracked[storage] = machine->threads_interact = true;
  VEC_EACH (id, machine->kernel->effects) {
    bool writes =
        kernel_at(machine->kernel, *id)->op == OP_ACCESS && kernel_site(machine->kernel, *id)->kind != ACCESS_LOAD;
    if (writes && kernel_object(machine->kernel, *id)->storage == storage) need_run(planner, *id, MAX_OPERANDS);
  }
}

static bool reads_shared_state(const Machine *machine, uint32_t loop, ValueId id, int depth) {
  const Kernel *kernel = machine->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  if (!id || depth > MAX_WAIT_DEPTH || !graph_loop_within(&kernel->graph, instruction->loop, loop)) return false;
  if (instruction->op == OP_ACCESS) {
    // Reading one global address over and over is polling, whatever kind of load does it.
    bool polls = kernel_object(kernel, id)->space == SPACE_GLOBAL &&
                 !graph_loop_within(&kernel->graph, kernel_at(kernel, instruction->operands[1])->loop, loop);
    return kernel_site(kernel, id)->kind == ACCESS_ATOMIC || kernel_site(kernel, id)->is_volatile ||
           (polls && machine->written[kernel_object(kernel, id)->storage]);
  }
  for (int i = 0; i < 3; i++) {
    if (reads_shared_state(machine, loop, instruction->operands[i], depth + 1)) return true;
  }
  return false;
}

static void note_effect(Machine *machine, ValueId id) {
  const Kernel *kernel = machine->kernel;
  const Instruction *instruction = kernel_at(kernel, id);
  bool writes = instruction->op == OP_ACCESS && kernel_site(kernel, id)->kind != ACCESS_LOAD;
  if (writes) machine->written[kernel_object(kernel, id)->storage] = true;
  for (uint32_t index = instruction->loop; index; index = kernel_loop(kernel, index)->parent) {
    LoopPlan *plan = &machine->loops[index];
    plan->has_barrier |= instruction->op == OP_BARRIER;
    plan->has_grid_barrier |= instruction->op == OP_BARRIER && kernel_site(kernel, id)->scope == SCOPE_GRID;
    plan->has_sync |= (instruction->op == OP_SYNC || instruction->op == OP_ACCESS) && kernel_site(kernel, id)->sync;
    plan->has_exit |= instruction->op == OP_EXIT;
    if (writes) VEC_PUSH(machine->arena, plan->writes, kernel_object(kernel, id)->storage);
  }
}

static void need_effect(Planner *planner, ValueId id) {
  Machine *machine = planner->machine;
  const Instruction *instruction = kernel_at(machine->kernel, id);
  Watch watch = machine->settings.watched[id];
  Op op = instruction->op;
  if (op == OP_LOOP) {
    uint32_t index = (uint32_t)instruction->value;
    machine->loops[index].waits = reads_shared_state(machine, index, kernel_loop(machine->kernel, index)->again, 0);
    if (machine->loops[index].waits) need_loop(planner, index);
  } else if (watch || op == OP_BARRIER || op == OP_ASSUME || op == OP_EXIT || op == OP_OPAQUE) {
    need_run(planner, id, watch == WATCH_VALUE ? MAX_OPERANDS : op == OP_ACCESS ? 2 : 1);
    machine->threads_interact |=
        watch && (op_is_warp_wide(op) || (op == OP_BARRIER && kernel_site(machine->kernel, id)->scope == SCOPE_WARP));
  }
}

// Where the instruction, or the loop that holds it, stands in the body of `loop`; 0 if it is outside.
static ValueId place_in(const Kernel *kernel, ValueId id, uint32_t loop) {
  while (kernel_at(kernel, id)->loop && kernel_at(kernel, id)->loop != loop)
    id = kernel_loop(kernel, kernel_at(kernel, id)->loop)->start;
  return kernel_at(kernel, id)->loop == loop ? id : 0;
}

// Of what comes before it, only exits and assertions say who gets there.
static void need_stretch(Planner *planner, const Stretch *stretch) {
  Machine *machine = planner->machine;
  const Kernel *kernel = machine->kernel;
  VEC_EACH (test, stretch->passing) {
    bool is_negated = kernel_at(kernel, *test)->op == OP_NOT;
    ValueId settled = is_negated ? kernel_at(kernel, *test)->operands[0] : *test;
    machine->registers[settled] = (Register){.is_settled = true, .common = {!is_negated, TAINT_ORDER}};
    planner->value_needed[settled] = true;
  }
  for (uint32_t loop = 1; loop < kernel->graph.loops.count; loop++)
    machine->loops[loop].runs_once = stretch->is_brief || graph_loop_within(&kernel->graph, stretch->loop, loop);
  ValueId one = place_in(kernel, stretch->ends[0], stretch->loop),
          other = place_in(kernel, stretch->ends[1], stretch->loop);
  VEC_EACH (id, kernel->effects) {
    Op op = kernel_at(kernel, *id)->op;
    bool is_within = place_in(kernel, *id, stretch->loop) >= lesser(one, other) || op == OP_EXIT || op == OP_ASSUME;
    if (*id <= greater(one, other) && is_within) need_effect(planner, *id);
  }
}

// A trap or an assertion is no reason to run a loop.
static void need_traced(Planner *planner, bool are_checks) {
  Machine *machine = planner->machine;
  const Kernel *kernel = machine->kernel;
  VEC_EACH (id, kernel->effects) {
    const Instruction *effect = kernel_at(kernel, *id);
    if ((!machine->settings.tracing->traced[*id] && effect->op != OP_ASSUME) ||
        (effect->op == OP_ASSUME || effect->op == OP_EXIT) != are_checks ||
        (are_checks && effect->loop && !machine->loops[effect->loop].is_needed))
      continue;
    need_run(planner, *id, 0);
    for (int i = 0; i < MAX_OPERANDS; i++)
      need_value(planner, trace_reads_operand(kernel, *id, i) ? effect->operands[i] : 0);
  }
}

void machine_plan(Machine *machine) {
  const Kernel *kernel = machine->kernel;
  Planner planner = {.machine = machine,
                     .value_needed = ARENA_ARRAY(machine->arena, bool, kernel->graph.instructions.count)};
  VEC_EACH (id, kernel->effects) note_effect(machine, *id);
  const Tracing *tracing = machine->settings.tracing;
  if (tracing) {
    need_traced(&planner, false);
    need_traced(&planner, true);
  } else if (machine->settings.stretch) {
    need_stretch(&planner, machine->settings.stretch);
  } else {
    VEC_EACH (id, kernel->effects) need_effect(&planner, *id);
  }
  while (planner.pending.count) {
    ValueId id = planner.pending.items[--planner.pending.count];
    const Instruction *instruction = kernel_at(kernel, id);
    TraceRole role = tracing ? tracing->roles[id] : ROLE_COMPUTED;
    need_run(&planner, id, role == ROLE_DECIDED ? 0 : role == ROLE_BOUNDED ? 1 : MAX_OPERANDS);
    if (instruction->op == OP_ACCESS && role != ROLE_DECIDED) track(&planner, kernel_object(kernel, id)->storage);
    machine->threads_interact |= op_is_warp_wide(instruction->op);
  }
  machine->value_needed = planner.value_needed;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *instruction = kernel_at(kernel, id);
    if (!machine->needed[id]) continue;
    if (instruction->op == OP_CARRIED)
      VEC_PUSH(machine->arena, machine->loops[instruction->loop].carried, id);
    else if (instruction->op == OP_LOOP_RESULT)
      VEC_PUSH(machine->arena, machine->loops[instruction->value].results, id);
    else
      VEC_PUSH(machine->arena, machine->loops[instruction->loop].steps, id);
  }
}
