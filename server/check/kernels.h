// kernels.h: the kernels of a check's runs, each once, and how far each is proved. Private to check/.
#pragma once
#include "server/check/plan.h"

// Fills in `kernels` and `checked` of the plan's results. Returns how many of the latter were not read at all.
uint32_t kernels_collect(Plan *plan);
