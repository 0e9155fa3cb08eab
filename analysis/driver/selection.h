// selection.h: code that the preprocessor left out, and the targets for which it might not.
#pragma once
#include "analysis/driver/compilation.h"

typedef VEC(const Target *) TargetList;

// A few other targets of the same vendor, the likeliest first, for which the #if may go another way.
void add_selecting_targets(Arena *arena, const Target *own, const Conditional *conditional, TargetList *targets);
// "the #if at line 7 leaves it out for sm_90", or "... while FAST is not defined".
const char *omission_text(Arena *arena, const Target *own, const Conditional *conditional);
// That each macro which selects some of the kernel's code is undefined, if a missing header might have defined it.
AssumptionList assumed_of_missing_headers(Arena *arena, const Program *program, Function *kernel);
