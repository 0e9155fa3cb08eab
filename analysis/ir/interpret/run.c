// The walk over a kernel's loops. Each instruction runs for all the threads that are in its loop's trip.
#include "analysis/ir/interpret/machine.h"

#include <string.h>

static void run_body(Machine *machine, uint32_t loop, ThreadSet running);

Datum *register_spread(Machine *machine, Register *target) {
  if (!target->each) target->each = ARENA_ARRAY(machine->arena, Datum, machine->count);
  target->varies = true;
  return target->each;
}

Event machine_event(const Machine *machine, EventKind kind, ValueId id, uint32_t slot) {
  uint32_t thread = machine->threads[slot];
  return (Event){.kind = kind,
                 .instruction = id,
                 .thread = thread,
                 .trip = machine->trip,

                 .grid_epoch = machine->grid_epoch};
}

static void copy_register(Machine *machine, Register *target, const Register *source, ThreadSet running) {
  target->common = source->common;
  target->varies = false;
  Datum *each = source->varies ? register_spread(machine, target) : NULL;
  for (uint32_t i = 0; each && i < running.count; i++) each[running.slots[i]] = source->each[running.slots[i]];
}

static void select_threads(Machine *machine, ValueId guard, ThreadSet running, ThreadSet *chosen) {
  const Register *holds = &machine->registers[guard];
  chosen->count = 0;
  for (uint32_t i = 0; (holds->varies || is_taken(machine, holds->common)) && i < running.count; i++) {
    if (is_taken(machine, register_at(holds, running.slots[i])) && !machine->exited[running.slots[i]])
      chosen->slots[chosen->count++] = running.slots[i];
  }
  *machine->steps -= running.count / 4 + 1;
}

// From a wait on, threads may be ordered by what they wait for, so nothing that they do counts as a fault.
static void end_first_poll(Machine *machine) {
  machine->is_first_poll = false;
  machine->has_waited = true;
  for (uint32_t slot = 0; slot < machine->count; slot++)
    machine->control_taints[slot] |= machine->settings.tickets ? TAINT_TURN : TAINT_INVENTED;
}

static void leave_loop(Machine *machine, const LoopPlan *plan, uint32_t slot, uint8_t taint) {
  VEC_EACH (id, plan->results) {
    Datum last = operand_at(machine, kernel_at(machine->kernel, *id), 0, slot);
    last.taint = taint_under(last.taint, taint | machine->control_taints[slot]);
    register_spread(machine, &machine->registers[*id])[slot] = last;
  }
}

// The trips that are skipped may hold barriers, writes and exits, which what follows must not rely on being absent.
static void cut_short(Machine *machine, const LoopPlan *plan, ThreadSet running) {
  for (uint32_t i = 0; i < running.count; i++) {
    leave_loop(machine, plan, running.slots[i], TAINT_INVENTED);
    if (plan->has_exit) plan->entry_taints[running.slots[i]] |= TAINT_INVENTED;
  }
  VEC_EACH (storage, plan->writes) machine->storage_taints[*storage] |= TAINT_INVENTED;
  if (plan->has_barrier) epochs_advance(&machine->block_epochs, FENCE_ALL);
  machine->grid_epoch += plan->has_grid_barrier;
  machine->was_cut |= !plan->runs_once;
}

// Keeps the threads that go round again.
static void end_trip(Machine *machine, const Loop *loop, LoopPlan *plan) {
  ThreadSet *running = &plan->running;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < running->count; i++) {
    uint32_t slot = running->slots[i];
    Datum again = register_at(&machine->registers[loop->again], slot);
    machine->control_taints[slot] |= again.taint;
    if (is_taken(machine, again) && !machine->exited[slot])
      running->slots[kept++] = slot;
    else
      leave_loop(machine, plan, slot, 0);
  }
  *machine->steps -= running->count;
  running->count = kept;
}

static void advance_variables(Machine *machine, LoopPlan *plan, int operand) {
  for (uint32_t i = 0; i < plan->carried.count; i++)
    copy_register(machine, &plan->next[i],
                  &machine->registers[kernel_at(machine->kernel, plan->carried.items[i])->operands[operand]],
                  plan->running);
  for (uint32_t i = 0; i < plan->carried.count; i++) {
    Register next = plan->next[i];
    plan->next[i] = machine->registers[plan->carried.items[i]];
    machine->registers[plan->carried.items[i]] = next;
  }
}

