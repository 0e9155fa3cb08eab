// check.h: from a set of files to the kernels and findings in them. The command line, the editor and the daemon all
// come through here, and the results do not depend on the number of threads.
// Memory:  results borrow the request's workspace, which must outlive them. Every span in them is in a Snapshot.
// Threads: any with the analysis's stack; results are read-only.
#pragma once
#include "server/base/span.h"
#include "server/check/caches.h"
#include "server/config/config.h"

typedef struct {
  uint32_t index, count; // from 0; a count of 0 is no sharding
  const char *folder;    // files are dealt out by their paths from here
} Shard;

typedef struct {
  Caches *caches;
  Workspace *workspace;
  const Settings *settings; // these win over those in files
  ConfigChoice config;
  StringList named, found; // files that the user named, and files found in the folders that they named
  Shard shard;
  uint32_t jobs;
  bool keep_accesses, skip_proofs, explains, dumps_ir;

  // Set for an editor's document, the one named file. Only kernels that show in it are analysed, through few files.
  DocumentCache *document;
  KernelConfigList tried_launches; // by exact name; these win over the settings

  const Probe *probe; // may be NULL

  const atomic_bool *cancelled;                                   // may be NULL
  void (*progress)(void *context, uint32_t done, uint32_t total); // may be NULL; called on any thread
  void *context;
} CheckRequest;

// A finding, merged over all instances that repeat it. The gravest and then the costliest speaks for them.
typedef struct {
  Finding finding;
  const KernelReport *kernel; // may be NULL
  const AccessReport *access; // the costliest at its place; may be NULL
} Issue;

typedef struct {
  VEC(const KernelReport *) kernels; // by file, place and launch
  VEC(Issue) issues;                 // by file and place
  StringList errors;                 // input that could not be read; the rest was checked
  StringList config_errors;          // configuration that could not be used
  StringList files;                  // the files that the results depend on, sorted
  uint32_t excluded_files, suppressed, baselined;
  VEC(Run *) runs;
  Arena *arena;
} Results;

// NULL if it was cancelled. With a broken configuration, nothing but a document is analysed.
Results *check_run(const CheckRequest *request);
void results_destroy(Results *results);

// Cost over ideal cost; 0 for NULL or if unknown.
double access_waste(const AccessReport *access);
