// tracked.h: the files that git tracks, read from its index. Git itself is not run, since a repository's settings can
// make it run anything.
// Bad input: an index that is missing, or larger than 256 MiB, lists nothing; a broken one, what precedes the fault.
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>

typedef struct {
  const char *name; // from the top of the repository; valid during the call
  bool is_submodule;
} TrackedEntry;

typedef void TrackedVisitor(void *context, TrackedEntry entry);

// `top` is the folder that holds `.git`.
void tracked_visit(const char *top, TrackedVisitor *visit, void *context);
// Versions 2 to 4 of the format. `bytes` must be terminated.
void tracked_parse(const char *bytes, size_t size, TrackedVisitor *visit, void *context);
