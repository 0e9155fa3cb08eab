// tile.h: what the compiler of a tile language makes of one access.
// Such a kernel is lowered to one access for each element, in loops. Every coordinate and loop bound there is an
// OP_STAND_IN: costs see the compiler's layout, with one trip for each vector, and proofs see a plain one that covers
// each element once.
#pragma once
#include <stdbool.h>
#include <stdint.h>

typedef struct {
  uint32_t vector_bytes;   // that a thread moves with one instruction
  uint32_t unmasked_bytes; // what that would be without the mask
  uint32_t vectors;        // in a thread's run of neighbouring elements
  const char *layout;      // the tile, its lanes and what limits the vector, for the user; NULL for a scalar
  const char *assumption;  // about the elements' type, or NULL
  const char *neutral;     // what a load should give where it is masked off, as source; NULL unless that is plain
  bool is_guessed;         // a stride that is not known would change the layout if it were 1
} TileAccess;
