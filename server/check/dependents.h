// dependents.h: the files whose kernels a named file may affect. It goes by outlines, and errs towards too many: a run
// that turns out not to read a named file is dropped. Private to check/.
#pragma once
#include "server/check/plan.h"

// The headers and sources that may hold, include or launch such a kernel.
StringList dependents_find(Plan *plan);
