#include "grammar/parse/disguise.h"

#include "grammar/limits.h"
#include "grammar/parse/masks.h"
#include "grammar/parse/roles.h"
#include "grammar/scan/names.h"
#include "grammar/scan/shapes.h"

static bool is_large_table(const Token *tokens, uint32_t open, uint32_t close) {
  if (close - open <= LIMIT_TABLE_TOKENS || !word_among(word_before(tokens, open, 1), "=]")) return false;
  for (uint32_t at = open; at < close; at++) {
    if (word_among(tokens[at].word, ";[=.") || (token_is_identifier(&tokens[at]) && tokens[at + 1].word == '('))
      return false;
  }
  return true;
}

// False if they nest too deeply.
static bool match_brackets(Disguise *self) {
  uint32_t open[LIMIT_NESTING], depth = 0, code_depth = 0;
  for (uint32_t at = 0; at < self->count; at++) {
    uint32_t word = self->tokens[at].word;
    if (word == '{' && (code_depth || !shape_opens_class(self->tokens, at))) code_depth++;
    if (word == '}' && code_depth) code_depth--;
    self->masks[at].in_code = code_depth > 0;
    if (word_opens(word) && depth == LIMIT_NESTING) return false;
    if (word_opens(word)) open[depth++] = at;
    if (word_closes(word) && depth) self->masks[open[--depth]].partner = at;
  }
  return true;
}

static void match_angles(Disguise *self) {
  const Token *tokens = self->tokens;
  uint32_t closers[LIMIT_NESTING], depth = 0;
  for (uint32_t at = 0; at < self->count; at++) {
    while (depth && closers[depth - 1] < at) depth--;
    uint32_t word = tokens[at].word, before = word_before(tokens, at, 1);
    if (before == WORD_OPERATOR) continue;
    // Inside a template's list, the grammar would read `>=` as its end.
    if (word == WORD_GREATER_EQUAL) self->masks[at].spelling = "<=";
    if (word != '<' || (before == WORD_SHIFT_LEFT && word_before(tokens, at, 2) != WORD_OPERATOR)) continue;
    uint32_t close = depth < LIMIT_NESTING ? role_closing_angle(tokens, at, depth ? closers[depth - 1] : 0) : 0;
    self->masks[at].partner = close;
    if (close) {
      closers[depth++] = close;
      self->masks[close].closes_angles = true;
    } else {
      self->masks[at].spelling = "<=";
    }
  }
}

static uint32_t omit_table(Disguise *self, uint32_t open) {
  uint32_t close = self->masks[open].partner;
  for (uint32_t at = open + 1; at < close; at++) self->masks[at].spelling = "";
  return close;
}

// Returns how many tokens are left for the grammar.
static uint32_t settle(Disguise *self) {
  uint32_t parsed = 0;
  for (uint32_t at = 0; at < self->count; at++, parsed++) {
    settle_ambiguity(self, at);
    bridge_gap(self, at);
    uint32_t partner = self->masks[at].partner;
    if (self->tokens[at].word == '{' && partner && is_large_table(self->tokens, at, partner)) at = omit_table(self, at);
  }
  return parsed;
}

static const char *usual_spelling(const Token *token) {
  switch (token->kind) {
  case TOKEN_NAME: return word_is_keyword(token->word) ? token->text : "x";
  case TOKEN_NUMBER: return "1";
  case TOKEN_STRING: return "\"\"";
  case TOKEN_CHARACTER: return "'x'";
  default: break;
  }

  bool is_stray = word_among(token->word, "#\"'\\`") || token->word == WORD_PASTE || token->word >= WORD_UNROLL;
  return is_stray ? "@" : token->text;
}

static void write_tokens(const Disguise *self, Text *text) {
  for (uint32_t at = 0; at < self->count; at++) {
    const Mask *mask = &self->masks[at];
    for (uint32_t i = 0; i < mask->opens; i++) text_add(text, "(\t");
    if (mask->prefix) text_add(text, mask->prefix);
    text_add(text, mask->spelling ? mask->spelling : usual_spelling(&self->tokens[at]));
    text_add(text, " ");
    if (mask->suffix) text_add(text, mask->suffix);
    for (uint32_t i = 0; i < mask->closes; i++) text_add(text, ")\t");
  }
}

static void write_expression(const Disguise *self, Text *text) {
  Specifiers specifiers = mask_specifiers(self, 0);
  bool is_type = specifiers.role == ROLE_TYPE && mask_is_abstract_declarator(self, specifiers, self->count);
  text_add(text, is_type ? "using\tx\t=\t" : "(\t");
  write_tokens(self, text);
  text_add(text, is_type ? ";\t" : ")\t;\t");
}

static bool write_disguised(Disguise *self, bool is_expression, Text *text) {
  if (!match_brackets(self)) {
    text_printf(text, "the nesting limit of %d brackets", LIMIT_NESTING);
    return false;
  }
  match_angles(self);
  if (settle(self) > LIMIT_DECLARATION_TOKENS) {
    text_printf(text, "the limit of %d tokens", LIMIT_DECLARATION_TOKENS);
    return false;
  }
  (is_expression ? write_expression : write_tokens)(self, text);
  return true;
}

bool disguise_declaration(const Declaration *declaration, Text *text) {
  Disguise self = {declaration->tokens, declaration->token_count,
                   ARENA_ARRAY(text->arena, Mask, declaration->token_count + 1)};
  names_note_roles(declaration, ROLES_LOCAL);
  bool written = write_disguised(&self, declaration->is_expression, text);
  names_forget_local_roles(declaration);
  return written;
}
