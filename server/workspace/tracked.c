// An index is "DIRC", a version, a count, and then the entries:
//   40 bytes of status, with the mode at 24 | the object's hash | 2 bytes of flags, or 4 | the name | NULs
// Version 4 has one NUL, and starts each name with the number of bytes to drop from the end of the last.
#include "server/workspace/tracked.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"

enum { MAX_INDEX_BYTES = 256 << 20, HEADER_BYTES = 12, STATUS_BYTES = 40, MODE_OFFSET = 24 };
enum { SHA1_BYTES = 20, SHA256_BYTES = 32, MODE_SUBMODULE = 0160000, FLAG_EXTENDED = 0x4000, FLAG_LENGTH = 0xFFF };

typedef struct {
  const uint8_t *at, *end;
  uint32_t version, hash_bytes;
  char name[MAX_PATH_BYTES];
  size_t length;
} Reader;

static uint32_t big_endian(const uint8_t *bytes, int count) {
  uint32_t value = 0;
  for (int i = 0; i < count; i++) value = value << 8 | bytes[i];
  return value;
}

static size_t read_dropped(Reader *reader) {
  size_t dropped = *reader->at & 0x7FU;
  while ((*reader->at++ & 0x80) && reader->at < reader->end && dropped < MAX_PATH_BYTES)
    dropped = (dropped + 1) << 7 | (*reader->at & 0x7FU);
  return dropped;
}

static bool read_entry(Reader *reader, TrackedEntry *entry) {
  const uint8_t *start = reader->at;
  size_t fixed = STATUS_BYTES + reader->hash_bytes + 2;
  if ((size_t)(reader->end - start) < fixed + 2) return false;
  uint32_t flags = big_endian(start + fixed - 2, 2);
  reader->at += fixed + (flags & FLAG_EXTENDED ? 2 : 0);
  size_t dropped = reader->version == 4 && reader->at < reader->end ? read_dropped(reader) : reader->length;
  size_t added = strlen((const char *)reader->at);
  if (dropped > reader->length || reader->length - dropped + added >= MAX_PATH_BYTES) return false;
  memcpy(reader->name + reader->length - dropped, reader->at, added + 1);
  reader->length += added - dropped;
  size_t size = (size_t)(reader->at - start) + added;
  size = reader->version == 4 ? size + 1 : (size + 8) & ~(size_t)7;
  if (size > (size_t)(reader->end - start) || reader->length != (flags & FLAG_LENGTH)) return false;
  reader->at = start + size;
  *entry = (TrackedEntry){reader->name, big_endian(start + MODE_OFFSET, 4) == MODE_SUBMODULE};
  return true;
}

// Only with the repository's own size of hash does each name have the length that its flags give.
void tracked_parse(const char *bytes, size_t size, TrackedVisitor *visit, void *context) {
  if (size < HEADER_BYTES || !string_starts_with(bytes, "DIRC")) return;
  const uint8_t *data = (const uint8_t *)bytes;
  uint32_t count = big_endian(data + 8, 4), read = 0;
  for (uint32_t hash = SHA1_BYTES; hash <= SHA256_BYTES && read < count; hash += SHA256_BYTES - SHA1_BYTES) {
    Reader reader = {data + HEADER_BYTES, data + size, big_endian(data + 4, 4), hash, "", 0};
    TrackedEntry entry;
    for (read = 0; read < count && read_entry(&reader, &entry); read++) visit(context, entry);
  }
}

// In a linked work tree or a submodule, `.git` is a file that names the folder.
static const char *git_folder(Arena *arena, const char *top) {
  static const char prefix[] = "gitdir: ";
  const char *path = path_resolve(arena, top, ".git");
  Contents link;
  if (file_read(arena, path, MAX_PATH_BYTES, &link) || !string_starts_with(link.text, prefix)) return path;
  link.text[strcspn(link.text, "\r\n")] = '\0';
  return path_resolve(arena, file_real_path(arena, top), link.text + strlen(prefix));
}

// A split index keeps most of its entries in a second file.
void tracked_visit(const char *top, TrackedVisitor *visit, void *context) {
  Arena *arena = arena_create();
  const char *folder = git_folder(arena, top);
  FolderEntries entries;
  folder_list(arena, folder, &entries);
  VEC_EACH (entry, entries) {
    if (!string_equal(entry->name, "index") && !string_starts_with(entry->name, "sharedindex.")) continue;
    Contents index;
    if (!file_read(arena, path_resolve(arena, folder, entry->name), MAX_INDEX_BYTES, &index))
      tracked_parse(index.text, index.size, visit, context);
  }
  arena_destroy(arena);
}
