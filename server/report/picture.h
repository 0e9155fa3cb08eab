// picture.h: one warp's request, drawn as lanes over the sectors or banks that they touch.
// A picture holds only our own words and numbers, so it needs no escaping.
#pragma once
#include "analysis/report/report.h"

enum { MAX_CELLS = 2 * MAX_LANES };

typedef struct {
  int64_t number;  // of the sector or bank
  uint32_t amount; // bytes used in a sector; distinct words wanted from a bank
} Cell;

typedef struct {
  bool banked, wasteful;
  uint32_t lane_count, cell_count, capacity; // `capacity` is the amount that fills a cell
  int cell_of_lane[MAX_LANES];               // of its first byte; -1 for a lane that is not drawn
  Cell cells[MAX_CELLS];
  const char *cell_name; // "banks", "sectors", or the "lines" of a cache
  const char *caption;
} Picture;

// NULL if there is nothing to draw.
const Picture *picture_create(Arena *arena, const AccessReport *access, const Target *target);
// One line of block characters, a character to a cell.
const char *picture_blocks(Arena *arena, const Picture *picture);
// Its colours suit light and dark backgrounds alike.
const char *picture_svg(Arena *arena, const Picture *picture);
