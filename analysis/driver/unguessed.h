// unguessed.h: proves a tile program again with nothing guessed: for any tile lengths, strides, options and warps that
// the host's code allows.
#pragma once
#include "analysis/driver/compilation.h"
#include "analysis/facts/facts.h"

// The facts of that proof, which live as long as the compilation; NULL unless it needs only standing assumptions.
// `shape` is the one that the launch was analysed under.
const Facts *prove_unguessed(const Compilation *own, const Launch *launch, Shape shape);
