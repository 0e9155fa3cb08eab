// causes.h: from findings at places to one issue for each cause. Suppressions and baselines go by places, before this.
#pragma once
#include "server/check/check.h"

// Equal for findings that one change would cure; 0 for one that stands alone.
uint64_t cause_key(const Issue *issue);
// The findings of every instance become one issue for each cause, by place. The gravest and then the costliest speaks.
IssueList causes_gather(Arena *arena, IssueList findings);
// A copy with the gravest first. Within a severity, faults come before costs, and those go by weight.
IssueList causes_ranked(Arena *arena, IssueList issues);
