#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static Value float_literal(Env *env, const char *digits, bool is_negative, Span span) {
  char *suffix = NULL;
  double number = strtod(digits, &suffix);
  Scalar type = *suffix && tolower(*suffix) != 'l' ? SCALAR_F32 : SCALAR_F64;
  return value_scalar(type_scalar(env, type), step_float(env->arena, type, is_negative ? -number : number), span);
}

// The first type of its suffix's list that holds the number; only a literal that is not decimal may turn unsigned.
static const Type *integer_type(Env *env, uint64_t number, const char *suffix, bool is_decimal) {
  bool is_unsigned = strpbrk(suffix, "uU"), is_long = strpbrk(suffix, "lLzZ");
  if (!is_long && !is_unsigned && number <= INT32_MAX) return type_scalar(env, SCALAR_I32);
  if (!is_long && (is_unsigned || !is_decimal) && number <= UINT32_MAX) return type_scalar(env, SCALAR_U32);
  is_unsigned |= number > INT64_MAX;
  if (strstr(suffix, "ll") || strstr(suffix, "LL"))
    return is_unsigned ? env->lowerer->unsigned_long_long_type : env->lowerer->long_long_type;
  return type_scalar(env, is_unsigned ? SCALAR_U64 : SCALAR_I64);
}

Value lower_number(Env *env, const Node *node) {
  // The grammar takes a sign into the literal.
  bool is_negative = starts_with(env, node, "-");
  char digits[128] = "", *suffix = NULL;
  size_t length = 0;
  for (const char *at = env->source->tokens[node->end - 1].text; *at && length + 1 < sizeof digits; at++) {
    if (*at != '\'') digits[length++] = *at;
  }
  int radix_mark = digits[0] == '0' ? tolower(digits[1]) : 0;
  if (strpbrk(digits, radix_mark == 'x' ? ".pP" : ".eE"))
    return float_literal(env, digits, is_negative, span_of(env, node));
  uint64_t number = radix_mark == 'b' ? strtoull(digits + 2, &suffix, 2) : strtoull(digits, &suffix, 0);
  if (tolower(*suffix) == 'f') return float_literal(env, digits, is_negative, span_of(env, node));
  const Type *type = integer_type(env, number, suffix, digits[0] != '0');
  const Code *code = code_integer(env->arena, type->scalar, (int64_t)(is_negative ? -number : number));
  return value_scalar(type, code, span_of(env, node));
}

// Reads one character of a literal, and moves *at past it.
static int next_character(const char **at) {
  static const char letters[] = "ntrabfv", meanings[] = "\n\t\r\a\b\f\v";
  unsigned char first = (unsigned char)*(*at)++;
  if (first != '\\' || !**at) return first;
  char escape = *(*at)++, *end = NULL;
  if (strchr(letters, escape)) return meanings[strchr(letters, escape) - letters];
  if (escape == 'x') {
    int number = (int)(strtoul(*at, &end, 16) & 0xff);
    *at = end;
    return number;
  }
  if (escape < '0' || escape > '7') return (unsigned char)escape;
  int number = escape - '0';
  for (int i = 0; i < 2 && **at >= '0' && **at <= '7'; i++) number = number * 8 + *(*at)++ - '0';
  return number;
}

Value lower_character(Env *env, const Node *node) {
  const char *text = text_of(env, node), *at = strchr(text, '\'');
  at = at ? at + 1 : "";
  int number = *at ? next_character(&at) : 0;
  const Type *type = text[0] == '\'' && !is_opencl(env) ? env->lowerer->char_type : type_scalar(env, SCALAR_I32);
  return value_scalar(type, code_integer(env->arena, type->scalar, number), span_of(env, node));
}

const char *string_contents(Env *env, const Node *node) {
  Text text = {.arena = env->arena};
  for (uint32_t i = node ? node->first : 0; node && i < node->end; i++) {
    const Token *token = &env->source->tokens[i];
    const char *at = token->kind == TOKEN_STRING ? strchr(token->text, '"') : NULL;
    if (!at) continue;
    if (at > token->text && at[-1] == 'R') {
      const char *open = strchr(at, '('), *close = strrchr(at, ')');
      if (open && close > open) text_append(&text, open + 1, (size_t)(close - open - 1));
      continue;
    }
    for (at++; at[0] && at[1];) text_append(&text, &(char){(char)next_character(&at)}, 1);
  }
  return text_string(&text);
}

Value lower_string(Env *env, const Node *node) {
  const Code *length = code_integer(env->arena, SCALAR_I64, (int64_t)strlen(string_contents(env, node)) + 1);
  const Type *character = is_opencl(env) ? type_scalar(env, SCALAR_I8) : env->lowerer->char_type;
  const Type *type = type_array(env, type_qualified(env, character, QUALIFIER_CONST), length);
  Variable *variable = variable_new(env, NULL, type, span_of(env, node));
  variable->storage = STORAGE_HOST;
  return value_place(type, code_address(env->arena, variable), variable->span);
}
