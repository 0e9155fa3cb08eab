// Macro expansion. A use is handled on the `work` stack: first its arguments as written, then those that the body
// wants expanded, then the body with both put in. That goes back to the input to be scanned again.
#include "grammar/preprocess/preprocessor.h"

#include <string.h>

// Each argument has four entries in `argument_bounds`: where it lies in `work` as written, and as expanded.
enum { WRITTEN_FIRST, WRITTEN_END, EXPANDED_FIRST, EXPANDED_END, BOUNDS_PER_ARGUMENT };
enum { NOT_EXPANDED = 0 }; // no expanded argument ends at 0, since `work` starts with the macro's name

typedef struct {
  const Macro *macro;
  Span span;
  uint32_t bounds, argument_count;
} Use;

static uint32_t *bounds_of(Preprocessor *self, const Use *use, uint32_t argument) {
  return &self->argument_bounds.items[use->bounds + argument * BOUNDS_PER_ARGUMENT];
}

static void spend(Preprocessor *self, uint32_t tokens) {
  if (self->macro_overflowed) return;
  self->macro_tokens += tokens;
  self->all_macro_tokens += tokens;
  self->macro_overflowed = self->macro_tokens > LIMIT_MACRO_TOKENS;
}

static void add_work(Preprocessor *self, Token token) {
  spend(self, 1);
  if (!self->macro_overflowed) token_buffer_push(&self->work, token);
}

void expand_push_work(Preprocessor *self, uint32_t first) {
  TokenBuffer *pending = &self->pending;
  while (pending->capacity - pending->count < self->work.count - first) token_buffer_grow(pending);
  for (uint32_t i = self->work.count; i > first;) pending->items[pending->count++] = self->work.items[--i];
  self->work.count = first;
}

static void push_end(Preprocessor *self) { token_buffer_push(&self->pending, token_end_of_input()); }

Token expand_next_unexpanded(Preprocessor *self) {
  Token token = preprocessor_next(self);
  if (token.word == WORD_END) push_end(self);
  const Macro *macro = token.kind == TOKEN_NAME ? macro_named(self, token.text) : NULL;
  if (macro && macro->is_expanding) token.flags |= TOKEN_PAINTED;
  return token;
}

static bool take_open_parenthesis(Preprocessor *self) {
  Token token = expand_next_unexpanded(self);
  if (token.word != '(' && token.word != WORD_END) token_buffer_push(&self->pending, token);
  return token.word == '(';
}

static void add_argument(Preprocessor *self, Use *use, uint32_t first) {
  const uint32_t bounds[BOUNDS_PER_ARGUMENT] = {first, self->work.count, 0, NOT_EXPANDED};
  for (uint32_t i = 0; i < BOUNDS_PER_ARGUMENT; i++) VEC_PUSH(self->arena, self->argument_bounds, bounds[i]);
  use->argument_count++;
}

// False if the parenthesis is never closed. A line that closes a block opened before the use is taken for a sign of
// that, so that a half-typed use does not swallow the rest of the file.
static bool read_arguments(Preprocessor *self, Use *use) {
  uint32_t depth = 0, first = self->work.count;
  int braces = 0;
  for (;;) {
    Token token = expand_next_unexpanded(self);
    if (token.word == WORD_END) return false;
    bool in_rest = use->macro->is_variadic && use->argument_count + 1 >= use->macro->parameter_count;
    if (depth == 0 && (token.word == ')' || (token.word == ',' && !in_rest))) {
      if (use->argument_count < use->macro->parameter_count) add_argument(self, use, first);
      add_work(self, token);
      first = self->work.count;
      if (token.word == ',') continue;
      if (token.span.file == use->span.file && token.span.end > use->span.end) use->span.end = token.span.end;
      return true;
    }
    depth += (uint32_t)((token.word == '(') - (token.word == ')'));
    braces += (token.word == '{') - (token.word == '}');
    add_work(self, token);
    if (braces < 0 && token.word == '}' && token.flags & TOKEN_STARTS_LINE) return false;
  }
}

