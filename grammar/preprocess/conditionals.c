// Keeps track of what each #if tested and skipped, and of where the macros that it chose are used.
#include "grammar/preprocess/preprocessor.h"

#include <string.h>

enum { MOST_LISTED = 16, MOST_TOKENS_OF_HEAD = 1000 };

static bool has_prefix(const char *name, const char *prefix) { return strncmp(name, prefix, strlen(prefix)) == 0; }

bool macro_is_only_on_device(const char *name) {
  return (has_prefix(name, "__CUDA_ARCH_") && !has_prefix(name, "__CUDA_ARCH_LIST")) || has_prefix(name, "__gfx") ||
         has_prefix(name, "__GFX") || has_prefix(name, "__HIP_DEVICE_COMPILE__");
}

// Whether __CUDA_ARCH__ is defined tells the device from the host, and only its value tells targets apart.
static bool tells_targets_apart(const char *name, bool reads_value) {
  if (strcmp(name, "__CUDA_ARCH__") == 0) return reads_value;
  return has_prefix(name, "__AMDGCN_WAVEFRONT_SIZE") || (macro_is_only_on_device(name) && !has_prefix(name, "__HIP"));
}

static void add_name(Preprocessor *self, StringList *names, const char *name) {
  if (names->count < MOST_LISTED) string_list_add(self->arena, names, name);
}

static void add_version(Preprocessor *self, Conditional *conditional, uint32_t version) {
  VEC_EACH (known, conditional->versions) {
    if (*known == version) return;
  }
  if (conditional->versions.count < MOST_LISTED) VEC_PUSH(self->arena, conditional->versions, version);
}

static bool could_differ(const Conditional *conditional) {
  return conditional->undefined_macros.count || conditional->target_macros.count || conditional->differs_on_host;
}

static bool made_a_choice(const Conditional *conditional) {
  return conditional->differs_on_host || (conditional->skips_branch && could_differ(conditional));
}

static void add_influence(Preprocessor *self, Span span, const Conditional *conditional) {
  InfluenceList *list = map_get(&self->unit->influences, map_key(span.file));
  if (!list)
    map_put(self->arena, &self->unit->influences, map_key(span.file), list = ARENA_NEW(self->arena, InfluenceList));
  bool is_repeated =
      list->count && VEC_LAST(*list).conditional == conditional && VEC_LAST(*list).span.begin == span.begin;
  if (!is_repeated) VEC_PUSH(self->arena, *list, (Influence){span, conditional});
}

void conditional_open(Preprocessor *self, uint32_t offset) {
  OpenFile *file = current_file(self);
  Conditional *conditional = ARENA_NEW(self->arena, Conditional);
  *conditional = (Conditional){.span = {file->lexer.file, offset, file->lexer.file->size}, .outer = file->conditional};
  file->conditional = conditional;
}

void conditional_close(Preprocessor *self) {
  OpenFile *file = current_file(self);
  Conditional *conditional = file->conditional;
  conditional->span.end = file->lexer.offset;
  file->conditional = (Conditional *)conditional->outer;
  if (!could_differ(conditional) || self->in_prelude) return;
  VEC_PUSH(self->arena, self->unit->conditionals, conditional);
  add_influence(self, conditional->span, conditional);
}

static void inherit(Preprocessor *self, Conditional *heir, const Conditional *cause) {
  if (heir == cause) return;
  VEC_EACH (name, cause->undefined_macros) add_name(self, &heir->undefined_macros, *name);
  VEC_EACH (name, cause->target_macros) add_name(self, &heir->target_macros, *name);
  VEC_EACH (version, cause->versions) add_version(self, heir, *version);
  heir->differs_on_host |= cause->differs_on_host;
}

