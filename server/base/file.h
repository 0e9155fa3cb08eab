// file.h: reading and writing whole files. A function that can fail returns the cause, or NULL.
// Threads: any.
#pragma once
#include "grammar/base/text.h"
#include "grammar/base/vec.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
  char *text; // terminated
  size_t size;
  bool too_large;
} Contents;

// Refuses anything but a regular file, without blocking on it. Both refuse UTF-16.
const char *file_read(Arena *arena, const char *path, size_t limit, Contents *contents);
const char *stream_read(Arena *arena, FILE *stream, size_t limit, Contents *contents);
// The cause that those two give for input past `limit`.
const char *size_refusal(Arena *arena, size_t limit);
// Replaces the file, or a link's target, in one step, so that a failure leaves the old one whole. Where a new file
// would lose the owner or a hard link, the old one is written over instead. It refuses a read-only file.
const char *file_replace(Arena *arena, const char *path, const char *bytes, size_t size);

typedef enum { ENTRY_FILE, ENTRY_FOLDER, ENTRY_OTHER } EntryType; // a link is neither a file nor a folder
typedef struct {
  const char *name;
  EntryType type;
} FolderEntry;
typedef VEC(FolderEntry) FolderEntries;
const char *folder_list(Arena *arena, const char *folder, FolderEntries *entries);

bool file_exists(const char *path);
bool file_is_folder(const char *path);
bool file_is_readable(const char *path);
// By its permissions, which hold for the superuser too.
bool file_is_read_only(const char *path);
// Equal for all names of one file, through any links; 0 if there is none.
uint64_t file_identity(const char *path);
bool file_is_same(const char *a, const char *b);
// Without symbolic links. Of a path that does not exist, the part that does is resolved.
const char *file_real_path(Arena *arena, const char *path);
// As the disk spells it, where that ignores case.
const char *file_true_case(Arena *arena, const char *path);
// Where a symbolic link points, one step on; NULL for anything else.
const char *file_link_target(Arena *arena, const char *path);
// Differs once the file has changed. It is 0 for a missing file, and for one written so lately that a second write
// could still get the same time: nothing may be remembered under 0.
uint64_t file_stamp(const char *path);
// What uv_cwd, uv_os_homedir or their like names, or NULL.
const char *known_path(Arena *arena, int (*ask)(char *buffer, size_t *size));
// The running program, or NULL.
const char *program_path(Arena *arena);
// Differs between builds, and between copies of one.
uint64_t program_identity(Arena *arena);
