#include "analysis/ir/positions.h"

const PositionNames default_position_names = {{"threadIdx.x", "threadIdx.y", "threadIdx.z"},
                                              {"blockIdx.x", "blockIdx.y", "blockIdx.z"},
                                              {"gridDim.x", "gridDim.y", "gridDim.z"}};
