// caches.h: what is kept between checks. Results are the same with them as without.
#pragma once
#include "server/check/run.h"
#include "server/config/compile_commands.h"

// One for a process. Threads: any.
typedef struct {
  Store *store;
  CompileDatabases *databases;
  SharedTrees *trees;
  Shelf *shelf;
  struct RunCache *runs; // NULL unless whole runs are remembered, which pays only in the daemon
} Caches;

Caches caches_create(bool remember_runs);
void caches_destroy(Caches *caches);
// As run_perform, unless an earlier run still holds. `variant` keeps apart runs of one file that want other kernels.
Run *caches_run(Caches *caches, const RunRequest *request, uint64_t variant);

// The analysis's own caches for one open document: one for each file through which it is analysed.
// Threads: one check at a time.
typedef struct DocumentCache DocumentCache;
DocumentCache *document_cache_create(void);
void document_cache_destroy(DocumentCache *cache);
// Valid until the next call.
AnalysisCache *document_cache_get(DocumentCache *cache, uint64_t key);
