// launch_order.h: which launches of a kernel go first, in case the limit on its work cuts the rest.
#pragma once
#include "analysis/ir/flatten.h"

// Round by round, one more launch of each instance. The largest and the smallest lead, since faults gather there.
LaunchList order_launches(Arena *arena, LaunchList launches);
