#include "server/fix/tokens.h"

#include "grammar/base/text.h"
#include "grammar/lexer/lexer.h"
#include "server/base/strings.h"

enum { MAX_MACRO_EXPANSIONS = 64 };

static TokenList read_rest(Arena *arena, Lexer *lexer) {
  const Token edge = {.text = "", .kind = TOKEN_PUNCTUATION, .word = WORD_END};
  TokenList tokens = {0};
  VEC_PUSH(arena, tokens, edge);
  for (Token token; (token = lexer_next(lexer)).word != WORD_END;) VEC_PUSH(arena, tokens, token);
  VEC_PUSH(arena, tokens, edge);
  return tokens;
}

static Lexer open_lexer(Arena *arena, const SourceFile *file) {
  Symbols *symbols = ARENA_NEW(arena, Symbols);
  symbols_init(symbols, arena);
  return lexer_open(symbols, file);
}

TokenList tokens_read(Arena *arena, const SourceFile *file) {
  Lexer lexer = open_lexer(arena, file);
  return read_rest(arena, &lexer);
}

static MacroDefinition read_macro(Arena *arena, Lexer *lexer) {
  Token name = lexer_next(lexer);
  MacroDefinition macro = {.name = name.word == WORD_END ? "" : name.text};
  if (*macro.name && lexer->file->text[name.span.end] == '(') {
    for (Token token; (token = lexer_next(lexer)).word != WORD_END && token.word != ')';)
      VEC_PUSH(arena, macro.parameters, token);
  }
  macro.body = read_rest(arena, lexer);
  return macro;
}

void macros_read(Arena *arena, const SourceFile *file, MacroList *macros) {
  Lexer lexer = open_lexer(arena, file);
  // Skipping always leaves the present line, so a directive on the first is entered by hand.
  bool starts_with_directive = lexer_next(&lexer).word == '#';
  lexer.in_directive = starts_with_directive;
  while (lexer.in_directive || lexer_skip_to_directive(&lexer)) {
    Token directive = lexer_next(&lexer);
    if (token_is(&directive, "define")) VEC_PUSH(arena, *macros, read_macro(arena, &lexer));
    lexer_skip_line(&lexer);
  }
}

bool token_is(const Token *token, const char *text) {
  return token->word != WORD_END && string_equal(token->text, text);
}

const Token *token_at(TokenList tokens, uint32_t offset) {
  const Token *token = tokens.items + 1;
  while (token->word != WORD_END && token->span.begin < offset) token++;
  return token;
}

const Token *token_closer(const Token *opener) {
  int depth = 0;
  for (const Token *token = opener; token->word != WORD_END; token++) {
    depth += word_opens(token->word) - word_closes(token->word);
    if (!depth) return token;
  }
  return NULL;
}

const Token *token_enclosing_brace(const Token *token) {
  for (int depth = 0; (--token)->word != WORD_END;) {
    depth += (token->word == '}') - (token->word == '{');
    if (depth < 0) return token;
  }
  return NULL;
}

const char *tokens_text(Arena *arena, TokenRange range) {
  Text text = {.arena = arena};
  for (const Token *token = range.first; token < range.end; token++) {
    if (token > range.first && token[-1].span.end < token->span.begin) text_add(&text, " ");
    text_add(&text, token->text);
  }
  return text_string(&text);
}

static bool writes_or_loads(const Token *token) {
  static const char *const operators[] = {"++", "--", "=", "[", "{", "->", "#", "##", NULL};
  bool follows_operand = token[-1].kind != TOKEN_PUNCTUATION || token[-1].word == ')';
  return string_is_one_of(token->text, operators) || word_in(token->word, WORD_ADD_TO, WORD_SHIFT_RIGHT_BY) ||
         (token->word == '*' && !follows_operand);
}

static bool is_pure(TokenRange range, MacroList macros, int *expansions) {
  static const char *const pure_functions[] = {"get_local_id", "get_local_size", "min", "max", NULL};
  for (const Token *token = range.first; token < range.end; token++) {
    if (writes_or_loads(token) || (token->word == '>' && token[1].word == '(')) return false;
    if (!token_is_identifier(token)) continue;
    bool is_macro = false;
    VEC_EACH (macro, macros) {
      if (!token_is(token, macro->name)) continue;
      is_macro = true;
      TokenRange body = {macro->body.items + 1, &VEC_LAST(macro->body)};
      if (++*expansions > MAX_MACRO_EXPANSIONS || !is_pure(body, macros, expansions)) return false;
    }
    if (token[1].word == '(' && !is_macro && !string_is_one_of(token->text, pure_functions)) return false;
  }
  return true;
}

bool tokens_are_pure(TokenRange range, MacroList macros) { return is_pure(range, macros, &(int){0}); }
