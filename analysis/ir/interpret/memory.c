// Accesses. Only memory that the kernel writes and then depends on is kept, byte for byte.
#include "analysis/ir/interpret/machine.h"

enum { MAX_TRACKED_BYTES = 256, HASH_STEPS = 4 };

typedef struct {
  uint8_t bytes[8], taints[8];
  uint8_t written; // a bit per byte
} Word;

static uint64_t address_key(uint32_t storage, int64_t offset) { return ((uint64_t)storage << 48) + (uint64_t)offset; }

int64_t machine_input(Fill fill, Scalar type, uint32_t storage, int64_t offset) {
  return made_up(&(Machine){.settings.fill = fill}, type, address_key(storage, offset), TAINT_DATA).value;
}

static Word *word_at(Machine *machine, uint32_t storage, int64_t offset, bool create) {
  uint64_t key = address_key(storage, offset >> 3);
  Word *word = map_get(&machine->memory, key);
  if (!word && create) map_put(machine->arena, &machine->memory, key, word = ARENA_NEW(machine->arena, Word));
  return word;
}

// `is_unwritten` says whether the run has surely stored to none of the bytes.
static Datum load(Machine *machine, uint32_t storage, Datum offset, Scalar type, uint32_t size, bool *is_unwritten) {
  uint8_t taint = offset.taint | machine->storage_taints[storage], unset = taint ? 0 : TAINT_UNSET;
  uint32_t found = 0;
  uint64_t bits = 0;
  const Word *word = NULL;
  for (uint32_t i = 0; machine->tracked[storage] && i < size && i < MAX_TRACKED_BYTES; i++) {
    int64_t at = (int64_t)((uint64_t)offset.value + i);
    if (i == 0 || (at & 7) == 0) word = word_at(machine, storage, at, false);
    if (!word || !(word->written >> (at & 7) & 1)) continue;
    found++;
    bits = i < 8 ? bits | (uint64_t)word->bytes[at & 7] << 8 * i : hash_mix(bits, word->bytes[at & 7]);
    taint |= word->taints[at & 7];
    unset &= word->taints[at & 7];
  }
  *is_unwritten = !found && unset;
  if (found != size || !unset) taint = taint & TAINT_UNSET ? (taint & ~TAINT_UNSET) | TAINT_INVENTED : taint;
  if (found == size && type != SCALAR_VOID) {
    Scalar stored = scalar_integer(size, false);
    return (Datum){op_evaluate(OP_BITCAST, type, stored, (int64_t)bits, 0, 0), taint};
  }
  return made_up(machine, type, found ? bits : address_key(storage, offset.value),
                 taint | (found ? TAINT_INVENTED : TAINT_DATA));
}

static void store(Machine *machine, uint32_t storage, int64_t offset, Datum datum, Scalar type, uint32_t size) {
  uint64_t bits = (uint64_t)datum.value;
  if (scalar_size(type) == size)
    bits = (uint64_t)op_evaluate(OP_BITCAST, scalar_integer(size, false), type, datum.value, 0, 0);
  else
    datum.taint |= TAINT_INVENTED;
  if (size > MAX_TRACKED_BYTES) machine->storage_taints[storage] |= TAINT_INVENTED;
  Word *word = NULL;
  for (uint32_t i = 0; i < size && i < MAX_TRACKED_BYTES; i++) {
    int64_t at = (int64_t)((uint64_t)offset + i);
    if (!word || (at & 7) == 0) word = word_at(machine, storage, at, true);
    word->written |= 1 << (at & 7);
    word->bytes[at & 7] = (uint8_t)(bits >> 8 * (i % 8));
    word->taints[at & 7] = datum.taint;
  }
}

static int64_t atomic_result(AtomicOp atomic, Scalar type, int64_t old, int64_t operand, int64_t compared) {
  static const Op operations[] = {[ATOMIC_ADD] = OP_ADD, [ATOMIC_SUBTRACT] = OP_SUBTRACT, [ATOMIC_MIN] = OP_MIN,
                                  [ATOMIC_MAX] = OP_MAX, [ATOMIC_AND] = OP_AND,           [ATOMIC_OR] = OP_OR,
                                  [ATOMIC_XOR] = OP_XOR};
  switch (atomic) {
  case ATOMIC_EXCHANGE: return operand;
  case ATOMIC_LOAD: return old;
  case ATOMIC_COMPARE_EXCHANGE: return old == compared ? operand : old;
  case ATOMIC_INCREMENT: return old >= operand ? 0 : old + 1;
  case ATOMIC_DECREMENT: return old <= 0 || old > operand ? operand : old - 1;
  default: return op_evaluate(operations[atomic], type, type, old, operand, 0);
  }
}

