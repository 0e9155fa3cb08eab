// launch_fault.h: why a launch cannot start, or cannot work.
#pragma once
#include "analysis/ir/flatten.h"

typedef enum {
  LAUNCH_IS_FINE,
  LAUNCH_TOO_MANY_THREADS,
  LAUNCH_BLOCK_TOO_DEEP,
  LAUNCH_PAST_BOUNDS,  // of the kernel's own
  LAUNCH_CONTRADICTED, // by an assertion of the kernel
  LAUNCH_GRID_TOO_LONG,
  LAUNCH_CLUSTER_TOO_LARGE,
  LAUNCH_PARTIAL_CLUSTER, // the amount is the grid's extent, and the limit the cluster's
  LAUNCH_TOO_MUCH_SHARED,
  LAUNCH_LACKS_OPT_IN,
} LaunchFaultKind;

typedef struct {
  LaunchFaultKind kind;
  int64_t amount, limit;
  int axis;             // of the grid
  const Growth *growth; // NULL if the source gives the amount
  Span assertion;
} LaunchFault;
