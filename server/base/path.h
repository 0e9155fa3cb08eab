// path.h: paths as text. None of this touches the file system.
// Except where a parameter says otherwise, a path is absolute and normalised: no `.`, `..`, `//` or final slash.
// It starts with a slash on Windows too (server/platform/windows_path.h).
#pragma once
#include "grammar/base/vec.h"

#include <stdbool.h>

enum { MAX_PATH_BYTES = 4096 };

// `path`, in any form, as seen from `folder`.
const char *path_resolve(Arena *arena, const char *folder, const char *path);
// From another drive, it is the whole native path.
const char *path_relative(Arena *arena, const char *folder, const char *path);
// As the system and the user spell it.
const char *path_native(Arena *arena, const char *path);
// NULL for the root.
const char *path_parent(Arena *arena, const char *path);
const char *path_name(const char *path);
// With its dot; empty if there is none.
const char *path_suffix(const char *path);
bool path_is_within(const char *path, const char *folder);
// How many leading folders the two have in common.
uint32_t path_shared_depth(const char *a, const char *b);
// Whether a pattern in the style of .gitignore names this relative path itself.
bool path_matches(const char *pattern, const char *relative);
// Percent-encodes all but slashes and what a URI never reserves.
const char *path_escape(Arena *arena, const char *path);
const char *path_to_uri(Arena *arena, const char *path);
// NULL unless it is a file: URI.
const char *path_from_uri(Arena *arena, const char *uri);
