// copy.h: takes a report out of the analysis's arena, which is far larger than the report.
#pragma once
#include "analysis/report/report.h"

// Gives a span's place in the files that outlive a copy, or nowhere.
typedef struct {
  const void *context;
  Span (*map)(const void *context, Span span);
} SpanMapper;

// A kernel or an access that is then nowhere is left out, and `files` is not copied. Without `all_accesses`, only those
// with a finding are.
Report report_copy(Arena *arena, const Report *report, SpanMapper mapper, bool all_accesses);
