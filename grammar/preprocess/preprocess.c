#include "grammar/preprocess/sections.h"

#include <string.h>

enum { MOST_PROBLEMS = 20, TOKENS_BETWEEN_CHECKS = 512 };

void preprocessor_problem(Preprocessor *self, Span span, const char *format, ...) {
  if (self->unit->problems.count >= MOST_PROBLEMS && !self->stopped) return;
  VEC_EACH (known, self->unit->problems) {
    if (known->span.file == span.file && known->span.begin == span.begin) return;
  }
  VEC_PUSH(self->arena, self->unit->problems, ((Problem){span, FORMATTED(self->arena, format)}));
}

Lexer preprocessor_text(Preprocessor *self, const char *text) {
  SourceFile *file = ARENA_NEW(self->arena, SourceFile);
  *file = (SourceFile){.path = "", .text = arena_strdup(self->arena, text), .size = (uint32_t)strlen(text)};
  Lexer lexer = lexer_open(self->symbols, file);
  lexer.at_line_start = false;
  lexer.in_directive = true;
  return lexer;
}

__attribute__((always_inline)) static inline Token next_token(Preprocessor *self) {
  for (;;) {
    if (self->pending.count) {
      Token token = self->pending.items[--self->pending.count];
      if (token.word != WORD_MACRO_END) return token;
      Macro *macro = macro_named(self, token.text);
      if (macro) macro->is_expanding = false;
      continue;
    }
    if (self->stopped) return token_end_of_input();
    Token token = lexer_next(&current_file(self)->lexer);
    if (token.word == '#' && token.flags & TOKEN_STARTS_LINE)
      directive_obey(self);
    else if (token.word == WORD_END && self->file_count > 1)
      self->file_count--;
    else
      return token;
  }
}

Token preprocessor_next(Preprocessor *self) { return next_token(self); }

static inline void emit(Preprocessor *self, Token token) {
  if (token.kind == TOKEN_NAME && !symbol_of(token.text)->used) sections_note_name(self, symbol_of(token.text));
  token_buffer_push(self->output, token);
}

static bool is_cancelled(const Preprocessor *self) { return self->options->cancelled && *self->options->cancelled; }

void preprocessor_check_limits(Preprocessor *self, Span span) {
  if (self->stopped) return;
  bool too_long = self->prefix_tokens + self->output->count > LIMIT_UNIT_TOKENS,
       too_slow = self->all_macro_tokens > LIMIT_ALL_MACRO_TOKENS;
  self->stopped = too_long || too_slow || is_cancelled(self);
  if (too_long)
    preprocessor_problem(self, span, "the file and its headers pass the limit of %d tokens", LIMIT_UNIT_TOKENS);
  else if (too_slow)
    preprocessor_problem(self, span, "the file's macros pass the limit of %d expanded tokens", LIMIT_ALL_MACRO_TOKENS);
}

// The use is replaced by a token that no grammar accepts, so that the declaration around it is not trusted.
static void abandon_macro_use(Preprocessor *self, Token use, uint32_t output_count) {
  if (self->macro_tokens > LIMIT_MACRO_TOKENS)
    preprocessor_problem(self, use.span, "the macro %s passes the limit of %d expanded tokens", use.text,
                         LIMIT_MACRO_TOKENS);
  else
    preprocessor_problem(self, use.span, "the macro %s passes the limit of %d nested uses, or of %d bytes in a token",
                         use.text, LIMIT_MACRO_DEPTH, LIMIT_TOKEN_BYTES);
  self->output->count = output_count;
  token_buffer_push(self->output, symbols_token(self->symbols, WORD_POISON, use.span));
  self->macro_overflowed = false;
  preprocessor_check_limits(self, use.span);
}

static bool has_pending_tokens(Preprocessor *self) {
  for (uint32_t i = self->pending.count; i-- > 0;) {
    if (self->pending.items[i].word != WORD_MACRO_END) return self->pending.items[i].word != WORD_END;
  }
  return false;
}

// Most of an expansion is no macro, and goes straight to the output.
static void emit_plain_pending(Preprocessor *self) {
  for (; self->pending.count; self->pending.count--) {
    const Token *token = &VEC_LAST(self->pending);
    if (token->word >= WORD_END || (token->kind == TOKEN_NAME && macro_is_defined(self, token))) return;
    emit(self, *token);
  }
}

// Expands a token of a file, and all that it gives rise to.
static void expand_use(Preprocessor *self, Token use) {
  uint32_t output_count = self->output->count;
  self->macro_tokens = 0;
  token_buffer_push(&self->pending, use);
  for (Token token = expand_next(self); token.word != WORD_END; token = expand_next(self)) {
    emit(self, token);
    if (!self->macro_overflowed) emit_plain_pending(self);
    if (!has_pending_tokens(self) && !self->macro_overflowed) break;
  }
  if (self->macro_overflowed) abandon_macro_use(self, use, output_count);
}

