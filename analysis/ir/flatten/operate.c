// Operations on values, with pointers kept as an object and an offset for as long as that is possible.
#include "analysis/ir/flatten/flattener.h"

#include <string.h>

enum { MAX_SELECT_DEPTH = 6 };

static ValueId base_address(Flattener *flattener, ValueId object, int depth) {
  Graph *graph = &flattener->graph;
  Instruction instruction = *graph_at(graph, object);
  if (instruction.op == OP_SELECT && depth < MAX_SELECT_DEPTH) {
    ValueId if_true = base_address(flattener, instruction.operands[1], depth + 1);
    return graph_select(graph, instruction.operands[0], if_true,
                        base_address(flattener, instruction.operands[2], depth + 1));
  }
  if (instruction.op != OP_CONSTANT)
    return graph_pure(graph,
                      (Instruction){.op = OP_APPLY, .type = SCALAR_I64, .operands = {object}, .text = "address"});
  ObjectKind kind = flattener->places.items[instruction.value].object.kind;
  return kind == OBJECT_NULL || kind == OBJECT_LOADED ? graph_constant(graph, SCALAR_I64, 0)
                                                      : graph_unary(graph, OP_BASE_ADDRESS, SCALAR_I64, object);
}

ValueId value_number(Flattener *flattener, Value value) {
  if (!value.object) return value.bits;
  Graph *graph = &flattener->graph;
  return graph_binary(graph, OP_ADD,
                      graph_cast(graph, graph_type(graph, value.bits), base_address(flattener, value.object, 0)),
                      value.bits);
}

// A plain number used as a pointer. The host's are told apart by their value, and a kernel's by where they were read.
static Value pointer_from_number(Flattener *flattener, ValueId bits, const Code *origin) {
  Graph *graph = &flattener->graph;
  if (graph_at(graph, bits)->op == OP_CONSTANT) return (Value){bits, graph_constant(graph, SCALAR_POINTER, 0)};
  if (flattener->mode != MODE_KERNEL) {
    ValueId object =
        graph_pure(graph, (Instruction){.op = OP_APPLY, .type = SCALAR_POINTER, .operands = {bits}, .text = "object"});
    return (Value){graph_constant(graph, SCALAR_I64, 0), object};
  }
  Span span =
      origin && origin->span.file && !origin->span.file->built_in ? origin->span : flattener->frame.library_call;
  const char *name = span.file ? span_text(flattener->arena, span) : "(computed address)";
  uint64_t key = hash_bytes(0, name, strlen(name));
  uint32_t place = map_get_number(&flattener->lasting_places, key);
  if (!place) {
    Object object = {.kind = OBJECT_LOADED,
                     .name = name,
                     .span = span,
                     .alignment = ALLOCATION_ALIGNMENT,
                     .alignment_assumed = true};
    place = place_add(flattener, (Place){.object = object});
    map_put_number(flattener->arena, &flattener->lasting_places, key, place);
  }
  // Only a pointer that was read whole is taken to be aligned; arithmetic on the number must keep its meaning.
  Op source = graph_at(graph, bits)->op;
  if (source == OP_ACCESS || source == OP_EXTRACT || source == OP_UNKNOWN)
    bits = graph_binary(graph, OP_MULTIPLY, bits, graph_constant(graph, SCALAR_I64, ALLOCATION_ALIGNMENT));
  return (Value){bits, graph_constant(graph, SCALAR_POINTER, place)};
}

static ValueId is_null(Flattener *flattener, Value pointer) {
  Graph *graph = &flattener->graph;
  int64_t place = 0;
  if (graph_is_constant(graph, pointer.object, &place)) {
    const Object *object = &flattener->places.items[place].object;
    if (object->kind != OBJECT_NULL && object->kind != OBJECT_LOADED) {
      if (!object->may_be_null) return graph_constant(graph, SCALAR_BOOL, false);
      pointer.bits = graph_constant(graph, SCALAR_I64, 0);
    }
  }
  ValueId address = value_number(flattener, pointer);
  return graph_binary(graph, OP_EQUAL, address, graph_constant(graph, graph_type(graph, address), 0));
}

Value value_change_type(Flattener *flattener, Value value, Scalar type, const Code *origin) {
  Graph *graph = &flattener->graph;
  if (!value.bits) value.bits = emit_unknown(flattener, type, SCOPE_THREAD, "it is never set");
  if (value.object && type == SCALAR_BOOL) return (Value){.bits = graph_not(graph, is_null(flattener, value))};
  if (value.object && (scalar_is_float(type) || scalar_size(type) < 4))
    value = (Value){.bits = value_number(flattener, value)};
  value.bits = graph_cast(graph, bits_type(type), value.bits);
  return type == SCALAR_POINTER && !value.object ? pointer_from_number(flattener, value.bits, origin) : value;
}

