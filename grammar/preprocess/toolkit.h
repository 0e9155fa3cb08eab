// toolkit.h: which headers belong to a compiler or its libraries. The prelude stands in for them, so they are never
// read, even where a project keeps a copy.
#pragma once
#include <stdbool.h>

// Of CUDA, HIP, OpenCL and the libraries that the prelude models. `name` is as the #include gives it.
bool header_is_of_toolkit(const char *name);
// Of C, C++ or POSIX. A project may well have a "math.h" of its own beside the file that includes it.
bool header_is_standard(const char *name);
// By its name. Such a header is missed, even where it is written in angle brackets.
bool header_holds_gpu_code(const char *name);
