// compilation.h: a file lowered for one target and one set of guesses, with each kernel's launches. A run has one, and
// makes others only to see code that its own leaves out, or to tell whether a fault rests on a guess.
#pragma once
#include "analysis/analysis.h"
#include "analysis/facts/facts.h"
#include "analysis/ir/flatten.h"
#include "analysis/lower/build/program.h"

typedef struct {
  const char *name;
  Span span;
  KernelDefinition *definition; // NULL if it is in another file's unit
  LaunchList launches;          // each differs from the others
  bool was_tried;               // by unguessed.c, which leaves each launch's facts here if all are race-free
  const Facts **proofs;
} KernelLaunches;

typedef struct Compilation Compilation;

// Those of one run.
typedef struct {
  Arena *arena;
  const SourceFile *file;
  const AnalysisOptions *options;
  VEC(Compilation *) made;
  Loans loans;
  Map phrases;
  uint32_t requests; // how often a kernel has needed more than its own code
} Compilations;

struct Compilation {
  Compilations *all;
  const Program *program;
  Shape base; // the target, and the language's semantics
  uint32_t variant;
  VEC(KernelLaunches *) kernels;
  Map by_place;
};

// Each is made once. `variant` is that of LowerOptions.
const Compilation *compilation_for(Compilations *all, const Target *target, uint32_t variant);
// The kernel that `other` has in place of one of `own`, whose name an #if may have put elsewhere; or NULL.
const KernelLaunches *compilation_counterpart(const Compilation *own, const Compilation *other, Span span,
                                              const char *name);
// NULL if it has no such kernel.
const KernelLaunches *compilation_kernel(const Compilation *compilation, Span span, const char *name);
// The launch to analyse where the source has none. NULL if it cannot be made, and `problem` may then say why.
const Launch *launch_of_definition(const Compilation *compilation, const KernelLaunches *kernel, Problem *problem);
