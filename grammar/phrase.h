// phrase.h: the syntax tree of a whole Python or Rust file, in the node names of tree-sitter's grammars.
// The file is cut between its top-level definitions, so a half-typed one costs only itself, and with a cache an edit
// reparses only the one that it changed. Comments are left out.
// Memory:    phrases live in the reader's arena, and borrow their file.
// Threads:   one at a time per reader.
// Bad input: never fails. What does not parse, passes a limit or is cancelled becomes a broken "ERROR" phrase.
#pragma once
#include "grammar/unit.h"

// Trees are at most UNIT_MAX_DEPTH deep.
typedef struct Phrase {
  const char *kind;  // "binary_operator", "(", "ERROR"
  const char *field; // its field in the parent: "left"; NULL if none
  const char *text;  // of a phrase without children, terminated; "" for any other
  Span span;
  bool named;  // false for punctuation and keywords
  bool broken; // it is, or holds, an error or a missing token
  const struct Phrase *child, *next, *parent;
} Phrase;

typedef struct {
  Arena *arena;
  Dialect dialect;              // DIALECT_PYTHON or DIALECT_RUST, whatever the files' suffixes
  ParseCache *cache;            // may be NULL
  const atomic_bool *cancelled; // may be NULL
  VEC(Problem) problems;        // the limits that were passed
  SharedTrees *shared_trees;    // without a cache, for files that other runs read too; may be NULL
} PhraseReader;

// Its children are the file's top-level statements or items.
const Phrase *phrase_read_file(PhraseReader *reader, const SourceFile *file);
// Statements that the grammar left unparsed, such as the inside of a Rust macro's brackets, or that the user wrote
// outside the source. They are the named children of the result; in Rust the last may be a bare expression.
const Phrase *phrase_read_statements(PhraseReader *reader, Span text);

// All of these accept NULL.
bool phrase_is(const Phrase *phrase, const char *kind);
bool phrase_says(const Phrase *phrase, const char *text);
const Phrase *phrase_field(const Phrase *phrase, const char *field); // the first such child, or NULL
const Phrase *phrase_child(const Phrase *phrase, const char *kind);  // likewise; punctuation and keywords too
const Phrase *phrase_first(const Phrase *phrase);                    // named child
const Phrase *phrase_next(const Phrase *phrase);                     // named sibling
uint32_t phrase_count(const Phrase *phrase);                         // of named children
// Where the first error in a broken phrase is.
Span phrase_error(const Phrase *phrase);

// Points `item` at each named child in turn.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is a declarator
#define PHRASE_EACH(item, phrase) for (const Phrase *item = phrase_first(phrase); item; item = phrase_next(item))
