// spot_check.h: a climb works on closed forms, so the point where it ended is checked on the kernel's own instructions,
// with the arithmetic of the hardware.
#pragma once
#include "analysis/proofs/climb.h"

// Whether the thread gets to the access, but for tests that a wrapped value or other data decides, and `value` then
// has wrapped. `seen` is what it is.
bool wraps_at_spot(Model *model, Climber *climber, const int64_t *unknowns, const Access *access, ValueId value,
                   int64_t *seen);
