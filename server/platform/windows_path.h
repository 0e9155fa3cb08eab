// windows_path.h: between the paths of Windows and ours, which start at one root on every system.
//   C:\src\a.cu            /C:/src/a.cu
//   \\server\share\a.cu    /UNC:/server/share/a.cu
// It is only text, and so is built and tested everywhere.
#pragma once
#include "grammar/base/arena.h"

// `path` may be in either form. A relative one stays so, and one that starts at a root gets the drive of `folder`.
const char *windows_path_read(Arena *arena, const char *folder, const char *path);
// With forward slashes, which Windows and its programs take too.
const char *windows_path_write(Arena *arena, const char *path);
// A message in which each of our paths starts as Windows writes it.
const char *windows_paths_in(Arena *arena, const char *message);
// The length of the drive or the share that one of our paths starts with, or 0.
size_t windows_volume_length(const char *path);
