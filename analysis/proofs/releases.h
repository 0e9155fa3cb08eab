// releases.h: blocks that take tickets or turns. One block's access comes before another's only through a release: a
// fence, and then an atomic or a volatile store. Where none follows either access, no flag or counter can order them.
#pragma once
#include "analysis/model/model.h"

// Whether a thread can learn of another block through an atomic or a volatile load.
bool kernel_takes_turns(const Kernel *kernel);
// Whether the two are data rather than flags, and no release may follow either.
bool lack_release(const Kernel *kernel, const Access *first, const Access *second);
// Whether code that is not understood follows one access and precedes the other, so that it may signal and wait.
bool gaps_may_order(const Kernel *kernel, ValueId first_gap, ValueId last_gap, ValueId first, ValueId second);
// By instruction: what each atomic count returns to the last of the blocks that share its counter.
int64_t *last_tickets(Arena *arena, Model *model, const int64_t *unknowns);
