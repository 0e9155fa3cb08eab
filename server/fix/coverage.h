// coverage.h: whether what the analysis proves about an array holds for every build and every caller. Private to fix/.
#pragma once
#include "server/fix/array.h"

// Returns what the analysis may not have seen, or NULL.
const char *coverage_gap(const Original *base, const SharedArray *array);
