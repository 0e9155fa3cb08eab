// Reads any bytes as a lanewise.toml, a compiler's command line, git's index, and source that is only scanned.
#include "server/config/compiler_flags.h"
#include "server/config/config.h"
#include "server/fix/written.h"
#include "server/workspace/snapshot.h"
#include "server/workspace/tracked.h"
#include "server/workspace/unsupported.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void read_configuration(Arena *arena, const uint8_t *bytes, size_t size) {
  int file = memfd_create("lanewise.toml", 0);
  if (write(file, bytes, size) != (ssize_t)size) abort();
  ConfigFinder *finder = config_finder_create((ConfigChoice){.path = arena_printf(arena, "/proc/self/fd/%d", file)});
  const char *path = "/proc/self/fd/src/deep/k.cu";
  config_excludes(config_for(finder, path), path);
  config_launch(arena, config_for(finder, path), "kernel", path, &(LaunchOverride){0});
  config_finder_destroy(finder);
  close(file);
}

static void note_tracked(void *arena, TrackedEntry entry) { arena_strdup(arena, entry.name); }

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Arena *arena = arena_create();
  const char *text = arena_string(arena, (const char *)bytes, size);
  read_configuration(arena, bytes, size);
  compiler_flags_read(arena, command_split(arena, text), "/nonexistent", (Relocation){"/nonexistent", "/missing"});
  tracked_parse(text, size, note_tracked, arena);
  Snapshot *snapshot = snapshot_from_text("/input.cu", text, size);
  directives_for_kernel(arena, snapshot->directives, (Span){&snapshot->source, 0, 0});
  unsupported_find(arena, &snapshot->source, snapshot->outline);
  written_file(written_create(arena, NULL, language_at(0), (StringList){0}), &snapshot->source);
  snapshot_release(snapshot);
  arena_destroy(arena);
  return 0;
}
