// trial.h: analysing an edited file beside the original, to see what an edit would do. Private to fix/.
#pragma once
#include "server/check/check.h"
#include "server/fix/edit.h"

typedef struct {
  Arena *arena;
  const SourceFile *file;
  CheckRequest request; // only what reads the file
  // Both have every access. Without the proofs, the same budget may reach more instances.
  Results *fast, *proved;
} Original;

typedef struct {
  EditList edits;
  bool proved;
  Workspace *workspace;
  const Results *before; // at the same depth
  Results *after;
} Trial;

// `results` are those of `request`. These two return false if they were cancelled, and then need no closing.
bool original_open(Original *base, Arena *arena, const CheckRequest *request, const Results *results,
                   const SourceFile *file);
bool trial_open(Trial *trial, const Original *base, EditList edits, bool proves);
void original_close(Original *base);
void trial_close(Trial *trial);
extern const char trial_cancelled[];
const Language *original_language(const Original *base);

// Whether any kernel has a finding of this rule at this offset of the file, suppressed or not.
bool results_have_finding(const Results *results, const char *rule, const SourceFile *file, uint32_t offset);
// The most shared memory that any kernel gains.
int64_t trial_added_bytes(const Trial *trial);
// How some kernel gets worse, as in "it would ..."; NULL if none does.
const char *trial_harm(const Original *base, const Trial *trial);
