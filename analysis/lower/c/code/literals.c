#include "analysis/lower/c/declarations.h"
#include "analysis/lower/c/expressions.h"
#include "analysis/lower/c/host.h"
#include "analysis/lower/c/names.h"
#include "analysis/lower/c/overloads.h"
#include "analysis/lower/c/syntax.h"
#include "grammar/base/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static Value float_literal(Env *env, const char *digits, bool is_negative, Span span) {
  char *suffix = NULL;
  double number = strtod(digits, &suffix);
  Scalar type = *suffix && tolower(*suffix) != 'l' ? SCALAR_F32 : SCALAR_F64;
  const Type *written = tolower(*suffix) == 'l' ? env->lowerer->long_double_type : type_scalar(env, type);
  return value_scalar(written, step_float(env->arena, type, is_negative ? -number : number), span);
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

static Value plain_number(Env *env, const Node *node, const char *end) {
  // The grammar takes a sign into the literal.
  bool is_negative = starts_with(env, node, "-");
  char digits[128] = "", *suffix = NULL;
  size_t length = 0;
  for (const char *at = env->source->tokens[node->end - 1].text; *at && at != end && length + 1 < sizeof digits; at++) {
    if (*at != '\'') digits[length++] = *at;
  }
  int radix_mark = digits[0] == '0' ? tolower(digits[1]) : 0;
  if (strpbrk(digits, radix_mark == 'x' ? ".pP" : ".eE"))
    return float_literal(env, digits, is_negative, span_of(env, node));
  uint64_t number = radix_mark == 'b' ? strtoull(digits + 2, &suffix, 2) : strtoull(digits, &suffix, 0);
  if (tolower(*suffix) == 'f') return float_literal(env, digits, is_negative, span_of(env, node));
  const Type *type = integer_type(env, number, suffix, digits[0] != '0');
  const Code *code = code_integer(env->arena, type->scalar, (int64_t)(is_negative ? -number : number));
  Value value = value_scalar(type, code, span_of(env, node));
  value.is_literal = true;
  return value;
}

// 4_k calls operator""_k.
Value lower_number(Env *env, const Node *node) {
  const char *suffix = strchr(env->source->tokens[node->end - 1].text, '_');
  Value number = plain_number(env, node, suffix);
  if (!suffix) return number;
  const Entity *functions =
      only_functions(lookup_name(env, intern(env, arena_printf(env->arena, "operator\"\"%s", suffix))));
  if (!functions || starts_with(env, node, "-"))
    return value_opaque(env, number.span, (ValueList){0}, "the suffix `%s` is not understood", suffix);
  number =
      convert(env, number,
              type_is_integer(number.type) ? env->lowerer->unsigned_long_long_type : env->lowerer->long_double_type);
  return call_value(env, value_functions(env, functions, number.span), VALUES(number), number.span);
}

// Reads one character of a literal, and moves *at past it.
static int next_character(const char **at) {
  static const char letters[] = "ntrabfv", meanings[] = "\n\t\r\a\b\f\v";
  unsigned char first = (unsigned char)*(*at)++;
  if (first != '\\' || !**at) return first;
  char escape = *(*at)++, *end = NULL;
  if (strchr(letters, escape)) return meanings[strchr(letters, escape) - letters];
  if (escape == 'x') {
    int number = (int)strtoul(*at, &end, 16);
    *at = end;
    return number;
  }
  if (escape == 'u' || escape == 'U') {
    char digits[9] = "";
    size_t count = strnlen(*at, escape == 'u' ? 4 : 8);
    memcpy(digits, *at, count);
    *at += count;
    return (int)strtoul(digits, NULL, 16);
  }
  if (escape < '0' || escape > '7') return (unsigned char)escape;
  int number = escape - '0';
  for (int i = 0; i < 2 && **at >= '0' && **at <= '7'; i++) number = number * 8 + *(*at)++ - '0';
  return number;
}

// By the prefix of a literal.
static const Type *character_type(const Env *env, const char *text) {
  const char *name = text[0] == 'L'                     ? "wchar_t"
                     : text[0] == 'U'                   ? "char32_t"
                     : text[0] == 'u' && text[1] != '8' ? "char16_t"
                                                        : "char";
  return keyword_type(env, name);
}

Value lower_character(Env *env, const Node *node) {
  const char *text = text_of(env, node), *at = strchr(text, '\'');
  const Type *type = is_opencl(env) ? type_scalar(env, SCALAR_I32) : character_type(env, text);
  at = at ? at + 1 : "";
  uint32_t number = *at ? (uint32_t)next_character(&at) : 0;
  // 'ab' is an int with a byte for each.
  for (; at[0] && at[1]; type = type_scalar(env, SCALAR_I32)) number = number << 8 | (uint8_t)next_character(&at);
  return value_scalar(type, code_integer(env->arena, type->scalar, number), span_of(env, node));
}

static Text unescaped(Env *env, const Node *node) {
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
  return text;
}

const char *string_contents(Env *env, const Node *node) {
  Text text = unescaped(env, node);
  return text_string(&text);
}

Value lower_string(Env *env, const Node *node) {
  const Code *length = code_integer(env->arena, SCALAR_I64, (int64_t)unescaped(env, node).length + 1);
  const Type *character = character_type(env, text_of(env, node));
  const Type *type = type_array(env, type_qualified(env, character, QUALIFIER_CONST), length);
  Variable *variable = variable_new(env, NULL, type, span_of(env, node));
  variable->storage = STORAGE_HOST;
  const Code *kernel = kernel_of_literal(env, node);
  Value value = value_place(type, kernel ? kernel : code_address(env->arena, variable), variable->span);
  value.is_literal = true;
  return value;
}
