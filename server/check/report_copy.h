// report_copy.h: takes a report out of the analysis's arena, which is far larger than the report.
#pragma once
#include "analysis/report.h"
#include "grammar/base/map.h"

// `lasting` holds, by address, the files that outlive the copy; a span in any other becomes nowhere, and a kernel or an
// access there is left out. `files` is not copied. Without `all_accesses`, only those with a finding are.
Report report_copy(Arena *arena, const Report *report, const Map *lasting, bool all_accesses);
