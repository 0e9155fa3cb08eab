#include "grammar/scan/strays.h"

#include "grammar/scan/shapes.h"

#include <string.h>

static bool looks_like_macro(const Token *token) {
  const Symbol *symbol = symbol_of(token->text);
  if (symbol->length < 3 || symbol->roles) return false;
  bool reserved = strncmp(token->text, "__", 2) == 0 && strcmp(token->text + symbol->length - 2, "__") == 0;
  return reserved || name_is_capitals(token->text);
}

static bool is_plain_name(const Token *token) { return token->kind == TOKEN_NAME && token->word == WORD_NONE; }

// Whether a whole type and the start of a declarator follow, so that what precedes them cannot be the type.
static bool type_and_declarator_follow(const Token *tokens, uint32_t at) {
  while (tokens[at].word == WORD_CONST || tokens[at].word == WORD_VOLATILE) at++;
  if (word_starts_declaration(tokens[at].word)) return true;
  uint32_t last = 0, end = shape_name_end(tokens, at, &last);
  const Token *next = &tokens[end];
  return end > at && (is_plain_name(next) || word_is_pointer(next->word) || next->word == WORD_CONST ||
                      next->word == WORD_OPERATOR);
}

static bool ends_type(const Token *token) {
  return token &&
         (word_in(token->word, WORD_VOID, WORD_DOUBLE) || word_is_pointer(token->word) || is_plain_name(token));
}

static bool names_qualifier(const char *name) {
  return strstr(name, "DEVICE") || strstr(name, "INLINE") || strstr(name, "HOST");
}

static bool is_stray_word(const Token *tokens, uint32_t at, const Token *previous) {
  const Token *next = &tokens[at + 1];
  // It ends a requires-clause.
  if (previous && (previous->word == WORD_SCOPE || previous->word == WORD_REQUIRES || previous->word == WORD_OR))
    return false;
  if (word_in(next->word, WORD_VOID, WORD_DOUBLE) || next->flags & TOKEN_AFTER_KERNEL) return !ends_type(previous);
  if (!looks_like_macro(&tokens[at]) || next->word == WORD_SCOPE) return false;
  if (type_and_declarator_follow(tokens, at + 1)) return true;
  bool stands_alone = next->flags & TOKEN_STARTS_LINE && is_plain_name(next) && next[1].flags & TOKEN_STARTS_LINE;
  if (!previous && (next->word == '}' || next->word == WORD_END || stands_alone)) return true;
  bool before_constructor = is_plain_name(next) && next[1].word == '(' && symbol_of(next->text)->roles & ROLE_TYPE;
  if (before_constructor) return true;
  if (previous && word_is_class_key(previous->word)) return is_plain_name(next) && word_among(next[1].word, "{:");
  if (ends_type(previous)) return is_plain_name(next) || next->word == WORD_OPERATOR;
  return names_qualifier(tokens[at].text) && !word_among(next->word, "*&") &&
         (next->word == WORD_OPERATOR || next->word == '~' || (is_plain_name(next) && next[1].word == '('));
}

static uint32_t arguments_end(const Token *tokens, uint32_t at) {
  uint32_t depth = 0;
  for (uint32_t i = at; i - at < SHAPE_LOOKAHEAD && tokens[i].word != WORD_END; i++) {
    depth += (uint32_t)((tokens[i].word == '(') - (tokens[i].word == ')'));
    if (depth == 0) return i == at ? at : i + 1;
  }
  return at;
}

static uint32_t stray_in_code_end(const Token *tokens, uint32_t at, const Token *previous) {
  const char *name = tokens[at].text;
  if (previous && previous->word == '*' && is_plain_name(&tokens[at + 1]))
    return strstr(name, "RESTRICT") ? at + 1 : at;
  if (!previous || (!word_among(previous->word, ";{})") && previous->word != WORD_ELSE)) return at;
  if (!name_is_capitals(name) || !(strstr(name, "UNROLL") || strstr(name, "PRAGMA") || strstr(name, "_LOOP")))
    return at;
  // With arguments, a loop macro is the loop's own header.
  uint32_t end = strstr(name, "_LOOP") ? at + 1 : arguments_end(tokens, at + 1);
  return word_in(tokens[end].word, WORD_FOR, WORD_DO) ? end : at;
}

uint32_t stray_end(const Token *tokens, uint32_t at, const Token *previous, bool in_code) {
  if (!is_plain_name(&tokens[at])) return at;
  if (in_code) return stray_in_code_end(tokens, at, previous);
  if (tokens[at + 1].word != '(') return is_stray_word(tokens, at, previous) ? at + 1 : at;
  if (!looks_like_macro(&tokens[at]) && previous) return at;
  uint32_t end = arguments_end(tokens, at + 1);
  const Token *next = &tokens[end];
  bool qualifies = next->word == WORD_CONST || next->word == WORD_VOLATILE;
  return (qualifies ? type_and_declarator_follow(tokens, end)
                    : is_plain_name(next) || word_starts_declaration(next->word))
             ? end
             : at;
}
