// kernel_reports.h: the reports on all the instances of one kernel.
#pragma once
#include "analysis/driver/compilation.h"

// Adds them to `report`, which is in `arena`. If none can be made, it lists the kernel as unread instead.
void report_kernel(Arena *arena, Report *report, const Compilation *compilation, const KernelLaunches *kernel);
// One that the compilation has no definition of. If an #if skips it, it is analysed for a target that selects it.
void report_unread_kernel(Arena *arena, Report *report, const Compilation *compilation, const UnreadKernel *kernel);
// Adds a `not-analysed` finding that belongs to no kernel.
void report_problem(Arena *arena, Report *report, Problem problem);
