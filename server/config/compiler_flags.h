// compiler_flags.h: what a command line for nvcc, hipcc or clang says that matters to us. Nothing is run or expanded.
// Bad input: flags that we do not know are passed over. One that we know and cannot follow is listed.
#pragma once
#include "server/config/settings.h"

// The build's name for the top of the tree, and ours. They differ through a link, and for a build in a container.
typedef struct {
  const char *from, *to;
} Relocation;

typedef struct {
  Settings settings; // all but the target
  VEC(const Target *) targets;
  StringList unknown_targets;
  const char *vague_target; // "native", for one; or NULL
  StringList ignored;       // what could not be followed, each as "FLAG, since ..."
  StringList files;         // the options files and forced headers that were looked for
} CompilerFlags;

// Splits a command into words as a shell would, minding only quotes and backslashes.
StringList command_split(Arena *arena, const char *command);
// For a compiler that ran in `folder`, as the build names it.
CompilerFlags compiler_flags_read(Arena *arena, StringList words, const char *folder, Relocation relocation);