void conditional_note_test(Preprocessor *self, const char *name, bool reads_value) {
  Conditional *testing = self->testing;
  if (!testing) return;
  const Macro *macro = macro_named(self, name);
  const Conditional *cause = macro ? macro->conditional : map_get(&self->skipped_definitions, map_key(name));
  if (name[0] == '_') {
    self->tested_device |= macro && macro_is_only_on_device(name);
    self->reads_own_version = macro && reads_value && macro_is_only_on_device(name);
    if (tells_targets_apart(name, reads_value)) add_name(self, &testing->target_macros, name);
  } else if (!macro) {
    // A reserved name tells compilers and systems apart, and is no choice of the user's.
    add_name(self, &testing->undefined_macros, name);
  }
  // #ifndef FAST, #define FAST 0, #endif
  bool is_default = cause && reads_value && cause->undefined_macros.count && cause->undefined_macros.items[0] == name;
  if (is_default) add_name(self, &testing->undefined_macros, name);
  for (; cause; cause = cause->outer) {
    if (made_a_choice(cause)) inherit(self, testing, cause);
  }
}

void conditional_note_number(Preprocessor *self, uint64_t number) {
  enum { LEAST_VERSION = 100, GREATEST_VERSION = 9999 };
  if (self->testing && !self->reads_own_version && number >= LEAST_VERSION && number <= GREATEST_VERSION)
    add_version(self, self->testing, (uint32_t)number);
  self->reads_own_version = false;
}

void conditional_note_use(Preprocessor *self, const Macro *macro, const Token *name) {
  if (self->testing) {
    conditional_note_test(self, name->text, true);
    return;
  }
  for (const Conditional *cause = macro->conditional; cause; cause = cause->outer) {
    if (made_a_choice(cause)) add_influence(self, name->span, cause);
  }
}

void conditional_note_skipped_definition(Preprocessor *self, Lexer *line) {
  const Conditional *conditional = current_file(self)->conditional;
  if (!could_differ(conditional)) return;
  Token name = lexer_next(line);
  if (name.kind == TOKEN_NAME) map_put(self->arena, &self->skipped_definitions, map_key(name.text), conditional);
}

// `head` is just past a __global__. The kernel's name is the first before a parenthesis that is not reserved.
static void add_skipped_kernel(Preprocessor *self, Conditional *conditional, Lexer head) {
  Token name = {0}, previous = {0};
  for (uint32_t i = 0, depth = 0; i < MOST_TOKENS_OF_HEAD; i++) {
    Token token = lexer_next(&head);
    if (token.word == WORD_END || token.word == ';') return;
    if (token.word == '{' && name.text)
      VEC_PUSH(self->arena, conditional->skipped_kernels, (SkippedKernel){name.text, name.span});
    if (token.word == '{') return;
    bool is_name = previous.text && token_is_identifier(&previous) && !has_prefix(previous.text, "__");
    if ((token.word == '(' || token.word == '<') && depth == 0 && is_name && !name.text) name = previous;
    depth += (uint32_t)((token.word == '(') - (token.word == ')'));
    previous = token;
  }
}

static bool holds_text(Span span, const char *text) {
  return memmem(span.file->text + span.begin, span.end - span.begin, text, strlen(text));
}

void conditional_note_skipped_text(Preprocessor *self, uint32_t begin) {
  Conditional *conditional = current_file(self)->conditional;
  Lexer text = current_file(self)->lexer;
  Span skipped = {text.file, begin, text.offset};
  conditional->skips_branch = true;
  if (conditional->differs_on_host)
    conditional->skips_launch |= holds_text(skipped, "<<<") || holds_text(skipped, "Launch");
  if (!could_differ(conditional) || !holds_text(skipped, "__global__")) return;
  text = (Lexer){text.symbols, text.file, text.text, .offset = skipped.begin, .end = skipped.end};
  for (Token token = lexer_next(&text); token.word != WORD_END; token = lexer_next(&text)) {
    if (token.word == '#' && token.flags & TOKEN_STARTS_LINE) lexer_skip_line(&text);
    if (token.kind == TOKEN_NAME && strcmp(token.text, "__global__") == 0) add_skipped_kernel(self, conditional, text);
  }
}
