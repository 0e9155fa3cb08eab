// The arithmetic of #if. What is malformed counts as 0, as a call of a macro from a missing header does.
#include "grammar/preprocess/preprocessor.h"
#include "grammar/scan/extensions.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  uint64_t bits;
  bool is_unsigned;
} Number;

typedef struct {
  Preprocessor *preprocessor;
  Token next;
  uint32_t depth;
  bool too_deep;
} Condition;

static Token advance(Condition *self) {
  Token token = self->next;
  self->next = expand_next(self->preprocessor);
  extension_respell(self->preprocessor->symbols, &self->next);
  return token;
}

static bool is_query(const char *name) {
  static const char *const queries[] = {"__has_include", "__has_include_next", "__has_attribute", "__has_cpp_attribute",
                                        "__has_builtin", "__has_feature",      "__has_extension"};
  for (size_t i = 0; name[0] == '_' && i < COUNT_OF(queries); i++) {
    if (strcmp(name, queries[i]) == 0) return true;
  }
  return false;
}

bool condition_is_defined(Preprocessor *self, const Token *name) {
  if (name->kind != TOKEN_NAME) return false;
  conditional_note_test(self, name->text, false);
  return macro_is_defined(self, name) || is_query(name->text) || extension_is_compiler_macro(name->text);
}

static bool read_defined(Condition *self) {
  Token name = expand_next_unexpanded(self->preprocessor);
  if (name.word == '(') {
    name = expand_next_unexpanded(self->preprocessor);
    expand_next_unexpanded(self->preprocessor);
  }
  advance(self);
  return condition_is_defined(self->preprocessor, &name);
}

static bool read_name(Condition *self) {
  if (self->next.word == WORD_DEFINED) return read_defined(self);
  Token name = advance(self);
  if (name.word == WORD_TRUE || name.word == WORD_FALSE) return name.word == WORD_TRUE;
  conditional_note_test(self->preprocessor, name.text, true);
  if (self->next.word != '(') return false;
  bool holds = is_query(name.text) && strstr(name.text, "attribute");
  if (is_query(name.text) && strstr(name.text, "include")) holds = include_exists(self->preprocessor);
  for (uint32_t depth = 0; self->next.word != WORD_END;) {
    uint32_t word = advance(self).word;
    depth += (uint32_t)((word == '(') - (word == ')'));
    if (depth == 0) break;
  }
  return holds;
}

static Number number_value(const char *text) {
  char digits[80] = "";
  for (size_t length = 0; *text && length + 1 < sizeof digits; text++) {
    if (*text != '\'') digits[length++] = *text;
  }
  char *suffix = NULL;
  bool binary = digits[0] == '0' && (digits[1] | 32) == 'b';
  uint64_t bits = strtoull(binary ? digits + 2 : digits, &suffix, binary ? 2 : 0);
  return (Number){bits, bits > INT64_MAX || strpbrk(suffix, "uU")};
}

static uint64_t character_value(const char *text) {
  static const char letters[] = "abfnrtv", codes[] = "\a\b\f\n\r\t\v";
  const char *body = strchr(text, '\'') + 1;
  if (*body != '\\') return (unsigned char)*body;
  if (body[1] == 'x') return strtoull(body + 2, NULL, 16);
  if (body[1] >= '0' && body[1] <= '7') return strtoull(body + 1, NULL, 8);
  const char *letter = strchr(letters, body[1]);
  return (unsigned char)(letter ? codes[letter - letters] : body[1]);
}

static Number read_expression(Condition *self, int weakest);

enum { PRECEDENCE_CHOICE = 1, PRECEDENCE_UNARY = 12 };

static Number read_operand(Condition *self) {
  if (self->next.kind == TOKEN_NAME) return (Number){.bits = read_name(self)};
  Token token = advance(self);
  if (token.kind == TOKEN_NUMBER) {
    Number number = number_value(token.text);
    conditional_note_number(self->preprocessor, number.bits);
    return number;
  }
  if (token.kind == TOKEN_CHARACTER) return (Number){.bits = character_value(token.text)};
  if (token.word == WORD_END || token.kind == TOKEN_STRING) return (Number){0};
  Number value = read_expression(self, token.word == '(' ? PRECEDENCE_CHOICE : PRECEDENCE_UNARY);
  switch (token.word) {
  case '(': advance(self); return value;
  case '!': return (Number){.bits = !value.bits};
  case '-': return (Number){0 - value.bits, value.is_unsigned};
  case '~': return (Number){~value.bits, value.is_unsigned};
  default: return value;
  }
}

