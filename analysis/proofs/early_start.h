// early_start.h: a kernel that starts before the launch before it has ended, and has to wait for that itself.
#pragma once
#include "analysis/facts/facts.h"
#include "analysis/model/model.h"

// Its accesses to what that launch may still write, unless a wait surely comes first. A kernel that has a wait is taken
// to start early, even if no launch says so.
AccessGroup early_accesses(Model *model);
// A race between one of those and a write of `previous`, in `arena`, that two unrelated choices of arguments show.
bool find_early_race(Arena *arena, const Kernel *kernel, const Kernel *previous, Fault *fault);
