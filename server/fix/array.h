// array.h: a shared array that is only ever named with all its subscripts, in its own function or in helpers that serve
// it alone, and whose every use the analysis has seen. A use may take its element's address. Private to fix/.
#pragma once
#include "server/fix/trial.h"
#include "server/fix/written.h"

// The name with its brackets: the declarator or a use.
typedef struct {
  const Token *name;
  VEC(TokenRange) subscripts;
  bool is_pointer; // its address is taken, for an access that is written elsewhere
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
  VEC(TokenRange) pointer_code; // the statements that make or use such addresses
} SharedArray;

static inline const AccessReport *array_access(const SharedArray *array) { return array->reaches.items->access; }
// In elements: the widest access through a pointer, which a layout must keep in one piece. 1 if there is none.
uint32_t array_chunk(const SharedArray *array);

// Fills in the declarator and the uses. Returns why the layout must stay as it is, or NULL.
const char *array_read(const Original *base, SharedArray *array);
// "line 12 WHAT", or "line 12 of other.h WHAT".
const char *on_line(const Original *base, Span span, const char *what);