static void report(Machine *machine, ValueId id, uint32_t slot, Datum offset, uint8_t control_taint) {
  const Instruction *access = kernel_at(machine->kernel, id);
  Event event = machine_event(machine, EVENT_ACCESS, id, slot);
  event.offset = offset.value;
  event.address_taint = offset.taint;
  event.control_taint = control_taint;
  uint32_t space = kernel_site(machine->kernel, id)->fences & FENCE_ALL;
  event.warp_epoch = epochs_of(&machine->warp_epochs[event.thread / machine->kernel->target->lanes], space);
  event.block_epoch = epochs_of(&machine->block_epochs, space);
  event.collective_epoch = epochs_of(&machine->block_epochs, FENCE_COLLECTIVE);
  if (machine->settings.watched[id] == WATCH_VALUE) {
    event.value = operand_at(machine, access, 2, slot).value;
    event.value_taint = operand_at(machine, access, 2, slot).taint;
  }
  machine->settings.observe(machine->settings.context, &event);
}

// What lies outside an array is another rule's.
static bool starts_unset(const Machine *machine, const Object *object, int64_t offset) {
  int64_t size = INT64_MAX;
  if (!machine->settings.doubtful || object->space != SPACE_SHARED || machine->kernel->zeroes_shared) return false;
  if (object->size) machine_launch_value(machine->kernel, machine->settings.unknowns, object->size, &size);
  return offset >= 0 && offset < size;
}

void run_access(Machine *machine, ValueId id, ThreadSet running) {
  const Kernel *kernel = machine->kernel;
  const Instruction *access = kernel_at(kernel, id);
  const Site *site = kernel_site(kernel, id);
  const Object *object = kernel_object(kernel, id);
  uint32_t storage = object->storage;
  bool stores = machine->tracked[storage] && site->kind != ACCESS_LOAD,
       loads = machine->value_needed[id] || (stores && site->kind == ACCESS_ATOMIC);
  Scalar stored_type = kernel_at(kernel, access->operands[2])->type;
  Datum *results = loads ? register_spread(machine, &machine->registers[id]) : NULL;
  *machine->steps -= (int64_t)machine->active.count * HASH_STEPS;
  for (uint32_t i = 0; i < running.count; i++) {
    uint32_t slot = running.slots[i];
    Datum guard = register_at(&machine->registers[access->guard], slot), offset = operand_at(machine, access, 1, slot);
    if (results) results[slot] = (Datum){0, guard.taint};
    // With other data, this thread might have written.
    if (!guard.value && stores) machine->storage_taints[storage] |= guard.taint;
    if (!guard.value || machine->exited[slot]) continue;
    uint8_t control_taint = guard.taint | machine->control_taints[slot];
    offset.value = (int64_t)((uint64_t)offset.value + (uint64_t)object->start);
    if (machine->settings.watched[id]) report(machine, id, slot, offset, control_taint);
    if (machine->settings.doubtful && machine->settings.doubtful[id]) offset.taint |= TAINT_CHOICE;
    bool is_unwritten = false;
    if (results) results[slot] = load(machine, storage, offset, access->type, site->size, &is_unwritten);
    if (is_unwritten && !control_taint && starts_unset(machine, object, offset.value) &&
        note_unset_read(machine, id, slot, offset.value))
      results[slot].taint = TAINT_UNSET;
    if (!stores) continue;
    Datum stored = operand_at(machine, access, 2, slot);
    if (results && site->kind == ACCESS_ATOMIC) {
      stored.value = atomic_result(site->atomic, access->type, results[slot].value, stored.value,
                                   operand_at(machine, access, 3, slot).value);
      stored.taint |= (results[slot].taint & (site->atomic == ATOMIC_EXCHANGE ? ~TAINT_UNSET : UINT8_MAX)) |
                      (site->atomic == ATOMIC_EXCHANGE || site->atomic == ATOMIC_COMPARE_EXCHANGE ? TAINT_INVENTED : 0);
      // Other blocks may have drawn from a counter in global memory, so it could have held anything.
      results[slot].taint |= site->atomic != ATOMIC_ADD      ? TAINT_INVENTED
                             : object->space == SPACE_SHARED ? TAINT_TICKET
                                                             : TAINT_TICKET | TAINT_DATA;
      if (machine->settings.tickets && object->space == SPACE_GLOBAL &&
          (site->atomic == ATOMIC_ADD || site->atomic == ATOMIC_INCREMENT))
        results[slot] = (Datum){machine->settings.tickets[id], offset.taint | TAINT_TURN};
    }
    stored.taint = taint_under(stored.taint, control_taint);
    machine->storage_taints[storage] |= offset.taint;
    store(machine, storage, offset.value, stored, stored_type, site->size);
  }
}
