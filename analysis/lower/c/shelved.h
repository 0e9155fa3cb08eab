// shelved.h: an entry of a Shelf.
#pragma once
#include "analysis/lower/build/program.h"

typedef struct Shelved {
  uint64_t key;
  Prefix *prefix;
  struct Lowerer *lowerer; // with an arena of its own; may be NULL. See reusing.c
  struct Shelved *next;
} Shelved;

// Gives the options the prefix of the entry for them, which may be new. NULL without a shelf.
Shelved *borrow_prefix(Loans *loans, const SourceFile *root, UnitOptions *options);
void shelved_drop_lowerer(Shelved *shelved);
