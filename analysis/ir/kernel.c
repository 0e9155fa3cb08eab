#include "analysis/ir/kernel.h"

#include <string.h>

void kernel_thread_ids(const Kernel *kernel, uint32_t thread, uint32_t ids[3]) {
  if (thread < kernel->block[0]) {
    ids[0] = thread;
    ids[1] = ids[2] = 0;
    return;
  }
  ids[0] = thread % kernel->block[0];
  ids[1] = thread / kernel->block[0] % kernel->block[1];
  ids[2] = thread / kernel->block[0] / kernel->block[1];
}

static ValueId first_carried(const Kernel *kernel, uint32_t loop, ValueId id, int depth) {
  const Instruction *instruction = kernel_at(kernel, id);
  if (instruction->loop != loop || depth > 8) return 0;
  if (instruction->op == OP_CARRIED) return id;
  ValueId found = 0;
  for (int i = 0; op_is_arithmetic(instruction->op) && !found && i < 2; i++)
    found = first_carried(kernel, loop, instruction->operands[i], depth + 1);
  return found;
}

ValueId kernel_loop_variable(const Kernel *kernel, uint32_t loop) {
  return first_carried(kernel, loop, kernel_loop(kernel, loop)->again, 0);
}

const char *kernel_loop_name(const Kernel *kernel, uint32_t loop) {
  return kernel_at(kernel, kernel_loop_variable(kernel, loop))->text;
}

SpanList calls_outermost_first(Arena *arena, const CallChain *innermost) {
  if (!innermost) return (SpanList){0};
  SpanList calls = calls_outermost_first(arena, innermost->caller);
  VEC_PUSH(arena, calls, innermost->span);
  return calls;
}

bool kernel_only_tests_zero(const Kernel *kernel, Op id, int axis) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    bool tests_zero = instruction->op == OP_EQUAL && graph_equals(&kernel->graph, instruction->operands[1], 0);
    for (int i = 0; i < MAX_OPERANDS && !tests_zero; i++) {
      const Instruction *operand = kernel_at(kernel, instruction->operands[i]);
      if (operand->op == id && operand->value == axis) return false;
    }
  }
  return true;
}

ValueId kernel_first_opaque(const Kernel *kernel) {
  VEC_EACH (effect, kernel->effects) {
    if (kernel_at(kernel, *effect)->op == OP_OPAQUE) return *effect;
  }
  return 0;
}

static uint64_t hash_words(uint64_t hash, const int64_t *words, size_t count) {
  return hash_bytes(hash, words, count * sizeof *words);
}
#define HASH_WORDS(hash, ...) hash_words((hash), (int64_t[]){__VA_ARGS__}, COUNT_OF(((int64_t[]){__VA_ARGS__})))

uint64_t kernel_hash(const Kernel *kernel) {
  uint64_t hash = HASH_WORDS(hash_string(hash_string(0, kernel->target->name), kernel->positions->thread[0]),
                             kernel->block[0], kernel->block[1], kernel->block[2], kernel->grid[0], kernel->grid[1],
                             kernel->grid[2], kernel->stores_pointers, kernel->exited_threads_excused,
                             kernel->is_explained, kernel->target->lanes, kernel->cluster[0], kernel->cluster[1],
                             kernel->cluster[2], kernel->cluster_is_guessed, kernel->starts_early);
  VEC_EACH (instruction, kernel->graph.instructions)
    hash =
        hash_mix(hash, hash_mix(instruction_hash(instruction), (uint64_t)instruction->guard << 32 | instruction->loop));
  VEC_EACH (loop, kernel->graph.loops)
    hash = HASH_WORDS(hash, loop->parent, loop->again, loop->unroll, loop->is_of_library);
  VEC_EACH (unknown, kernel->unknowns)
    hash = HASH_WORDS(hash_string(hash, unknown->name), unknown->kind,
                      unknown->has_former_value ? ~unknown->former_value : 0);
  VEC_EACH (name, kernel->names) hash = HASH_WORDS(hash_string(hash, name->name), name->value);
  hash =
      HASH_WORDS(hash, kernel->max_elements, kernel->zeroes_shared, kernel->shape_is_guessed, kernel->block_is_limit);
  VEC_EACH (written, kernel->arithmetic) hash = HASH_WORDS(hash, written->value, written->is_widened);
  VEC_EACH (object, kernel->objects) {
    hash = hash_words(hash_string(hash, object->name), object->extents.items, object->extents.count);
    hash = HASH_WORDS(hash, object->kind, object->space, object->storage, object->start, object->size,
                      object->alignment, object->alignment_assumed, object->may_be_null, object->element_size,
                      object->is_open_to_peers, object->is_still_written, object->is_layout_guessed);
  }
  VEC_EACH (site, kernel->sites) {
    if (site->tile) hash = HASH_WORDS(hash, site->tile->vector_bytes, site->tile->is_guessed);
    hash = HASH_WORDS(hash_string(hash, site->reason), site->kind, site->size, site->alignment, site->bulk,
                      site->by_rows, site->route, site->is_volatile, site->is_unfused, site->atomic, site->scope,
                      site->fences, site->queue, site->sync, site->has_length, site->streamed);
  }
  return hash;
}

ValueId kernel_certain_trap(const Kernel *kernel) {
  VEC_EACH (effect, kernel->effects) {
    const Instruction *instruction = kernel_at(kernel, *effect);
    if (instruction->op == OP_ACCESS) break;
    if (instruction->op == OP_EXIT && kernel_site(kernel, *effect)->reason &&
        graph_equals(&kernel->graph, instruction->guard, true))
      return *effect;
  }
  return 0;
}
