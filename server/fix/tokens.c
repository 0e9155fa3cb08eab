#include "server/fix/tokens.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"

bool token_is(const Token *token, const char *text) {
  return token->word != WORD_END && string_equal(token->text, text);
}

bool token_is_free_name(const Token *token) {
  return token_is_identifier(token) && token[-1].word != '.' && token[-1].word != WORD_ARROW;
}

const Token *token_at(TokenList tokens, uint32_t offset) {
  uint32_t low = 1, high = tokens.count - 1;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (tokens.items[middle].span.begin < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return &tokens.items[low];
}

const Token *token_closer(const Token *opener) {
  int depth = 0;
  for (const Token *token = opener; token->word != WORD_END; token++) {
    depth += word_opens(token->word) - word_closes(token->word);
    if (!depth) return token;
  }
  return NULL;
}

const Token *token_opener(const Token *token) {
  for (int depth = 0; (--token)->word != WORD_END;) {
    depth += word_closes(token->word) - word_opens(token->word);
    if (depth < 0) return token;
  }
  return NULL;
}

const Token *token_callee(const Token *opener) {
  if (!opener || opener->word != '(') return NULL;
  const Token *token = opener - 1;
  for (int depth = 0; token->word != WORD_END && (depth || token->word == '>'); token--) {
    if (token->word == ';' || token->word == '{') return NULL;
    depth += (token->word == '>') - (token->word == '<');
  }
  return token_is_identifier(token) ? token : NULL;
}

TokenRange tokens_to_end_of_statement(const Token *token) {
  const Token *end = token;
  for (int depth = 0; end->word != WORD_END && (depth || (end->word != ';' && !word_closes(end->word))); end++)
    depth += word_opens(end->word) - word_closes(end->word);
  return (TokenRange){token, end};
}

const Token *token_block(const Token *token) {
  do token = token_opener(token);
  while (token && token->word != '{');
  return token;
}

// A closing brace ends a statement unless an expression or a declaration goes on after it.
static bool ends_statement(const Token *token) {
  const Token *next = token + 1;
  if (next->word == WORD_ELSE) return false;
  if (token->word != '}') return token->word == ';';
  const Token *opener = token_opener(token);
  if (next->word == WORD_WHILE && opener && opener[-1].word == WORD_DO) return false;
  return next->kind != TOKEN_PUNCTUATION || !strchr(";,.)", *next->text);
}

TokenRange tokens_of_statement(const Token *block, const Token *token) {
  TokenRange range = {block + 1, block + 1};
  for (const Token *end = token_closer(block); end && range.end < end;) {
    const Token *last = word_opens(range.end->word) && token_closer(range.end) ? token_closer(range.end) : range.end;
    range.end = last + 1;
    if (!ends_statement(last)) continue;
    if (range.end > token) break;
    range.first = range.end;
  }
  return range;
}

const char *tokens_text(Arena *arena, TokenRange range) {
  Text text = {.arena = arena};
  for (const Token *token = range.first; token < range.end; token++) {
    if (token > range.first && token[-1].span.end < token->span.begin) text_add(&text, " ");
    text_add(&text, token->text);
  }
  return text_string(&text);
}
