// prefix.h: reads a C++ unit in two parts, of which the first is kept in the options' Prefix for the next unit.
#pragma once
#include "grammar/scan/scan.h"

// The second part goes in `arena`. False if the unit must be read whole.
bool prefix_read(Arena *arena, const SourceFile *root, const UnitOptions *options, Reading *reading);
