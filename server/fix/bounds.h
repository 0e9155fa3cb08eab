// bounds.h: the proof that a new layout keeps every result. Padding and swizzles map distinct subscripts to distinct
// elements, as the old layout does only while no subscript leaves its extent: `tile[0][40]` is `tile[1][8]` until the
// rows are padded. Private to fix/.
#pragma once
#include "server/fix/array.h"

typedef struct {
  const SharedArray *array;
  uint32_t axis;
  bool by_chunk;     // rather, that no access leaves the chunk that its subscripts name
  const char *doubt; // the answer: why the subscripts along that axis are not proved to stay inside it, or NULL
} BoundsQuery;

typedef VEC(BoundsQuery) BoundsQueries;

// The arrays must differ. It takes a few analyses, however many there are.
void bounds_prove(const Original *base, BoundsQueries queries);
