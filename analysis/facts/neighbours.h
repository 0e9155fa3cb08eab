// neighbours.h: a thread's accesses that lie next to each other in memory, across statements and short loops.
#pragma once
#include "analysis/model/model.h"

typedef struct Neighbours Neighbours;
Neighbours *neighbours_create(Model *model);

// An access widened to take in its neighbours.
typedef struct {
  Access access; // its offset is that of the first byte
  uint32_t span; // from there to the last byte
  uint32_t used; // the bytes in the span that the thread touches
} Widened;

// The bytes that the thread touches within a sector's width, or within one element. False if it has no neighbour.
bool neighbours_group(Neighbours *neighbours, const Access *access, Widened *group);
// The width of the one global access that this one and its next neighbours could be; 0 if there is none.
uint32_t neighbours_vector(Neighbours *neighbours, const Access *access, bool *is_aligned);
// The one wider shared access that the compiler makes of this one and its neighbours. False if it does not.
bool neighbours_fuse(Neighbours *neighbours, const Access *access, Widened *fused);
