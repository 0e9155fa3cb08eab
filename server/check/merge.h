// merge.h: makes one ordered, unrepeated set of results from a check's runs. Private to check/.
#pragma once
#include "server/check/plan.h"

// Fills in the kernels, issues and files of the plan's results, applying suppressions, levels and the baseline.
void merge_runs(Plan *plan);
