#include "grammar/lexer/lexer.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static bool is_newline(char byte) { return byte == '\n' || byte == '\r'; }
static bool is_blank(char byte) { return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v'; }

static bool is_name_byte(char byte) {
  // A bit for each of `$` and the digits, of the letters and `_`, and of all that is not ASCII.
  static const uint64_t bits[] = {0x03ff001000000000U, 0x07fffffe87fffffeU, UINT64_MAX, UINT64_MAX};
  return bits[(unsigned char)byte / 64] >> (unsigned char)byte % 64 & 1;
}

// Moves past a backslash that ends its line, if one is at `at`. Compilers allow blanks after it.
static const char *skip_splice(const char *at) {
  if (*at != '\\') return at;
  const char *next = at + 1;
  while (is_blank(*next)) next++;
  if (!is_newline(*next)) return at;
  return next + (next[0] == '\r' && next[1] == '\n' ? 2 : 1);
}

static const char *skip_splices(const char *at) {
  for (const char *next = skip_splice(at); next != at; next = skip_splice(at)) at = next;
  return at;
}

static const char *skip_line_comment(const char *at, const char *end) {
  for (;;) {
    at += strcspn(at, "\n\r\\");
    if (at >= end || is_newline(*at)) return at;
    const char *next = skip_splice(at);
    at = next == at ? at + 1 : next;
  }
}

static const char *skip_block_comment(const char *at, const char *end) {
  for (at += 3; at < end && (at = memchr(at, '/', (size_t)(end - at))); at++) {
    if (at[-1] == '*') return at + 1;
  }
  return end;
}

static const char *skip_nested_comments(const char *at, const char *end) {
  uint32_t depth = 0;
  do {
    int change = at[0] == '/' && at[1] == '*' ? 1 : at[0] == '*' && at[1] == '/' ? -1 : 0;
    depth += (uint32_t)change;
    at += change ? 2 : 1;
  } while (depth && at < end);
  return at;
}

// A byte-order mark or a no-break space, which arrive in pasted code.
static uint32_t wide_space_length(const char *at) {
  if (at[0] == '\xC2' && at[1] == '\xA0') return 2;
  return at[0] == '\xEF' && at[1] == '\xBB' && at[2] == '\xBF' ? 3 : 0;
}

static const char *skip_space(Lexer *lexer) {
  const char *text = lexer->text, *at = text + lexer->offset, *end = text + lexer->end;
  while (at < end) {
    if (is_blank(*at) || *at == '\x1A') {
      at++;
    } else if (*at > ' ' && *at != '/' && *at != '\\' && (unsigned char)*at < 0x80) {
      break;
    } else if (is_newline(*at) && !lexer->in_directive) {
      lexer->at_line_start = true;
      at++;
    } else if (at[0] == '/' && at[1] == '/') {
      at = lexer->symbols->has_wgsl_comments ? at + strcspn(at, "\n\r") : skip_line_comment(at, end);
    } else if (at[0] == '/' && at[1] == '*') {
      at = lexer->symbols->has_wgsl_comments ? skip_nested_comments(at, end) : skip_block_comment(at, end);
    } else {
      const char *next = skip_splice(at) + wide_space_length(at);
      if (next == at) break;
      at = next;
    }
  }
  lexer->offset = (uint32_t)((at < end ? at : end) - text);
  return text + lexer->offset;
}

// The end of the literal whose quote is at `at`; NULL if its line ends first.
static const char *quoted_end(const char *at) {
  char quote = *at++;
  while (*(at = skip_splices(at)) != quote) {
    if (*at == '\\') at = skip_splices(at + 1);
    if (!*at || is_newline(*at)) return NULL;
    at++;
  }
  return at + 1;
}

// R"delimiter( ... )delimiter", from its quote. One that is not closed runs to the end.
static const char *raw_string_end(const char *quote, const char *end) {
  size_t length = strcspn(quote + 1, "( \\)\n\r\t\"");
  if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(') return NULL;
  for (const char *at = quote + length + 2; (at = strchr(at, ')')); at++) {
    if (strncmp(at + 1, quote + 1, length) == 0 && at[1 + length] == '"') return at + length + 2;
  }
  return end;
}

static const char *name_end(const char *at) {
  for (;;) {
    while (is_name_byte(*at) && ((unsigned char)*at < 0x80 || !wide_space_length(at))) at++;
    if (*at != '\\') return at;
    const char *next = skip_splices(at);
    if (!is_name_byte(*next)) return at;
    at = next;
  }
}

static const char *number_end(const char *at) {
  for (;;) {
    char previous = (char)(*at++ | 32);
    const char *next = skip_splices(at);
    bool is_sign = (*next == '+' || *next == '-') && (previous == 'e' || previous == 'p');
    bool is_separator = *next == '\'' && is_name_byte(next[1]);
    if (!is_sign && !is_separator && *next != '.' && (!is_name_byte(*next) || wide_space_length(next))) return at;
    at = next;
  }
}

// The end of a literal whose encoding prefix, as in u8R"(...)" or L'x', is `prefix` up to `quote`; NULL if it is none.
static const char *prefixed_literal_end(const char *prefix, const char *quote, const char *end) {
  bool raw = quote[-1] == 'R' && *quote == '"';
  size_t length = (size_t)(quote - prefix) - raw;
  bool known = length == 0 || (length == 1 && strchr("LuU", *prefix)) || (length == 2 && !strncmp(prefix, "u8", 2));
  if (!known) return NULL;
  return raw ? raw_string_end(quote, end) : quoted_end(quote);
}

static uint32_t punctuation_length(const char *at) {
  switch (at[0]) {
  case '<':
    if (at[1] == '=') return at[2] == '>' ? 3 : 2;
    return at[1] == '<' ? 2 + (at[2] == '=') : 1;
  case '>': return at[1] == '>' ? 2 + (at[2] == '=') : 1 + (at[1] == '=');
  case '-': return at[1] == '>' ? 2 + (at[2] == '*') : 1 + (at[1] == '-' || at[1] == '=');
  case '.': return at[1] == '.' && at[2] == '.' ? 3 : 1 + (at[1] == '*');
  case '+':
  case '&':
  case '|': return 1 + (at[1] == at[0] || at[1] == '=');
  case ':':
  case '#': return 1 + (at[1] == at[0]);
  case '*':
  case '/':
  case '%':
  case '^':
  case '!':
  case '=': return 1 + (at[1] == '=');
  default: return 1;
  }
}

static const char *token_end(const char *at, const char *end, TokenKind *kind) {
  const char *quote = at, *after = NULL;
  if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) {
    *kind = TOKEN_NUMBER;
    return number_end(at);
  }
  if (is_name_byte(*at)) {
    *kind = TOKEN_NAME;
    quote = name_end(at);
    if ((*quote != '"' && *quote != '\'') || !(after = prefixed_literal_end(at, quote, end))) return quote;
  } else if ((*at != '"' && *at != '\'') || !(after = quoted_end(at))) {
    *kind = TOKEN_PUNCTUATION;
    return at + punctuation_length(at);
  }
  *kind = *quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
  return after;
}

static const Symbol *intern_spliced(Symbols *symbols, const char *begin, const char *end) {
  char *joined = arena_alloc(symbols->arena, (size_t)(end - begin), 1);
  size_t length = 0;
  for (const char *at = skip_splices(begin); at < end; at = skip_splices(at + 1)) joined[length++] = *at;
  return symbols_intern(symbols, joined, length);
}

static void spell(Symbols *symbols, Token *token, const char *begin, const char *end) {
  size_t length = (size_t)(end - begin);
  if (token->kind == TOKEN_PUNCTUATION && length == 1) {
    token->word = symbols->spellings[(unsigned char)*begin] ? (unsigned char)*begin : WORD_POISON;
    token->text = symbols->spellings[token->word];
    return;
  }
  const char *backslash = begin;
  while (backslash < end && *backslash != '\\') backslash++;
  const Symbol *symbol = backslash < end ? intern_spliced(symbols, begin, end) : symbols_intern(symbols, begin, length);
  token->text = symbol->text;
  token->word = symbol->word;
}

Lexer lexer_open(Symbols *symbols, const SourceFile *file) {
  return (Lexer){.symbols = symbols, .file = file, .text = file->text, .end = file->size, .at_line_start = true};
}

Token lexer_next(Lexer *lexer) {
  uint32_t previous_end = lexer->offset;
  const char *text = lexer->text, *begin = skip_space(lexer);
  Token token = {.span = {lexer->file, lexer->offset, lexer->offset}, .kind = TOKEN_PUNCTUATION, .word = WORD_END};
  if (lexer->offset == lexer->end || is_newline(*begin)) return token;
  token.flags = (lexer->offset > previous_end ? TOKEN_AFTER_SPACE : 0) | (lexer->at_line_start ? TOKEN_STARTS_LINE : 0);
  lexer->at_line_start = false;
  const char *end = token_end(begin, text + lexer->end, &token.kind);
  token.span.end = lexer->offset = (uint32_t)(end - text);
  spell(lexer->symbols, &token, begin, end);
  return token;
}

char lexer_peek(Lexer *lexer) {
  const char *at = skip_space(lexer);
  if (lexer->offset == lexer->end || is_newline(*at)) return '\0';
  return *at;
}

// Comments and literals are skipped whole, since they may hide a line's end or a comment's start.
static const char *line_end(const char *start, const char *end) {
  const char *at = start;
  while ((at += strcspn(at, "\n\r\\/\"'")) < end && !is_newline(*at)) {
    const char *next = NULL;
    if (at[0] == '/' && at[1] == '/') next = skip_line_comment(at, end);
    if (at[0] == '/' && at[1] == '*') next = skip_block_comment(at, end);
    if (*at == '\\') next = skip_splice(at);
    if (*at == '"') next = at > start && at[-1] == 'R' ? raw_string_end(at, end) : NULL;
    if ((*at == '"' && !next) || (*at == '\'' && !(at > start && is_digit(at[-1])))) next = quoted_end(at);
    at = next && next != at ? next : at + 1;
    if (at >= end) break;
  }
  return at < end ? at : end;
}

void lexer_skip_line(Lexer *lexer) {
  const char *text = lexer->text;
  lexer->offset = (uint32_t)(line_end(text + lexer->offset, text + lexer->end) - text);
  lexer->in_directive = lexer->at_line_start = false;
}

bool lexer_skip_to_directive(Lexer *lexer) {
  do {
    lexer_skip_line(lexer);
  } while (lexer_peek(lexer) != '#' && lexer->offset < lexer->end);
  if (lexer->offset == lexer->end) return false;
  lexer->offset++;
  lexer->in_directive = true;
  lexer->at_line_start = false;
  return true;
}

void token_buffer_grow(TokenBuffer *buffer) {
  buffer->capacity = buffer->capacity ? buffer->capacity * 2 : 256;
  Token *grown = realloc(buffer->items, buffer->capacity * sizeof *grown);
  if (!grown) abort();
  buffer->items = grown;
}

void token_buffer_release(TokenBuffer *buffer) {
  free(buffer->items);
  *buffer = (TokenBuffer){0};
}