static int precedence(uint32_t word) {
  static const uint16_t levels[][4] = {{'?'},
                                       {WORD_OR},
                                       {WORD_AND},
                                       {'|'},
                                       {'^'},
                                       {'&'},
                                       {WORD_EQUAL, WORD_NOT_EQUAL},
                                       {'<', '>', WORD_LESS_EQUAL, WORD_GREATER_EQUAL},
                                       {WORD_SHIFT_LEFT, WORD_SHIFT_RIGHT},
                                       {'+', '-'},
                                       {'*', '/', '%'}};
  for (size_t level = 0; word != WORD_NONE && level < COUNT_OF(levels); level++) {
    for (size_t i = 0; i < COUNT_OF(levels[0]); i++) {
      if (levels[level][i] == word) return (int)level + PRECEDENCE_CHOICE;
    }
  }
  return 0;
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_unsigned) {
  if (b == 0) return 0;
  if (is_unsigned) return a / b;
  return b == UINT64_MAX ? 0 - a : (uint64_t)((int64_t)a / (int64_t)b);
}

static Number apply(uint32_t word, Number left, Number right) {
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  uint64_t a = left.bits, b = right.bits;
  bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
  switch (word) {
  case WORD_OR: return (Number){.bits = a || b};
  case WORD_AND: return (Number){.bits = a && b};
  case WORD_EQUAL: return (Number){.bits = a == b};
  case WORD_NOT_EQUAL: return (Number){.bits = a != b};
  case '<': return (Number){.bits = less};
  case '>': return (Number){.bits = !less && a != b};
  case WORD_LESS_EQUAL: return (Number){.bits = less || a == b};
  case WORD_GREATER_EQUAL: return (Number){.bits = !less};
  case WORD_SHIFT_LEFT: return (Number){a << (b & 63), left.is_unsigned};
  case WORD_SHIFT_RIGHT:
    return (Number){left.is_unsigned ? a >> (b & 63) : (uint64_t)((int64_t)a >> (b & 63)), left.is_unsigned};
  case '|': return (Number){a | b, is_unsigned};
  case '^': return (Number){a ^ b, is_unsigned};
  case '&': return (Number){a & b, is_unsigned};
  case '+': return (Number){a + b, is_unsigned};
  case '-': return (Number){a - b, is_unsigned};
  case '*': return (Number){a * b, is_unsigned};
  case '/': return (Number){quotient(a, b, is_unsigned), is_unsigned};
  default: return (Number){a - quotient(a, b, is_unsigned) * b, is_unsigned};
  }
}

static Number read_choice(Condition *self, Number test) {
  Number if_true = read_expression(self, PRECEDENCE_CHOICE);
  advance(self);
  Number if_false = read_expression(self, PRECEDENCE_CHOICE);
  return (Number){test.bits ? if_true.bits : if_false.bits, if_true.is_unsigned || if_false.is_unsigned};
}

static Number read_expression(Condition *self, int weakest) {
  self->too_deep |= self->depth == LIMIT_NESTING;
  if (self->too_deep) return (Number){0};
  self->depth++;
  Number value = read_operand(self);
  while (!self->too_deep && precedence(self->next.word) >= weakest) {
    uint32_t word = advance(self).word;
    value = word == '?' ? read_choice(self, value) : apply(word, value, read_expression(self, precedence(word) + 1));
  }
  self->depth--;
  return value;
}

bool condition_holds(Preprocessor *self, Lexer *line) {
  Span span = {line->file, line->offset, line->offset};
  Condition condition = {.preprocessor = self};
  expand_start_line(self, line);
  advance(&condition);
  Number value = read_expression(&condition, PRECEDENCE_CHOICE);
  expand_finish_line(self, span);
  if (condition.too_deep) preprocessor_problem(self, span, "this #if passes the nesting limit of %d", LIMIT_NESTING);
  return value.bits && !condition.too_deep;
}
