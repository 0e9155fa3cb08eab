// trial.h: analysing an edited file beside the original, to see what the edits would do. Private to fix/.
#pragma once
#include "server/check/check.h"
#include "server/fix/edit.h"

// What an analysis says at one place of the file, over all the instances that reach it, suppressed or not.
typedef struct {
  VEC(const AccessReport *) accesses;
  VEC(const Finding *) findings;
} Place;

// An access, and the instance that makes it.
typedef struct {
  const KernelReport *instance;
  const AccessReport *access;
} Use;

typedef VEC(Use) UseList;

// Results, indexed.
typedef struct {
  Results *results;
  Map places, arrays, kernels;
} Analysed;

typedef struct {
  Arena *arena;
  const SourceFile *file;
  const Language *language;
  StringList names;                 // of the file, which links may give several
  CheckRequest request;             // for all that the file affects, under the project's own launches
  Map read_files, kernels_by_place; // of the proofs; the latter by span_hash
  Map kernels;                      // those that trials analyse
  // Both have every access. Without the proofs, the same budget may reach more instances.
  Analysed fast, proved;
} Original;

typedef struct {
  EditList edits;
  uint32_t *shifts; // after each edit
  bool proved;
  Workspace *workspace;
  const Analysed *before; // at the same depth
  Analysed after;
} Trial;

// These return false if they were cancelled. A trial then needs no closing; an original always does.
bool original_open(Original *base, Arena *arena, const CheckRequest *request, const SourceFile *file);
// From now on, only the kernels that are added are analysed.
void original_add_kernel(Original *base, const CheckedKernel *kernel);
bool original_analyse_fast(Original *base);
// `edits` may be in any order. `launches` replace the shapes of their kernels.
bool trial_open(Trial *trial, const Original *base, EditList edits, bool proves, KernelConfigList launches);
void original_close(Original *base);
void trial_close(Trial *trial);
extern const char trial_cancelled[];

bool original_holds(const Original *base, Span span);
// For an offset of the original text. Never NULL.
const Place *place_before(const Analysed *analysed, uint32_t offset);
const Place *place_after(const Trial *trial, uint32_t offset);
bool place_has_finding(const Place *place, const char *rule);
// The accesses to what is declared at an offset of the original text, wherever they are written.
UseList uses_before(const Analysed *analysed, uint32_t declaration);
UseList uses_after(const Trial *trial, uint32_t declaration);
bool use_has_finding(const Use *use, const char *rule);
// A kernel of the original's proofs, in another analysis of text with the same lines; NULL if it is not there.
const CheckedKernel *analysed_kernel(const Original *base, const Analysed *analysed, const CheckedKernel *kernel);
// Analyses the edits with the proofs. Returns why they will not do, or NULL: some kernel gets worse, or `judge`
// objects. The edits may add lines.
const char *trial_verify(const Original *base, EditList edits,
                         const char *(*judge)(const Original *base, const Trial *trial, const Issue *issue),
                         const Issue *issue);
// Whether a span of the trial's text is where one of the original's was.
bool trial_moved_to(const Original *base, const Trial *trial, Span before, Span after);
// Whether it lies in text that the edits added.
bool trial_added(const Original *base, const Trial *trial, Span after);
// Whether the issue's kernel still has a finding of its rule where it happens.
bool trial_keeps(const Original *base, const Trial *trial, const Issue *issue);
// How the kernel gets worse, as in "it would ..."; NULL if it does not.
const char *trial_harm(const Original *base, const Trial *trial, const CheckedKernel *before,
                       const CheckedKernel *after);
