#include "server/workspace/workspace.h"

#include "server/base/strings.h"

typedef struct {
  Snapshot *snapshot; // NULL if there is no such file
} Slot;

struct Workspace {
  Store *store;
  Index *index;
  Outline *empty;
  VEC(Snapshot *) unsaved;
  Map unsaved_by_path;
  uv_mutex_t lock; // guards all below
  Arena *arena;
  Map slots;
  VEC(Snapshot *) retained;
};

Workspace *workspace_create(Store *store, Index *index) {
  Arena *arena = arena_create();
  Workspace *workspace = ARENA_NEW(arena, Workspace);
  workspace->store = store;
  workspace->index = index_retain(index);
  workspace->arena = arena;
  workspace->empty = outline_create(source_create(arena, "", "", 0), arena, NULL);
  uv_mutex_init(&workspace->lock);
  return workspace;
}

void workspace_destroy(Workspace *workspace) {
  VEC_EACH (snapshot, workspace->unsaved) snapshot_release(*snapshot);
  VEC_EACH (snapshot, workspace->retained) snapshot_release(*snapshot);
  outline_release(workspace->empty);
  index_release(workspace->index);
  uv_mutex_destroy(&workspace->lock);
  arena_destroy(workspace->arena);
}

void workspace_add_unsaved(Workspace *workspace, Snapshot *snapshot) {
  VEC_PUSH(workspace->arena, workspace->unsaved, snapshot_retain(snapshot));
  map_set(workspace->arena, &workspace->unsaved_by_path, snapshot->source.path, snapshot);
}

Workspace *workspace_with_text(const Workspace *workspace, StringList names, const char *text, size_t size) {
  Workspace *changed = workspace_create(workspace->store, workspace->index);
  VEC_EACH (name, names) {
    Snapshot *snapshot = snapshot_from_text(*name, text, size);
    workspace_add_unsaved(changed, snapshot);
    snapshot_release(snapshot);
  }
  VEC_EACH (snapshot, workspace->unsaved) {
    if (!map_find(&changed->unsaved_by_path, (*snapshot)->source.path)) workspace_add_unsaved(changed, *snapshot);
  }
  return changed;
}

Index *workspace_index(const Workspace *workspace) { return workspace->index; }

Snapshot *workspace_read(Workspace *workspace, const char *path) {
  Snapshot *unsaved = map_find(&workspace->unsaved_by_path, path);
  if (unsaved) return unsaved;
  uv_mutex_lock(&workspace->lock);
  Slot *slot = map_find(&workspace->slots, path);
  if (!slot) {
    slot = ARENA_NEW(workspace->arena, Slot);
    slot->snapshot = store_read(workspace->store, path);
    map_set(workspace->arena, &workspace->slots, arena_strdup(workspace->arena, path), slot);
    VEC_PUSH(workspace->arena, workspace->retained, slot->snapshot);
  }
  uv_mutex_unlock(&workspace->lock);
  return slot->snapshot;
}

const Outline *workspace_outline(Workspace *workspace, const char *path) {
  const Outline *listed = map_find(&workspace->unsaved_by_path, path) ? NULL : index_outline(workspace->index, path);
  if (listed) return listed;
  const Snapshot *snapshot = workspace_read(workspace, path);
  return snapshot ? snapshot->outline : workspace->empty;
}

void workspace_find_mentions(Workspace *workspace, const char *name, Dialect dialect, Arena *arena, StringList *paths) {
  StringList saved = {0};
  index_find_mentions(workspace->index, name, dialect, arena, &saved);
  VEC_EACH (path, saved) {
    if (!map_find(&workspace->unsaved_by_path, *path)) VEC_PUSH(arena, *paths, *path);
  }
  VEC_EACH (snapshot, workspace->unsaved) {
    if ((*snapshot)->source.dialect == dialect && outline_mentions((*snapshot)->outline, name))
      VEC_PUSH(arena, *paths, (*snapshot)->source.path);
  }
  string_list_sort(paths);
}

static StringList reach(Workspace *workspace, Arena *arena, const char *path, bool is_surely) {
  StringList reached = {0};
  Map seen = {0};
  VEC_PUSH(arena, reached, path);
  map_set(arena, &seen, path, path);
  for (uint32_t i = 0; i < reached.count; i++) {
    const char *from = reached.items[i];
    const Outline *outline = workspace_outline(workspace, from);
    for (const char *written = outline->includes; *written && !(is_surely && written == outline->optional_includes);
         written += strlen(written) + 1) {
      const char *included = index_resolve_include(workspace->index, written, from);
      if (!included || map_find(&seen, included)) continue;
      map_set(arena, &seen, included, included);
      VEC_PUSH(arena, reached, included);
    }
  }
  return reached;
}

StringList workspace_reachable(Workspace *workspace, Arena *arena, const char *path) {
  return reach(workspace, arena, path, false);
}

const Language *workspace_language(Workspace *workspace, const char *path) {
  FileType type = file_type(path);
  if (type.for_gpu && type.language != language_at(0)) return type.language;
  const Language *shown = type.for_gpu ? NULL : workspace_outline(workspace, path)->marked;
  Arena *scratch = arena_create();
  // Portable CUDA reaches HIP's headers under an #if, so for its suffixes no such include counts.
  StringList reached = shown ? (StringList){0} : reach(workspace, scratch, path, type.for_gpu);
  VEC_EACH (file, reached) shown = shown ? shown : workspace_outline(workspace, *file)->included;
  arena_destroy(scratch);
  return shown ? shown : type.language;
}
