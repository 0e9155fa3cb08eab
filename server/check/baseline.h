// baseline.h: the findings that a project has accepted, so that only new or worse ones are reported.
// A finding is known by its file, rule, kernel and source text, never by its line.
// Bad input: a function that can fail returns a line that names the file and the cause, or NULL.
#pragma once
#include "server/check/check.h"

typedef struct Baseline Baseline;

const char *baseline_load(Arena *arena, const char *path, Baseline **baseline);
// Takes the known issues out. One whose access has become costlier stays, as an error.
void baseline_apply(Baseline *baseline, Results *results);
// Refuses to replace a file that is not a baseline.
const char *baseline_write(Arena *arena, const char *path, const Results *results);

// A hash for each issue that survives moved lines, and differs for twins. Files are named from `folder`.
uint64_t *issue_fingerprints(Arena *arena, const Results *results, const char *folder);
