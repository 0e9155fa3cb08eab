#include "analysis/ir/tile.h"

TileAxes tile_axes_copy(Arena *arena, TileAxes axes) {
  TileAxes copy = {0};
  VEC_EACH (axis, axes) {
    VEC_PUSH(arena, copy, *axis);
    if (axis->stride_text) VEC_LAST(copy).stride_text = arena_strdup(arena, axis->stride_text);
  }
  return copy;
}