static void run_loop(Machine *machine, const Instruction *start, ThreadSet outer) {
  uint32_t index = (uint32_t)start->value;
  LoopPlan *plan = &machine->loops[index];
  if (!plan->running.slots) {
    plan->running.slots = ARENA_ARRAY(machine->arena, uint32_t, machine->count);
    plan->entry_taints = ARENA_ARRAY(machine->arena, uint8_t, machine->count);
    plan->next = ARENA_ARRAY(machine->arena, Register, plan->carried.count);
  }
  select_threads(machine, start->guard, outer, &plan->running);
  memcpy(plan->entry_taints, machine->control_taints, machine->count);
  machine->is_first_poll |= plan->waits;
  uint8_t taint = 0;
  for (uint32_t i = 0; i < outer.count; i++)
    taint |= machine->control_taints[outer.slots[i]] |=
        register_at(&machine->registers[start->guard], outer.slots[i]).taint;
  const Trip *outer_trip = machine->trip;
  for (uint32_t number = 0; plan->running.count && machine->outcome == RUN_FINISHED; number++) {
    advance_variables(machine, plan, number > 0);
    machine->trip = arena_copy(machine->arena, &(Trip){index, number, outer_trip}, 1, sizeof(Trip));
    const Tracing *tracing = machine->settings.tracing;
    if (tracing && tracing->begin_trip) tracing->begin_trip(tracing->context, machine, machine->trip);
    run_body(machine, index, plan->running);
    if (plan->waits) end_first_poll(machine);
    end_trip(machine, kernel_loop(machine->kernel, index), plan);
    if (plan->running.count && (number + 1 >= machine->settings.max_trips || plan->runs_once)) {
      if (tracing) trace_cut(machine, index, plan->running);
      cut_short(machine, plan, plan->running);
      break;
    }
  }
  machine->trip = outer_trip;
  // Where invented values decided how often it ran, it may have had more barriers than this run saw.
  for (uint32_t i = 0; i < outer.count; i++) taint |= machine->control_taints[outer.slots[i]];
  if (taint & TAINT_INVENTED) cut_short(machine, plan, (ThreadSet){0});
  // With other data, it might have had the trips that write what has not been written.
  for (uint32_t i = 0; machine->settings.doubtful && i < plan->writes.count; i++)
    machine->storage_taints[plan->writes.items[i]] |= taint;
  memcpy(machine->control_taints, plan->entry_taints, machine->count);
  if (plan->waits || machine->has_waited) end_first_poll(machine);
}

static void run_assume(Machine *machine, const Instruction *assume) {
  for (uint32_t i = 0; i < machine->active.count; i++) {
    uint32_t slot = machine->active.slots[i];
    Datum holds = operand_at(machine, assume, 0, slot);
    if (holds.value) continue;
    // Made-up data may well break an assertion that real data meets, so the run goes on, but nothing that the thread
    // does from here on counts.
    if (!(holds.taint | machine->control_taints[slot] | register_at(&machine->registers[assume->guard], slot).taint))
      machine->outcome = RUN_EXCLUDED;
    else if (!machine->settings.tracing)
      machine->control_taints[slot] |= TAINT_INVENTED;
  }
}

static void run_effect(Machine *machine, ValueId id, ThreadSet running) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  select_threads(machine, instruction->guard, running, &machine->active);
  if (machine->settings.tracing && machine->settings.tracing->traced[id]) {
    trace_effect(machine, id);
    return;
  }
  switch (instruction->op) {
  case OP_ACCESS:
    // A compare-and-swap that opens the wait comes before it, so it may still race with an earlier plain access.
    if (machine->is_first_poll && kernel_site(machine->kernel, id)->atomic != ATOMIC_COMPARE_EXCHANGE)
      end_first_poll(machine);
    run_access(machine, id, running);
    if (machine->is_first_poll) end_first_poll(machine);
    break;
  case OP_BARRIER: run_barrier(machine, id, running); break;
  case OP_ASSUME: run_assume(machine, instruction); break;
  case OP_EXIT:
    for (uint32_t i = 0; i < machine->active.count; i++) machine->exited[machine->active.slots[i]] = true;
    break;
  case OP_OPAQUE:
    // It may hold a barrier, or write anything.
    epochs_advance(&machine->block_epochs, FENCE_ALL);
    memset(machine->storage_taints, TAINT_INVENTED, machine->kernel->objects.count);
    break;
  default: run_warp_operation(machine, id); break;
  }
}

