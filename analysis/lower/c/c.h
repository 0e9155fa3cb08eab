// c.h: the front end for CUDA, HIP and OpenCL. Names, types, templates, functions and code need each other, as they do
// in C++, so their interfaces are the headers of this folder and the folders below only implement them.
#pragma once
#include "analysis/lower/build/program.h"

Program *cuda_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
Program *hip_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
Program *opencl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
