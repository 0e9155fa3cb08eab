#include "analysis/proofs/narrow_parts.h"

enum { MAX_STEPS = 256, MAX_FACTOR_DEPTH = 4, MAX_ELEMENT_BYTES = 1 << 20 };

typedef struct {
  Model *model;
  NarrowParts found;
  int steps;
} Walk;

static bool is_wide(Scalar type) { return type == SCALAR_I64 || type == SCALAR_U64; }
static bool is_narrow(Scalar type) { return type == SCALAR_I32 || type == SCALAR_U32; }

static void walk_to(Walk *walk, NarrowPart part, ValueId id);

static void walk_product(Walk *walk, NarrowPart part, const Instruction *product) {
  int64_t factor = 0;
  if (!graph_is_constant(&walk->model->kernel->graph, product->operands[1], &factor)) {
    walk->found.has_wide_product = true;
    return;
  }
  if (product->op == OP_SHIFT_LEFT) factor = factor >= 0 && factor < 32 ? (int64_t)1 << factor : 0;
  if (magnitude(factor) > MAX_ELEMENT_BYTES / part.bytes || !factor) {
    walk->found.has_wide_product = true;
    return;
  }
  part.bytes *= magnitude(factor);
  walk_to(walk, part, product->operands[0]);
}

static void walk_choice(Walk *walk, NarrowPart part, const Instruction *select) {
  Terms *terms = &walk->model->terms;
  const Term *outer = part.condition, *test = model_value(walk->model, select->operands[0]);
  for (int arm = 1; arm <= 2; arm++) {
    part.condition = term_and(terms, outer, arm == 1 ? test : term_not(terms, test));
    walk_to(walk, part, select->operands[arm]);
  }
}

// In `((float4 *)x)[row * pitch / 4 + i]`, the product wraps long before the index would.
static void walk_to_dividends(Walk *walk, NarrowPart part, ValueId id) {
  const Instruction *instruction = kernel_at(walk->model->kernel, id);
  int64_t divisor = 0;
  if (++walk->steps > MAX_STEPS || !is_narrow(instruction->type)) return;
  if (instruction->op == OP_ADD) walk_to_dividends(walk, part, instruction->operands[1]);
  if (instruction->op == OP_ADD || instruction->op == OP_CAST || instruction->op == OP_CARRIED)
    walk_to_dividends(walk, part, instruction->operands[0]);
  if (instruction->op != OP_DIVIDE ||
      !graph_is_constant(&walk->model->kernel->graph, instruction->operands[1], &divisor) || divisor < 2 ||
      part.bytes % divisor)
    return;
  part.bytes /= divisor;
  walk_to(walk, part, instruction->operands[0]);
}

static void walk_to(Walk *walk, NarrowPart part, ValueId id) {
  const Instruction *instruction = kernel_at(walk->model->kernel, id);
  part.value = id;
  if (++walk->steps > MAX_STEPS) return;
  // A value that was only read has not been computed in 32 bits.
  if (is_narrow(instruction->type) && (op_is_arithmetic(instruction->op) || instruction->op == OP_CARRIED))
    VEC_PUSH(walk->model->arena, walk->found.parts, part);
  walk_to_dividends(walk, part, id);
  if (!is_wide(instruction->type)) return;
  switch (instruction->op) {
  case OP_ADD:
  case OP_SUBTRACT:
    for (int i = 0; i < 2; i++) walk_to(walk, part, instruction->operands[i]);
    break;
  case OP_CAST:
  case OP_CARRIED: walk_to(walk, part, instruction->operands[0]); break;
  case OP_MULTIPLY:
  case OP_SHIFT_LEFT: walk_product(walk, part, instruction); break;
  case OP_SELECT: walk_choice(walk, part, instruction); break;
  default: break;
  }
}

NarrowParts narrow_parts(Model *model, const Access *access) {
  Walk walk = {.model = model};
  walk_to(&walk, (NarrowPart){0, 1, model->terms.one}, kernel_at(model->kernel, access->id)->operands[1]);
  return walk.found;
}

static void add_products(Model *model, ValueId id, ValueList *products, int *steps) {
  const Instruction *instruction = kernel_at(model->kernel, id);
  Op op = instruction->op;
  if (++*steps > MAX_STEPS || scalar_is_float(instruction->type)) return;
  if (op == OP_MULTIPLY || op == OP_SHIFT_LEFT) VEC_PUSH(model->arena, *products, id);
  if (op == OP_ADD || op == OP_SUBTRACT || op == OP_CAST || op == OP_CARRIED)
    add_products(model, instruction->operands[0], products, steps);
  if (op == OP_ADD || op == OP_SELECT) add_products(model, instruction->operands[1], products, steps);
  if (op == OP_SELECT) add_products(model, instruction->operands[2], products, steps);
}

ValueList summed_products(Model *model, ValueId value) {
  ValueList products = {0};
  add_products(model, value, &products, &(int){0});
  return products;
}

bool is_widened_by_choice(const Kernel *kernel, ValueId value) {
  VEC_EACH (written, kernel->arithmetic) {
    if (written->value == value && written->is_widened) return true;
  }
  return false;
}

// OpenCL's ids and sizeof are 64-bit without anyone's choosing so.
static bool has_wide_source(const Kernel *kernel, ValueId id, int depth) {
  const Instruction *instruction = kernel_at(kernel, id);
  if (!is_wide(instruction->type)) return is_widened_by_choice(kernel, id);
  if (!op_is_arithmetic(instruction->op)) return instruction->op == OP_PARAMETER || instruction->op == OP_ACCESS;
  return depth < MAX_FACTOR_DEPTH && (has_wide_source(kernel, instruction->operands[0], depth + 1) ||
                                      has_wide_source(kernel, instruction->operands[1], depth + 1));
}

bool is_wide_by_choice(const Kernel *kernel, ValueId product) {
  const Instruction *instruction = kernel_at(kernel, product);
  return is_wide(instruction->type) && kernel_at(kernel, instruction->operands[1])->op != OP_CONSTANT &&
         has_wide_source(kernel, product, 0);
}
