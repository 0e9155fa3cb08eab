#include "server/fix/helpers.h"

HelperList helpers_read(Arena *arena, TokenList tokens) {
  HelperList helpers = {0};
  for (const Token *token = tokens.items + 1; token->word != WORD_END; token++) {
    const Token *closer = token_is_identifier(token) && token[1].word == '(' ? token_closer(token + 1) : NULL;
    const Token *opener = closer ? closer + 1 + (closer[1].word == WORD_CONST) : NULL;
    const Token *end = opener && opener->word == '{' ? token_closer(opener) : NULL;
    if (!end) continue;
    VEC_PUSH(arena, helpers, (Helper){token, {token + 2, closer}, {opener + 1, end}});
    token = end;
  }
  return helpers;
}

void helpers_add_as_macros(Arena *arena, HelperList helpers, MacroList *macros) {
  VEC_EACH (helper, helpers) {
    const Token *end = helper->body.first;
    while (end < helper->body.end && end->word != ';') end++;
    bool only_returns = helper->body.first->word == WORD_RETURN && end + 1 == helper->body.end;
    // A macro's body has a token to spare at each end. Any other function is given its brace, which is never pure.
    const Token *first = only_returns ? helper->body.first : helper->body.first - 2;
    uint32_t count = only_returns ? (uint32_t)(end - first) + 1 : 3;
    VEC_PUSH(arena, *macros,
             (MacroDefinition){.name = helper->name->text,
                               .body = {arena_copy(arena, first, count, sizeof *first), count, count}});
  }
}

// The name before the parenthesis, or before the template arguments there.
static const Token *callee_before(const Token *opener) {
  const Token *token = opener - 1;
  for (int depth = 0; token->word != WORD_END && (depth || token->word == '>'); token--) {
    if (token->word == ';' || token->word == '{') return NULL;
    depth += (token->word == '>') - (token->word == '<');
  }
  return token_is_identifier(token) ? token : NULL;
}

// The name of a parameter such as `float *p` or `float p[]`; else NULL.
static const Token *pointer_parameter(TokenRange parameters, uint32_t position) {
  const Token *name = NULL;
  uint32_t pointers = 0;
  for (const Token *token = parameters.first; token < parameters.end; token++) {
    if (token->word == ',' && position-- == 0) break;
    if (position || token->word == ',') continue;
    if (token->word == '(' || token->word == '&' || token->word == '=') return NULL;
    pointers += token->word == '*' || token->word == '[';
    if (token->word == '[') token = token_closer(token);
    if (token_is_identifier(token)) name = token;
  }
  return pointers == 1 ? name : NULL;
}

bool passing_of(HelperList helpers, const Token *argument, Passing *passing) {
  if ((argument[-1].word != '(' && argument[-1].word != ',') || (argument[1].word != ')' && argument[1].word != ','))
    return false;
  const Token *opener = argument - 1;
  uint32_t position = 0;
  for (int depth = 0; opener->word != WORD_END && (depth || !word_opens(opener->word)); opener--) {
    depth += word_closes(opener->word) - word_opens(opener->word);
    position += !depth && opener->word == ',';
  }
  *passing = (Passing){.callee = opener->word == '(' ? callee_before(opener) : NULL};
  VEC_EACH (helper, helpers) {
    if (!passing->callee || helper->name->text != passing->callee->text) continue;
    if (passing->helper) return false;
    passing->helper = helper;
  }
  if (passing->helper) passing->parameter = pointer_parameter(passing->helper->parameters, position);
  return passing->parameter;
}
