#include "grammar/lexer/symbols.h"

#include "grammar/base/map.h"

#include <ctype.h>
#include <string.h>

enum { FIRST_CAPACITY = 4096 };

static uint32_t hash_spelling(const char *text, size_t length) {
  uint64_t hash = length, word = 0;
  if (length < sizeof word) {
    for (size_t i = 0; i < length; i++) word = word << 8 | (unsigned char)text[i];
    return (uint32_t)(hash_step(hash_step(hash, word), 0) >> 32);
  }
  // The last word overlaps the one before it.
  for (size_t at = 0; at < length; at += sizeof word) {
    memcpy(&word, text + (at + sizeof word < length ? at : length - sizeof word), sizeof word);
    hash = hash_step(hash, word);
  }
  return (uint32_t)(hash_step(hash, 0) >> 32);
}

static Symbol **probe(const Symbols *symbols, const char *text, size_t length, uint32_t hash) {
  uint32_t mask = symbols->capacity - 1;
  for (uint32_t i = hash & mask;; i = (i + 1) & mask) {
    const Symbol *symbol = symbols->slots[i];
    if (!symbol || (symbol->hash == hash && symbol->length == length && memcmp(symbol->text, text, length) == 0))
      return &symbols->slots[i];
  }
}

static void grow(Symbols *symbols) {
  Symbol **old = symbols->slots;
  uint32_t old_capacity = symbols->capacity;
  symbols->capacity *= 4;
  symbols->slots = ARENA_ARRAY(symbols->home, Symbol *, symbols->capacity);
  for (uint32_t i = 0; i < old_capacity; i++) {
    if (old[i]) *probe(symbols, old[i]->text, old[i]->length, old[i]->hash) = old[i];
  }
}

Symbol *symbols_find(const Symbols *symbols, const char *text, size_t length) {
  return *probe(symbols, text, length, hash_spelling(text, length));
}

Symbol *symbols_intern(Symbols *symbols, const char *text, size_t length) {
  uint32_t hash = hash_spelling(text, length);
  Symbol **slot = probe(symbols, text, length, hash);
  if (*slot) return *slot;
  Symbol *symbol = arena_alloc(symbols->home, 1, sizeof(Symbol) + length + 1);
  symbol->length = (uint32_t)length;
  symbol->hash = hash;
  memcpy(symbol->text, text, length);
  *slot = symbol;
  if (++symbols->count * 2 > symbols->capacity) grow(symbols);
  return symbol;
}

static void add_word(Symbols *symbols, uint32_t word, const char *spelling) {
  Symbol *symbol = symbols_intern(symbols, spelling, strlen(spelling));
  symbol->word = (uint16_t)word;
  symbols->spellings[word] = symbol->text;
}

void symbols_init(Symbols *symbols, Arena *arena) {
#define WORD_SPELLING(name, spelling) spelling,
  static const char *const spellings[] = {WORDS_OF_PUNCTUATION(WORD_SPELLING) WORDS_OF_KEYWORDS(WORD_SPELLING)
                                              WORDS_OF_CONTEXT(WORD_SPELLING) WORDS_OF_MARKERS(WORD_SPELLING)};
  *symbols = (Symbols){.home = arena, .arena = arena, .capacity = FIRST_CAPACITY};
  symbols->slots = ARENA_ARRAY(arena, Symbol *, FIRST_CAPACITY);
  for (uint32_t i = 0; i < COUNT_OF(spellings); i++) add_word(symbols, WORD_LAST_CHARACTER + 1 + i, spellings[i]);
  for (const char *character = "!\"#%&'()*+,-./:;<=>?@[\\]^`{|}~"; *character; character++)
    add_word(symbols, (unsigned char)*character, (const char[]){*character, '\0'});
}

void symbols_declare(Symbols *symbols, const char *name, const Declaration *declaration) {
  Symbol *symbol = symbol_of(name);
  if (!symbol->declarations) symbol->declarations = ARENA_NEW(symbols->arena, DeclarationList);
  // The prefix's list is kept for the next unit.
  if (!declaration->is_in_prefix && symbol->declarations->count && VEC_LAST(*symbol->declarations)->is_in_prefix) {
    symbol->declarations = arena_copy(symbols->arena, symbol->declarations, 1, sizeof *symbol->declarations);
    VEC_DETACH(symbols->arena, *symbol->declarations);
  }
  if (!symbol->declarations->count || VEC_LAST(*symbol->declarations) != declaration)
    VEC_PUSH(symbols->arena, *symbol->declarations, declaration);
}

Token symbols_token(const Symbols *symbols, uint32_t word, Span span) {
  const char *text = symbols->spellings[word];
  TokenKind kind = isalpha((unsigned char)*text) ? TOKEN_NAME : TOKEN_PUNCTUATION;
  return (Token){.text = text, .span = span, .kind = kind, .word = (uint16_t)word};
}

typedef struct Meaning {
  Symbol *symbol;
  struct Macro *macro, *prelude_macro;
  DeclarationList *declarations;
  uint8_t roles, inner_roles;
  bool used;
} Meaning;

static bool has_meaning(const Symbol *symbol, MeaningKind kind) {
  if (kind == MEANING_PREPROCESSED) return symbol->macro || symbol->prelude_macro || symbol->used;
  return symbol->declarations || symbol->roles || symbol->inner_roles;
}

MeaningList symbols_save(const Symbols *symbols, MeaningKind kind) {
  MeaningList meanings = {0};
  for (uint32_t i = 0; i < symbols->capacity; i++) {
    Symbol *it = symbols->slots[i];
    if (it && has_meaning(it, kind))
      VEC_PUSH(symbols->home, meanings,
               (Meaning){it, it->macro, it->prelude_macro, it->declarations, it->roles, it->inner_roles, it->used});
  }
  return meanings;
}

static void mean_in_preprocessor(Symbol *symbol, const Meaning *meaning) {
  symbol->macro = meaning->macro;
  symbol->prelude_macro = meaning->prelude_macro;
  symbol->used = meaning->used;
}

static void mean_in_declarations(Symbol *symbol, const Meaning *meaning) {
  symbol->declarations = meaning->declarations;
  symbol->roles = meaning->roles;
  symbol->inner_roles = meaning->inner_roles;
}

void symbols_restore(Symbols *symbols, MeaningList preprocessed, MeaningList declared) {
  for (uint32_t i = 0; i < symbols->capacity; i++) {
    if (!symbols->slots[i]) continue;
    mean_in_preprocessor(symbols->slots[i], &(Meaning){0});
    mean_in_declarations(symbols->slots[i], &(Meaning){0});
  }
  VEC_EACH (meaning, preprocessed) mean_in_preprocessor(meaning->symbol, meaning);
  VEC_EACH (meaning, declared) mean_in_declarations(meaning->symbol, meaning);
}
