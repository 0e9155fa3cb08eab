// products.h: the accumulators of a wgmma are registers, but they too are being written until the wait.
#pragma once
#include "analysis/ir/kernel.h"

// By instruction: for a store of a value that a matrix product computes, the last access of that product; else 0.
// NULL if the kernel has no product.
const ValueId *find_stored_products(Arena *arena, const Kernel *kernel);