static void expand_argument(Preprocessor *self, const Use *use, uint32_t argument) {
  const uint32_t *bounds = bounds_of(self, use, argument);
  if (bounds[EXPANDED_END] != NOT_EXPANDED || self->macro_overflowed) return;
  push_end(self);
  for (uint32_t i = bounds[WRITTEN_END]; i-- > bounds[WRITTEN_FIRST];)
    token_buffer_push(&self->pending, self->work.items[i]);
  uint32_t first = self->work.count;
  for (Token token = expand_next(self); token.word != WORD_END; token = expand_next(self)) add_work(self, token);
  self->pending.count--;
  bounds_of(self, use, argument)[EXPANDED_FIRST] = first;
  bounds_of(self, use, argument)[EXPANDED_END] = self->work.count;
}

static Token spelled_token(Preprocessor *self, TokenKind kind, Span span) {
  spend(self, (uint32_t)self->spelling.length / 8);
  if (self->spelling.length > LIMIT_TOKEN_BYTES) self->macro_overflowed = true;
  if (self->macro_overflowed) return symbols_token(self->symbols, WORD_POISON, span);
  const Symbol *symbol = symbols_intern(self->symbols, self->spelling.bytes, self->spelling.length);
  return (Token){.text = symbol->text, .span = span, .kind = kind, .word = symbol->word};
}

static void add_escaped(Text *text, const char *raw) {
  for (; *raw; raw++) {
    if (*raw == '"' || *raw == '\\') text_add(text, "\\");
    text_append(text, raw, 1);
  }
}

static Token stringize(Preprocessor *self, uint32_t first, uint32_t end, Span span) {
  Text *text = &self->spelling;
  text->length = 0;
  text_add(text, "\"");
  for (uint32_t i = first; i < end && text->length <= LIMIT_TOKEN_BYTES; i++) {
    const Token *token = &self->work.items[i];
    if (i > first && token->flags & TOKEN_AFTER_SPACE) text_add(text, " ");
    add_escaped(text, token->text);
  }
  text_add(text, "\"");
  return spelled_token(self, TOKEN_STRING, span);
}

// Joins the tokens of `work` on either side of `at`. Two that make no single token stay apart.
static void paste(Preprocessor *self, uint32_t at, Span span) {
  Token *left = &self->work.items[at - 1];
  Text *text = &self->spelling;
  text->length = 0;
  text_add(text, left->text);
  text_add(text, left[1].text);
  spend(self, (uint32_t)text->length / 8);
  if (text->length > LIMIT_TOKEN_BYTES) self->macro_overflowed = true;
  if (self->macro_overflowed) return;
  SourceFile file = {.text = text->bytes, .size = (uint32_t)text->length};
  Lexer lexer = lexer_open(self->symbols, &file);
  Token joined = lexer_next(&lexer);
  if (joined.word == WORD_END || lexer.offset != file.size) return;
  joined.span = span;
  joined.flags = left->flags & TOKEN_AFTER_SPACE;
  *left = joined;
  memmove(left + 1, left + 2, (--self->work.count - at) * sizeof *left);
}

static bool has_rest(Preprocessor *self, const Use *use, bool expanded) {
  const uint32_t *bounds = bounds_of(self, use, use->macro->parameter_count - 1);
  return expanded ? bounds[EXPANDED_END] > bounds[EXPANDED_FIRST] : bounds[WRITTEN_END] > bounds[WRITTEN_FIRST];
}

// The end of the operand of ## that starts at `at`: one token, #parameter, or __VA_OPT__(...).
static uint32_t operand_end(const Macro *macro, uint32_t at, uint32_t end) {
  const Token *body = macro->body.items;
  if (at + 1 == end) return end;
  if (body[at].word == '#' && body[at + 1].word == WORD_PARAMETER) return at + 2;
  if (body[at].word != WORD_VA_OPT || !macro->is_variadic || body[at + 1].word != '(') return at + 1;
  for (uint32_t i = at + 2, depth = 1; i < end && body[i].word != WORD_VA_OPT; i++) {
    depth += (uint32_t)((body[i].word == '(') - (body[i].word == ')'));
    if (depth == 0) return i + 1;
  }
  return at + 1;
}

static void substitute(Preprocessor *self, const Use *use, uint32_t first, uint32_t end);

