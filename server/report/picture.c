#include "server/report/picture.h"

#include "analysis/facts/cost.h"
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/report/sites.h"

#include <stdlib.h>

enum { WORD_BYTES = 4, WIDEST_REQUEST = 16 };

typedef struct {
  Request request;
  const Target *target;
} Warp;

static int64_t floor_divide(int64_t value, int64_t divisor) { return value / divisor - (value % divisor < 0); }
static bool has_lane(uint64_t lanes, uint32_t lane) { return lanes >> lane & 1; }
static int compare_numbers(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

// The distinct pieces of `unit` bytes that the lanes touch, in order.
static uint32_t touched_units(const Warp *warp, uint64_t lanes, int64_t unit, int64_t *units) {
  uint32_t count = 0, kept = 0;
  for (uint32_t lane = 0; lane < warp->target->lanes; lane++) {
    for (uint32_t byte = 0; has_lane(lanes, lane) && byte < warp->request.size; byte++)
      units[count++] = floor_divide(warp->request.addresses[lane] + byte, unit);
  }
  qsort(units, count, sizeof *units, compare_numbers);
  for (uint32_t i = 0; i < count; i++) {
    if (!kept || units[kept - 1] != units[i]) units[kept++] = units[i];
  }
  return kept;
}

static void place_lanes(Picture *picture, const Warp *warp, uint64_t lanes) {
  const Target *target = warp->target;
  for (uint32_t lane = 0; lane < target->lanes; lane++) {
    int64_t number = floor_divide(warp->request.addresses[lane], picture->banked ? WORD_BYTES : target->sector_bytes);
    if (picture->banked) number &= target->banks - 1;
    picture->cell_of_lane[lane] = -1;
    for (uint32_t cell = 0; has_lane(lanes, lane) && cell < picture->cell_count; cell++) {
      if (picture->cells[cell].number == number) picture->cell_of_lane[lane] = (int)cell;
    }
  }
}

static void draw_sectors(Arena *arena, Picture *picture, const Warp *warp) {
  int64_t bytes[MAX_LANES * WIDEST_REQUEST];
  uint32_t used = touched_units(warp, warp->request.active, 1, bytes);
  picture->capacity = warp->target->sector_bytes;
  for (uint32_t i = 0; i < used; i++) {
    int64_t sector = floor_divide(bytes[i], picture->capacity);
    if (!i || picture->cells[picture->cell_count - 1].number != sector)
      picture->cells[picture->cell_count++].number = sector;
    picture->cells[picture->cell_count - 1].amount++;
  }
  place_lanes(picture, warp, warp->request.active);
  picture->caption =
      arena_printf(arena, "one warp uses %u of the %u B that it moves", used, picture->cell_count * picture->capacity);
}

// Returns the busiest bank.
static const Cell *count_words(Picture *picture, const Warp *warp, uint64_t lanes) {
  int64_t words[MAX_LANES * WIDEST_REQUEST];
  uint32_t count = touched_units(warp, lanes, WORD_BYTES, words), banks = warp->target->banks;
  for (uint32_t bank = 0; bank < banks; bank++) picture->cells[bank] = (Cell){bank, 0};
  for (uint32_t i = 0; i < count; i++) picture->cells[words[i] & (banks - 1)].amount++;
  const Cell *busiest = picture->cells;
  for (const Cell *cell = picture->cells; cell < picture->cells + banks; cell++) {
    if (cell->amount > busiest->amount) busiest = cell;
  }
  return busiest;
}

// Lanes of different phases never conflict, so only the costliest phase is drawn.
static void draw_banks(Arena *arena, Picture *picture, const Warp *warp) {
  const Target *target = warp->target;
  uint64_t phases[MAX_LANES], lanes = 0;
  uint32_t worst = 0;
  for (uint32_t i = 0, count = request_phases(target, &warp->request, phases); i < count; i++) {
    uint32_t cost = count_words(picture, warp, phases[i] & warp->request.active)->amount;
    if (cost <= worst) continue;
    worst = cost;
    lanes = phases[i] & warp->request.active;
  }
  const Cell *busiest = count_words(picture, warp, lanes);
  picture->cell_count = target->banks;
  picture->capacity = worst > 4 ? worst : 4;
  place_lanes(picture, warp, lanes);
  const char *who = lanes == warp->request.active ? "one warp" : "one phase of a warp";
  picture->caption = worst > 1 ? arena_printf(arena, "%s wants %u words from bank %d", who, worst, (int)busiest->number)
                               : arena_printf(arena, "%s wants at most one word from each bank", who);
}

const Picture *picture_create(Arena *arena, const AccessReport *access, const Target *target) {
  const WarpPicture *drawn = &access->picture;
  bool has_cells = access->space == SPACE_GLOBAL || access->space == SPACE_SHARED;
  if (!has_cells || !drawn->active || !drawn->width || drawn->width > WIDEST_REQUEST) return NULL;
  for (uint32_t lane = 0; lane < target->lanes; lane++) {
    if (drawn->offsets[lane] > INT64_MAX - WIDEST_REQUEST) return NULL;
  }
  Warp warp = {{access->space, access->kind, drawn->width, drawn->active, drawn->offsets}, target};
  Picture *picture = ARENA_NEW(arena, Picture);
  picture->banked = access->space == SPACE_SHARED;
  picture->cell_name = picture->banked                                     ? "banks"
                       : string_equal(target_fetch_unit(target), "sector") ? "sectors"
                                                                           : "lines";
  picture->wasteful = access_is_wasteful(access);
  picture->lane_count = target->lanes;
  (picture->banked ? draw_banks : draw_sectors)(arena, picture, &warp);
  return picture;
}

const char *picture_blocks(Arena *arena, const Picture *picture) {
  static const char *const heights[] = {"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  Text text = {.arena = arena};
  text_printf(&text, "%-8s", picture->cell_name);
  for (const Cell *cell = picture->cells; cell < picture->cells + picture->cell_count; cell++)
    text_add(&text, heights[(cell->amount * 8 + picture->capacity - 1) / picture->capacity]);
  return text.bytes;
}

// In pixels: a row of lanes, the lines that fan out from them, a row of cells, and the caption.
enum { LABEL_WIDTH = 46, ROW_WIDTH = 384, LANE_HEIGHT = 9, CELL_TOP = 36, CELL_HEIGHT = 22, HEIGHT = 74 };
static const char grey[] = "#8b949e", calm[] = "#2f9e8f", hot[] = "#e8833a";

static double cell_width(const Picture *picture) {
  // A few sectors stay narrow, so that a cheap access looks smaller than a dear one.
  return (double)ROW_WIDTH / (picture->cell_count > 8 ? picture->cell_count : 8);
}

static void draw_lanes(Text *svg, const Picture *picture) {
  double width = (double)ROW_WIDTH / picture->lane_count;
  for (uint32_t lane = 0; lane < picture->lane_count; lane++) {
    int cell = picture->cell_of_lane[lane];
    double left = LABEL_WIDTH + lane * width;
    text_printf(svg, "<rect x='%g' y='1' width='%g' height='%d' rx='2'%s/>", left + 1, width - 2, LANE_HEIGHT,
                cell < 0 ? " fill='#8b949e' opacity='.25'" : "");
    if (cell >= 0)
      text_printf(svg, "<path d='M%g %dL%g %d' stroke='currentColor' opacity='.6'/>", left + width / 2, LANE_HEIGHT + 1,
                  LABEL_WIDTH + (cell + 0.5) * cell_width(picture), CELL_TOP);
  }
}

static void draw_cells(Text *svg, const Picture *picture) {
  double width = cell_width(picture);
  for (uint32_t i = 0; i < picture->cell_count; i++) {
    double left = LABEL_WIDTH + i * width + 1,
           filled = (double)CELL_HEIGHT * picture->cells[i].amount / picture->capacity;
    text_printf(svg, "<rect x='%g' y='%d' width='%g' height='%d' fill='%s' opacity='.25'/>", left, CELL_TOP, width - 2,
                CELL_HEIGHT, grey);
    if (filled > 0)
      text_printf(svg, "<rect x='%g' y='%g' width='%g' height='%g'/>", left, CELL_TOP + CELL_HEIGHT - filled, width - 2,
                  filled);
  }
}

const char *picture_svg(Arena *arena, const Picture *picture) {
  Text svg = {.arena = arena};
  int width = LABEL_WIDTH + ROW_WIDTH;
  text_printf(&svg,
              "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' role='img' "
              "aria-label='%s' color='%s' fill='currentColor'>",
              width, HEIGHT, width, HEIGHT, picture->caption, picture->wasteful ? hot : calm);
  draw_lanes(&svg, picture);
  draw_cells(&svg, picture);
  text_printf(&svg,
              "<g fill='%s' font-family='sans-serif' font-size='11'><text y='10'>lanes</text><text y='%d'>%s</text>"
              "<text x='%d' y='%d'>%s</text></g></svg>",
              grey, CELL_TOP + 15, picture->cell_name, LABEL_WIDTH + 1, HEIGHT - 3, picture->caption);
  return svg.bytes;
}
