// reuse.h: how much of the sectors that an access fetches the same warp goes on to use, in its next trips and
// statements.
#pragma once
#include "analysis/facts/sampler.h"

// The bytes that warps touch. Start with the first two fields.
typedef struct {
  Model *model;
  Sampler *sampler;
  Map followed, sectors;
} Footprints;

// The part of its sectors that the access has to pay for: 1 if the warp uses no other byte of them, and 1/8 if it uses
// eight times as many.
double reuse_own_part(Footprints *footprints, const Access *access);
// Whether some thread id, block id or trip moves the offset by less than `bytes`, as far as its formula shows.
bool reuse_has_short_step(const Term *offset, int64_t bytes);
