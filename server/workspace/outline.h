// outline.h: the little that is remembered of every file in a project, to decide which ones deserve an analysis.
// Memory:  one counted block, which does not borrow the text.
// Threads: any; it is read-only.
#pragma once
#include "analysis/lower/languages.h"
#include "server/base/threads.h"
#include "server/workspace/definitions.h"
#include "server/workspace/directive.h"

typedef enum {
  TRAIT_KERNEL = 1, // defines or declares one
  TRAIT_LAUNCH = 2, // launches one
  TRAIT_DEVICE = 4, // has device functions
  TRAIT_GPU = TRAIT_KERNEL | TRAIT_LAUNCH,
} Trait;

typedef struct {
  uint32_t hash;  // of the name
  unsigned kinds; // of definitions.h
} DefinedName;

typedef struct {
  Owners owners;
  uint64_t text_hash;
  unsigned traits;
  unsigned defined_kinds; // of all its definitions
  bool is_unread;         // so it says nothing
  bool embeds_kernels;    // in its string literals, and it has no others
  bool includes_by_macro; // as in `#include CONFIG_HEADER`
  const DefinedName *defined;
  uint32_t defined_count;
  const Language *marked;        // the one whose kernel_mark it has, or NULL
  const Language *included;      // the one whose header_folder it includes from, or NULL
  const char *includes;          // as written, each terminated; an empty one is the last
  const char *optional_includes; // the rest of those, which lie in an #if
  uint32_t slot_count;           // a power of two
  uint32_t slots[];              // the hashes of its identifiers
} Outline;

// The same pass over the text collects its directives, in `arena`.
Outline *outline_create(const SourceFile *file, Arena *arena, DirectiveList *directives);
Outline *outline_retain(Outline *outline);
void outline_release(Outline *outline);
// Wrongly true for about one name in a million.
bool outline_mentions(const Outline *outline, const char *name);
// Whether an #include names a file that is called so, in any folder.
bool outline_includes(const Outline *outline, const char *name);
bool outline_defines(const Outline *outline, const char *name, unsigned kinds);
// Whether `user` mentions, and does not itself define, a name that `provider` defines as one of these kinds.
bool outline_uses(const Outline *user, const Outline *provider, unsigned kinds);
