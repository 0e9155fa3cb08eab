// answer.h: what one flattened kernel says to a probe.
// Memory: answers live in `arena`.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/ir/probe.h"

// Whether the kernel has anything at the probe's place.
bool kernel_is_probed(const Kernel *kernel, const Probe *probe);
// For each caller, the innermost integer expression there.
void answer_values(Arena *arena, const Kernel *kernel, KernelReport *report);
// The chosen request of each of the report's accesses there; those are the accesses of `facts`.
void answer_requests(Arena *arena, const Kernel *kernel, const Facts *facts, const Probe *probe, KernelReport *report);
