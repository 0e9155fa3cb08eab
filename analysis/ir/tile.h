// tile.h: what the compiler of a tile language makes of one access.
// Such a kernel is lowered to one access for each element, in loops. Every coordinate and loop bound there is an
// OP_STAND_IN: costs see the compiler's layout, with one trip for each vector, and proofs see a plain one that covers
// each element once. Where the tiles' lengths are not known, each element has a thread of its own instead.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>
#include <stdint.h>

// Triton's limit on a tile, and so on each axis of a block with a thread for each element. Along z it has twice that.
enum { MAX_TILE_ELEMENTS = 1 << 20 };

// Position p along it belongs to thread p / run % threads * thread_step, plus what the other axes add.
typedef struct {
  uint32_t size, run, threads, thread_step; // no threads if the copy engine moves the tile
  bool has_stride;
  int64_t stride;          // in bytes, unless there is a text
  const char *stride_text; // "4*n", or NULL
} TileAxis;
typedef VEC(TileAxis) TileAxes;
TileAxes tile_axes_copy(Arena *arena, TileAxes axes);

typedef struct {
  uint32_t vector_bytes;   // that a thread moves with one instruction
  uint32_t unmasked_bytes; // what that would be without the mask
  uint32_t vectors;        // in a thread's run of neighbouring elements
  const char *layout;      // the tile, its lanes and what limits the vector, for the user; NULL for a scalar
  const char *assumption;  // about the elements' type, or NULL
  const char *neutral;     // what a load should give where it is masked off, as source; NULL unless that is plain
  bool is_guessed;         // a stride that is not known would change the layout if it were 1
  TileAxes axes;
} TileAccess;
