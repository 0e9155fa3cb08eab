// c.h: the front end for CUDA, HIP and OpenCL. Names, types, templates, functions and code need each other, as they do
// in C++, so their interfaces are the headers of this folder and the folders below only implement them.
//
// There is no typed tree: checking a node and emitting its IR are one step, which gives a Value. All is lazy. A lookup
// parses the declarations of that name, a class is read when it is first used, and a body when it is first needed.
// Read the headers in this order:
//
//   context.h      Env, a scope; Entity, what a name means; Validity, the three answers to "is this valid C++?"
//   names.h        binding and lookup
//   types.h        Type, and Record for a class and its layout
//   expressions.h  Value, conversions, initialization and operators; then statements.h and lifetimes.h
//   templates.h    arguments, deduction, specialisations and constraints
//   functions.h    Callable, a declaration; Instance, one with its template arguments bound; then overloads.h
//   host.h         launches, and the other files that take part in them
#pragma once
#include "analysis/lower/build/program.h"

Program *cuda_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
Program *hip_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
Program *opencl_lower_file(Arena *arena, const SourceFile *file, const LowerOptions *options);
