// shape.h: settles the launch that a kernel is analysed under, from the user's word, the source, and lastly a guess.
#pragma once
#include "analysis/analysis.h"
#include "analysis/ir/flatten.h"

typedef struct {
  const Kernel *kernel;
  Shape shape;
  LaunchOrigin origin;
  bool guessed[3]; // the axes of the block that nothing states
} ShapedKernel;

// `base` gives the target and the language's semantics.
ShapedKernel shape_kernel(Arena *arena, const Launch *launch, const LaunchOverride *override, Shape base);
// The kernel under other ordinary sizes of the guessed axes, by `index`. False past the last; `other` is NULL for a
// shape that the kernel does not allow.
bool shape_alternative(Arena *arena, const Launch *launch, const ShapedKernel *shaped, uint32_t index,
                       const Kernel **other);
// The OP_EXIT at which every thread traps before it touches memory, or 0.
ValueId kernel_certain_trap(const Kernel *kernel);
