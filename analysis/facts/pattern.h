// pattern.h: the stride and the alignment of an access, proved for every warp, block and trip.
#pragma once
#include "analysis/model/model.h"
#include "analysis/report/report.h"

typedef struct {
  StrideKind kind;
  const Term *bytes;     // if it is constant or symbolic
  int64_t size_multiple; // it only holds if the sizes are multiples of this; or 0
} LaneStride;

LaneStride pattern_stride(Model *model, const Access *access);
// A power of two that divides every address.
uint32_t pattern_alignment(Model *model, const Access *access);
// The block's first axis that is wider than 1.
int pattern_lane_axis(const Kernel *kernel);
// The lanes of a warp whose next lane is one step further along that axis.
uint64_t pattern_stepping_lanes(const Model *model, uint32_t warp);
