// baseline.h: the findings that a project has accepted and the proofs that it has, so that only what is new or worse
// is reported. A finding is known by its file, rule, kernel and source text, never by its line.
#pragma once
#include "server/check/baseline_file.h"

// Of issues that are apart for each kernel, those that are new. One whose access has become costlier is an error.
IssueList baseline_filter(Arena *arena, const Baseline *baseline, IssueList issues);
// The `lost-proof` issues, in the results' arena. `found` are the other issues of the check, and `files` those whose
// every kernel it should have.
IssueList baseline_lost_proofs(const Baseline *baseline, Workspace *workspace, const Results *results, IssueList found,
                               StringList files);
// Records the results in the file, and keeps its entries about code that the check did not cover. `folders` are those
// that the user named. Returns a line that names the file and the cause of a failure, or NULL.
const char *baseline_write(Arena *arena, const char *path, const Results *results, StringList folders);

// A hash for each issue that survives moved lines, and differs for twins. Files are named from `folder`.
uint64_t *issue_fingerprints(Arena *arena, const Results *results, const char *folder);
