// layouts.h: the edits that give a shared array another layout. They are in no order, and none changes the number of
// lines. Private to fix/.
#pragma once
#include "server/fix/array.h"

// The last subscript is XORed with `key / divisor % modulus * chunk`, where the key is the row, or a flat array's own
// index.
typedef struct {
  uint32_t divisor, modulus, chunk;
} Swizzle;

EditList layout_padded(Arena *arena, const SharedArray *array, uint32_t elements);
// A flat array gets `elements` unused ones after every `period`.
EditList layout_spread(Arena *arena, const SharedArray *array, uint32_t period, uint32_t elements);
// An extent that is no plain number gets a static_assert, since another build may give it another value.
EditList layout_swizzled(Arena *arena, const SharedArray *array, Swizzle swizzle);
bool layout_has_plain_extent(const SharedArray *array);

// These only put questions to the analysis.
// The array grows unless its last extent is a multiple of `factor`.
EditList layout_with_remainder(Arena *arena, const SharedArray *array, uint32_t factor);
// Every other extent is 1, so a subscript along `axis` that leaves its extent is out of bounds.
EditList layout_with_one_axis(Arena *arena, const SharedArray *array, uint32_t axis);
// As the last axis alone, but of one chunk, so an access that leaves its chunk is out of bounds.
EditList layout_with_one_chunk(Arena *arena, const SharedArray *array);
