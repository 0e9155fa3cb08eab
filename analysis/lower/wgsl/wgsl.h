// wgsl.h: from a WGSL module to functions of the IR, with the contract of lower.h. Its kernels are its @compute entry
// points; a module has no host code.
#pragma once
#include "analysis/lower/build/program.h"

Program *wgsl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
