#include "server/lsp/race_picture.h"

#include "server/base/utf8.h"

enum { MAX_SOURCE_COLUMNS = 28, MAX_MOMENTS = 5 };

typedef struct {
  MomentKind kind;
  const char *place, *text;
} Row;

// The widths are in characters.
typedef struct {
  Row rows[MAX_MOMENTS];
  uint32_t count, place_width, column_width;
} Table;

static const char *shortened(Arena *arena, const char *text) {
  const char *printable = utf8_printable(arena, text, strlen(text)), *end = printable;
  for (int i = 0; i < MAX_SOURCE_COLUMNS && *end; i++) utf8_next(&end);
  return *end ? arena_printf(arena, "%.*s…", (int)(end - printable), printable) : printable;
}

static void widen(uint32_t *width, uint32_t wanted) { *width = wanted > *width ? wanted : *width; }

static Table table_of(const Hover *hover, const Timeline *timeline) {
  Arena *arena = hover->arena;
  Table table = {0};
  for (int i = 0; i < 2; i++) widen(&table.column_width, utf8_width(timeline->threads[i]) + 2);
  for (; table.count < timeline->moments.count && table.count < MAX_MOMENTS; table.count++) {
    const Moment *moment = &timeline->moments.items[table.count];
    bool is_side = moment->kind <= MOMENT_SECOND;
    Row row = {moment->kind, moment->span.file ? shortened(arena, place_of(hover, moment->span)) : "", moment->text};
    if (is_side) row.text = arena_printf(arena, "%s %s", row.text, shortened(arena, span_text(arena, moment->span)));
    widen(&table.place_width, utf8_width(row.place) + 2);
    widen(&table.column_width, utf8_width(row.text) / (is_side ? 1 : 2) + 3);
    table.rows[table.count] = row;
  }
  return table;
}

static void repeat(Text *text, const char *filler, uint32_t times) {
  while (times--) text_add(text, filler);
}

static void add_padded(Text *text, const char *cell, uint32_t width) {
  text_add(text, cell);
  repeat(text, " ", width - utf8_width(cell));
}

const char *race_text_picture(const Hover *hover, const Timeline *timeline) {
  Table table = table_of(hover, timeline);
  Text text = {.arena = hover->arena};
  add_padded(&text, "", table.place_width);
  add_padded(&text, timeline->threads[0], table.column_width);
  text_add(&text, timeline->threads[1]);
  for (const Row *row = table.rows; row < table.rows + table.count; row++) {
    text_add(&text, "\n");
    add_padded(&text, row->place, table.place_width + (row->kind == MOMENT_SECOND ? table.column_width : 0));
    uint32_t rule = row->kind <= MOMENT_SECOND ? 0 : 2 * table.column_width - utf8_width(row->text) - 4;
    const char *stroke = row->kind == MOMENT_BOTH ? "─" : "·";
    repeat(&text, stroke, rule / 2);
    text_printf(&text, rule ? " %s " : "%s", row->text);
    repeat(&text, stroke, rule - rule / 2);
  }
  return text.bytes;
}

// In pixels. Each text is stretched to its columns, so the picture holds in any font.
enum { CHARACTER_WIDTH = 7, ROW_HEIGHT = 14, BASELINE = 11 };
static const char grey[] = "#7f8893", red[] = "#e5534b";

static void draw_text(Text *svg, uint32_t column, uint32_t row, const char *colour, const char *words) {
  text_printf(svg, "<text x='%u' y='%u' textLength='%u' fill='%s'>", column * CHARACTER_WIDTH,
              row * ROW_HEIGHT + BASELINE, utf8_width(words) * CHARACTER_WIDTH, colour);
  for (; *words; words++) text_printf(svg, strchr("<>&", *words) ? "&#%d;" : "%c", *words);
  text_add(svg, "</text>");
}

// A line through both columns, with the words in a gap.
static void draw_rule(Text *svg, const Table *table, uint32_t row, const Row *rule) {
  uint32_t words = utf8_width(rule->text), arm = table->column_width - words / 2 - 1, left = table->place_width;
  text_printf(svg, "<path d='M%u %uh%um%u 0h%u' stroke='%s' %s/>", left * CHARACTER_WIDTH,
              row * ROW_HEIGHT + ROW_HEIGHT / 2, arm * CHARACTER_WIDTH, (words + 2) * CHARACTER_WIDTH,
              (arm - words % 2) * CHARACTER_WIDTH, grey,
              rule->kind == MOMENT_BOTH ? "stroke-width='2'" : "stroke-dasharray='2 3'");
  draw_text(svg, left + arm + 1, row, grey, rule->text);
}

const char *race_svg(const Hover *hover, const Timeline *timeline) {
  Table table = table_of(hover, timeline);
  Text svg = {.arena = hover->arena};
  uint32_t width = (table.place_width + 2 * table.column_width) * CHARACTER_WIDTH,
           height = (table.count + 1) * ROW_HEIGHT;
  text_printf(&svg,
              "<svg xmlns='http://www.w3.org/2000/svg' width='%u' height='%u' viewBox='0 0 %u %u' "
              "font-family='monospace' font-size='11.6'>",
              width, height, width, height);
  for (uint32_t i = 0; i < 2; i++)
    draw_text(&svg, table.place_width + i * table.column_width + 1, 0, grey, timeline->threads[i]);
  for (uint32_t i = 0; i < table.count; i++) {
    const Row *row = &table.rows[i];
    if (*row->place) draw_text(&svg, 0, i + 1, grey, row->place);
    if (row->kind > MOMENT_SECOND) {
      draw_rule(&svg, &table, i + 1, row);
      continue;
    }
    uint32_t left = table.place_width + (row->kind == MOMENT_SECOND ? table.column_width : 0);
    text_printf(&svg, "<rect x='%u' y='%u' width='%u' height='%u' rx='3' fill='%s' opacity='.14'/>",
                left * CHARACTER_WIDTH, (i + 1) * ROW_HEIGHT, table.column_width * CHARACTER_WIDTH - 2, ROW_HEIGHT,
                red);
    draw_text(&svg, left + 1, i + 1, red, row->text);
  }
  text_add(&svg, "</svg>");
  return svg.bytes;
}
