// triton.h: Triton's front end. See docs/triton.md for what it models.
#pragma once
#include "analysis/lower/build/program.h"

Program *triton_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
