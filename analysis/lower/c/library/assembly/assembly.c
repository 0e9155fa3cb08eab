// Inline assembly. Accesses, barriers and integer arithmetic are followed; any other instruction that touches only
// registers gives a function of them or an unknown value, and the rest makes the kernel incomplete.
#include "analysis/lower/c/library/assembly/machine.h"

#include <ctype.h>
#include <inttypes.h>

enum { MOST_INSTRUCTIONS = 4096 };

static bool starts_with_any(const char *text, const char *const *prefixes) {
  for (; *prefixes; prefixes++) {
    if (strncmp(text, *prefixes, strlen(*prefixes)) == 0) return true;
  }
  return false;
}

// Hints, and instructions that order no access.
static bool changes_nothing(const Statement *statement) {
  static const char *const opcodes[] = {"prefetch", "nanosleep", "pmevent", "brkpt",     "griddepcontrol", "setmaxnreg",
                                        "discard",  "s_nop",     "s_sleep", "s_waitcnt", "s_setprio",      NULL};
  return starts_with_any(statement->opcode, opcodes);
}

// NULL if it touches only registers.
static const char *reason_to_give_up(Machine *machine) {
  static const char *const jumps[] = {"bra", "brx", "call", "ret", "s_branch", "s_cbranch", NULL};
  static const char *const hidden_accesses[] = {"wgmma",    "ds_",    "global_", "buffer_", "flat_",
                                                "scratch_", "s_load", "s_store", NULL};
  const Statement *statement = machine->statement;
  if (starts_with_any(statement->opcode, jumps)) return "a jump in inline assembly is not followed";
  bool touches_memory = starts_with_any(statement->opcode, hidden_accesses);
  VEC_EACH (operand, statement->operands) touches_memory |= operand->is_address;
  if (!touches_memory || strcmp(statement->opcode, "tex") == 0) return NULL;
  return arena_printf(machine->arena, "the instruction `%s` is not modelled", statement->opcode);
}

// Arithmetic that is not followed is still a function of its operands, so threads that agree on those agree on it.
static bool lower_as_function(Machine *machine) {
  const Statement *statement = machine->statement;
  if (!is_one_of(statement->opcode,
                 "abs add bfe bfi bfind brev clz copysign cos cvt div ex2 fma lg2 lop3 mad max min mov mul "
                 "neg popc prmt rcp rsqrt selp setp shf sin sqrt sub tanh") ||
      statement->operands.count < 2)
    return false;
  Text name = {.arena = machine->arena};
  CodeList inputs = {0};
  text_add(&name, statement->opcode);
  VEC_EACH (modifier, statement->modifiers) text_printf(&name, ".%s", *modifier);
  for (uint32_t i = 1; i < statement->operands.count; i++) {
    VEC_EACH (part, statement->operands.items[i].parts) {
      const Code *input = map_find(&machine->registers, *part);
      if (input ? input->type == SCALAR_POINTER : !isdigit((unsigned char)**part)) return false;
      if (input)
        VEC_PUSH(machine->arena, inputs, input);
      else
        text_printf(&name, " %u:%s", i, *part);
    }
  }
  StringList results = statement->operands.items[0].parts;
  for (uint32_t i = 0; inputs.count && i < results.count; i++) {
    const Code *old = map_find(&machine->registers, results.items[i]);
    const char *part = i ? arena_printf(machine->arena, "%s, part %u", text_string(&name), i) : text_string(&name);
    machine_set(machine, results.items[i],
                step_apply(machine->arena, part, old && old->type != SCALAR_POINTER ? old->type : SCALAR_U64, inputs));
  }
  return inputs.count;
}

// The compiler pastes a constant operand into the instruction's name, as in `cta_group::%2`. False for any other.
static bool paste_constants(Machine *machine, Statement *statement) {
  VEC_EACH (modifier, statement->modifiers) {
    for (const char *mark; (mark = strchr(*modifier, '%'));) {
      size_t length = 1 + strspn(mark + 1, "0123456789");
      const Code *operand = map_get_string(&machine->registers, mark, length);
      if (!operand || operand->kind != CODE_CONSTANT) return false;
      *modifier = arena_printf(machine->arena, "%.*s%" PRId64 "%s", (int)(mark - *modifier), *modifier, operand->value,
                               mark + length);
    }
  }
  return true;
}

static void lower_statement(Machine *machine, Statement *statement) {
  machine->statement = statement;
  machine->guard = statement->guard ? machine_value(machine, statement->guard, SCALAR_BOOL) : NULL;
  if (!paste_constants(machine, statement)) {
    machine_give_up(machine, arena_printf(machine->arena, "an operand that is not known is part of the name of `%s`",
                                          statement->opcode));
    return;
  }
  if (machine->is_spinning && !strcmp(statement->opcode, "bra")) return;
  if (lower_barrier_instruction(machine) || changes_nothing(statement) || lower_bulk_instruction(machine) ||
      lower_matrix_instruction(machine) || lower_memory_instruction(machine) || lower_thread_instruction(machine) ||
      lower_integer_instruction(machine))
    return;
  const char *reason = reason_to_give_up(machine);
  if (reason)
    machine_give_up(machine, reason);
  else if (!lower_as_function(machine))
    machine_set_unknown(machine, arena_printf(machine->arena, "the instruction `%s` computes it", statement->opcode));
}

// Whether they jump only to repeat one test of an mbarrier, and do nothing else that would be repeated.
static bool is_spin(StatementList statements) {
  const char *passed = NULL;
  uint32_t tests = 0, jumps = 0;
  VEC_EACH (statement, statements) {
    if (statement_has(statement, "try_wait test_wait") && statement->operands.count && !statement->guard) {
      passed = statement->operands.items[0].parts.items[0];
      tests++;
    } else if (!strcmp(statement->opcode, "bra")) {
      if (!passed || (statement->guard && strcmp(statement->guard + (*statement->guard == '!'), passed) != 0))
        return false;
      jumps++;
    } else if (!changes_nothing(statement)) {
      return false;
    }
  }
  return tests == 1 && jumps;
}

const Code *assembly_lower(Arena *arena, const char *text, const AsmOperand *operands, uint32_t count, Span span) {
  Machine machine = {.arena = arena, .span = span, .statement = &(Statement){0}};
  const char **names = ARENA_ARRAY(arena, const char *, count);
  for (uint32_t i = 0; i < count; i++) {
    names[i] = arena_printf(arena, "%%%u", i);
    if (operands[i].type == SCALAR_VOID) continue;
    const Code *value = operands[i].value;
    if (!value) value = code_unknown(arena, operands[i].type, SCOPE_THREAD, "inline assembly sets it");
    map_set(arena, &machine.registers, names[i], value);
  }
  StatementList statements = statements_read(arena, text);
  machine.is_spinning = is_spin(statements);
  if (statements.count > MOST_INSTRUCTIONS)
    machine_give_up(&machine,
                    arena_printf(arena, "inline assembly passes the limit of %d instructions", MOST_INSTRUCTIONS));
  else
    VEC_EACH (statement, statements) lower_statement(&machine, statement);
  machine.guard = NULL;
  for (uint32_t i = 0; i < count; i++) {
    if (!operands[i].place || operands[i].type == SCALAR_VOID) continue;
    const Code *value = machine_value(&machine, names[i], operands[i].type);
    machine_do(&machine, CODE_NEW(arena, CODE_STORE, SCALAR_VOID, operands[i].place, value));
  }
  return code_sequence(arena, machine.steps);
}
