#include "analysis/lower/build/steps.h"

#define NODE(arena, ...) ((Code *)arena_copy((arena), &(Code){__VA_ARGS__}, 1, sizeof(Code)))

const Code *steps_hold(Arena *arena, CodeList *steps, const Code *code) {
  if (code->kind == CODE_CONSTANT || code->kind == CODE_SYMBOL || code->kind == CODE_HELD || code->kind == CODE_ADDRESS)
    return code;
  VEC_PUSH(arena, *steps, CODE_NEW(arena, CODE_HOLD, code->type, code));
  return NODE(arena, .kind = CODE_HELD, .type = code->type, .target = VEC_LAST(*steps));
}

const Code *steps_declare(Arena *arena, CodeList *steps, const Variable *variable) {
  VEC_PUSH(arena, *steps, step_declare(arena, variable));
  return code_address(arena, variable);
}

const Code *steps_temporary(Arena *arena, CodeList *steps, const char *name, int64_t size) {
  Variable variable = {
      .name = name, .size = size, .alignment = (uint32_t)(size & -size), .element_size = (uint32_t)size};
  return steps_declare(arena, steps, arena_copy(arena, &variable, 1, sizeof variable));
}

// The flattener takes names from the variables that values are first stored in.
void steps_name(Arena *arena, CodeList *steps, const char *name, const Code *value) {
  if (value->kind == CODE_CONSTANT || value->type <= SCALAR_BOOL || value->type >= SCALAR_F32) return;
  const Code *address = steps_temporary(arena, steps, name, scalar_size(value->type));
  VEC_PUSH(arena, *steps, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, address, value));
}

void steps_offer(Arena *arena, CodeList *steps, const Probe *probe, Span span, const Code *value) {
  if (probe_hits(probe, PROBE_VALUE, span))
    VEC_PUSH(arena, *steps, step_at(span, CODE_NEW(arena, CODE_SEQUENCE, value->type, value)));
}

CodeList steps_open(CodeList *steps) {
  CodeList outer = *steps;
  *steps = (CodeList){0};
  return outer;
}

const Code *steps_close(Arena *arena, CodeList *steps, CodeList outer) {
  VEC_PUSH(arena, *steps, step_nothing(arena));
  const Code *code = code_sequence(arena, *steps);
  *steps = outer;
  return code;
}

Code *step_float(Arena *arena, Scalar type, double value) {
  return NODE(arena, .kind = CODE_CONSTANT, .type = type, .value = scalar_from_double(type, value));
}

Code *step_symbol(Arena *arena, SymbolKind kind, Scalar type, const char *name) {
  return NODE(arena, .kind = CODE_SYMBOL, .type = type, .value = kind, .text = name);
}

Code *step_argument(Arena *arena, Scalar type, uint32_t number) {
  return NODE(arena, .kind = CODE_ARGUMENT, .type = type, .value = number);
}

Code *step_function(Arena *arena, Function *function) {
  return NODE(arena, .kind = CODE_FUNCTION, .type = SCALAR_POINTER, .function = function);
}

Code *step_operate(Arena *arena, Op op, Scalar type, uint32_t count, const Code *const *operands) {
  Code *code = code_new(arena, CODE_OPERATE, type, count, operands);
  code->op = op;
  return code;
}

Code *step_apply(Arena *arena, const char *name, Scalar type, CodeList operands) {
  Code *code = step_operate(arena, OP_APPLY, type, operands.count, operands.items);
  code->text = name;
  return code;
}

const Code *step_first_lane(Arena *arena, const Code *mask) {
  const Code *reversed = code_unary(arena, OP_REVERSE_BITS, SCALAR_U64, mask);
  return code_cast(arena, SCALAR_U32, code_unary(arena, OP_LEADING_ZEROS, SCALAR_U64, reversed));
}

Code *step_nothing(Arena *arena) { return code_leaf(arena, CODE_SEQUENCE, SCALAR_VOID); }

Code *step_if(Arena *arena, const Code *condition, const Code *then, const Code *otherwise) {
  if (!then) then = step_nothing(arena);
  if (!otherwise) otherwise = step_nothing(arena);
  return CODE_NEW(arena, CODE_IF, then->type == otherwise->type ? then->type : SCALAR_VOID, condition, then, otherwise);
}

Code *step_region(Arena *arena) { return CODE_NEW(arena, CODE_BLOCK, SCALAR_VOID, NULL); }

