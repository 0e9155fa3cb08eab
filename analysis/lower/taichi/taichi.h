// taichi.h: lowers the Taichi kernels of a Python file. Each top-level loop becomes a kernel of the IR with a launch.
#pragma once
#include "analysis/lower/build/program.h"

Program *taichi_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