void preprocessor_run(Preprocessor *self, Lexer lexer, TokenBuffer *output) {
  self->files[0] = (OpenFile){.lexer = lexer, .definitions = self->definitions};
  self->file_count = 1;
  self->output = output;
  self->stopped = is_cancelled(self);
  uint32_t steps = 0;
  for (Token token = next_token(self); token.word != WORD_END; token = next_token(self)) {
    bool expands = token.kind == TOKEN_NAME && macro_is_defined(self, &token);
    if (expands)
      expand_use(self, token);
    else
      emit(self, token);
    if (expands || ++steps % TOKENS_BETWEEN_CHECKS == 0) preprocessor_check_limits(self, token.span);
  }
}

// The prelude sees the compiler's own macros, whose names are reserved, but not the user's: -DT=float must not reach
// it.
static void define_options(Preprocessor *self, bool reserved) {
  VEC_EACH (define, self->options->defines) {
    if ((strncmp(*define, "__", 2) == 0) != reserved) continue;
    if (macro_is_only_on_device(*define) && self->options->is_host_pass) continue;
    int name_length = (int)strcspn(*define, "=");
    const char *value = (*define)[name_length] ? *define + name_length + 1 : "1";
    Lexer line = preprocessor_text(self, arena_printf(self->arena, "%.*s %s", name_length, *define, value));
    macro_define(self, &line);
    if (!macro_is_only_on_device(*define)) continue;
    const Symbol *symbol = symbols_intern(self->symbols, *define, (size_t)name_length);
    VEC_PUSH(self->arena, self->device_macros, (NamedMacro){symbol->text, symbol->macro});
  }
}

static Preprocessor start(Arena *arena, Unit *unit, Symbols *symbols, const UnitOptions *options) {
  Preprocessor self = {.unit = unit, .arena = arena, .symbols = symbols, .options = options};
  self.spelling.arena = self.used_names.arena = arena;
  text_add(&self.used_names, "\n");
  return self;
}

static void finish(Preprocessor *self) {
  token_buffer_release(&self->pending);
  token_buffer_release(&self->work);
}

static void note_names(Preprocessor *self, const char *text) {
  TokenBuffer tokens = {0};
  preprocessor_run(self, preprocessor_text(self, text), &tokens);
  token_buffer_release(&tokens);
}

Preprocessor *preprocess_start(Arena *arena, Unit *unit, Symbols *symbols, const UnitOptions *options,
                               TokenBuffer *prelude, TokenBuffer *user) {
  Preprocessor *self = ARENA_NEW(arena, Preprocessor);
  *self = start(arena, unit, symbols, options);
  self->in_prelude = true;
  define_options(self, true);
  // The prelude's macros are read from it at their first use.
  if (options->prelude)
    preprocessor_run(self, lexer_open(symbols, arena_copy(arena, options->prelude, 1, sizeof *options->prelude)),
                     prelude);
  self->in_prelude = false;
  define_options(self, false);
  VEC_EACH (file, options->leading_files) {
    if (include_admit(self, *file, (Span){unit->files.items[0], 0, 0}))
      preprocessor_run(self, lexer_open(symbols, *file), user);
  }
  finish(self);
  return self;
}

void preprocess_prefix(Preprocessor *self, const SourceFile *includes, TokenBuffer *user) {
  preprocessor_run(self, lexer_open(self->symbols, includes), user);
  self->prefix_tokens = user->count;
  finish(self);
}

uint64_t preprocess_root(Preprocessor *self, const UnitOptions *options, uint32_t prefix_end, TokenBuffer *user) {
  const SourceFile *root = self->unit->files.items[0];
  Lexer lexer = lexer_open(self->symbols, root);
  if (options->code) lexer.text = options->code;
  self->options = options;
  self->prefix_end = prefix_end;
  if (include_admit(self, root, (Span){root, 0, 0})) preprocessor_run(self, lexer, user);
  VEC_EACH (text, options->mentions) note_names(self, *text);
  // The next edit waits for a cancelled run to end, so nothing is left for it to do.
  if (is_cancelled(self)) user->count = 0;
  finish(self);
  return sections_match(self);
}

void preprocess_finish(Preprocessor *self, TokenBuffer *prelude) {
  self->in_prelude = self->in_section = true;
  sections_read(self, prelude);
  if (is_cancelled(self)) prelude->count = 0;
  finish(self);
}

void preprocess_line(Unit *unit, Symbols *symbols, const SourceFile *line, TokenBuffer *output) {
  UnitOptions options = {0};
  Preprocessor self = start(symbols->arena, unit, symbols, &options);
  Lexer lexer = lexer_open(symbols, line);
  lexer.at_line_start = false;
  lexer.in_directive = true;
  preprocessor_run(&self, lexer, output);
  finish(&self);
}
