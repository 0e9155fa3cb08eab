#include "analysis/lower/c/library/assembly/machine.h"

#include <ctype.h>
#include <stdlib.h>

static Scalar type_named(const char *name) {
  static const struct {
    const char *name;
    Scalar type;
  } types[] = {{"pred", SCALAR_BOOL}, {"b8", SCALAR_U8},   {"u8", SCALAR_U8},     {"s8", SCALAR_I8},
               {"b16", SCALAR_U16},   {"u16", SCALAR_U16}, {"s16", SCALAR_I16},   {"f16", SCALAR_U16},
               {"bf16", SCALAR_U16},  {"b32", SCALAR_U32}, {"u32", SCALAR_U32},   {"s32", SCALAR_I32},
               {"f32", SCALAR_F32},   {"b64", SCALAR_U64}, {"f16x2", SCALAR_U32}, {"bf16x2", SCALAR_U32},
               {"u64", SCALAR_U64},   {"s64", SCALAR_I64}, {"f64", SCALAR_F64}};
  return ROW_NAMED(types, name) ? ROW_NAMED(types, name)->type : SCALAR_VOID;
}

Scalar machine_type(const Machine *machine, uint32_t index) {
  VEC_EACH (modifier, machine->statement->modifiers) {
    Scalar type = type_named(*modifier);
    if (type != SCALAR_VOID && index-- == 0) return type;
  }
  return SCALAR_VOID;
}

Code *machine_operate(Machine *machine, Op op, Scalar type, uint32_t count, const Code *const *operands) {
  return step_at(machine->span, step_operate(machine->arena, op, type, count, operands));
}

static const Code *lane_mask(Machine *machine, const char *relation) {
  Arena *arena = machine->arena;
  const Code *one = code_integer(arena, SCALAR_U32, 1), *all = code_integer(arena, SCALAR_U32, -1);
  const Code *own =
      code_binary(arena, OP_SHIFT_LEFT, SCALAR_U32, one, machine_operate(machine, OP_LANE_ID, SCALAR_U32, 0, NULL));
  if (strcmp(relation, "eq") == 0) return own;
  const Code *below = code_binary(arena, OP_SUBTRACT, SCALAR_U32, own, one);
  if (strcmp(relation, "le") == 0 || strcmp(relation, "gt") == 0)
    below = code_binary(arena, OP_OR, SCALAR_U32, below, own);
  return relation[0] == 'g' ? code_binary(arena, OP_XOR, SCALAR_U32, below, all) : below;
}

// NULL for any other name.
static const Code *special_register(Machine *machine, const char *name) {
  static const NamedOp positions[] = {
      {"tid.", OP_THREAD_ID}, {"ntid.", OP_BLOCK_SIZE}, {"ctaid.", OP_BLOCK_ID}, {"nctaid.", OP_GRID_SIZE}};
  name += strspn(name, "%");
  for (size_t i = 0; i < COUNT_OF(positions); i++) {
    size_t length = strlen(positions[i].name);
    if (strncmp(name, positions[i].name, length) == 0)
      return MACHINE_OPERATE(machine, positions[i].op, SCALAR_U32,
                             code_integer(machine->arena, SCALAR_U32, name[length] - 'x'));
  }
  if (strcmp(name, "laneid") == 0) return machine_operate(machine, OP_LANE_ID, SCALAR_U32, 0, NULL);
  if (strcmp(name, "WARP_SZ") == 0) return machine_operate(machine, OP_WARP_SIZE, SCALAR_U32, 0, NULL);
  if (strncmp(name, "lanemask_", 9) == 0) return lane_mask(machine, name + 9);
  if (strcmp(name, "warpid") == 0)
    return code_unknown(machine->arena, SCALAR_U32, SCOPE_WARP, "it is the warp's slot on its processor");
  return cluster_register(machine, name);
}

static const Code *number(Machine *machine, const char *text, Scalar type) {
  // 0f and 0d give a float's bits.
  bool is_bits = text[0] == '0' && (tolower((unsigned char)text[1]) == 'f' || tolower((unsigned char)text[1]) == 'd');
  if (scalar_is_float(type) && !is_bits) return NULL;
  char *rest = NULL;
  uint64_t bits = strtoull(is_bits ? text + 2 : text, &rest, is_bits ? 16 : 0);
  if (*rest && strcmp(rest, "U") != 0) return NULL; // an expression, such as 2*16
  return code_integer(machine->arena, scalar_is_float(type) ? scalar_integer(scalar_size(type), false) : type,
                      (int64_t)bits);
}

static const Code *take_as(Machine *machine, const Code *value, Scalar type) {
  if (scalar_is_float(value->type) == scalar_is_float(type) || scalar_size(value->type) != scalar_size(type))
    return code_cast(machine->arena, type, value);
  return code_unary(machine->arena, OP_BITCAST, type, value);
}

