#include "server/base/span.h"

#include "server/base/strings.h"

int span_compare(Span a, Span b) {
  if (!a.file || !b.file) return !a.file - !b.file;
  int by_path = a.file == b.file ? 0 : strcmp(a.file->path, b.file->path);
  return by_path ? by_path : (a.begin > b.begin) - (a.begin < b.begin);
}

uint64_t span_hash(Span span) { return span.file ? hash_mix(hash_string(0, span.file->path), span.begin) : 0; }

bool span_is_in(Span span, const char *path) { return span.file && string_equal(span.file->path, path); }
