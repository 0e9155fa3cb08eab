#include "server/report/facts_text.h"

#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/base/utf8.h"
#include "server/report/describe.h"
#include "server/report/explanation_text.h"
#include "server/report/screen.h"
#include "server/report/summary.h"
#include "server/report/tile_text.h"

enum { COLUMNS = 7, WIDEST_CELL = 36 };

static void print_calls(const Printer *printer, int gutter, SpanList via) {
  StringList calls = {0};
  VEC_EACH (call, via) VEC_PUSH(printer->arena, calls, describe_place(printer->arena, *call, printer->folder));
  if (calls.count) print_detail(printer, gutter, "via", string_list_join(printer->arena, calls, ", "));
}

static void print_explanation(const Printer *printer, int gutter, const Explanation *explanation) {
  DetailList details = explanation ? describe_explanation(printer->arena, explanation) : (DetailList){0};
  VEC_EACH (detail, details) print_detail(printer, gutter, detail->label, detail->text);
}

static void print_summary(const Printer *printer, int gutter, const KernelReport *kernel) {
  Arena *arena = printer->arena;
  Summary summary = summary_of(arena, kernel);
  print_detail(printer, gutter, "summary", describe_summary(arena, kernel, &summary));
  for (uint32_t i = 0; i < summary.ranked.count && i < MAX_RANKED; i++) {
    const AccessReport *access = summary.ranked.items[i].access;
    print_detail(printer, gutter, describe_place(arena, access->span, printer->folder),
                 arena_printf(arena, "%s of `%s`, %s", access_kind_name(access->kind), access->text,
                              describe_share(arena, &summary, access)));
  }
}

static void print_access(const Printer *printer, const KernelReport *kernel, const AccessReport *access, int gutter) {
  Arena *arena = printer->arena;
  const char *style = access_is_wasteful(access) ? severity_styles[SEVERITY_WARNING] : plain;
  print_underline(printer, access->span, gutter, style, '^');
  say(printer, style, " %s", describe_operation(arena, access));
  end_line(printer);
  say(printer, blue, "%*s = ", gutter, "");
  say(printer, plain, "%s · ", describe_pattern(arena, access, true));
  say(printer, style, "%s", describe_cost(arena, access, kernel->target));
  end_line(printer);
  print_calls(printer, gutter, access->via);
  print_explanation(printer, gutter, access->index);
  const char *strides = describe_tile_strides(arena, access);
  if (strides) print_detail(printer, gutter, "strides", strides);
  if (access->layout) print_detail(printer, gutter, "layout", access->layout);
  if (access->suggestion) print_detail(printer, gutter, "suggestion", access->suggestion);
  if (access->assumes.count) print_detail(printer, gutter, "assumes", string_list_join(arena, access->assumes, "; "));
  if (access->unknown) print_detail(printer, gutter, "unknown", access->unknown);
}

static void print_listing(const Printer *printer, const KernelReport *kernel) {
  Arena *arena = printer->arena;
  int gutter = gutter_for(kernel->span);
  VEC_EACH (access, kernel->accesses) gutter = gutter_for(access->span) > gutter ? gutter_for(access->span) : gutter;
  say(printer, bold, "%s: %s", describe_place(arena, kernel->span, printer->folder), kernel->instance);
  end_line(printer);
  print_detail(printer, gutter, kernel->target->name, describe_launch(arena, kernel, printer->folder));
  print_detail(printer, gutter, "verdict", describe_verdict(kernel));
  print_summary(printer, gutter, kernel);
  if (kernel->assumes.count) print_detail(printer, gutter, "assumes", string_list_join(arena, kernel->assumes, "; "));
  if (kernel->unknown) print_detail(printer, gutter, "unknown", kernel->unknown);
  Span shown = {kernel->span.file, UINT32_MAX, 0};
  VEC_EACH (access, kernel->accesses) {
    if (access->span.file != shown.file) {
      say(printer, faint, "%*s in %s", gutter, "", printer_path(printer, access->span));
      end_line(printer);
    }
    if (span_compare(visible_part(access->span), shown) != 0) print_source_line(printer, access->span, gutter);
    shown = visible_part(access->span);
    print_access(printer, kernel, access, gutter);
  }
  end_line(printer);
}