static bool is_null_constant(const Graph *graph, Value value) {
  return graph_equals(graph, value.bits, 0) && (!value.object || graph_equals(graph, value.object, 0));
}

// Whether `pointer op constant` only changes low bits, as rounding to an alignment or a swizzle does.
static bool stays_in_object(const Graph *graph, Op op, ValueId operand) {
  int64_t constant = 0;
  if (op == OP_XOR) return true;
  if (!graph_is_constant(graph, operand, &constant)) return false;
  uint32_t changed = op == OP_AND ? ~(uint32_t)constant : (uint32_t)constant;
  return (op == OP_AND || op == OP_OR) && changed < ALLOCATION_ALIGNMENT * 4;
}

static Value binary(Flattener *flattener, Op op, Value left, Value right) {
  Graph *graph = &flattener->graph;
  if (op != OP_SHIFT_LEFT && op != OP_SHIFT_RIGHT)
    right.bits = graph_cast(graph, graph_type(graph, left.bits), right.bits);
  ValueId quotient = left.object || right.object ? 0 : fast_division(flattener, op, left.bits, right.bits);
  if (quotient) return (Value){.bits = quotient};
  bool compares = op >= OP_EQUAL;
  if (op == OP_EQUAL && left.object && is_null_constant(graph, right)) return (Value){.bits = is_null(flattener, left)};
  if (op == OP_EQUAL && right.object && is_null_constant(graph, left))
    return (Value){.bits = is_null(flattener, right)};
  if (left.object == right.object && (compares || op == OP_SUBTRACT))
    return (Value){.bits = graph_binary(graph, op, left.bits, right.bits)};
  if (op == OP_ADD && !left.object) return (Value){graph_binary(graph, op, left.bits, right.bits), right.object};
  if (!right.object && (op == OP_ADD || op == OP_SUBTRACT || stays_in_object(graph, op, right.bits)))
    return (Value){graph_binary(graph, op, left.bits, right.bits), left.object};
  ValueId number = value_number(flattener, left);
  return (Value){.bits = graph_binary(graph, op, number, value_number(flattener, right))};
}

static ValueId axis_value(Flattener *flattener, Op op, int64_t axis) {
  Graph *graph = &flattener->graph;
  uint32_t size = flattener->shape->block[axis];
  if (op == OP_GRID_SIZE) return flattener->grid[axis];
  if (op == OP_BLOCK_SIZE && flattener->block[axis]) return flattener->block[axis];
  if (op == OP_BLOCK_SIZE && size) return graph_constant(graph, SCALAR_U32, size);
  if ((op == OP_THREAD_ID && size == 1) || (op == OP_BLOCK_ID && graph_equals(graph, flattener->grid[axis], 1)))
    return graph_constant(graph, SCALAR_U32, 0);
  return graph_pure(graph, (Instruction){.op = op, .type = SCALAR_U32, .value = axis});
}

static ValueId position(Flattener *flattener, const Code *code) {
  Graph *graph = &flattener->graph;
  flattener->reads_warp_size |= code->op == OP_WARP_SIZE;
  if (code->op == OP_WARP_SIZE && flattener->shape)
    return graph_constant(graph, SCALAR_U32, flattener->shape->target->lanes);
  if (flattener->mode != MODE_KERNEL)
    return emit_unknown(flattener, SCALAR_U32, SCOPE_THREAD, "it is only known in a kernel");
  if (code->op == OP_THREAD_ID || code->op == OP_LANE_ID) frame_note_thread_id(&flattener->frame);
  if (code->op == OP_LANE_ID) return graph_pure(graph, (Instruction){.op = OP_LANE_ID, .type = SCALAR_U32});
  ValueId axis = flatten_number(flattener, code->operands[0], SCALAR_U32);
  // OpenCL gives the axis as an argument, and past the third an id is 0 and a size is 1.
  ValueId result = graph_constant(graph, SCALAR_U32, code->op == OP_BLOCK_SIZE || code->op == OP_GRID_SIZE);
  for (int i = 2; i >= 0; i--) {
    ValueId chosen = graph_binary(graph, OP_EQUAL, axis, graph_constant(graph, SCALAR_U32, i));
    if (!graph_equals(graph, chosen, false))
      result = graph_select(graph, chosen, axis_value(flattener, code->op, i), result);
  }
  return result;
}

