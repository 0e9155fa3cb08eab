#include "server/workspace/snapshot.h"

#include "server/base/file.h"
#include "server/base/strings.h"

enum { SNIFFED_BYTES = 1024 };

static Snapshot *create(Arena *arena, const char *path, const char *text, size_t size) {
  Snapshot *snapshot = ARENA_NEW(arena, Snapshot);
  snapshot->arena = arena;
  snapshot->source = *source_create(arena, arena_strdup(arena, path), text, (uint32_t)size);
  snapshot->outline = outline_create(&snapshot->source, arena, &snapshot->directives);
  snapshot->outline->text_hash = snapshot->source.hash;
  return snapshot;
}

static Snapshot *create_unread(Arena *arena, const char *path, SnapshotState state, const char *cause) {
  Snapshot *snapshot = create(arena, path, "", 0);
  snapshot->state = state;
  snapshot->cause = cause;
  snapshot->outline->is_unread = true;
  return snapshot;
}

static Snapshot *create_if_text(Arena *arena, const char *path, const char *text, size_t size) {
  if (memchr(text, '\0', size < SNIFFED_BYTES ? size : SNIFFED_BYTES))
    return create_unread(arena, path, SNAPSHOT_REFUSED, "it holds NUL bytes, so it is binary or UTF-16");
  return create(arena, path, text, size);
}

Snapshot *snapshot_from_text(const char *path, const char *text, size_t size) {
  Arena *arena = arena_create();
  if (size > MAX_SOURCE_BYTES)
    return create_unread(arena, path, SNAPSHOT_REFUSED, size_refusal(arena, MAX_SOURCE_BYTES));
  return create_if_text(arena, path, arena_string(arena, text, size), size);
}

Snapshot *snapshot_from_disk(const char *path) {
  Arena *arena = arena_create();
  Contents contents;
  const char *cause = file_read(arena, path, MAX_SOURCE_BYTES, &contents);
  if (cause) return create_unread(arena, path, contents.too_large ? SNAPSHOT_REFUSED : SNAPSHOT_UNREADABLE, cause);
  return create_if_text(arena, path, contents.text, contents.size);
}

Snapshot *snapshot_retain(Snapshot *snapshot) {
  if (snapshot) owners_add(&snapshot->owners);
  return snapshot;
}

void snapshot_release(Snapshot *snapshot) {
  if (!snapshot || !owners_leave(&snapshot->owners)) return;
  outline_release(snapshot->outline);
  arena_destroy(snapshot->arena);
}
