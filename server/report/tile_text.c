#include "server/report/tile_text.h"

#include "grammar/base/text.h"

#include <inttypes.h>

enum { SHOWN_COLUMNS = 8, SHOWN_ROWS = 4, CELL_WIDTH = 6 };

const char *describe_tile_strides(Arena *arena, const AccessReport *access) {
  Text text = {.arena = arena};
  VEC_EACH (axis, access->tile) {
    if (axis->size == 1) continue;
    const char *bytes = !axis->has_stride   ? "unknown"
                        : axis->stride_text ? arena_printf(arena, "%s B", axis->stride_text)
                                            : arena_printf(arena, "%" PRId64 " B", axis->stride);
    text_printf(&text, "%s%s along axis %td", text.length ? ", " : "", bytes, axis - access->tile.items);
  }
  return text.bytes;
}

static uint32_t thread_part(const TileAxis *axis, uint32_t run) { return run % axis->threads * axis->thread_step; }

// The run that cell number `index` stands for: the first ones, then a gap, which is UINT32_MAX, and the last.
static uint32_t run_in_cell(const TileAxis *axis, uint32_t index, uint32_t shown) {
  uint32_t runs = axis->size / axis->run;
  return runs <= shown + 2 || index < shown ? index : index == shown ? UINT32_MAX : runs - 1;
}

static uint32_t cell_count(const TileAxis *axis, uint32_t shown) {
  uint32_t runs = axis->size / axis->run;
  return runs < shown + 2 ? runs : shown + 2;
}

// The coordinates if `first_thread` is UINT32_MAX.
static void add_row(Text *text, const TileAxis *across, uint32_t first_thread) {
  for (uint32_t index = 0; index < cell_count(across, SHOWN_COLUMNS); index++) {
    uint32_t run = run_in_cell(across, index, SHOWN_COLUMNS);
    const char *cell = run == UINT32_MAX ? "..."
                       : first_thread == UINT32_MAX
                           ? arena_printf(text->arena, "%u", run * across->run)
                           : arena_printf(text->arena, "t%u", first_thread + thread_part(across, run));
    text_printf(text, " %*s", CELL_WIDTH - 1, cell);
  }
  text_add(text, "\n");
}

const char *tile_picture(Arena *arena, const AccessReport *access, uint32_t lanes) {
  // The last two axes that are longer than 1.
  const TileAxis *across = NULL, *down = NULL;
  uint32_t long_axes = 0;
  VEC_EACH (axis, access->tile) {
    if (axis->size > 1) down = across, across = axis, long_axes++;
  }
  if (!across || !across->threads) return NULL;
  Text text = {.arena = arena};
  text_printf(&text, "%*s", down ? CELL_WIDTH : 0, "");
  add_row(&text, across, UINT32_MAX);
  if (!down) add_row(&text, across, 0);
  for (uint32_t index = 0; down && index < cell_count(down, SHOWN_ROWS); index++) {
    uint32_t run = run_in_cell(down, index, SHOWN_ROWS);
    if (run == UINT32_MAX) {
      text_printf(&text, "%*s\n", CELL_WIDTH, "...");
      continue;
    }
    text_printf(&text, "%*u", CELL_WIDTH, run * down->run);
    add_row(&text, across, thread_part(down, run));
  }
  text_printf(&text, "the thread that holds the elements from each position on%s; t0 to t%u are warp 0",
              long_axes > 2 ? ", at 0 along the earlier axes" : "", lanes - 1);
  return text.bytes;
}
