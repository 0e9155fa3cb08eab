#include "grammar/preprocess/sections.h"

#include <string.h>

struct Section {
  Lexer body;
  const char *patterns, *patterns_end;
  bool for_each, is_read;
  uint32_t position;           // among the tokens of the rest of the prelude
  size_t searched;             // how much of the used names
  VEC(const Symbol *) matches; // that it has not been read for
  TokenBuffer tokens;
};

void section_defer(Preprocessor *self, Lexer *line) {
  static const char terminator[] = "#pragma lanewise end";
  const char *text = line->text;
  Section *section = ARENA_NEW(self->arena, Section);
  section->for_each = lexer_peek(line) == 'e';
  lexer_next(line);
  section->patterns = text + line->offset;
  lexer_skip_line(line);
  section->patterns_end = text + line->offset;
  const char *end = strstr(section->patterns_end, terminator);
  section->body = *line;
  section->body.end = line->offset = end ? (uint32_t)(end - text) : line->end;
  section->position = self->output->count;
  VEC_PUSH(self->arena, self->sections, section);
}

// The filter holds each name's first 4 and first 8 bytes.
enum { SHORT_START = 4, LONG_START = 8 };

static uint32_t start_bit(const char *text, size_t length) {
  return (uint32_t)(hash_bytes(0, text, length) % NAME_STARTS);
}

void sections_note_name(Preprocessor *self, Symbol *name) {
  name->used = true;
  text_append(&self->used_names, name->text, name->length);
  text_append(&self->used_names, "\n", 1);
  for (size_t length = SHORT_START; length <= LONG_START && length <= name->length; length *= 2) {
    uint32_t bit = start_bit(name->text, length);
    self->used_starts[bit / 8] |= 1U << bit % 8;
  }
}

static bool may_start_a_name(const Preprocessor *self, const char *prefix, size_t length) {
  if (length < SHORT_START) return true;
  uint32_t bit = start_bit(prefix, length < LONG_START ? SHORT_START : LONG_START);
  return self->used_starts[bit / 8] >> bit % 8 & 1;
}

static void define(Preprocessor *self, const char *name, const char *value, size_t length) {
  Lexer line = preprocessor_text(self, arena_printf(self->arena, "%s %.*s", name, (int)length, value));
  macro_define(self, &line);
}

static void read_for(Preprocessor *self, Section *section, const Symbol *name) {
  if (section->for_each) {
    const char *digits = strpbrk(name->text, "123456789"), *underscore = strchr(name->text, '_');
    const char *width = digits ? digits : "1", *type = underscore ? underscore + 1 : "";
    define(self, "LANEWISE_NAME", name->text, name->length);
    define(self, "LANEWISE_WIDTH", width, strspn(width, "0123456789"));
    define(self, "LANEWISE_TYPE", type, strcspn(type, "_"));
    define(self, "LANEWISE_HAS_SUFFIX", strchr(type, '_') ? "1" : "0", 1);
  } else if (section->is_read) {
    return;
  }
  section->is_read = true;
  preprocessor_run(self, section->body, &section->tokens);
}

static void add_match(Preprocessor *self, Section *section, const Symbol *name) {
  // An `each` section asks again in every round, and may match one name by two patterns.
  uint64_t key = hash_mix(hash_mix(0, map_key(section)), map_key(name));
  if (map_get(&self->section_matches, key)) return;
  map_put(self->arena, &self->section_matches, key, name);
  VEC_PUSH(self->arena, section->matches, name);
}

static void match_wildcard(Preprocessor *self, Section *section, const char *pattern, size_t length) {
  bool open_start = pattern[0] == '*', open_end = pattern[length - 1] == '*';
  if (!open_start && !may_start_a_name(self, pattern, length - 1)) return;
  Text *needle = &self->spelling;
  needle->length = 0;
  text_add(needle, open_start ? "" : "\n");
  text_append(needle, pattern + open_start, length - open_start - open_end);
  text_add(needle, open_end ? "" : "\n");
  const char *at = self->used_names.bytes + section->searched;
  while ((at = strstr(at, needle->bytes))) {
    const char *begin = at + !open_start;
    while (begin[-1] != '\n') begin--;
    at = strchr(begin, '\n');
    add_match(self, section, symbols_find(self->symbols, begin, (size_t)(at - begin)));
    if (!section->for_each) return;
  }
}

static void find_matches(Preprocessor *self, Section *section) {
  static const char separators[] = " \\\r\n";
  if (section->searched + 1 == self->used_names.length || (section->is_read && !section->for_each)) return;
  const char *pattern = section->patterns;
  while ((pattern += strspn(pattern, separators)) < section->patterns_end &&
         (section->for_each || !section->matches.count)) {
    size_t length = strcspn(pattern, separators);
    if (pattern[0] == '*' || pattern[length - 1] == '*') {
      match_wildcard(self, section, pattern, length);
    } else {
      const Symbol *name = symbols_find(self->symbols, pattern, length);
      if (name && name->used) add_match(self, section, name);
    }
    pattern += length;
  }
  section->searched = self->used_names.length - 1;
}

uint64_t sections_match(Preprocessor *self) {
  uint64_t hash = 0;
  VEC_EACH (each, self->sections) {
    Section *section = *each;
    find_matches(self, section);
    hash = hash_mix(hash, section->matches.count);
    VEC_EACH (name, section->matches) hash = section->for_each ? hash_mix(hash, map_key(*name)) : hash;
  }
  return hash;
}

static bool read_round(Preprocessor *self) {
  size_t names_before = self->used_names.length;
  // Backwards, because a section builds on those before it.
  for (uint32_t i = self->sections.count; i-- > 0;) {
    Section *section = self->sections.items[i];
    find_matches(self, section);
    VEC_EACH (name, section->matches) read_for(self, section, *name);
    section->matches.count = 0;
  }
  return self->used_names.length > names_before;
}

static void append(TokenBuffer *to, const TokenBuffer *from, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) token_buffer_push(to, from->items[i]);
}

void sections_read(Preprocessor *self, TokenBuffer *prelude) {
  while (read_round(self)) continue;
  TokenBuffer merged = {0};
  uint32_t position = 0;
  VEC_EACH (section, self->sections) {
    append(&merged, prelude, position, (*section)->position);
    position = (*section)->position;
    append(&merged, &(*section)->tokens, 0, (*section)->tokens.count);
    token_buffer_release(&(*section)->tokens);
  }
  append(&merged, prelude, position, prelude->count);
  token_buffer_release(prelude);
  *prelude = merged;
}
