// workspace.h: the files as one check sees them: unsaved text over the disk, and each file in one version throughout.
// Memory:  what it returns lives as long as it does.
// Threads: any, once the unsaved files are in.
#pragma once
#include "server/workspace/index.h"

typedef struct Workspace Workspace;

// Retains `index`.
Workspace *workspace_create(Store *store, Index *index);
void workspace_destroy(Workspace *workspace);
// Retains `snapshot`, which hides the file on disk.
void workspace_add_unsaved(Workspace *workspace, Snapshot *snapshot);
// A new workspace like this one, but for the text of the one file that has these names.
Workspace *workspace_with_text(const Workspace *workspace, StringList names, const char *text, size_t size);
Index *workspace_index(const Workspace *workspace);

// NULL if there is no such file.
Snapshot *workspace_read(Workspace *workspace, const char *path);
// Never NULL.
const Outline *workspace_outline(Workspace *workspace, const char *path);
void workspace_find_mentions(Workspace *workspace, const char *name, Dialect dialect, Arena *arena, StringList *paths);
// `path` and all that it seems to include, without preprocessing anything.
StringList workspace_reachable(Workspace *workspace, Arena *arena, const char *path);
// The language that the suffix or the includes of a file show.
const Language *workspace_language(Workspace *workspace, const char *path);
