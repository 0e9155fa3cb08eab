// Finds template lists as WGSL's specification does: a `<` after a name opens one if a `>` closes it within
// the same brackets, with no `&&`, `||`, assignment or end of statement between them.
#include "grammar/limits.h"
#include "grammar/scan/shapes.h"
#include "grammar/wgsl/wgsl.h"

#include <string.h>

typedef struct {
  uint32_t at, depth;
} Candidate;

static bool ends_expression(uint32_t word) {
  return word_among(word, ";{:=") || word_in(word, WORD_ADD_TO, WORD_SHIFT_LEFT_BY);
}

// Sets `brackets` to how many of each token's first characters are a template's. False if brackets nest too deeply.
static bool find_template_lists(Arena *arena, const Declaration *declaration, uint8_t *brackets) {
  const Token *tokens = declaration->tokens;
  VEC(Candidate) open = {0};
  uint32_t depth = 0;
  for (uint32_t at = 0; at < declaration->token_count && depth + open.count <= LIMIT_NESTING; at++) {
    uint32_t word = tokens[at].word;
    if (word == '<' && at && tokens[at - 1].kind == TOKEN_NAME) VEC_PUSH(arena, open, ((Candidate){at, depth}));
    for (const char *next = tokens[at].text; *next == '>' && open.count && VEC_LAST(open).depth == depth; next++) {
      brackets[open.items[--open.count].at] = 1;
      brackets[at]++;
    }
    if (ends_expression(word)) open.count = 0;
    bool cuts = word_closes(word) || word == WORD_AND || word == WORD_OR;
    while (cuts && open.count && VEC_LAST(open).depth >= depth) open.count--;
    depth += (uint32_t)(word_opens(word) - (word_closes(word) && depth));
  }
  return depth + open.count <= LIMIT_NESTING;
}

static const char *spelling(const Token *token) {
  static const char *const keywords[] = {"_",        "alias",      "break",   "case",    "const", "const_assert",
                                         "continue", "continuing", "default", "discard", "else",  "false",
                                         "fn",       "for",        "if",      "let",     "loop",  "override",
                                         "return",   "struct",     "switch",  "true",    "var",   "while"};
  if (token->kind == TOKEN_PUNCTUATION) return token->text;
  if (token->kind != TOKEN_NAME) return token->kind == TOKEN_NUMBER ? "0" : "?";
  for (size_t i = 0; i < COUNT_OF(keywords); i++) {
    if (*token->text == *keywords[i] && strcmp(token->text, keywords[i]) == 0) return keywords[i];
  }
  return "x";
}

bool wgsl_disguise(const Declaration *declaration, Text *text) {
  uint8_t *brackets = ARENA_ARRAY(text->arena, uint8_t, declaration->token_count);
  if (declaration->token_count > LIMIT_DECLARATION_TOKENS || !find_template_lists(text->arena, declaration, brackets)) {
    text_printf(text, "the limit of %d tokens, or the nesting limit of %d brackets", LIMIT_DECLARATION_TOKENS,
                LIMIT_NESTING);
    return false;
  }
  for (uint32_t at = 0; at < declaration->token_count; at++) {
    const Token *token = &declaration->tokens[at];
    for (uint32_t i = 0; i < brackets[at]; i++) text_add(text, token->word == '<' ? "‹" : "›");
    // The name of an attribute may be a keyword, as in @const.
    text_add(text, at && token[-1].word == '@' && token->kind == TOKEN_NAME ? "x" : spelling(token) + brackets[at]);
    text_add(text, " ");
  }
  return true;
}
