// conditional.h: the #if directives of a unit that another target, another -D or the host's pass would decide
// otherwise.
#pragma once
#include "grammar/source.h"

// A kernel that is defined in a branch that was skipped.
typedef struct {
  const char *name;
  Span span;
} SkippedKernel;

// One #if with all its branches. What decided a macro that it tests counts as deciding it too.
typedef struct Conditional {
  Span span;                   // from the #if to the #endif
  StringList undefined_macros; // that it tests, apart from reserved names
  StringList target_macros;    // that it tests, defined or not: __CUDA_ARCH__ for its value, __gfx950__
  VEC(uint32_t) versions;      // the numbers in its conditions that could be values of __CUDA_ARCH__
  bool skips_branch, takes_branch;
  bool differs_on_host; // the host's pass, which lacks __CUDA_ARCH__ and its kin, may take another branch
  bool skips_launch;
  VEC(SkippedKernel) skipped_kernels;
  const struct Conditional *outer; // also across an #include
} Conditional;

typedef VEC(const Conditional *) ConditionalList;