static void add_operand(Preprocessor *self, const Use *use, uint32_t at, uint32_t end, bool as_written) {
  Token token = use->macro->body.items[at];
  uint32_t start = self->work.count;
  if (token.word == WORD_PARAMETER) {
    const uint32_t *bounds = bounds_of(self, use, token.span.begin) + (as_written ? WRITTEN_FIRST : EXPANDED_FIRST);
    for (uint32_t i = bounds[0]; i < bounds[1] && !self->macro_overflowed; i++) add_work(self, self->work.items[i]);
  } else if (end == at + 1) {
    token.span = use->span;
    add_work(self, token);
  } else if (token.word == '#') {
    const uint32_t *bounds = bounds_of(self, use, use->macro->body.items[at + 1].span.begin);
    add_work(self, stringize(self, bounds[WRITTEN_FIRST], bounds[WRITTEN_END], use->span));
  } else if (has_rest(self, use, true)) {
    substitute(self, use, at + 2, end - 1);
  }
  if (self->work.count == start) return;
  uint16_t *flags = &self->work.items[start].flags;
  *flags = (*flags & TOKEN_PAINTED) | (token.flags & TOKEN_AFTER_SPACE);
}

static bool is_rest(const Macro *macro, const Token *token) {
  return macro->is_variadic && token->word == WORD_PARAMETER && token->span.begin + 1 == macro->parameter_count;
}

// Adds the run of the body's tokens from `at` that no parameter or operator touches, and returns its end.
static uint32_t add_plain_run(Preprocessor *self, const Use *use, uint32_t at, uint32_t end) {
  const Token *body = use->macro->body.items;
  uint32_t first = at;
  for (; at < end && (at + 1 == end || body[at + 1].word != WORD_PASTE); at++) {
    uint32_t word = body[at].word;
    if (word == WORD_PARAMETER || word == '#' || word == WORD_PASTE || word == WORD_VA_OPT) break;
    token_buffer_push(&self->work, body[at]);
    VEC_LAST(self->work).span = use->span;
  }
  spend(self, at - first);
  return at;
}

static void substitute(Preprocessor *self, const Use *use, uint32_t first, uint32_t end) {
  const Token *body = use->macro->body.items;
  uint32_t chain = self->work.count; // where the current run of pasted operands starts
  for (uint32_t at = first, next = 0; at < end && !self->macro_overflowed; at = next) {
    at = add_plain_run(self, use, at, end);
    if (at == end) return;
    bool joins = body[at].word == WORD_PASTE && at > first && at + 1 < end;
    at += joins;
    next = operand_end(use->macro, at, end);
    uint32_t start = self->work.count;
    if (!joins) chain = start;
    spend(self, 1);
    add_operand(self, use, at, next, joins || (next < end && body[next].word == WORD_PASTE));
    if (joins && body[at - 2].word == ',' && is_rest(use->macro, &body[at])) {
      // GNU's `, ##__VA_ARGS__` drops the comma when there is nothing to put after it.
      if (!has_rest(self, use, false) && start > chain) self->work.count--;
    } else if (start > chain && self->work.count > start) {
      paste(self, start, use->span);
    }
  }
}

static void expand_arguments(Preprocessor *self, Use *use) {
  const Macro *macro = use->macro;
  const Token *body = macro->body.items;
  while (use->argument_count < macro->parameter_count) add_argument(self, use, self->work.count);
  if (++self->macro_depth > LIMIT_MACRO_DEPTH) self->macro_overflowed = true;
  for (uint32_t i = 0; i < macro->body.count && !self->macro_overflowed; i++) {
    if (body[i].word == WORD_VA_OPT && macro->is_variadic) expand_argument(self, use, macro->parameter_count - 1);
    if (body[i].word != WORD_PARAMETER) continue;
    bool as_written = (i > 0 && (body[i - 1].word == '#' || (body[i - 1].word == WORD_PASTE && i > 1))) ||
                      (i + 1 < macro->body.count && body[i + 1].word == WORD_PASTE);
    if (!as_written) expand_argument(self, use, body[i].span.begin);
  }
  self->macro_depth--;
}

static void push_expansion(Preprocessor *self, Macro *macro, Use *use, Token name) {
  if (macro->is_function) expand_arguments(self, use);
  uint32_t first = self->work.count;
  substitute(self, use, 0, macro->body.count);
  if (self->macro_overflowed) return;
  if (self->work.count > first) {
    uint16_t *flags = &self->work.items[first].flags;
    *flags = (*flags & TOKEN_PAINTED) | (name.flags & (TOKEN_AFTER_SPACE | TOKEN_STARTS_LINE));
  }
  macro->is_expanding = true;
  token_buffer_push(&self->pending, (Token){.text = name.text, .kind = TOKEN_PUNCTUATION, .word = WORD_MACRO_END});
  expand_push_work(self, first);
}

