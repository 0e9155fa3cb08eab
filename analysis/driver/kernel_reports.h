// kernel_reports.h: the reports on all the instances of one kernel.
#pragma once
#include "analysis/driver/compilation.h"

// Adds them to `report`, which is in `arena`. If none can be made, it lists the kernel as unread instead.
void report_kernel(Arena *arena, Report *report, const Compilation *compilation, const KernelLaunches *kernel);
// Adds a `not-analysed` finding that belongs to no kernel.
void report_problem(Arena *arena, Report *report, Problem problem);
void report_unread(Arena *arena, Report *report, const char *name, Span span, Problem why);
