#include "grammar/preprocess/sections.h"

#include <string.h>

static bool is(const Token *token, const char *spelling) {
  return token->kind == TOKEN_NAME && strcmp(token->text, spelling) == 0;
}

static bool starts_with(const Token *token, const char *prefix) {
  return token->kind == TOKEN_NAME && strncmp(token->text, prefix, strlen(prefix)) == 0;
}

// `suffix` is what follows "if" or "elif" in the directive's name.
static bool test_holds(Preprocessor *self, Lexer *line, const char *suffix) {
  if (!*suffix) return condition_holds(self, line);
  Token name = lexer_next(line);
  return condition_is_defined(self, &name) == (strcmp(suffix, "def") == 0);
}

static bool test_holds_on_host(Preprocessor *self, Lexer line, const char *suffix) {
  VEC_EACH (hidden, self->device_macros) symbol_of(hidden->name)->macro = NULL;
  bool holds = test_holds(self, &line, suffix);
  VEC_EACH (hidden, self->device_macros) symbol_of(hidden->name)->macro = hidden->macro;
  return holds;
}

static bool branch_is_taken(Preprocessor *self, Lexer *line, const char *suffix) {
  Conditional *conditional = current_file(self)->conditional;
  Lexer start = *line;
  self->testing = self->in_prelude ? NULL : conditional;
  self->tested_device = false;
  conditional->takes_branch = test_holds(self, line, suffix);
  self->testing = NULL;
  if (self->tested_device)
    conditional->differs_on_host |= test_holds_on_host(self, start, suffix) != conditional->takes_branch;
  return conditional->takes_branch;
}

static void close_conditional(Preprocessor *self) {
  OpenFile *file = current_file(self);
  if (!file->open_conditionals) return;
  conditional_close(self);
  if (--file->open_conditionals || !file->guard) return;
  Lexer rest = file->lexer;
  lexer_skip_line(&rest);
  if (!lexer_peek(&rest)) map_put(self->arena, &self->guards, map_key(rest.file), file->guard);
  file->guard = NULL;
}

// Skips to the branch that is taken, if `may_take` one, or else to the #endif.
static void skip_branches(Preprocessor *self, bool may_take) {
  OpenFile *file = current_file(self);
  uint32_t depth = 0, begin = file->lexer.offset;
  bool is_taken = false;
  if (file->open_conditionals == 1) file->guard = NULL;
  while (!is_taken && lexer_skip_to_directive(&file->lexer)) {
    Token name = lexer_next(&file->lexer);
    if (starts_with(&name, "if")) depth++;
    if (is(&name, "endif") && depth-- == 0) break;
    if (is(&name, "define")) conditional_note_skipped_definition(self, &file->lexer);
    if (depth > 0 || !may_take) continue;
    is_taken = is(&name, "else") || (starts_with(&name, "elif") && branch_is_taken(self, &file->lexer, name.text + 4));
  }
  conditional_note_skipped_text(self, begin);
  file->conditional->takes_branch |= is_taken;
  if (!is_taken) close_conditional(self);
}

static void open_conditional(Preprocessor *self, const Token *directive, uint32_t hash_end) {
  OpenFile *file = current_file(self);
  conditional_open(self, hash_end - 1);
  if (file->open_conditionals++ == 0 && is(directive, "ifndef")) {
    Lexer start = lexer_open(self->symbols, file->lexer.file), rest = file->lexer;
    Token name = lexer_next(&rest);
    lexer_peek(&start);
    if (start.offset + 1 == hash_end && name.kind == TOKEN_NAME) file->guard = name.text;
  }
  if (!branch_is_taken(self, &file->lexer, directive->text + 2)) skip_branches(self, true);
}

// Puts `marker (the rest of the line)` in the input, so that macros in it are expanded.
static void push_marker(Preprocessor *self, Word marker, Lexer *line, Span span) {
  uint32_t first = self->work.count;
  token_buffer_push(&self->work, symbols_token(self->symbols, marker, span));
  token_buffer_push(&self->work, symbols_token(self->symbols, '(', span));
  uint32_t depth = 0;
  for (Token token = lexer_next(line); token.word != WORD_END; token = lexer_next(line)) {
    if (token.word == ')' && depth == 0) break;
    depth += (uint32_t)((token.word == '(') - (token.word == ')'));
    token.span = span;
    token_buffer_push(&self->work, token);
  }
  for (uint32_t i = 0; i <= depth; i++) token_buffer_push(&self->work, symbols_token(self->symbols, ')', span));
  expand_push_work(self, first);
}

typedef struct PushedMacro {
  Macro *macro;
  const struct PushedMacro *previous;
} PushedMacro;

static void push_or_pop_macro(Preprocessor *self, Lexer *line, bool push) {
  lexer_next(line);
  Token quoted = lexer_next(line);
  if (quoted.kind != TOKEN_STRING) return;
  const char *name = symbols_intern(self->symbols, quoted.text + 1, symbol_of(quoted.text)->length - 2)->text;
  const PushedMacro *top = map_get(&self->pushed_macros, map_key(name));
  if (push) {
    PushedMacro pushed = {macro_named(self, name), top};
    map_put(self->arena, &self->pushed_macros, map_key(name), arena_copy(self->arena, &pushed, 1, sizeof pushed));
  } else if (top) {
    macro_set(self, name, top->macro);
    map_put(self->arena, &self->pushed_macros, map_key(name), top->previous);
  }
}

void pragma_obey(Preprocessor *self, Lexer *line, Span span) {
  Token name = lexer_next(line);
  const SourceFile *file = current_file(self)->lexer.file;
  if (is(&name, "once")) {
    map_put(self->arena, &self->once, map_key(file), file);
  } else if (is(&name, "unroll")) {
    push_marker(self, WORD_UNROLL, line, span);
  } else if (is(&name, "nounroll")) {
    Lexer one = preprocessor_text(self, "1");
    push_marker(self, WORD_UNROLL, &one, span);
  } else if (is(&name, "pack") && lexer_next(line).word == '(') {
    push_marker(self, WORD_PACK, line, span);
  } else if (is(&name, "push_macro") || is(&name, "pop_macro")) {
    push_or_pop_macro(self, line, is(&name, "push_macro"));
  } else if (is(&name, "lanewise") && self->in_prelude && !self->in_section) {
    section_defer(self, line);
  }
}

void directive_obey(Preprocessor *self) {
  Lexer *line = &current_file(self)->lexer;
  uint32_t hash_end = line->offset;
  line->in_directive = true;
  Token name = lexer_next(line);
  Span span = {line->file, hash_end - 1, name.span.end};
  if (is(&name, "define")) {
    macro_define(self, line);
  } else if (is(&name, "undef")) {
    Token macro = lexer_next(line);
    if (macro.kind == TOKEN_NAME) macro_set(self, macro.text, NULL);
  } else if (is(&name, "if") || is(&name, "ifdef") || is(&name, "ifndef")) {
    open_conditional(self, &name, hash_end);
  } else if (is(&name, "else") || starts_with(&name, "elif")) {
    if (current_file(self)->open_conditionals) skip_branches(self, false);
  } else if (is(&name, "endif")) {
    close_conditional(self);
  } else if (is(&name, "include") || is(&name, "import") || is(&name, "include_next")) {
    include_obey(self, line, span, is(&name, "include_next"));
  } else if (is(&name, "pragma")) {
    pragma_obey(self, line, span);
  }
  lexer_skip_line(line);
}
