// instance.h: the report on one instance of a kernel under one launch.
#pragma once
#include "analysis/analysis.h"
#include "analysis/ir/flatten.h"

// `base` gives the target and the language's semantics. The report lives in `arena`. It adds a measure of
// its work to `steps`.
KernelReport instance_analyse(Arena *arena, const Launch *launch, Shape base, const AnalysisOptions *options,
                              uint64_t *steps);
