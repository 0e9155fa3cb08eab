// plan.h: which files a check hands to the analysis, and which kernels it wants from each. Private to check/.
//
// A kernel in a header is analysed through the sources that include it, since they hold its macros and its launches.
#pragma once
#include "server/check/check.h"

typedef struct {
  const CheckRequest *request;
  Arena *arena;
  Results *results;
  ConfigFinder *configs;
  StringList selected; // the request's files that are not excluded, sorted
  Map is_selected, is_named;
  StringList dependents; // not selected, but a named file may affect their kernels
  Map is_dependent;
  Map named_texts;     // by hash, since an #include may reach a named file by another name
  StringList sources;  // the roots
  StringList headers;  // selected files with kernels or launches that wait for a source to include them
  FindingList refused; // about files that are too large or no text, and kernels in other languages
  VEC(CheckedKernel) unsupported;
  Map sampled_kernels; // by span: why only some of their sources were analysed
  StringList left_out; // the others, and the sources that they include
  Map used_databases;
  StringList missed_databases; // each lacks some source
  bool for_helpers;            // the document has only device functions, so any kernel may call into it
} Plan;

void plan_make(Plan *plan);
// The waiting headers that are not in `read`, but for those that another of them includes.
StringList plan_unread_headers(Plan *plan, const Map *read);
// Notes that a file was not analysed because it could not be read.
void plan_refuse(Plan *plan, const Snapshot *snapshot);

// Whether the run is no concern of this check after all, since it read none of its files.
bool plan_is_unaffected(const Plan *plan, const Run *run);

// These may be called on any thread.
unsigned plan_traits(const Plan *plan, const char *path);
bool plan_excludes(const Plan *plan, const char *path);
bool plan_in_shard(const Plan *plan, const char *path);
// Whether what the run of `root` finds in `path` is part of this check.
bool plan_concerns(const Plan *plan, const char *root, const char *path);
// Whether a kernel of `path` that nothing launches is still worth an assumed launch.
bool plan_assumes_launch(const Plan *plan, const char *root, const char *path);