// False if the name turns out to be no use of the macro.
static bool expand_macro(Preprocessor *self, Macro *macro, Token name) {
  if (macro->is_function && !take_open_parenthesis(self)) return false;
  macro_read(self, macro);
  if (macro->conditional || self->testing) conditional_note_use(self, macro, &name);
  uint32_t base = self->work.count;
  Use use = {.macro = macro, .span = name.span, .bounds = self->argument_bounds.count};
  token_buffer_push(&self->work, symbols_token(self->symbols, WORD_POISON, name.span));
  if (!macro->is_function || read_arguments(self, &use))
    push_expansion(self, macro, &use, name);
  else
    expand_push_work(self, base);
  self->work.count = base;
  self->argument_bounds.count = use.bounds;
  return true;
}

static Token expand_built_in(Preprocessor *self, Token name) {
  Text *text = &self->spelling;
  text->length = 0;
  if (name.word == WORD_FILE) {
    text_add(text, "\"");
    add_escaped(text, current_file(self)->lexer.file->path);
    text_add(text, "\"");
  } else {
    text_printf(text, "%u", name.word == WORD_COUNTER ? self->counter++ : span_start(name.span).line);
  }
  Token token = spelled_token(self, name.word == WORD_FILE ? TOKEN_STRING : TOKEN_NUMBER, name.span);
  token.flags = name.flags;
  return token;
}

// _Pragma("text") and __pragma(text).
static void expand_pragma(Preprocessor *self, Token name) {
  if (!take_open_parenthesis(self)) return;
  Text line = {.arena = self->arena};
  if (++self->macro_depth > LIMIT_MACRO_DEPTH) self->macro_overflowed = true;
  for (uint32_t depth = 1;;) {
    Token token = expand_next(self);
    depth += (uint32_t)((token.word == '(') - (token.word == ')'));
    if (token.word == WORD_END || depth == 0) break;
    size_t length = symbol_of(token.text)->length, quote = token.kind == TOKEN_STRING && length > 1;
    spend(self, (uint32_t)length);
    text_append(&line, token.text + quote, length - 2 * quote);
    text_add(&line, " ");
  }
  self->macro_depth--;
  Lexer lexer = preprocessor_text(self, text_string(&line));
  pragma_obey(self, &lexer, name.span);
}

// Past a limit, what is pending is thrown away, up to the end of the argument or line that is being expanded.
static Token discard_pending(Preprocessor *self) {
  while (self->pending.count && VEC_LAST(self->pending).word != WORD_END) {
    Token token = self->pending.items[--self->pending.count];
    Macro *macro = token.word == WORD_MACRO_END ? macro_named(self, token.text) : NULL;
    if (macro) macro->is_expanding = false;
  }
  return token_end_of_input();
}

Token expand_next(Preprocessor *self) {
  for (;;) {
    if (self->macro_overflowed) return discard_pending(self);
    Token token = expand_next_unexpanded(self);
    if (token.kind != TOKEN_NAME || token.flags & TOKEN_PAINTED) return token;
    Macro *macro = macro_named(self, token.text);
    if (macro) {
      if (!expand_macro(self, macro, token)) return token;
    } else if (token.word == WORD_PRAGMA || token.word == WORD_MICROSOFT_PRAGMA) {
      expand_pragma(self, token);
    } else {
      return word_in(token.word, WORD_LINE, WORD_COUNTER) ? expand_built_in(self, token) : token;
    }
  }
}

void expand_start_line(Preprocessor *self, Lexer *line) {
  if (!self->work.count) self->macro_tokens = 0;
  uint32_t first = self->work.count;
  for (Token token = lexer_next(line); token.word != WORD_END; token = lexer_next(line))
    token_buffer_push(&self->work, token);
  push_end(self);
  expand_push_work(self, first);
}

void expand_finish_line(Preprocessor *self, Span span) {
  while (preprocessor_next(self).word != WORD_END) continue;
  if (self->macro_overflowed)
    preprocessor_problem(self, span, "the macros of this line pass the limit of %d expanded tokens",
                         LIMIT_MACRO_TOKENS);
  // Inside a macro's arguments, the directive shares that use's budget.
  if (!self->work.count) self->macro_overflowed = false;
  preprocessor_check_limits(self, span);
}
