// suppression.h: applies `lanewise: ignore` comments, and finds the comments that are wrong or did nothing.
#pragma once
#include "analysis/report/report.h"
#include "grammar/base/map.h"
#include "server/workspace/snapshot.h"

// Start with `{.arena = arena}`.
typedef struct {
  Arena *arena;
  Map used; // by comment and rule
} Suppressions;

// A comment hides a finding if it covers the finding's place, one of its related places, or its kernel's name.
bool suppressions_hide(Suppressions *suppressions, const Finding *finding, const KernelReport *kernel);
void suppressions_note_kernel(Suppressions *suppressions, const KernelReport *kernel);
// Call it last. Only if `judge_use` does it report comments that did nothing.
FindingList suppressions_review(Suppressions *suppressions, const Snapshot *snapshot, bool judge_use);
