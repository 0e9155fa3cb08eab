#include "grammar/preprocess/preprocessor.h"
#include "grammar/scan/extensions.h"

#include <string.h>

void macro_set(Preprocessor *self, const char *name, Macro *macro) {
  Symbol *symbol = symbol_of(name);
  self->definitions++;
  if (self->in_prelude) symbol->prelude_macro = macro;
  // Sections are read after the user's file, whose macros an assumption may still need.
  if (!self->in_section) symbol->macro = macro;
}

void macro_define(Preprocessor *self, Lexer *line) {
  Token name = lexer_next(line);
  // Projects define __device__ and its kin away for other compilers, sometimes without asking which one this is.
  if (name.kind != TOKEN_NAME || extension_is_compiler_macro(name.text)) return;
  Macro *macro = ARENA_NEW(self->arena, Macro);
  macro->definition = *line;
  macro->conditional = self->file_count && !self->in_prelude ? current_file(self)->conditional : NULL;
  macro->is_function = line->text[line->offset] == '(';
  macro_set(self, name.text, macro);
}

static Map read_parameters(Preprocessor *self, Macro *macro, Lexer *line) {
  Map numbers = {0};
  bool after_name = false;
  lexer_next(line);
  for (Token token = lexer_next(line); token.word != ')' && token.word != WORD_END; token = lexer_next(line)) {
    macro->is_variadic |= token.word == WORD_ELLIPSIS;
    const char *name = token.kind == TOKEN_NAME ? token.text : NULL;
    if (token.word == WORD_ELLIPSIS && !after_name) name = self->symbols->spellings[WORD_VA_ARGS];
    after_name = token.kind == TOKEN_NAME;
    if (!name) continue;
    uint32_t *number = ARENA_NEW(self->arena, uint32_t);
    *number = macro->parameter_count++;
    map_put(self->arena, &numbers, map_key(name), number);
  }
  return numbers;
}

// nvcc obeys the `#pragma` that a macro expands to, as it would `__pragma(...)`.
static void turn_pragma_into_operator(Preprocessor *self, Macro *macro) {
  Token *body = macro->body.items;
  if (macro->body.count < 2 || body[0].word != '#' || body[1].word == WORD_PARAMETER ||
      strcmp(body[1].text, "pragma") != 0)
    return;
  Span span = body[0].span;
  body[0] = symbols_token(self->symbols, WORD_MICROSOFT_PRAGMA, span);
  body[0].kind = TOKEN_NAME;
  body[1] = symbols_token(self->symbols, '(', span);
  VEC_PUSH(self->arena, macro->body, symbols_token(self->symbols, ')', span));
}

void macro_read(Preprocessor *self, Macro *macro) {
  if (macro->is_read) return;
  macro->is_read = true;
  Lexer line = macro->definition;
  Map numbers = macro->is_function ? read_parameters(self, macro, &line) : (Map){0};
  for (Token token = lexer_next(&line); token.word != WORD_END; token = lexer_next(&line)) {
    const uint32_t *number = token.kind == TOKEN_NAME ? map_get(&numbers, map_key(token.text)) : NULL;
    if (number) {
      token.word = WORD_PARAMETER;
      token.span.begin = *number;
    }
    VEC_PUSH(self->arena, macro->body, token);
  }
  turn_pragma_into_operator(self, macro);
}
