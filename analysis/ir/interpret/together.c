// What threads do together: barriers and warp operations.
#include "analysis/ir/interpret/machine.h"

static uint8_t control_taint(const Machine *machine, ValueId id, uint32_t slot) {
  return machine->control_taints[slot] |
         register_at(&machine->registers[kernel_at(machine->kernel, id)->guard], slot).taint;
}

static void report(Machine *machine, EventKind kind, ValueId id, uint32_t slot, uint32_t other, int64_t value) {
  Event event = machine_event(machine, kind, id, slot);
  event.other = machine->threads[other];
  event.value = value;
  event.control_taint = control_taint(machine, id, slot) | control_taint(machine, id, other) |
                        operand_at(machine, kernel_at(machine->kernel, id), 0, slot).taint;
  machine->settings.observe(machine->settings.context, &event);
}

// The active threads of one warp. All threads run when warps matter, so a slot is a thread's number.
typedef struct {
  uint32_t first;
  uint64_t active;
} Warp;

static bool next_warp(const Machine *machine, uint32_t *position, Warp *warp) {
  uint32_t lanes = machine->kernel->target->lanes;
  const ThreadSet *active = &machine->active;
  if (*position == active->count) return false;
  *warp = (Warp){.first = active->slots[*position] / lanes * lanes};
  for (; *position < active->count && active->slots[*position] < warp->first + lanes; ++*position)
    warp->active |= (uint64_t)1 << (active->slots[*position] - warp->first);
  return true;
}

// A caller names itself, and every named lane that is still alive calls too.
static void check_masks(Machine *machine, ValueId id) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  uint32_t position = 0, lanes = machine->kernel->target->lanes;
  for (Warp warp; next_warp(machine, &position, &warp);) {
    uint64_t absent = 0;
    for (uint32_t lane = 0; lane < lanes && warp.first + lane < machine->count; lane++)
      absent |= (uint64_t)(!machine->exited[warp.first + lane] && !(warp.active >> lane & 1)) << lane;
    for (uint64_t callers = warp.active; callers; callers &= callers - 1) {
      uint32_t lane = (uint32_t)__builtin_ctzll(callers);
      uint64_t mask = (uint64_t)operand_at(machine, instruction, 0, warp.first + lane).value;
      if (mask >> lane & 1 && !(mask & absent)) continue;
      report(machine, EVENT_BAD_MASK, id, warp.first + lane,
             warp.first + (mask >> lane & 1 ? (uint32_t)__builtin_ctzll(mask & absent) : lane), (int64_t)mask);
      return;
    }
  }
}

static void check_arrivals(Machine *machine, ValueId id) {
  const ThreadSet *active = &machine->active;
  for (uint32_t slot = 0, arrived = 0; active->count && slot < machine->count; slot++) {
    if (arrived < active->count && active->slots[arrived] == slot) {
      arrived++;
    } else if (!machine->exited[slot] || !machine->kernel->exited_threads_excused) {
      report(machine, EVENT_DIVERGENCE, id, active->slots[0], slot, 0);
      return;
    }
  }
}

// A named lane that is in another branch may yet meet the others at a barrier there, so what the warp then does is not
// in the order in which it runs here.
static void taint_split_warps(Machine *machine, ValueId id, ThreadSet running) {
  const Instruction *barrier = kernel_at(machine->kernel, id);
  uint32_t lanes = machine->kernel->target->lanes;
  uint64_t named[MAX_BLOCK_THREADS / 4] = {0}, split[MAX_BLOCK_THREADS / 4] = {0};
  if (machine->active.count == running.count || kernel_warps(machine->kernel) > COUNT_OF(named)) return;
  for (uint32_t i = 0; i < machine->active.count; i++)
    named[machine->threads[machine->active.slots[i]] / lanes] |=
        (uint64_t)operand_at(machine, barrier, 0, machine->active.slots[i]).value;
  for (const uint32_t *slot = running.slots; slot < running.slots + running.count; slot++) {
    uint32_t thread = machine->threads[*slot];
    if (!machine->exited[*slot] && !register_at(&machine->registers[barrier->guard], *slot).value)
      split[thread / lanes] |= named[thread / lanes] >> thread % lanes & 1;
  }
  for (uint32_t slot = 0; slot < machine->count; slot++)
    machine->control_taints[slot] |= split[machine->threads[slot] / lanes] ? TAINT_INVENTED : 0;
}