typedef struct {
  const char *cells[COLUMNS];
  bool is_wasteful;
} Row;

static const char *clipped(Arena *arena, const char *text) {
  text = utf8_printable(arena, text, strlen(text));
  if (utf8_width(text) <= WIDEST_CELL) return text;
  int length = WIDEST_CELL - 1;
  while ((text[length] & 0xC0) == 0x80) length--;
  return arena_printf(arena, "%.*s…", length, text);
}

static const char *cost_cell(Arena *arena, const AccessReport *access) {
  const Cost *cost = &access->cost;
  if (!cost->known) return "unknown";
  return arena_printf(arena, "%s/%s%s%s", describe_number(arena, cost->mean), describe_number(arena, cost->ideal),
                      cost->requests > 1 ? arena_printf(arena, " ×%u", cost->requests) : "",
                      access->stride.kind == STRIDE_SYMBOLIC ? " (stride assumed large)" : "");
}

static Row row_of(Arena *arena, const KernelReport *kernel, const AccessReport *access) {
  const char *line = arena_printf(arena, "%u", span_start(access->span).line);
  if (access->span.file != kernel->span.file)
    line = arena_printf(arena, "%s:%s", path_name(access->span.file->path), line);
  if (access->via.count) line = arena_printf(arena, "%s via %u", line, span_start(access->via.items[0]).line);
  return (Row){{clipped(arena, line), clipped(arena, access->text), describe_operation(arena, access),
                clipped(arena, describe_stride(arena, access) + strlen("stride ")),
                access->alignment ? arena_printf(arena, "%u B", access->alignment) : "unknown",
                verdict_name(access->unique), cost_cell(arena, access)},
               access_is_wasteful(access)};
}

static void print_rows(const Printer *printer, const KernelReport *kernel) {
  VEC(Row) rows = {0};
  VEC_PUSH(printer->arena, rows,
           (Row){.cells = {"line", "access", "kind", "stride", "aligned", "unique", "cost/ideal"}});
  VEC_EACH (access, kernel->accesses) VEC_PUSH(printer->arena, rows, row_of(printer->arena, kernel, access));
  uint32_t widths[COLUMNS] = {0};
  VEC_EACH (row, rows) {
    for (int i = 0; i < COLUMNS; i++)
      widths[i] = utf8_width(row->cells[i]) > widths[i] ? utf8_width(row->cells[i]) : widths[i];
  }
  VEC_EACH (row, rows) {
    const char *style = row == rows.items ? faint : row->is_wasteful ? severity_styles[SEVERITY_WARNING] : plain;
    for (int i = 0; i < COLUMNS; i++)
      say(printer, style, "  %s%*s", row->cells[i], i + 1 < COLUMNS ? (int)(widths[i] - utf8_width(row->cells[i])) : 0,
          "");
    end_line(printer);
  }
}

static void print_table(const Printer *printer, const KernelReport *kernel) {
  Arena *arena = printer->arena;
  say(printer, bold, "%s: %s", describe_place(arena, kernel->span, printer->folder), kernel->instance);
  say(printer, plain, " · %s · %s", describe_launch(arena, kernel, printer->folder), describe_verdict(kernel));
  end_line(printer);
  if (kernel->accesses.count) print_rows(printer, kernel);
  Summary summary = summary_of(arena, kernel);
  print_detail(printer, 1, "summary", describe_summary(arena, kernel, &summary));
  if (kernel->race_free == VERDICT_CONDITIONAL)
    print_detail(printer, 1, "assumes", string_list_join(arena, kernel->assumes, "; "));
  if (kernel->unknown) print_detail(printer, 1, "unknown", kernel->unknown);
  end_line(printer);
}

void print_kernel_facts(const Printer *printer, const KernelReport *kernel) {
  Printer own = *printer;
  own.arena = arena_create();
  (printer->details ? print_listing : print_table)(&own, kernel);
  arena_destroy(own.arena);
}
