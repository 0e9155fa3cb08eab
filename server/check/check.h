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
  const struct Baseline *baseline; // may be NULL
  const Map *only_kernels;         // by kernel_line_key; NULL for all

  // Set for an editor's document, the one named file. Only kernels that show in it are analysed, through few files.
  DocumentCache *document;
  KernelConfigList tried_launches; // by exact name; these win over the settings

  const Probe *probe; // may be NULL

  const atomic_bool *cancelled;                                   // may be NULL
  void (*progress)(void *context, uint32_t done, uint32_t total); // may be NULL; called on any thread
  void *context;
} CheckRequest;

// A finding, merged over all instances that repeat it. The gravest and then the costliest speaks for them.
typedef struct Issue {
  Finding finding;
  const KernelReport *kernel; // may be NULL
  const AccessReport *access; // the costliest at its place; may be NULL
  bool is_suppressed;
  // The rest is only set in an issue that stands for a cause.
  Span site;                  // where it happens, though it may be shown at a call
  const struct Issue *others; // the other places of the cause
  uint32_t other_count;
  uint32_t own_related; // how many of the related places are its own; those of the others follow
} Issue;

typedef VEC(Issue) IssueList;

static inline Span issue_site(const Issue *issue) { return issue->site.file ? issue->site : issue->finding.span; }

// From the best to the worst.
typedef enum {
  STATUS_PROVED,
  STATUS_CONDITIONAL,
  STATUS_UNKNOWN,
  STATUS_NOT_ANALYSED,
  STATUS_RACY,
  STATUS_COUNT
} KernelStatus;

// One kernel of the source, with all its instances and launches.
typedef struct {
  const char *name;
  Span span;
  KernelStatus status;              // that of its worst instance
  const KernelReport *const *items; // a slice of the results' kernels; empty if it was not read at all
  uint32_t count;
} CheckedKernel;

typedef struct {
  VEC(const KernelReport *) kernels; // by file, place and launch
  VEC(CheckedKernel) checked;        // by file and place
  IssueList issues;                  // one for each cause, by file and place
  IssueList kernel_issues;           // one for each place and kernel, and with those that the baseline accepts
  StringList errors;                 // input that could not be read; the rest was checked
  StringList config_errors;          // configuration that could not be used
  StringList warnings;               // what could not be followed, of the build or of the project
  StringList files;                  // the files that the results depend on, sorted
  StringList sought;                 // those that would change the results by appearing, sorted
  StringList whole_files;            // those whose kernels were checked under every launch that the project has
  uint32_t excluded_files, suppressed, baselined;
  uint32_t unread_parts; // of the source, outside any kernel that is counted
  bool is_partial;       // a document has more includers, or more chips, than it was analysed for
  VEC(Run *) runs;
  Arena *arena;
} Results;

// NULL if it was cancelled. With a broken configuration, nothing but a document is analysed.
Results *check_run(const CheckRequest *request);
void results_destroy(Results *results);

// Cost over ideal cost; 0 for NULL or if unknown.
double access_waste(const AccessReport *access);
KernelStatus instance_status(const KernelReport *instance);
// As the JSON report and a baseline spell it.
const char *status_name(KernelStatus status);
// Of the line that names a kernel, so it survives edits within lines.
uint64_t kernel_line_key(Span name);
