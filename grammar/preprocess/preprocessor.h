// preprocessor.h: the state that the parts of the preprocessor share. Private to this folder.
//
// Tokens come from `pending`, a stack of what has been expanded or put back, and from the innermost open file when
// that is empty. A macro's expansion is pushed above a WORD_MACRO_END, and the macro is off until that is popped.
#pragma once
#include "grammar/base/map.h"
#include "grammar/base/text.h"
#include "grammar/limits.h"
#include "grammar/preprocess/preprocess.h"

typedef struct Macro {
  Lexer definition; // just after the name. Most macros are never used, so the rest is read on first use
  bool is_read, is_function, is_variadic, is_expanding;
  uint32_t parameter_count;
  VEC(Token) body;
  const Conditional *conditional; // the innermost one around its definition
} Macro;

typedef struct {
  Lexer lexer;
  uint32_t open_conditionals;
  uint32_t definitions;     // the preprocessor's count when the file was opened
  const char *guard;        // the macro of an #ifndef that may enclose the whole file
  Conditional *conditional; // the innermost that is open, here or around the #include
} OpenFile;

typedef struct {
  const char *name;
  Macro *macro;
} NamedMacro;

typedef struct Section Section;
enum { NAME_STARTS = 16384 };

struct Preprocessor {
  Unit *unit;
  Arena *arena;
  Symbols *symbols;
  const UnitOptions *options;
  bool in_prelude, in_section;
  bool stopped; // by a limit of the whole unit, or cancelled

  TokenBuffer *output;
  uint32_t prefix_tokens, prefix_end; // how many went to another output, and where the root file goes on
  TokenBuffer pending;
  TokenBuffer work; // arguments and expansions in the making, innermost last
  VEC(uint32_t) argument_bounds;
  uint32_t macro_depth, macro_tokens, all_macro_tokens;
  bool macro_overflowed;
  uint32_t counter, definitions;
  Text spelling; // of a token that # or ## is making

  OpenFile files[LIMIT_INCLUDE_DEPTH];
  uint32_t file_count, includes, bytes_read;
  Map seen, once, guards;        // by file
  Map pushed_macros;             // by name
  Map skipped_definitions;       // by name, the Conditional that skipped one
  VEC(NamedMacro) device_macros; // those that the host's pass lacks
  Conditional *testing;          // whose condition is being evaluated
  bool reads_own_version;        // its next number is the value of __CUDA_ARCH__ itself
  bool tested_device;            // that condition names a macro that the host's pass lacks

  VEC(Section *) sections;
  Map section_matches;
  Text used_names;                      // each between two line feeds
  uint8_t used_starts[NAME_STARTS / 8]; // a filter over their first bytes, which rules out most patterns at once
};

static inline Token token_end_of_input(void) { return (Token){.kind = TOKEN_PUNCTUATION, .word = WORD_END}; }
static inline OpenFile *current_file(Preprocessor *self) { return &self->files[self->file_count - 1]; }
static inline Macro *macro_named(const Preprocessor *self, const char *name) {
  return self->in_prelude ? symbol_of(name)->prelude_macro : symbol_of(name)->macro;
}
static inline bool macro_is_defined(const Preprocessor *self, const Token *name) {
  return macro_named(self, name->text) || word_in(name->word, WORD_PRAGMA, WORD_COUNTER);
}

// preprocess.c
// The next token, unexpanded, after obeying any directives.
Token preprocessor_next(Preprocessor *self);
// Expands what `lexer` has left into `output`.
void preprocessor_run(Preprocessor *self, Lexer lexer, TokenBuffer *output);
__attribute__((format(printf, 3, 4))) void preprocessor_problem(Preprocessor *self, Span span, const char *format, ...);
// Stops the preprocessor if the unit as a whole is past a limit, or cancelled.
void preprocessor_check_limits(Preprocessor *self, Span span);
// A lexer over a copy of `text`, which ends with its first line.
Lexer preprocessor_text(Preprocessor *self, const char *text);

// macros.c
// From "NAME body" or "NAME(parameters) body".
void macro_define(Preprocessor *self, Lexer *line);
void macro_set(Preprocessor *self, const char *name, Macro *macro);
void macro_read(Preprocessor *self, Macro *macro);

// expand.c
// The next token as it stands. A WORD_END is not consumed.
Token expand_next_unexpanded(Preprocessor *self);
// The next token that is no macro.
Token expand_next(Preprocessor *self);
// Makes the rest of a directive's line the input, up to a WORD_END that expand_finish_line takes.
void expand_start_line(Preprocessor *self, Lexer *line);
void expand_finish_line(Preprocessor *self, Span span);
// Pushes `work` from `first` on back to the input, and drops it.
void expand_push_work(Preprocessor *self, uint32_t first);

// directives.c
// The current file is just past a `#`.
void directive_obey(Preprocessor *self);
void pragma_obey(Preprocessor *self, Lexer *line, Span span);

// condition.c
// Evaluates the rest of an #if's line.
bool condition_holds(Preprocessor *self, Lexer *line);
// Answers #ifdef.
bool condition_is_defined(Preprocessor *self, const Token *name);

// conditionals.c
// Such as __CUDA_ARCH__. Only the start of `name` is read, so it may be NAME=VALUE.
bool macro_is_only_on_device(const char *name);
// Around each #if, whose `#` is at `offset`.
void conditional_open(Preprocessor *self, uint32_t offset);
void conditional_close(Preprocessor *self);
// What the condition of `testing` holds.
void conditional_note_test(Preprocessor *self, const char *name, bool reads_value);
void conditional_note_number(Preprocessor *self, uint64_t number);
// A macro is expanded, in a condition or in code.
void conditional_note_use(Preprocessor *self, const Macro *macro, const Token *name);
// `line` is just past a `#define` in a branch that is skipped.
void conditional_note_skipped_definition(Preprocessor *self, Lexer *line);
// The current file was skipped from `begin` to where it is now.
void conditional_note_skipped_text(Preprocessor *self, uint32_t begin);

// includes.c
void include_obey(Preprocessor *self, Lexer *line, Span span, bool next);
// Reads a header's name from the input, and tells whether a compiler would find it.
bool include_exists(Preprocessor *self);
// Records the file in the unit. False, with a Problem, if it is not text or is too large.
bool include_admit(Preprocessor *self, const SourceFile *file, Span from);
