// index.h: the source files around what is being checked, and which of them include which.
// The list is fixed once made. Files are read only when a question needs them.
// Memory:  counted; what it returns lives as long as it does.
// Threads: any.
#pragma once
#include "server/workspace/store.h"
#include "server/workspace/walk.h"

typedef struct Index Index;

// Holds `files` and, from the first question on, those of the project around each of `folders`; see project_find.
Index *index_create(Store *store, StringList files, StringList folders, StringList opened, uint32_t jobs);
Index *index_retain(Index *index);
void index_release(Index *index);

// The file whose path ends in `suffix`: the only one, or the one nearest to `from`. NULL if none is, or on a tie.
const char *index_find_by_suffix(Index *index, const char *suffix, const char *from);
// The file that an #include in `from` most likely means, or NULL.
const char *index_resolve_include(Index *index, const char *written, const char *from);
// A project that was too large to list, or NULL.
const char *index_unlisted_project(Index *index);
// NULL for a file that is not in the index.
const Outline *index_outline(Index *index, const char *path);
// `path`, and then the other names that links give the same file.
StringList index_aliases(Index *index, const char *path, Arena *arena);
// The files of the C family that have a suffix for GPU code, or any of these words in their text. Much cheaper than
// the outlines of all.
StringList index_skim(Index *index, StringList words, Arena *arena);

// The rest read every file of a dialect, once. Their results are sorted.
StringList index_files(Index *index, Dialect dialect, Arena *arena);
void index_find_mentions(Index *index, const char *name, Dialect dialect, Arena *arena, StringList *paths);
// The files that include `path` themselves, whatever #if surrounds the line.
StringList index_includers(Index *index, const char *path);
// Those, and the files that would with other include folders.
StringList index_possible_includers(Index *index, const char *path);
// Whether the file uses a macro that another defines to say `__global__`.
bool index_has_kernel_macro(Index *index, const Outline *outline);
