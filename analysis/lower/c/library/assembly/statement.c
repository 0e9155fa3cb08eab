#include "analysis/lower/c/library/assembly/statement.h"

#include "grammar/base/text.h"

static const char blanks[] = " \t\r\n";

static StringList split(Arena *arena, const char *text, size_t length, const char *separators) {
  StringList parts = {0};
  for (const char *at = arena_string(arena, text, length); *(at += strspn(at, separators));) {
    size_t part = strcspn(at, separators);
    VEC_PUSH(arena, parts, arena_string(arena, at, part));
    at += part;
  }
  return parts;
}

static void read_operands(Arena *arena, Statement *statement, const char *at) {
  while (*(at += strspn(at, " \t\r\n,}]"))) {
    size_t length = strcspn(at, *at == '[' ? "]" : *at == '{' ? "}" : ",");
    Operand operand = {split(arena, at, length, " \t\r\n[{},|+"), *at == '['};
    if (operand.parts.count) VEC_PUSH(arena, statement->operands, operand);
    at += length;
  }
}

static const char *skip_scopes_and_labels(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n{}");
    size_t length = strcspn(at, " \t\r\n.:");
    if (at[length] != ':') return at;
    at += length + 1;
  }
}

static void read_statement(Arena *arena, StatementList *statements, const char *text) {
  Statement statement = {0};
  const char *at = skip_scopes_and_labels(text);
  if (*at == '@') {
    size_t length = strcspn(at, blanks);
    statement.guard = arena_string(arena, at + 1, length - 1);
    at += length + strspn(at + length, blanks);
  }
  if (!*at || *at == '.') return;
  size_t opcode_length = strcspn(at, " \t\r\n.{["), length = strcspn(at, " \t\r\n{[");
  statement.opcode = arena_string(arena, at, opcode_length);
  statement.modifiers = split(arena, at + opcode_length, length - opcode_length, ".");
  read_operands(arena, &statement, at + length);
  VEC_PUSH(arena, *statements, statement);
}

StatementList statements_read(Arena *arena, const char *text) {
  char *copy = arena_strdup(arena, text);
  for (char *comment = copy; (comment = strstr(comment, "//"));) memset(comment, ' ', strcspn(comment, "\n"));
  // PTX ends an instruction with a semicolon, and AMD's assembly with the line.
  StatementList statements = {0};
  StringList lines = split(arena, copy, strlen(copy), strchr(copy, ';') ? ";" : "\n");
  VEC_EACH (line, lines) read_statement(arena, &statements, *line);
  return statements;
}

bool statement_has(const Statement *statement, const char *modifiers) {
  VEC_EACH (own, statement->modifiers) {
    if (is_one_of(*own, modifiers)) return true;
  }
  return false;
}
