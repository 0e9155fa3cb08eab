// outline.h: the little that is remembered of every file in a project, to decide which ones deserve an analysis.
// Memory:  one counted block, which does not borrow the text.
// Threads: any; it is read-only.
#pragma once
#include "analysis/lower/languages.h"
#include "server/base/threads.h"
#include "server/workspace/directive.h"

typedef enum {
  TRAIT_KERNEL = 1, // defines or declares one
  TRAIT_LAUNCH = 2, // launches one
  TRAIT_DEVICE = 4, // has device functions
  TRAIT_GPU = TRAIT_KERNEL | TRAIT_LAUNCH,
} Trait;

typedef struct {
  Owners owners;
  unsigned traits;
  const Language *marked;   // the one whose kernel_mark it has, or NULL
  const Language *included; // the one whose header_folder it includes from, or NULL
  const char *includes;     // as written, each terminated; an empty one is the last
  uint32_t slot_count;      // a power of two
  uint32_t slots[];         // the hashes of its identifiers
} Outline;

// The same pass over the text collects its directives, in `arena`.
Outline *outline_create(const SourceFile *file, Arena *arena, DirectiveList *directives);
Outline *outline_retain(Outline *outline);
void outline_release(Outline *outline);
// Wrongly true for about one name in a million.
bool outline_mentions(const Outline *outline, const char *name);
