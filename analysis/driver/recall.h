// recall.h: gives a kernel the reports of the last run, without lowering it, if nothing has changed since but
// `//` comments and the insides of other kernels. Every place must still be at its line and column, since messages name
// lines. Each function takes NULL for a run that can recall nothing.
#pragma once
#include "analysis/analysis.h"
#include "analysis/lower/build/program.h"

typedef struct Recall Recall;

// To be called once the launches are known. The recall lives in `scratch`, and adds to `report`, which is in `arena`.
Recall *recall_open(Arena *scratch, Arena *arena, Report *report, const Program *program,
                    const AnalysisOptions *options);
// False if the kernel has to be analysed; call recall_note_analysed when its reports have been added.
bool recall_kernel(Recall *recall, const char *name, Span span);
void recall_note_analysed(Recall *recall);
// Leaves this run's reports in the cache. Returns whether it recalled any.
bool recall_close(Recall *recall);
