// tile_text.h: a tile's axes and its threads, as text.
#pragma once
#include "analysis/report/report.h"

// "4*n B along axis 0, 4 B along axis 1"; NULL unless the access is of a tile.
const char *describe_tile_strides(Arena *arena, const AccessReport *access);
// The tile's first rows and columns, with the thread that holds each run of elements; NULL likewise.
const char *tile_picture(Arena *arena, const AccessReport *access, uint32_t lanes);
