// shape.h: settles the launch that a kernel is analysed under, from the user's word, the source, and lastly a guess.
#pragma once
#include "analysis/analysis.h"
#include "analysis/ir/flatten.h"

typedef struct {
  const Kernel *kernel;
  Shape shape;
  LaunchOrigin origin;
  bool is_guessed;     // the kernel depends on an axis of the block that nothing states
  bool fits_any_block; // it asks for the block's size, so it is not written for a single warp
  bool guessed[3];     // the axes whose size is worth trying others for
  bool is_unstated[3]; // the axes whose size the source does not fix
} ShapedKernel;

// `base` gives the target and the language's semantics.
ShapedKernel shape_kernel(Arena *arena, const Launch *launch, const LaunchOverride *override, Shape base);

// The kernel as it is launched when all that the host's formula for the block reads is `size`. False unless that gives
// a smaller block, which the host's checks let pass.
bool shape_at_size(Arena *arena, const Launch *launch, const ShapedKernel *shaped, int64_t size, ShapedKernel *other);

// The kernel for all the blocks that it may be launched with; NULL where proofs need to know the block.
const Kernel *shape_any_block(Arena *arena, const Launch *launch, const ShapedKernel *shaped);

// The kernel under other ordinary guesses, by `index`. False past the last; `other` has no kernel if that shape is not
// allowed, or is no different.
bool shape_alternative(Arena *arena, const Launch *launch, const ShapedKernel *shaped, uint32_t index,
                       ShapedKernel *other);
enum { SHAPE_OF_ONE_ROW = 1 }; // the index of 64 threads along the first guessed axis, in one sub-group
// The same, where the cluster was guessed, with each block on its own.
ShapedKernel shape_without_cluster(Arena *arena, const Launch *launch, ShapedKernel shaped);
