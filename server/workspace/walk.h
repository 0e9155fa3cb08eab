// walk.h: finding the source files of a folder, and the project that a path belongs to.
// Threads: any.
#pragma once
#include "analysis/lower/languages.h"

typedef enum { ROLE_NONE, ROLE_SOURCE, ROLE_HEADER, ROLE_UNSUPPORTED } FileRole;

// What a file's suffix says about it.
typedef struct {
  FileRole role;
  bool for_gpu;             // only GPU code has this suffix
  const Language *language; // of its kernels; the first row if the suffix does not say
} FileType;

FileType file_type(const char *path);

typedef struct {
  StringList files;  // in no order
  StringList errors; // a line for each folder that could not be listed
} Listing;

// Adds the sources and headers under `folder`. It skips links to folders and, unless git tracks them, what
// .gitignore files name, hidden entries and build folders.
void walk_folder(Arena *arena, const char *folder, Listing *listing);

// Where to look for the headers and launches that a file may need.
typedef struct {
  const char *folder;
  bool recursive;
} Project;

// The enclosing repository; else the nearest folder with a lanewise.toml; else the innermost of `opened` that holds
// `folder`; else the files of `folder` itself. A home or temporary folder is never a project.
Project project_find(Arena *arena, const char *folder, StringList opened);
// As walk_folder, but false and with nothing added if there is too much to list quickly.
bool walk_project(Arena *arena, Project project, StringList *files);
// Whether it is the root, a home or a temporary folder, or one like them, which no project has to itself.
bool folder_is_shared(const char *folder);
// Whether its name, or a file in it, shows that a build or a package manager made it.
bool folder_is_generated(Arena *arena, const char *folder);
