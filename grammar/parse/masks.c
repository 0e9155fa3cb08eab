#include "grammar/parse/masks.h"

#include "grammar/parse/roles.h"
#include "grammar/scan/shapes.h"

uint32_t mask_step(const Disguise *self, uint32_t at) {
  return self->masks[at].partner ? self->masks[at].partner + 1 : at + 1;
}

uint32_t mask_item_end(const Disguise *self, uint32_t at, uint32_t end, uint32_t separator) {
  while (at < end && self->tokens[at].word != separator) at = mask_step(self, at);
  return at < end ? at : end;
}

Specifiers mask_specifiers(const Disguise *self, uint32_t at) {
  const Token *tokens = self->tokens;
  unsigned role = 0;
  bool wants_name = true;
  for (;;) {
    uint32_t word = tokens[at].word;
    if (word_starts_type(word)) {
      role = ROLE_TYPE;
      wants_name &= !word_is_primitive(word) && word != WORD_DECLTYPE;
      at = word == WORD_DECLTYPE && tokens[at + 1].word == '(' ? mask_step(self, at + 1) : at + 1;
    } else if (word == WORD_SCOPE) {
      wants_name = true;
      at += 1 + (tokens[at + 1].word == WORD_TEMPLATE);
    } else if (wants_name && token_is_identifier(&tokens[at])) {
      uint32_t name = at++;
      if (tokens[at].word == '<' && self->masks[at].partner) at = mask_step(self, at);
      if (!role && tokens[at].word != WORD_SCOPE) role = role_of_name(tokens, name);
      if (role == ROLE_VALUE && at > name + 1 && word_is_pointer(tokens[at].word)) role = 0; // `index<T> &&`
      wants_name = false;
    } else {
      return (Specifiers){at, role};
    }
  }
}

bool mask_is_abstract_declarator(const Disguise *self, Specifiers specifiers, uint32_t end) {
  const Token *tokens = self->tokens;
  uint32_t at = specifiers.end;
  while (at < end && (word_is_pointer(tokens[at].word) || word_in(tokens[at].word, WORD_CONST, WORD_VOLATILE))) at++;
  if (at >= end || (tokens[at].word == '[' && specifiers.role == ROLE_TYPE)) return true;
  if (tokens[at].word != '(' || !word_is_pointer(tokens[at + 1].word)) return false;
  return tokens[at + 2].word == ')' || tokens[at + 2].word == WORD_CONST;
}

void mask_parenthesize(Disguise *self, uint32_t first, uint32_t end) {
  self->masks[first].opens++;
  self->masks[end - 1].closes++;
}
