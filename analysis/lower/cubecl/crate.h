// crate.h: the Rust items that one file can reach: its own, the prelude's and those of the workspace's other files.
// No module tree is built. A name is looked for in the scopes around its use, then where its path or `use` points.
// Bad input: never fails; what is not found, or is ambiguous, is NULL.
#pragma once
#include "analysis/lower/build/program.h"
#include "analysis/lower/build/steps.h"
#include "grammar/base/map.h"
#include "grammar/phrase.h"

typedef VEC(const Phrase *) PhraseList;

typedef struct {
  Arena *arena;
  const LowerOptions *options;
  Program *program;
  PhraseReader reader;
  const SourceFile *root, *prelude;
  bool is_library; // the file is part of CubeCL, whose own definitions give way to the prelude's
  PhraseList kernels;
  PhraseList launches; // the paths that end in `::launch` or `::launch_unchecked`
  Map loaded;          // by file
  Map lists;           // of phrases, by a scope, a file or one of the tags below, and a name
  Map imports, searches;
  Map instances;   // of kernels, by a hash of all that was built into them
  Map attributes;  // the first of those before a phrase
  Map expansions;  // by the file that holds one
  Map invocations; // a macro's expansion by its brackets, its arguments by the opening one, and its use by either
  uint32_t expanded_bytes;
  char by_type, by_trait, by_callee; // tags
} Crate;

typedef enum { ITEM_VALUE, ITEM_TYPE, ITEM_MACRO } ItemKind;

static inline uint64_t crate_key(const void *scope, const char *name) {
  return hash_bytes(map_key(scope), name, strlen(name));
}

// index.c
void crate_load(Crate *crate, const SourceFile *file);
// The items of a scope or a file; the impl blocks of a type or a trait; the functions that call a name.
PhraseList crate_list(const Crate *crate, const void *scope, const char *name);
// The phrase around this one, through macro expansions.
const Phrase *crate_outer(const Crate *crate, const Phrase *phrase);
// The nearest phrase of this kind around this one.
const Phrase *crate_enclosing(const Crate *crate, const Phrase *phrase, const char *kind);
// The attribute of this name on an item, a parameter or a field.
const Phrase *crate_attribute(const Crate *crate, const Phrase *owner, const char *name);
// The statements inside a macro's brackets.
const Phrase *crate_arguments(Crate *crate, const Phrase *invocation);
// The last name of a path or a type; "[]" for an array, "()" for a tuple, and "" for anything else.
const char *rust_name(const Phrase *phrase);
// Whether a token under `phrase` is this word.
bool rust_mentions(const Phrase *phrase, const char *word);

// What a `use` makes a name stand for.
typedef struct {
  const char *name, *path;
} Import;

// lookup.c
// The item that a name or a path means. `accepts` picks among the workspace's files by their text; it may be NULL.
const Phrase *crate_find(Crate *crate, const Phrase *path, ItemKind wanted, bool (*accepts)(const SourceFile *file));
// The same for a name that is not written at `place`.
const Phrase *crate_find_name(Crate *crate, const Phrase *place, const char *name, ItemKind wanted);
// Loads the workspace's files that may hold an impl block of this type or trait.
void crate_load_implementations(Crate *crate, const char *name);
// Loads the few files that define a function of this name.
void crate_load_functions(Crate *crate, const char *name);
// Loads the files that launch a kernel of this name.
void crate_load_launchers(Crate *crate, const char *name);

// macros.c
// The statements that a use of a `macro_rules!` stands for; NULL if no rule matches or a limit is passed.
const Phrase *macro_expand(Crate *crate, const Phrase *invocation, const Phrase *definition);
// What is in a macro's brackets, read between two other texts, as `vec![a, b]` is `[a, b]`. `comma` replaces the first.
const Phrase *macro_wrap(Crate *crate, const Phrase *invocation, const char *before, const char *comma,
                         const char *after);
// Where the user wrote what may have come out of a macro.
Span crate_span(const Crate *crate, Span span);
