// cubecl.h: the CubeCL front end. lower.h has the contract, and expander.h the design.
#pragma once
#include "analysis/lower/build/program.h"

Program *cubecl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
