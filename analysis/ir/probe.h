// probe.h: a question about one place in the source, whose answer costs too much to work out for every place.
#pragma once
#include "grammar/source.h"

#include <string.h>

enum { MAX_PROBED_LOOPS = 8 };

typedef enum {
  PROBE_VALUE,   // the innermost integer expression there, explained
  PROBE_REQUEST, // one request of each access there
} ProbeKind;

typedef struct {
  ProbeKind kind;
  const char *path;
  uint32_t offset;
  const char *kernel; // the only one that can reach the place, or NULL
  uint32_t block[3];  // where the block is guessed, the guess to take; or zeros
  // Of a request: its warp in the first block, and its trip of each loop, outermost first. Too large is the last.
  uint32_t warp, trips[MAX_PROBED_LOOPS];
} Probe;

// False without a probe.
static inline bool probe_hits(const Probe *probe, ProbeKind kind, Span span) {
  return probe && probe->kind == kind && span.begin <= probe->offset && probe->offset < span.end && span.file &&
         strcmp(span.file->path, probe->path) == 0;
}