const Code *machine_value(Machine *machine, const char *name, Scalar type) {
  if (*name == '!')
    return code_unary(machine->arena, OP_NOT, SCALAR_BOOL,
                      machine_value(machine, name + strspn(name, "!"), SCALAR_BOOL));
  const Code *value = map_find(&machine->registers, name);
  if (!value)
    value =
        isdigit((unsigned char)*name) || *name == '-' ? number(machine, name, type) : special_register(machine, name);
  if (value) return take_as(machine, value, type);
  return code_unknown(machine->arena, type, SCOPE_THREAD,
                      arena_printf(machine->arena, "inline assembly reads it from %s", name));
}

const Code *machine_operand(Machine *machine, uint32_t index, Scalar type) {
  const Statement *statement = machine->statement;
  return machine_value(
      machine, index < statement->operands.count ? statement->operands.items[index].parts.items[0] : "nowhere", type);
}

static const Code *with_offsets(Machine *machine, uint32_t index, const Code *address) {
  StringList parts = machine->statement->operands.items[index].parts;
  for (uint32_t i = 1; i < parts.count; i++)
    address = code_offset(machine->arena, address, machine_value(machine, parts.items[i], SCALAR_I32));
  return address;
}

const Code *machine_address(Machine *machine, uint32_t index) {
  return with_offsets(machine, index, machine_operand(machine, index, SCALAR_POINTER));
}

const Code *machine_shared_address(Machine *machine, uint32_t index) {
  Code *pointer =
      CODE_NEW(machine->arena, CODE_SHARED_POINTER, SCALAR_POINTER, machine_operand(machine, index, SCALAR_U64));
  return with_offsets(machine, index, step_at(machine->span, pointer));
}

const Code *machine_number(Machine *machine, int64_t value) { return code_integer(machine->arena, SCALAR_I64, value); }

void machine_set(Machine *machine, const char *name, const Code *value) {
  if (machine->guard) value = step_if(machine->arena, machine->guard, value, machine_value(machine, name, value->type));
  Code *held = code_leaf(machine->arena, CODE_HELD, value->type);
  held->target = CODE_NEW(machine->arena, CODE_HOLD, value->type, value);
  VEC_PUSH(machine->arena, machine->steps, held->target);
  map_set(machine->arena, &machine->registers, name, held);
}

void machine_do(Machine *machine, Code *effect) {
  effect->span = machine->span;
  VEC_PUSH(machine->arena, machine->steps,
           machine->guard ? step_if(machine->arena, machine->guard, effect, NULL) : effect);
}

void machine_set_unknown(Machine *machine, const char *reason) {
  const Statement *statement = machine->statement;
  if (!statement->operands.count || statement->operands.items[0].is_address) return;
  VEC_EACH (name, statement->operands.items[0].parts) {
    const Code *old = map_get_string(&machine->registers, *name, strlen(*name));
    machine_set(machine, *name, code_unknown(machine->arena, old ? old->type : SCALAR_U64, SCOPE_THREAD, reason));
  }
}

void machine_give_up(Machine *machine, const char *reason) {
  machine_do(machine, step_opaque(machine->arena, machine->span, reason));
  machine_set_unknown(machine, reason);
}

const Code *machine_open_loop(Machine *machine, CountedLoop *loop, const Code *count) {
  Arena *arena = machine->arena;
  const Code *counter = steps_temporary(arena, &machine->steps, NULL, sizeof(int64_t));
  VEC_PUSH(arena, machine->steps, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, counter, machine_number(machine, 0)));
  *loop = (CountedLoop){counter, count, machine->guard, steps_open(&machine->steps)};
  machine->guard = NULL;
  return CODE_NEW(arena, CODE_LOAD, SCALAR_I64, counter);
}

void machine_close_loop(Machine *machine, const CountedLoop *loop) {
  Arena *arena = machine->arena;
  const Code *index = CODE_NEW(arena, CODE_LOAD, SCALAR_I64, loop->counter);
  VEC_PUSH(arena, machine->steps,
           CODE_NEW(arena, CODE_STORE, SCALAR_VOID, loop->counter,
                    MACHINE_BINARY(machine, OP_ADD, index, machine_number(machine, 1))));
  const Code *body = steps_close(arena, &machine->steps, loop->outer);
  Code *whole = step_region(arena);
  const Code *trip =
      step_if(arena, MACHINE_BINARY(machine, OP_LESS, index, loop->count), body, step_leave(arena, whole));
  machine->guard = loop->guard;
  machine_do(machine, step_close(whole, step_loop(arena, machine->span, trip)));
}

Code *machine_transfer(Machine *machine, Queue queue, const Code *address, const Code *bytes, const char *stored) {
  Code *code = step_at(machine->span, step_untracked(machine->arena, address, bytes, stored));
  code->bulk = true;
  code->queue = queue;
  return code;
}

void machine_sync(Machine *machine, Sync sync, Queue queue, const Code *mbarrier, const Code *first,
                  const Code *second) {
  machine_do(machine, step_sync(machine->arena, sync, queue, mbarrier, first, second));
}