static void run_body(Machine *machine, uint32_t loop, ThreadSet running) {
  const Tracing *tracing = machine->settings.tracing;
  VEC_EACH (id, machine->loops[loop].steps) {
    const Instruction *instruction = kernel_at(machine->kernel, *id);
    if (*machine->steps < 0 && machine->outcome == RUN_FINISHED) machine->outcome = RUN_OUT_OF_STEPS;
    if (machine->outcome != RUN_FINISHED) return;
    if (instruction->op == OP_LOOP)
      run_loop(machine, instruction, running);
    else if (tracing && tracing->roles[*id] >= ROLE_DECIDED)
      trace_decision(machine, *id, running);
    else if (instruction->guard)
      run_effect(machine, *id, running);
    else
      run_pure(machine, *id, running);
    if (machine->settings.doubtful && !instruction->guard) follow_unset(machine, *id, running);
  }
}

Machine *machine_create(Arena *arena, const Kernel *kernel, const RunSettings *settings) {
  uint32_t instructions = kernel->graph.instructions.count, objects = kernel->objects.count;
  Machine *machine = ARENA_NEW(arena, Machine);
  *machine = (Machine){.arena = arena,
                       .kernel = kernel,
                       .settings = *settings,
                       .needed = ARENA_ARRAY(arena, bool, instructions),
                       .tracked = ARENA_ARRAY(arena, bool, objects),
                       .written = ARENA_ARRAY(arena, bool, objects),
                       .loops = ARENA_ARRAY(arena, LoopPlan, kernel->graph.loops.count),
                       .registers = ARENA_ARRAY(arena, Register, instructions),
                       .storage_taints = ARENA_ARRAY(arena, uint8_t, objects),
                       .warp_epochs = ARENA_ARRAY(arena, Epochs, kernel_warps(kernel))};
  if (settings->tracing) machine->settings.watched = ARENA_ARRAY(arena, uint8_t, instructions);
  machine_plan(machine);
  bool all = !settings->threads || machine->threads_interact;
  uint32_t count = machine->count = all ? kernel_threads(kernel) : settings->thread_count;
  machine->threads = ARENA_ARRAY(arena, uint32_t, count);
  machine->loops[0].running = (ThreadSet){count, ARENA_ARRAY(arena, uint32_t, count)};
  for (uint32_t slot = 0; slot < count; slot++) {
    machine->threads[slot] = all ? slot : settings->threads[slot];
    machine->loops[0].running.slots[slot] = slot;
  }
  machine->active.slots = ARENA_ARRAY(arena, uint32_t, count);
  machine->control_taints = ARENA_ARRAY(arena, uint8_t, count);
  machine->exited = ARENA_ARRAY(arena, bool, count);
  return machine;
}

RunOutcome machine_run(Machine *machine, const uint32_t block[3], int64_t *steps) {
  memcpy(machine->block, block, sizeof machine->block);
  memset(machine->control_taints, 0, machine->count);
  memset(machine->exited, 0, machine->count * sizeof *machine->exited);
  // Warps that hand data over in their own time do not run in the order of the text.
  for (uint32_t storage = 0; storage < machine->kernel->objects.count; storage++)
    machine->storage_taints[storage] =
        (machine->kernel->has_partial_barriers || machine->settings.stretch) && machine->written[storage]
            ? TAINT_INVENTED
            : 0;
  machine->memory = (Map){0};
  machine->grid_epoch = 0;
  machine->is_first_poll = machine->has_waited = false;
  machine->steps = steps;
  machine->outcome = RUN_FINISHED;
  run_body(machine, 0, machine->loops[0].running);
  return machine->outcome;
}

bool machine_cut_a_loop(const Machine *machine) { return machine->was_cut; }
