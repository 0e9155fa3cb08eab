// swap.h: what a wasteful kernel would cost if its lanes ran along another axis of the block.
#pragma once
#include "analysis/facts/facts.h"

// Gives a suggestion, in `arena`, to each wasteful access that the swap would help.
void swap_suggest(Arena *arena, const Kernel *kernel, Facts *facts, const atomic_bool *cancelled);
