#include "analysis/order/products.h"

#include "analysis/ir/range.h"

// The latest product that each value comes from. A value that only a loop's variable brings from an earlier trip is
// left out inside that loop, since the registers that the product is writing now need not be its own.
static void follow_values(const Kernel *kernel, ValueId *source) {
  ValueId product = 0;
  for (ValueId id = 1; id < kernel->graph.instructions.count; id++) {
    const Instruction *instruction = kernel_at(kernel, id);
    if (instruction->op == OP_ACCESS && kernel_site(kernel, id)->queue == QUEUE_MATRIX) product = id;
    if (instruction->op == OP_UNKNOWN && strcmp(instruction->text, PENDING_PRODUCT) == 0) source[id] = product;
    for (int i = 0; instruction->op != OP_CARRIED && instruction->op != OP_ACCESS && i < MAX_OPERANDS; i++)
      source[id] = (ValueId)greater(source[id], source[instruction->operands[i]]);
    if (instruction->op != OP_LOOP) continue;
    VEC_EACH (carried, kernel_loop(kernel, (uint32_t)instruction->value)->carried)
      source[*carried] = source[kernel_at(kernel, *carried)->operands[1]];
  }
}

const ValueId *find_stored_products(Arena *arena, const Kernel *kernel) {
  bool has_product = false;
  VEC_EACH (site, kernel->sites) has_product |= site->queue == QUEUE_MATRIX;
  if (!has_product) return NULL;
  uint32_t count = kernel->graph.instructions.count;
  ValueId *source = ARENA_ARRAY(arena, ValueId, count), *stored = ARENA_ARRAY(arena, ValueId, count);
  follow_values(kernel, source);
  VEC_EACH (id, kernel->effects) {
    if (kernel_at(kernel, *id)->op != OP_ACCESS || kernel_site(kernel, *id)->kind == ACCESS_LOAD) continue;
    ValueId product = source[kernel_at(kernel, *id)->operands[2]];
    if (product < *id && kernel_object(kernel, *id)->space != SPACE_LOCAL) stored[*id] = product;
  }
  return stored;
}
