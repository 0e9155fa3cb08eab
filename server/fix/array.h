// array.h: a shared array that nothing but full subscripts can reach, in its own function or in helpers that serve it
// alone, and whose every use the analysis has seen. Private to fix/.
#pragma once
#include "server/fix/trial.h"
#include "server/fix/written.h"

// The name with its brackets: the declarator or a use.
typedef struct {
  const Token *name;
  VEC(TokenRange) subscripts;
} Mention;

// An access to the array.
typedef struct {
  const CheckedKernel *kernel;
  const AccessReport *access;
} Reach;

typedef struct {
  Written *written;
  VEC(Reach) reaches; // in the original's proofs, kernel by kernel
  Mention declarator;
  VEC(Mention) uses;
} SharedArray;

// Fills in the declarator and the uses. Returns why the layout must stay as it is, or NULL.
const char *array_read(const Original *base, SharedArray *array);
// "line 12 WHAT", or "line 12 of other.h WHAT".
const char *on_line(const Original *base, Span span, const char *what);
