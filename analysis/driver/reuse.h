// reuse.h: gives a kernel the reports of the last run, without lowering it, if nothing has changed since but `//`
// comments and the bodies of other kernels. Every place must still be at its line and column, since messages name
// lines. Each function accepts NULL, for a run that can reuse nothing.
#pragma once
#include "analysis/analysis.h"
#include "analysis/lower/build/program.h"

typedef struct Reuse Reuse;

// To be called once the launches are known. The reuse lives in `scratch`, and adds to `report`, which is in `arena`.
Reuse *reuse_open(Arena *scratch, Arena *arena, Report *report, const Program *program, const AnalysisOptions *options);
// False if the kernel has to be analysed; if its reports may be kept, call reuse_note_analysed once they have been
// added.
bool reuse_kernel(Reuse *reuse, const char *name, Span span);
void reuse_note_analysed(Reuse *reuse);
// Leaves this run's reports in the cache. Returns whether it reused any.
bool reuse_close(Reuse *reuse);
