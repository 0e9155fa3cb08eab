// Predicated SSA prints an instruction to a line, with loops indented, and constants, objects and ids in place:
//   %9 = load.f32 @in, %8 if %4  ; 4 B, line 7
#include "analysis/ir/print.h"

static bool is_printed_in_place(const Instruction *instruction) {
  return instruction->op == OP_CONSTANT || (instruction->op == OP_PARAMETER && !instruction->operands[0]) ||
         (instruction->op >= OP_THREAD_ID && instruction->op <= OP_LANE_ID);
}

static void print_value(Text *text, const Kernel *kernel, ValueId id) {
  const Instruction *value = kernel_at(kernel, id);
  if (!is_printed_in_place(value))
    text_printf(text, "%%%u", id);
  else if (value->op == OP_PARAMETER)
    text_add(text, kernel->unknowns.items[value->value].name);
  else if (value->op != OP_CONSTANT)
    text_printf(text, "%s%s", op_name(value->op),
                value->op > OP_GRID_SIZE ? "" : (const char *[]){".x", ".y", ".z"}[value->value]);
  else if (value->type == SCALAR_POINTER)
    text_printf(text, "@%s", kernel->objects.items[value->value].name);
  else
    constant_print(text, value->type, value->value);
}

static void print_guard(Text *text, const Kernel *kernel, ValueId guard) {
  if (!guard || graph_equals(&kernel->graph, guard, true)) return;
  text_add(text, " if ");
  print_value(text, kernel, guard);
}

static void print_site(Text *text, const Kernel *kernel, ValueId id) {
  const Site *site = kernel_site(kernel, id);
  Op op = kernel_at(kernel, id)->op;
  text_add(text, "  ; ");
  if (op == OP_ACCESS) text_printf(text, "%u B, ", site->size);
  if (op == OP_BARRIER || (op == OP_ACCESS && site->kind == ACCESS_ATOMIC))
    text_printf(text, "%s, ", (const char *[]){"thread", "warp", "block", "grid"}[site->scope]);
  if (op == OP_BARRIER) {
    static const char *const flags[] = {" shared", " global", " images", " collectives", " perhaps"};
    text_add(text, "orders");
    for (uint32_t i = 0; i < COUNT_OF(flags); i++) text_add(text, site->fences >> i & 1 ? flags[i] : "");
    text_add(text, ", ");
  }
  if (site->queue)
    text_printf(text, "%s queue, ",
                (const char *[]){"", "copy", "bulk load", "bulk store", "matrix", "tensor"}[site->queue]);
  if (site->reason) text_printf(text, "%s, ", site->reason);
  text_printf(text, "line %u", site->span.file ? span_start(site->span).line : 0);
}

static void print_instruction(Text *text, const Kernel *kernel, ValueId id, int indent) {
  const Instruction *instruction = kernel_at(kernel, id);
  Op op = instruction->op;
  bool is_load = op == OP_ACCESS && kernel_site(kernel, id)->kind != ACCESS_STORE;
  text_printf(text, "%*s", indent, "");
  if (instruction->type != SCALAR_VOID || !instruction->guard || is_load) text_printf(text, "%%%u = ", id);
  Sync sync = op == OP_ACCESS || op == OP_SYNC ? kernel_site(kernel, id)->sync : SYNC_NONE;
  text_add(text, sync              ? sync_name(sync)
                 : op == OP_ACCESS ? access_kind_name(kernel_site(kernel, id)->kind)
                                   : op_name(op));
  if (instruction->type != SCALAR_VOID) text_printf(text, ".%s", scalar_name(instruction->type));
  const char *name = op == OP_PARAMETER ? kernel->unknowns.items[instruction->value].name : instruction->text;
  if (name) text_printf(text, " \"%s\"", name);
  for (int i = 0; i < MAX_OPERANDS && instruction->operands[i]; i++) {
    text_add(text, i ? ", " : " ");
    print_value(text, kernel, instruction->operands[i]);
  }
  if (op == OP_EXTRACT) text_printf(text, " from byte %lld", (long long)instruction->value);
  print_guard(text, kernel, instruction->guard);
  if (instruction->guard) print_site(text, kernel, id);
  VEC_EACH (known, kernel->names) {
    if (known->value == id) text_printf(text, "  ; %s", known->name);
  }
  text_add(text, "\n");
}

static void print_body(Text *text, const Kernel *kernel, const Loop *loop, int indent) {
  VEC_EACH (id, loop->carried) print_instruction(text, kernel, *id, indent);
  VEC_EACH (id, loop->body) {
    const Instruction *instruction = kernel_at(kernel, *id);
    if (instruction->op != OP_LOOP) {
      if (!is_printed_in_place(instruction)) print_instruction(text, kernel, *id, indent);
      continue;
    }
    const Loop *inner = kernel_loop(kernel, (uint32_t)instruction->value);
    text_printf(text, "%*sloop", indent, "");
    print_guard(text, kernel, instruction->guard);
    text_add(text, " {\n");
    print_body(text, kernel, inner, indent + 2);
    text_printf(text, "%*s} while ", indent, "");
    print_value(text, kernel, inner->again);
    text_add(text, "\n");
  }
}

static void print_object(Text *text, const Kernel *kernel, const Object *object) {
  const Object *first = &kernel->objects.items[object->storage];
  text_printf(text, "  object @%s: %s, aligned to %u B", object->name, space_name(object->space), object->alignment);
  if (first != object || object->start) text_printf(text, ", %lld B into @%s", (long long)object->start, first->name);
  if (object->size) {
    text_add(text, ", of size ");
    print_value(text, kernel, object->size);
  }
  text_add(text, "\n");
}

void kernel_print(Text *text, const Kernel *kernel) {
  text_printf(text, "flattened for %s, block %u, %u, %u, grid", kernel->target->name, kernel->block[0],
              kernel->block[1], kernel->block[2]);
  for (int axis = 0; axis < 3; axis++) {
    text_add(text, axis ? ", " : " ");
    print_value(text, kernel, kernel->grid[axis]);
  }
  text_add(text, " {\n");
  VEC_EACH (object, kernel->objects) {
    if (object->kind != OBJECT_NULL) print_object(text, kernel, object);
  }
  print_body(text, kernel, kernel_loop(kernel, 0), 2);
  text_add(text, "}\n");
}
