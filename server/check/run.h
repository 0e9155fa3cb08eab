// run.h: one call of the analysis, reduced to its report and a record of every question that it asked of us.
// The analysis is a pure function, so a run stands for as long as those questions get the same answers.
// Memory:  counted. It keeps the snapshots that its spans point into; the analysis's working memory is gone.
// Threads: any; it is read-only.
#pragma once
#include "analysis/analysis.h"
#include "grammar/base/map.h"
#include "server/check/throttle.h"
#include "server/workspace/workspace.h"

typedef struct Question Question;

typedef struct {
  Report report;
  VEC(Snapshot *) snapshots; // all that it asked for, readable or not; the root is first
  StringList missing;        // the files that it asked for in vain
  VEC(Question *) questions;
  Owners owners;
  Arena *arena;
} Run;

typedef struct {
  Workspace *workspace;
  const char *root;        // a file that the workspace has read
  AnalysisOptions options; // but for `files`, which the workspace supplies
  bool keep_accesses;      // if false, only those at which a finding stands are kept
  Turn *turn;              // paused at each question
} RunRequest;

// NULL if it was cancelled.
Run *run_perform(const RunRequest *request);
Run *run_retain(Run *run);
void run_release(Run *run);
// Covers the root's path and the options, but nothing that a question covers.
uint64_t run_key(const RunRequest *request);
// For a request with the key of the one that made the run.
bool run_still_holds(const Run *run, const RunRequest *request);
