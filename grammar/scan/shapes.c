#include "grammar/scan/shapes.h"

#include <string.h>

enum { MOST_NESTED_LISTS = 32 };

Token shape_end_token(Symbols *symbols) {
  return (Token){.text = symbols_intern(symbols, "", 0)->text, .kind = TOKEN_PUNCTUATION, .word = WORD_END};
}

Token *tokens_copy(Symbols *symbols, const Token *tokens, uint32_t count) {
  Token *copy = ARENA_ARRAY(symbols->arena, Token, count + 1);
  copy[count] = shape_end_token(symbols);
  if (count) {
    memcpy(copy, tokens, count * sizeof *copy);
    copy[count].span = tokens[count - 1].span;
  }
  return copy;
}

bool word_among(uint32_t word, const char *characters) {
  for (; *characters; characters++) {
    if (word == (uint32_t)*characters) return true;
  }
  return false;
}

bool name_is_capitals(const char *name) {
  for (; *name; name++) {
    if (*name >= 'a' && *name <= 'z') return false;
  }
  return true;
}

uint32_t shape_group_end(const Token *tokens, uint32_t open) {
  uint32_t at = open;
  for (uint32_t depth = 0; tokens[at].word != WORD_END;) {
    depth += (uint32_t)(word_opens(tokens[at].word) - word_closes(tokens[at].word));
    at++;
    if (depth == 0) break;
  }
  return at;
}

// An unknown name in capitals is more often a constant than a template.
static bool may_be_template(const Token *name, bool even_in_capitals) {
  if (!token_is_identifier(name)) return name->word == WORD_TEMPLATE;
  const Symbol *symbol = symbol_of(name->text);
  if (symbol->local_roles == ROLE_VALUE && name[-1].word != WORD_SCOPE) return false;
  if ((symbol->roles | symbol->inner_roles | symbol->local_roles) & ROLE_TEMPLATE) return true;
  if (name[-1].word == WORD_SCOPE && (symbol->roles | symbol->inner_roles) == ROLE_VALUE) return false;
  return symbol->roles != ROLE_VALUE && (even_in_capitals || !name_is_capitals(name->text));
}

static bool is_logic(const Token *token) {
  if (token->word != WORD_AND) return token->word == WORD_OR || token->word == '?';
  return !word_among(token[1].word, ">,") && token[1].word != WORD_SHIFT_RIGHT && token[1].word != WORD_ELLIPSIS;
}

static Angles match_angles(const Token *tokens, uint32_t open, bool even_in_capitals) {
  Angles angles = {0};
  int depth = 1, brackets = 0;
  for (uint32_t at = open + 1; at - open < SHAPE_LOOKAHEAD; at++) {
    uint32_t word = tokens[at].word;
    brackets += word_opens(word) - word_closes(word);
    if (word == WORD_END || word == ';' || brackets < 0 || depth > MOST_NESTED_LISTS) break;
    if (brackets > 0) continue;
    angles.has_logic |= depth == 1 && is_logic(&tokens[at]);
    if (word == '<' && at > open + 1 && may_be_template(&tokens[at - 1], even_in_capitals)) depth++;
    depth -= word == '>' ? 1 : word == WORD_SHIFT_RIGHT ? 2 : 0;
    if (depth <= 0) return (Angles){at + 1, depth < 0, angles.has_logic};
  }
  return angles;
}

Angles shape_angles(const Token *tokens, uint32_t open) {
  Angles angles = match_angles(tokens, open, false);
  if (!angles.end) return angles;
  // In `Pair<LOAD<int>, T>`, what seems to end the list is followed by its real end.
  bool may_go_on =
      word_among(tokens[angles.end].word, ",>*&") || tokens[angles.end].word == WORD_SCOPE || angles.closes_two;
  Angles longer = may_go_on ? match_angles(tokens, open, true) : angles;
  return longer.end ? longer : angles;
}

uint32_t shape_item_end(const Token *tokens, uint32_t first, uint32_t end) {
  uint32_t at = first;
  while (at < end && tokens[at].word != ',' && tokens[at].word != WORD_END) {
    bool opens_angles = tokens[at].word == '<' && at > first && at > 1 && may_be_template(&tokens[at - 1], false);
    Angles angles = opens_angles ? shape_angles(tokens, at) : (Angles){0};
    at = angles.end && !angles.has_logic ? angles.end
         : word_opens(tokens[at].word)   ? shape_group_end(tokens, at)
                                         : at + 1;
  }
  return at < end ? at : end;
}

uint32_t shape_name_end(const Token *tokens, uint32_t at, uint32_t *last) {
  uint32_t end = at;
  for (at += tokens[at].word == WORD_SCOPE; token_is_identifier(&tokens[at]);) {
    *last = at;
    Angles angles = tokens[at + 1].word == '<' ? shape_angles(tokens, at + 1) : (Angles){0};
    end = angles.end ? angles.end : at + 1;
    if (tokens[end].word != WORD_SCOPE) break;
    at = end + 1 + (tokens[end + 1].word == WORD_TEMPLATE);
  }
  return end;
}

static uint32_t constraint_operand_end(const Token *tokens, uint32_t at) {
  if (tokens[at].word == WORD_REQUIRES) {
    at = tokens[at + 1].word == '(' ? shape_group_end(tokens, at + 1) : at + 1;
    return tokens[at].word == '{' ? shape_group_end(tokens, at) : at;
  }
  if (tokens[at].word == '(') return shape_group_end(tokens, at);
  return word_in(tokens[at].word, WORD_TRUE, WORD_FALSE) ? at + 1 : shape_name_end(tokens, at, &(uint32_t){0});
}

uint32_t shape_constraint_end(const Token *tokens, uint32_t at) {
  if (tokens[at].word != WORD_REQUIRES) return at;
  do at = constraint_operand_end(tokens, at + 1);
  while (tokens[at].word == WORD_AND || tokens[at].word == WORD_OR);
  return at;
}

uint32_t shape_template_heads_end(const Token *tokens, uint32_t at) {
  while (tokens[at].word == WORD_TEMPLATE && tokens[at + 1].word == '<') {
    Angles angles = shape_angles(tokens, at + 1);
    if (!angles.end) break;
    at = shape_constraint_end(tokens, angles.end);
  }
  return at;
}

// The `(` that the `)` at `close` closes; `close` if it is too far.
static uint32_t group_start(const Token *tokens, uint32_t close) {
  int depth = 1;
  for (uint32_t at = close; at-- > 0 && close - at < SHAPE_LOOKAHEAD;) {
    depth += (tokens[at].word == ')') - (tokens[at].word == '(');
    if (depth == 0) return at;
  }
  return close;
}

bool shape_opens_class(const Token *tokens, uint32_t open) {
  int angles = 0;
  for (uint32_t at = open; at-- > 0 && open - at < SHAPE_LOOKAHEAD;) {
    uint32_t group = tokens[at].word == ')' ? group_start(tokens, at) : at;
    if (group < at && word_before(tokens, group, 1) == WORD_DECLTYPE) at = group;
    uint32_t word = tokens[at].word;
    angles += word == '>' ? 1 : word == WORD_SHIFT_RIGHT ? 2 : word == '<' && angles > 0 ? -1 : 0;
    if (word_among(word, ";{}") || (angles == 0 && (word_among(word, ")]=") || word == WORD_ARROW))) return false;
    if (angles == 0 && word_is_class_key(word)) return true;
  }
  return false;
}
