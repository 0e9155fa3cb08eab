// analysis.h: the library's entry point, from a source file to a report. It does no I/O and has no mutable globals.
// Threads:   any number of runs at once, each with its own arena and cache. A run needs ANALYSIS_STACK_BYTES of stack.
// Bad input: never fails; what could not be analysed is a `not-analysed` finding.
#pragma once
#include "analysis/ir/probe.h"
#include "analysis/lower/build/shelf.h"
#include "analysis/lower/languages.h"
#include "analysis/report/report.h"
#include "grammar/unit.h"

enum { ANALYSIS_STACK_BYTES = 8 << 20 };

// Keeps the trees, the facts and the reports of a file's last run, so that the next redoes only what an edit changed.
typedef struct AnalysisCache AnalysisCache;
AnalysisCache *analysis_cache_create(void);
void analysis_cache_destroy(AnalysisCache *cache);
// How often it has had to compute a kernel's facts.
uint32_t analysis_cache_misses(const AnalysisCache *cache);
// NULL for NULL.
ParseCache *analysis_cache_trees(AnalysisCache *cache);

// Facts for runs that have no cache, since many files instantiate the same kernels of a header. Any number of threads
// may use it at once. It forgets nothing, and stops growing at a fixed size.
typedef Memo SharedFacts;
SharedFacts *shared_facts_create(void);

// What the user says about a launch, in place of the source.
typedef struct {
  uint32_t block[3], grid[3]; // zeros if not given
  StringList assumptions;     // expressions over the kernel's parameters; one that names anything else is ignored
  StringList instances;       // `name<half, 128>`, or `<half, 128>`; one with another name is ignored
} LaunchOverride;

typedef struct {
  const Language *language;
  const Target *target; // NULL for the language's default
  StringList defines, include_folders;
  StringList forced_includes; // the paths of headers that are read before the file, as with -include
  const FileProvider *files;
  int64_t max_elements; // how large the project's buffers get, or 0
  bool skip_proofs;     // only the fast facts: stride, alignment and cost

  bool skip_uniqueness; // the findings and the verdicts on races are the same without it
  bool explains;        // each access's index too
  bool dumps_ir;        // each instance also gets both forms of its IR, as text
  // If set, each instance has its answer in place of proofs and findings.
  const Probe *probe;

  void *context;
  // Whether to analyse the kernel whose name is at `definition`. NULL wants every kernel.
  bool (*wants)(void *context, Span definition, bool launched);
  // Fills in the zeroed `override` for one kernel. May be NULL.
  void (*override)(void *context, const char *kernel, Span definition, Arena *arena, LaunchOverride *override);

  AnalysisCache *cache;         // may be NULL
  SharedTrees *shared_trees;    // for runs without a cache; may be NULL
  SharedFacts *shared_facts;    // likewise
  Shelf *shelf;                 // may be NULL. Only with a cache does it also keep what the headers' templates became
  const atomic_bool *cancelled; // may be NULL; once set, the run soon returns a report that must be discarded
} AnalysisOptions;

const Report *analysis_run(Arena *arena, const SourceFile *file, const AnalysisOptions *options);
