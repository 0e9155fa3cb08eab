#include "analysis/ir/purity.h"

enum { PURITY_OPEN, PURITY_PURE, PURITY_IMPURE };
enum { MAX_DEPTH = 400 };

typedef struct {
  const Function *function; // whose body is searched; NULL for the arguments of a call
  uint32_t depth;
} Search;

// What ends with the code that is searched, or is its result.
static bool is_own(Search search, const Code *address) {
  while (code_address_source(address)) address = code_address_source(address);
  if (address->kind != CODE_ADDRESS && address->kind != CODE_ARGUMENT) return false;
  if (address->kind == CODE_ARGUMENT) return search.function && search.function->builds_first && address->value == 0;
  return address->variable->storage == STORAGE_PRIVATE && (search.function || !address->variable->name);
}

static bool is_pure(Search search, const Code *code);

static bool has_pure_callee(Search search, const Code *call) {
  Function *function = call->operands[0]->kind == CODE_FUNCTION ? call->operands[0]->function : NULL;
  if (!function) return false;
  if (function->summary.purity == PURITY_OPEN) {
    const Code *body = function_body(function);
    if (!body) return false;
    function->summary.purity = PURITY_IMPURE; // which a recursive call finds
    if (is_pure((Search){function, search.depth}, body)) function->summary.purity = PURITY_PURE;
  }
  return function->summary.purity == PURITY_PURE;
}

static bool is_pure_itself(Search search, const Code *code) {
  switch (code->kind) {
  case CODE_CONSTANT:
  case CODE_SYMBOL:
  case CODE_UNKNOWN:
  case CODE_ARGUMENT:
  case CODE_ADDRESS:
  case CODE_FUNCTION:
  case CODE_OFFSET:
  case CODE_HOLD:
  case CODE_HELD:
  case CODE_DECLARE:
  case CODE_IF: return true;
  case CODE_SEQUENCE: return !code->text;
  case CODE_BLOCK:
  case CODE_LEAVE:
  case CODE_RETURN: return search.function;
  case CODE_OPERATE: return !op_is_warp_wide(code->op);
  case CODE_LOAD: return !code->is_volatile;
  case CODE_STORE:
  case CODE_COPY:
  case CODE_FILL: return !code->is_volatile && is_own(search, code->operands[0]);
  case CODE_CALL:
    return has_pure_callee(search, code) &&
           (!code->operands[0]->function->builds_first || code->operands[0]->function->builds_nothing ||
            is_own(search, code->operands[1]));
  default: return false;
  }
}

static bool is_pure(Search search, const Code *code) {
  if (!code) return true;
  if (++search.depth > MAX_DEPTH || !is_pure_itself(search, code)) return false;
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (!is_pure(search, code->operands[i])) return false;
  }
  return true;
}

bool call_is_idle(const Code *call) {
  const Code *callee = call->operands[0];
  return callee->kind == CODE_FUNCTION && callee->function->builds_nothing && is_pure((Search){0}, call);
}

static Shortcut shortcut_of(const Code *code, uint32_t depth);

static Shortcut callee_shortcut(const Code *call, uint32_t depth) {
  Function *function = call->operands[0]->kind == CODE_FUNCTION ? call->operands[0]->function : NULL;
  if (!function || !function->is_building_block || function->result == SCALAR_VOID)
    return (Shortcut){.kind = SHORTCUT_NONE};
  if (function->summary.shortcut == SHORTCUT_OPEN && function_body(function)) {
    function->summary.shortcut = SHORTCUT_NONE; // which a recursive call finds
    Shortcut found = shortcut_of(function->body, depth);
    function->summary.shortcut = found.kind;
    function->summary.argument = found.argument;
    function->summary.number = found.number;
  }
  bool is_found = function->summary.shortcut > SHORTCUT_NONE &&
                  function->summary.argument + 1 < call->operand_count + !function->parameters.count;
  return (Shortcut){is_found ? function->summary.shortcut : SHORTCUT_NONE, function->summary.argument,
                    function->summary.number};
}

// Follows the operand `main`, if the others change nothing.
static Shortcut shortcut_through(const Code *code, uint32_t main, int64_t offset, uint32_t depth) {
  for (uint32_t i = 0; i < code->operand_count; i++) {
    if (i != main && !is_pure((Search){NULL, depth}, code->operands[i])) return (Shortcut){.kind = SHORTCUT_NONE};
  }
  Shortcut inner =
      main < code->operand_count ? shortcut_of(code->operands[main], depth) : (Shortcut){.kind = SHORTCUT_CONSTANT};
  inner.number += offset;
  return inner;
}

static Shortcut shortcut_of(const Code *code, uint32_t depth) {
  if (++depth > MAX_DEPTH) return (Shortcut){.kind = SHORTCUT_NONE};
  if (code->kind == CODE_CONSTANT && code->type != SCALAR_POINTER)
    return (Shortcut){.kind = SHORTCUT_CONSTANT, .number = code->value};
  if (code->kind == CODE_ARGUMENT && code->type == SCALAR_POINTER)
    return (Shortcut){.kind = SHORTCUT_PART, .argument = (uint32_t)code->value};
  if (code->kind == CODE_OFFSET && code->operands[1]->kind == CODE_CONSTANT)
    return shortcut_through(code, 0, code->operands[1]->value, depth);
  if ((code->kind == CODE_SEQUENCE || code->kind == CODE_RETURN) && code->operand_count)
    return shortcut_through(code, code->operand_count - 1, 0, depth);
  Shortcut callee = code->kind == CODE_CALL ? callee_shortcut(code, depth) : (Shortcut){.kind = SHORTCUT_NONE};
  if (callee.kind == SHORTCUT_NONE) return callee;
  return shortcut_through(code, callee.kind == SHORTCUT_PART ? callee.argument + 1 : UINT32_MAX, callee.number, depth);
}

Shortcut call_shortcut(const Code *call) { return callee_shortcut(call, 0); }
