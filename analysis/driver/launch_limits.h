// launch_limits.h: holds a launch against the limits of the target and of its kernel.
#pragma once
#include "analysis/driver/compilation.h"
#include "analysis/driver/guesses.h"
#include "analysis/facts/launch_fault.h"

// The gravest; what the user states in place of the launch is not checked.
LaunchFault launch_fault(Arena *scratch, const Compilation *compilation, const Launch *launch, const Instance *instance,
                         int64_t static_shared);
