// array.h: a shared array whose layout is free to change, since nothing but full subscripts can reach it,
// in its own function or in helpers that serve it alone.
// Private to fix/.
#pragma once
#include "server/fix/tokens.h"
#include "server/fix/trial.h"

// The name with its brackets: the declarator or a use.
typedef struct {
  const Token *name;
  VEC(TokenRange) subscripts;
} Mention;

typedef struct {
  Mention declarator;
  VEC(Mention) uses; // in the order of the text
  MacroList macros;  // of every file that was read with it, and the functions of its own
} SharedArray;

// The array of this access. Returns why its layout must stay as it is, or NULL.
const char *array_find(const Original *base, const AccessReport *access, SharedArray *array);
