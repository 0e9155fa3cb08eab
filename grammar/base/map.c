#include "grammar/base/map.h"

#include <string.h>

enum { LARGE_CAPACITY = 8192 };

// What a map of strings holds under a string's hash, or under the next free number.
typedef struct {
  const char *text;
  size_t length;
  const void *value;
} StringEntry;

uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length) {
  const char *next = bytes;
  uint64_t word = 0;
  for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = hash_mix(hash, word);
  }
  word = length;
  for (size_t i = 0; i < length; i++) word = word << 8 | (unsigned char)next[i];
  return hash_mix(hash, word);
}

static void grow(Arena *arena, Map *map) {
  Map old = *map;
  // Moving the entries is most of what a small map costs, and memory most of what a large one does.
  map->capacity = !old.capacity ? 8 : old.capacity * (old.capacity < LARGE_CAPACITY ? 4 : 2);
  map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
  for (uint32_t i = 0; i < old.capacity; i++) {
    if (old.entries[i].complement) *map_entry(map, old.entries[i].key) = old.entries[i];
  }
}

void map_reserve(Arena *arena, Map *map, uint32_t count) {
  for (map->capacity = count ? 2 : 0; map->capacity < 2 * count;) map->capacity *= 2;
  map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
}

Map map_copy(Arena *arena, Map map) {
  map.entries = arena_copy(arena, map.entries, map.capacity, sizeof *map.entries);
  return map;
}

void map_put(Arena *arena, Map *map, uint64_t key, const void *value) {
  if (map->count * 2 >= map->capacity) grow(arena, map);
  MapEntry *entry = map_entry(map, key);
  map->count += !entry->complement;
  *entry = (MapEntry){key, ~(uintptr_t)value};
}

// NULL if absent, and then `hash` is where it belongs.
static StringEntry *find_string(const Map *map, const char *key, size_t length, uint64_t *hash) {
  StringEntry *entry = NULL;
  for (*hash = hash_bytes(0, key, length); (entry = map_get(map, *hash)); ++*hash) {
    if (entry->length == length && memcmp(entry->text, key, length) == 0) break;
  }
  return entry;
}

void *map_get_string(const Map *map, const char *key, size_t length) {
  const StringEntry *entry = map->count ? find_string(map, key, length, &(uint64_t){0}) : NULL;
  return entry ? (void *)entry->value : NULL;
}

void map_put_string(Arena *arena, Map *map, const char *key, size_t length, const void *value) {
  uint64_t hash = 0;
  StringEntry *entry = find_string(map, key, length, &hash);
  if (!entry) map_put(arena, map, hash, entry = ARENA_NEW(arena, StringEntry));
  *entry = (StringEntry){key, length, value};
}

uint64_t hash_strings(uint64_t hash, StringList list) {
  VEC_EACH (item, list) hash = hash_mix(hash_string(hash, *item), 1);
  return hash_mix(hash, list.count);
}
