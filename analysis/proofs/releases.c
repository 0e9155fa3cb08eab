#include "analysis/proofs/releases.h"

#include "analysis/ir/interpret.h"

static bool is_flag_access(const Kernel *kernel, ValueId id) {
  if (kernel_at(kernel, id)->op != OP_ACCESS || kernel_object(kernel, id)->space != SPACE_GLOBAL) return false;
  return kernel_site(kernel, id)->kind == ACCESS_ATOMIC || kernel_site(kernel, id)->is_volatile;
}

bool kernel_takes_turns(const Kernel *kernel) {
  VEC_EACH (instruction, kernel->graph.instructions) {
    for (int i = 0; i < MAX_OPERANDS; i++) {
      ValueId used = instruction->operands[i];
      if (is_flag_access(kernel, used) && !scalar_is_float(kernel_at(kernel, used)->type) &&
          kernel_at(kernel, used)->type)
        return true;
    }
  }
  return false;
}

static uint32_t outermost_loop(const Kernel *kernel, ValueId id) {
  uint32_t loop = kernel_at(kernel, id)->loop;
  while (kernel_loop(kernel, loop)->parent) loop = kernel_loop(kernel, loop)->parent;
  return loop;
}

static bool may_follow(const Kernel *kernel, ValueId later, ValueId earlier) {
  return later > earlier ||
         (outermost_loop(kernel, later) && outermost_loop(kernel, later) == outermost_loop(kernel, earlier));
}

static bool may_be_released(const Kernel *kernel, ValueId access) {
  ValueId fence = 0;
  VEC_EACH (id, kernel->effects) {
    const Instruction *effect = kernel_at(kernel, *id);
    bool is_fence = effect->op == OP_SYNC && kernel_site(kernel, *id)->sync == SYNC_FENCE &&
                    graph_equals(&kernel->graph, effect->operands[0], 0);
    if (effect->op == OP_OPAQUE && may_follow(kernel, *id, access)) return true;
    if (is_fence && !fence && may_follow(kernel, *id, access)) fence = *id;
  }
  VEC_EACH (id, kernel->effects) {
    if (fence && is_flag_access(kernel, *id) && kernel_site(kernel, *id)->kind != ACCESS_LOAD &&
        may_follow(kernel, *id, fence))
      return true;
  }
  return false;
}

bool gaps_may_order(const Kernel *kernel, ValueId first_gap, ValueId last_gap, ValueId first, ValueId second) {
  return (may_follow(kernel, last_gap, first) && may_follow(kernel, second, first_gap)) ||
         (may_follow(kernel, last_gap, second) && may_follow(kernel, first, first_gap));
}

bool lack_release(const Kernel *kernel, const Access *first, const Access *second) {
  return first->site->kind != ACCESS_ATOMIC && second->site->kind != ACCESS_ATOMIC &&
         !is_flag_access(kernel, first->id) && !is_flag_access(kernel, second->id) &&
         !may_be_released(kernel, first->id) && !may_be_released(kernel, second->id);
}

int64_t *last_tickets(Arena *arena, Model *model, const int64_t *unknowns) {
  const Kernel *kernel = model->kernel;
  int64_t *tickets = ARENA_ARRAY(arena, int64_t, kernel->graph.instructions.count);
  VEC_EACH (access, model->accesses) {
    int64_t blocks = 1;
    for (int axis = 0; axis < 3 && access->site->kind == ACCESS_ATOMIC; axis++) {
      int64_t size = 1;
      if (!(access->offset->depends & (uint32_t)ON_BLOCK_X << axis))
        machine_launch_value(kernel, unknowns, kernel->grid[axis], &size);
      blocks = lesser(blocks * lesser(size, INT32_MAX), INT32_MAX);
    }
    tickets[access->id] = blocks - 1;
  }
  return tickets;
}