Code *step_leave(Arena *arena, const Code *region) { return NODE(arena, .kind = CODE_LEAVE, .target = region); }

Code *step_close(Code *region, const Code *body) {
  region->operands[0] = body;
  return region;
}

Code *step_loop(Arena *arena, Span span, const Code *body) {
  return step_at(span, CODE_NEW(arena, CODE_LOOP, SCALAR_VOID, body));
}

Code *step_inlined_call(Arena *arena, Span call, Function callee) {
  const Code *pointer = step_function(arena, arena_copy(arena, &callee, 1, sizeof callee));
  return step_at(call, CODE_NEW(arena, CODE_CALL, SCALAR_VOID, pointer));
}

Code *step_assume(Arena *arena, Span span, const Code *condition, const char *text) {
  Code *code = step_at(span, CODE_NEW(arena, CODE_ASSUME, SCALAR_VOID, condition));
  code->text = text;
  return code;
}

Code *step_opaque(Arena *arena, Span span, const char *reason) {
  return NODE(arena, .kind = CODE_OPAQUE, .text = reason, .span = span);
}

Code *step_declare(Arena *arena, const Variable *variable) {
  return NODE(arena, .kind = CODE_DECLARE, .variable = variable);
}

Code *step_barrier(Arena *arena, Span span, Scope scope, uint32_t fences, const Code *mask) {
  return step_at(span,
                 CODE_NEW(arena, CODE_BARRIER, SCALAR_VOID, code_integer(arena, SCALAR_I32, scope),
                          code_integer(arena, SCALAR_I32, fences), mask ? mask : code_integer(arena, SCALAR_U64, -1)));
}

Code *step_sync(Arena *arena, Sync sync, Queue queue, const Code *mbarrier, const Code *first, const Code *second) {
  const Code *zero = code_integer(arena, SCALAR_I32, 0);
  Code *code = code_new(arena, CODE_SYNC, sync == SYNC_POLL ? SCALAR_BOOL : SCALAR_VOID, mbarrier ? 3 : 2,
                        (const Code *[]){first ? first : zero, second ? second : zero, mbarrier});
  code->value = sync;
  code->queue = queue;
  return code;
}

Code *step_atomic(Arena *arena, AtomicOp operation, Scope scope, const Code *address, const Code *value,
                  const Code *compared) {
  return CODE_NEW(arena, CODE_ATOMIC, value->type, address, value, compared, code_integer(arena, SCALAR_I32, operation),
                  code_integer(arena, SCALAR_I32, scope));
}

Code *step_untracked(Arena *arena, const Code *address, const Code *bytes, const char *stored) {
  if (!stored) return CODE_NEW(arena, CODE_READ, SCALAR_VOID, address, bytes);
  return CODE_NEW(arena, CODE_FILL, SCALAR_VOID, address, code_unknown(arena, SCALAR_U8, SCOPE_THREAD, stored), bytes);
}

// `adjusted` is the held operand after the language's rule.
static const Code *unless_from_arguments(Arena *arena, CodeList steps, const Code *held, const Code *adjusted) {
  if (held->kind == CODE_CONSTANT) return adjusted;
  Code *is_given = CODE_NEW(arena, CODE_VARIES, SCALAR_BOOL, held);
  is_given->value = 1;
  VEC_PUSH(arena, steps, STEP_OPERATE(arena, OP_SELECT, held->type, is_given, held, adjusted));
  return code_sequence(arena, steps);
}

const Code *step_shift_count(Arena *arena, const Code *count, uint32_t bits) {
  CodeList steps = {0};
  const Code *held = steps_hold(arena, &steps, count), *mask = code_integer(arena, count->type, bits - 1);
  return unless_from_arguments(arena, steps, held, code_binary(arena, OP_AND, count->type, held, mask));
}

const Code *step_nonzero_divisor(Arena *arena, const Code *divisor) {
  CodeList steps = {0};
  Scalar type = divisor->type;
  const Code *held = steps_hold(arena, &steps, divisor), *one = code_integer(arena, type, 1);
  if (held->kind == CODE_CONSTANT) return held->value ? held : one;
  return unless_from_arguments(arena, steps, held,
                               STEP_OPERATE(arena, OP_SELECT, type, code_cast(arena, SCALAR_BOOL, held), held, one));
}