// A barrier counts as passed if any thread passes it or, with other data, might. Made-up data must never make a race.
void run_barrier(Machine *machine, ValueId id, ThreadSet running) {
  const Site *site = kernel_site(machine->kernel, id);
  if (machine->settings.watched[id]) (site->scope == SCOPE_WARP ? check_masks : check_arrivals)(machine, id);
  // Where only a warp's collective accesses are ordered, that may be enough for the others in practice.
  bool may_order_all = site->fences & (site->scope == SCOPE_WARP ? FENCE_PERHAPS | FENCE_COLLECTIVE : FENCE_PERHAPS);
  uint32_t fences = may_order_all ? FENCE_ALL : site->fences;
  bool passed = false;
  for (uint32_t i = 0; i < running.count; i++) {
    Datum guard = register_at(&machine->registers[kernel_at(machine->kernel, id)->guard], running.slots[i]);
    if (!guard.value && !guard.taint) continue;
    passed = true;
    if (site->scope != SCOPE_WARP) break;
    epochs_advance(&machine->warp_epochs[machine->threads[running.slots[i]] / machine->kernel->target->lanes], fences);
  }
  if (site->scope == SCOPE_WARP) taint_split_warps(machine, id, running);
  if (!passed || site->scope == SCOPE_WARP) return;
  epochs_advance(&machine->block_epochs, fences);
  if (site->scope != SCOPE_GRID) return;
  if (machine->settings.watched[id] && machine->active.count)
    report(machine, EVENT_GRID_BARRIER, id, machine->active.slots[0], machine->active.slots[0], 0);
  machine->grid_epoch++;
  for (uint32_t storage = 0; storage < machine->kernel->objects.count; storage++) {
    if (machine->written[storage] && machine->kernel->objects.items[storage].space == SPACE_GLOBAL)
      machine->storage_taints[storage] |= TAINT_INVENTED;
  }
}

static Datum shuffle(const Machine *machine, const Instruction *instruction, Warp warp, uint32_t lane) {
  Datum selector = operand_at(machine, instruction, 2, warp.first + lane),
        width = operand_at(machine, instruction, 3, warp.first + lane);
  uint32_t source =
      op_shuffle_source(instruction->op, lane, selector.value, width.value, machine->kernel->target->lanes);
  Datum result = warp.active >> source & 1 ? operand_at(machine, instruction, 1, warp.first + source)
                                           : made_up(machine, instruction->type, source, TAINT_INVENTED);
  result.taint |= selector.taint | width.taint;
  return result;
}

static Datum reduce(const Machine *machine, const Instruction *instruction, Warp warp, uint32_t lane) {
  static const Op operations[] = {OP_ADD, OP_MIN, OP_MAX, OP_AND, OP_OR, OP_XOR};
  Op op = instruction->op;
  Datum mask = operand_at(machine, instruction, 0, warp.first + lane),
        own = operand_at(machine, instruction, 1, warp.first + lane), result = {0, mask.taint};
  uint64_t named = warp.active & (uint64_t)mask.value;
  for (uint64_t lanes = named; lanes; lanes &= lanes - 1) {
    uint32_t other = (uint32_t)__builtin_ctzll(lanes);
    Datum value = operand_at(machine, instruction, 1, warp.first + other);
    result.taint |= op < OP_REDUCE_ADD && (value.taint & TAINT_UNSET) ? TAINT_INVENTED : value.taint;
    if (op == OP_BALLOT || op == OP_MATCH)
      result.value |= (int64_t)((uint64_t)(op == OP_BALLOT ? value.value != 0 : value.value == own.value) << other);
    else
      result.value = lanes == named ? value.value
                                    : op_evaluate(operations[op - OP_REDUCE_ADD], instruction->type, instruction->type,
                                                  result.value, value.value, 0);
  }
  return (Datum){scalar_wrap(instruction->type, result.value), result.taint};
}

void run_warp_operation(Machine *machine, ValueId id) {
  const Instruction *instruction = kernel_at(machine->kernel, id);
  if (machine->settings.watched[id] && instruction->op != OP_ACTIVE_MASK) check_masks(machine, id);
  if (!machine->value_needed[id]) return;
  Datum *results = register_spread(machine, &machine->registers[id]);
  uint32_t position = 0;
  *machine->steps -= (int64_t)machine->active.count * (instruction->op <= OP_SHUFFLE_XOR ? 1 : 8);
  for (Warp warp; next_warp(machine, &position, &warp);) {
    uint8_t taint = 0;
    for (uint32_t slot = warp.first; slot < warp.first + machine->kernel->target->lanes && slot < machine->count;
         slot++)
      taint |= control_taint(machine, id, slot);
    for (uint64_t lanes = warp.active; lanes; lanes &= lanes - 1) {
      uint32_t lane = (uint32_t)__builtin_ctzll(lanes);
      Datum *result = &results[warp.first + lane];
      if (instruction->op == OP_ACTIVE_MASK)
        *result = (Datum){scalar_wrap(instruction->type, (int64_t)warp.active), 0};
      else
        *result = (instruction->op <= OP_SHUFFLE_XOR ? shuffle : reduce)(machine, instruction, warp, lane);
      result->taint = taint_under(result->taint, taint & TAINT_UNSET ? TAINT_INVENTED : taint);
    }
  }
}
