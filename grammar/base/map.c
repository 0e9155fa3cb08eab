#include "grammar/base/map.h"

#include <stdbool.h>
#include <string.h>

struct MapEntry {
  uint64_t key;     // for a string, its length in the high half and its hash in the low
  const char *text; // NULL in a free entry
  const void *value;
};

static const char no_text[] = "";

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

static MapEntry *probe(const Map *map, uint64_t key, const char *text) {
  uint32_t mask = map->capacity - 1;
  for (uint32_t i = (uint32_t)hash_mix(0, key) & mask;; i = (i + 1) & mask) {
    MapEntry *entry = &map->entries[i];
    if (!entry->text) return entry;
    if (entry->key == key && (entry->text == text || memcmp(entry->text, text, key >> 32) == 0)) return entry;
  }
}

static void put(Arena *arena, Map *map, MapEntry added) {
  if (map->count * 2 >= map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->entries = ARENA_ARRAY(arena, MapEntry, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
      if (old.entries[i].text) *probe(map, old.entries[i].key, old.entries[i].text) = old.entries[i];
    }
  }
  MapEntry *entry = probe(map, added.key, added.text);
  map->count += !entry->text;
  *entry = added;
}

static uint64_t string_key(const char *text, size_t length) {
  return (uint64_t)length << 32 | (uint32_t)hash_bytes(0, text, length);
}

void *map_get(const Map *map, uint64_t key) { return map->count ? (void *)probe(map, key, no_text)->value : NULL; }

void map_put(Arena *arena, Map *map, uint64_t key, const void *value) {
  put(arena, map, (MapEntry){key, no_text, value});
}

void *map_get_string(const Map *map, const char *key, size_t length) {
  return map->count ? (void *)probe(map, string_key(key, length), key)->value : NULL;
}

void map_put_string(Arena *arena, Map *map, const char *key, size_t length, const void *value) {
  put(arena, map, (MapEntry){string_key(key, length), key, value});
}