static Value warp_operation(Flattener *flattener, const Code *code) {
  Instruction instruction = {.op = code->op, .type = bits_type(code->type)};
  ValueId object = 0;
  for (uint32_t i = 0; i < code->operand_count && i < MAX_OPERANDS; i++) {
    const Code *operand = code->operands[i];
    Value value =
        value_convert(flattener, flatten_code(flattener, operand), i == 0 ? SCALAR_U64 : operand->type, operand);
    // A shuffled pointer keeps its object if that is the same for every lane.
    if (i == 1 && code->op <= OP_SHUFFLE_XOR && graph_at(&flattener->graph, value.object)->op == OP_CONSTANT)
      object = value.object;
    instruction.operands[i] = i == 1 && object ? value.bits : value_number(flattener, value);
  }
  if (flattener->mode != MODE_KERNEL) return unknown_value(flattener, code->type, "it is only known in a kernel", code);
  return (Value){emit_effect(flattener, instruction, (Site){.span = code->span}), object};
}

// An instruction has few operands, so a long list is applied in links.
static ValueId apply(Flattener *flattener, const Code *code) {
  Instruction instruction = {.op = OP_APPLY, .type = bits_type(code->type), .text = code->text};
  for (uint32_t i = 0, filled = 0; i < code->operand_count; i++) {
    ValueId operand = flatten_number(flattener, code->operands[i], code->operands[i]->type);
    if (filled == MAX_OPERANDS) {
      instruction = (Instruction){.op = OP_APPLY,
                                  .type = instruction.type,
                                  .operands = {graph_pure(&flattener->graph, instruction)},
                                  .value = i,
                                  .text = code->text};
      filled = 1;
    }
    if (operand) instruction.operands[filled++] = operand;
  }
  ValueId applied = graph_pure(&flattener->graph, instruction),
          defined = map_get_number(&flattener->definitions, applied);
  return defined ? defined : applied;
}

static Value operand(Flattener *flattener, const Code *code, uint32_t index) {
  const Code *source = code->operands[index];
  return value_convert(flattener, flatten_code(flattener, source),
                       source->type == SCALAR_VOID ? SCALAR_I32 : source->type, source);
}

static Value operate(Flattener *flattener, const Code *code) {
  Graph *graph = &flattener->graph;
  if (op_is_warp_wide(code->op)) return warp_operation(flattener, code);
  if (code->op == OP_APPLY) return (Value){.bits = apply(flattener, code)};
  if (!op_is_arithmetic(code->op)) return (Value){.bits = position(flattener, code)};
  Value first = operand(flattener, code, 0);
  if (code->op <= OP_LESS_EQUAL) return binary(flattener, code->op, first, operand(flattener, code, 1));
  if (code->op == OP_CAST) return first;
  if (code->op == OP_BITCAST && first.object && !scalar_is_float(code->type)) return first;
  if (code->op != OP_NOT && code->op != OP_SELECT)
    return (Value){.bits = graph_unary(graph, code->op, bits_type(code->type), value_number(flattener, first))};
  ValueId condition = value_convert(flattener, first, SCALAR_BOOL, code).bits;
  if (code->op == OP_NOT) return (Value){.bits = graph_not(graph, condition)};
  Value if_true = operand(flattener, code, 1);
  return value_select(flattener, condition, if_true, operand(flattener, code, 2));
}

void note_arithmetic(Flattener *flattener, const Code *code, Value value, Span span) {
  if (flattener->mode != MODE_KERNEL || code->kind != CODE_OPERATE || !span.file || span.file->built_in ||
      value.object || code->type < SCALAR_I32 || code->type > SCALAR_U64)
    return;
  // A variable that was declared narrow is cast for the sake of what follows, and not of its own value.
  bool widens = code->op == OP_CAST && code->type >= SCALAR_I64 && scalar_size(code->operands[0]->type) == 4 &&
                code->operands[0]->kind != CODE_LOAD;
  if ((widens || code->op == OP_MULTIPLY || code->op == OP_SHIFT_LEFT) &&
      graph_at(&flattener->graph, value.bits)->op == code->op)
    VEC_PUSH(flattener->arena, flattener->arithmetic, (Arithmetic){value.bits, widens, span});
}

Value flatten_operation(Flattener *flattener, const Code *code) {
  Value value = value_convert(flattener, operate(flattener, code), code->type, code);
  note_arithmetic(flattener, code, value, code->source_span.file ? code->source_span : code->span);
  return value;
}
