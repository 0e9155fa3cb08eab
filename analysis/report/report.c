#include "analysis/report/report.h"

#include <string.h>

const char *verdict_name(Verdict verdict) { return (const char *[]){"unknown", "yes", "conditional", "no"}[verdict]; }
const char *severity_name(Severity severity) { return (const char *[]){"note", "warning", "error"}[severity]; }
const char *launch_origin_name(LaunchOrigin origin) { return (const char *[]){"source", "option", "assumed"}[origin]; }

const RequestView *request_view_copy(Arena *arena, const RequestView *view) {
  if (!view) return NULL;
  RequestView *copy = arena_copy(arena, view, 1, sizeof *view);
  VEC_DETACH(arena, copy->selectors);
  VEC_EACH (selector, copy->selectors) selector->name = arena_strdup(arena, selector->name);
  return copy;
}

void picture_rebase(WarpPicture *picture, int64_t start) {
  for (uint32_t lane = 0; lane < MAX_LANES; lane++)
    picture->offsets[lane] = (int64_t)((uint64_t)picture->offsets[lane] - (uint64_t)start);
}

const char *place_text(Arena *arena, Span span) {
  if (!span.file) return "the library";
  const char *slash = strrchr(span.file->path, '/');
  return arena_printf(arena, "%s:%u", slash ? slash + 1 : span.file->path, span_start(span).line);
}
