// snapshot.h: one version of one file, from the disk or from an editor.
// Memory:  counted. Retaining and releasing accept NULL.
// Threads: any; it is read-only.
#pragma once
#include "grammar/limits.h"
#include "server/workspace/outline.h"

enum { MAX_SOURCE_BYTES = LIMIT_FILE_BYTES };

typedef enum {
  SNAPSHOT_READ,
  SNAPSHOT_REFUSED,    // too large or binary: it is not analysed, which is no failure
  SNAPSHOT_UNREADABLE, // missing, forbidden, or in an encoding that we do not read
} SnapshotState;

typedef struct {
  SourceFile source; // empty unless it was read
  SnapshotState state;
  const char *cause; // why it was not read
  Outline *outline;
  DirectiveList directives;
  Owners owners;
  Arena *arena;
} Snapshot;

// These never fail, and copy what they are given.
Snapshot *snapshot_from_text(const char *path, const char *text, size_t size);
Snapshot *snapshot_from_disk(const char *path);
Snapshot *snapshot_retain(Snapshot *snapshot);
void snapshot_release(Snapshot *snapshot);
// For a file that came from a snapshot, as that of every span in a check's results does.
static inline const Snapshot *snapshot_of(const SourceFile *file) { return (const Snapshot *)file; }
