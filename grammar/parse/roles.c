#include "grammar/parse/roles.h"

#include "grammar/scan/shapes.h"

#include <string.h>

unsigned role_of_name(const Token *tokens, uint32_t at) {
  const Symbol *symbol = symbol_of(tokens[at].text);
  bool qualified = word_before(tokens, at, 1) == WORD_SCOPE;
  unsigned roles = qualified ? 0 : symbol->local_roles & (ROLE_TYPE | ROLE_VALUE);
  if (!roles) roles = symbol->roles & (ROLE_TYPE | ROLE_VALUE);
  // A typedef looks like a variable too, so within one scope a type wins; across classes, nothing does.
  if (roles && !qualified) return roles & ROLE_TYPE ? ROLE_TYPE : ROLE_VALUE;
  roles |= symbol->inner_roles & (ROLE_TYPE | ROLE_VALUE);
  if (roles == ROLE_TYPE || roles == ROLE_VALUE) return roles;
  bool named_as_type = symbol->length > 2 && strcmp(symbol->text + symbol->length - 2, "_t") == 0;
  return named_as_type || (qualified && strcmp(symbol->text, "type") == 0) ? ROLE_TYPE : 0;
}

static bool is_certain_opening(const Token *tokens, uint32_t open) {
  uint32_t before = word_before(tokens, open, 1), next = tokens[open + 1].word;
  if (before == WORD_TEMPLATE || word_before(tokens, open, 2) == WORD_TEMPLATE) return true;
  bool declares = word_starts_type(next)
                      ? tokens[open + 2].word != '('
                      : token_is_identifier(&tokens[open + 1]) &&
                            (tokens[open + 2].kind == TOKEN_NAME || tokens[open + 2].word == WORD_ELLIPSIS);
  if (before == ']' && declares) return true; // a lambda's parameters
  if (word_before(tokens, open, 2) == WORD_OPERATOR && tokens[open - 1].kind == TOKEN_PUNCTUATION) return true;
  return word_closes(before) && word_before(tokens, open, 3) == WORD_OPERATOR;
}

static bool name_opens_list(const Token *tokens, uint32_t open, Angles angles) {
  const Symbol *symbol = symbol_of(tokens[open - 1].text);
  const Token *after = &tokens[angles.end], *inside = &tokens[open + 1];
  uint32_t before = word_before(tokens, open, 2);
  bool is_result_type = before == WORD_ARROW && symbol->roles & ROLE_TEMPLATE &&
                        (symbol->roles & ROLE_TYPE || word_among(after->word, ";{"));
  if ((before == '.' || before == WORD_ARROW) && !is_result_type) return after->word == '(' && !angles.has_logic;
  bool lacks_operand = word_among(after->word, ";,)>=") && !angles.closes_two;
  if (before != WORD_SCOPE && symbol->local_roles == ROLE_VALUE)
    return (lacks_operand || (after->word == '(' && tokens[open + 1].kind == TOKEN_NUMBER && !angles.has_logic)) &&
           symbol->roles & ROLE_TEMPLATE;
  if (after->kind == TOKEN_NUMBER || after->kind == TOKEN_CHARACTER) return false;
  if (lacks_operand) return true;
  if (after->word == WORD_SCOPE || (word_starts_type(inside->word) && inside[1].word != '(')) return true;
  // A member or a global may well be called `max` or `exp`, as a function template is.
  if ((symbol->roles | symbol->inner_roles | symbol->local_roles) & ROLE_TEMPLATE)
    return !angles.has_logic || symbol->roles & ROLE_TYPE || !token_is_identifier(after) || before == WORD_SCOPE;
  if (symbol->roles == ROLE_VALUE && before != WORD_SCOPE && after->word != '(') return false;
  return !angles.has_logic || role_of_name(tokens, open - 1) == ROLE_TYPE;
}

uint32_t role_closing_angle(const Token *tokens, uint32_t open, uint32_t enclosing) {
  bool certain = is_certain_opening(tokens, open);
  if (!certain && !identifier_before(tokens, open, 1)) return 0;
  Angles angles = shape_angles(tokens, open);
  if (!angles.end) return 0;
  uint32_t close = angles.end - 1;
  // `i < n >> 1` closes more than it opens, and in `f<a < b>` the `>` is taken.
  if (angles.closes_two ? close != enclosing && tokens[angles.end].word != WORD_SHIFT_RIGHT
                        : close == enclosing && tokens[close].word == '>')
    return 0;
  return certain || name_opens_list(tokens, open, angles) ? close : 0;
}
