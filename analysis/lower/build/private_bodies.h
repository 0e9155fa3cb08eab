// private_bodies.h: the kernels' bodies that can be edited without changing what any other code means.
#pragma once
#include "grammar/unit.h"

// The text between the braces of each. Where `kernels_are_callable`, one that other code names is left out.
SpanList find_private_bodies(Arena *arena, const Unit *unit, bool kernels_are_callable);
