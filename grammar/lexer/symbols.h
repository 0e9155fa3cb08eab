// symbols.h: interned spellings. Each one's text follows a record of what is known about it, so that no later pass
// needs a hash table to ask.
#pragma once
#include "grammar/lexer/words.h"

// What declarations make of a name. Several may hold at once.
enum { ROLE_TYPE = 1, ROLE_VALUE = 2, ROLE_TEMPLATE = 4, ROLE_NAMESPACE = 8, ROLE_CONCEPT = 16 };

typedef struct Symbol {
  struct Macro *macro;         // as the user's files see it
  struct Macro *prelude_macro; // as the prelude sees it
  DeclarationList *declarations;
  uint32_t length, hash;
  uint16_t word;
  uint8_t roles;       // at namespace scope
  uint8_t inner_roles; // inside any class or function
  uint8_t local_roles; // inside the declaration that is being parsed
  uint8_t extension;   // its row in the table of scan/extensions.c, counted from 1
  bool used;           // the preprocessor's output holds it
  char text[];
} Symbol;

typedef struct {
  Arena *home;  // of the symbols themselves
  Arena *arena; // for what is made of them, which may not last as long
  Symbol **slots;
  uint32_t count, capacity;
  // Block comments nest, and a backslash does not continue a line's. Every lexer of a unit shares it.
  bool has_wgsl_comments;
  const char *spellings[WORD_SPELLED_COUNT];
} Symbols;

void symbols_init(Symbols *symbols, Arena *arena);
Symbol *symbols_intern(Symbols *symbols, const char *text, size_t length);
// NULL if nothing has interned it.
Symbol *symbols_find(const Symbols *symbols, const char *text, size_t length);
// Lists the declaration under one of its names, for unit_find.
void symbols_declare(Symbols *symbols, const char *name, const Declaration *declaration);
Token symbols_token(const Symbols *symbols, uint32_t word, Span span);

// What the symbols meant at one time: as macros and used names, or as declared ones.
typedef enum { MEANING_PREPROCESSED, MEANING_DECLARED } MeaningKind;
typedef VEC(struct Meaning) MeaningList;
MeaningList symbols_save(const Symbols *symbols, MeaningKind kind);
// Symbols that have been interned since then stay, and mean nothing.
void symbols_restore(Symbols *symbols, MeaningList preprocessed, MeaningList declared);

// `text` must be interned.
static inline Symbol *symbol_of(const char *text) { return (Symbol *)(text - offsetof(Symbol, text)); }
