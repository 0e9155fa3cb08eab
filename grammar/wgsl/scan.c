#include "grammar/scan/shapes.h"
#include "grammar/wgsl/wgsl.h"

#include <string.h>

static bool is(const Token *token, const char *name) { return token->kind == TOKEN_NAME && !strcmp(token->text, name); }
static bool has_braces(const Token *keyword) { return is(keyword, "fn") || is(keyword, "struct"); }

static bool is_named(const Token *keyword) {
  return has_braces(keyword) || is(keyword, "var") || is(keyword, "const") || is(keyword, "override") ||
         is(keyword, "alias");
}

// Takes out the preprocessor's markers, and makes a plain name of `{NAME}`, `#{NAME}` and `${NAME}`, which a host fills
// in.
static void strip(Symbols *symbols, TokenBuffer *buffer) {
  uint32_t count = buffer->count, kept = 0;
  token_buffer_push(buffer, shape_end_token(symbols));
  Token *tokens = buffer->items;
  for (uint32_t at = 0; at < count; at++) {
    const Token *token = &tokens[at];
    uint32_t open = token->word == '#' || is(token, "$");
    bool is_hole = token[open].word == '{' && token[open + 1].kind == TOKEN_NAME && token[open + 2].word == '}';
    tokens[kept++] = token[is_hole ? open + 1 : 0];
    if (is_hole) at += open + 2;
  }
  tokens[kept] = tokens[count];
  buffer->count = kept;
}

static uint32_t attributes_end(const Token *tokens, uint32_t at) {
  while (tokens[at].word == '@' && tokens[at + 1].kind == TOKEN_NAME) {
    at += 2;
    if (tokens[at].word != '(') continue;
    // An attribute that is half-typed ends where the next thing starts.
    uint32_t depth = 0;
    do {
      depth += (uint32_t)((tokens[at].word == '(') - (tokens[at].word == ')'));
      at++;
    } while (depth && tokens[at].word != WORD_END && tokens[at].word != '@' && !is_named(&tokens[at]));
  }
  return at;
}

// `fn` and `struct` never stand inside another declaration, so the next one bounds this. A body ends at its last `}`
// that leaves nothing open, which takes in any that are too many.
static uint32_t declaration_end(const Token *tokens, uint32_t keyword) {
  uint32_t at = keyword + 1, end = 0;
  for (int depth = 0; tokens[at].word != WORD_END;) {
    uint32_t next = attributes_end(tokens, at);
    if (has_braces(&tokens[next])) break;
    if (!has_braces(&tokens[keyword]) && is_named(&tokens[next])) break;
    if (!has_braces(&tokens[keyword]) && tokens[at].word == ';') return at + 1;
    depth += (tokens[at].word == '{') - (tokens[at].word == '}');
    if (tokens[at].word == '}' && depth <= 0) end = at + 1;
    at = next > at ? next : at + 1;
  }
  return end ? end : at;
}

static void add_declaration(Unit *unit, Symbols *symbols, Declaration *declaration, uint32_t keyword) {
  const Token *tokens = declaration->tokens, *name = &tokens[keyword + 1];
  for (uint32_t at = 0; at < keyword; at++)
    declaration->is_kernel |= tokens[at].word == '@' && is(&tokens[at + 1], "compute");
  declaration->has_body = has_braces(&tokens[keyword]);
  if (name->word == '<') {
    while (name->word != WORD_END && name++->word != '>') continue;
  }
  VEC_PUSH(symbols->arena, unit->declarations, declaration);
  if (name->kind != TOKEN_NAME) return;
  declaration->name_span = name->span;
  VEC_PUSH(symbols->arena, declaration->names, name->text);
  symbols_declare(symbols, name->text, declaration);
}

void wgsl_scan(Unit *unit, Symbols *symbols, const Namespace *scope, TokenBuffer *tokens) {
  strip(symbols, tokens);
  for (uint32_t at = 0; at < tokens->count;) {
    uint32_t keyword = attributes_end(tokens->items, at);
    // Directives and assertions say nothing about accesses, and nor does what is left of an #import of several lines.
    if (!is_named(&tokens->items[keyword])) {
      at = keyword > at ? keyword : at + 1;
      continue;
    }
    uint32_t end = declaration_end(tokens->items, keyword);
    Declaration *declaration = ARENA_NEW(symbols->arena, Declaration);
    *declaration = (Declaration){scope, tokens_copy(symbols, tokens->items + at, end - at), .token_count = end - at};
    add_declaration(unit, symbols, declaration, keyword - at);
    at = end;
  }
}
