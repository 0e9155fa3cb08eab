// map.h: hash maps in an arena, from a number, a pointer or a string to a pointer. A zeroed one is empty.
// They cannot be iterated, so no result can come to depend on an address.
#pragma once
#include "grammar/base/vec.h"

#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t key;
  uintptr_t complement; // of the value, so that a zeroed entry is free and NULL can still be stored
} MapEntry;

typedef struct {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

// Cheaper and weaker than hash_mix: for the key of a table that goes on to compare what it finds.
static inline uint64_t hash_step(uint64_t hash, uint64_t value) {
  return ((hash << 23 | hash >> 41) ^ value) * 0x9e3779b97f4a7c15U;
}

// The key's entry, or the free one that it would take. The map must have room.
static inline MapEntry *map_entry(const Map *map, uint64_t key) {
  uint32_t index = (uint32_t)((hash_step(0, key ^ key >> 29) >> 32) * map->capacity >> 32);
  while (map->entries[index].key != key && map->entries[index].complement) index = (index + 1) & (map->capacity - 1);
  return &map->entries[index];
}

// NULL if absent.
static inline void *map_get(const Map *map, uint64_t key) {
  uintptr_t complement = map->count ? map_entry(map, key)->complement : 0;
  return complement ? (void *)~complement : NULL; // NOLINT(performance-no-int-to-ptr): it was a pointer
}
// Gives an empty map just the room for so many entries.
void map_reserve(Arena *arena, Map *map, uint32_t count);
// A map with the same entries, of which either may then change.
Map map_copy(Arena *arena, Map map);
void map_put(Arena *arena, Map *map, uint64_t key, const void *value);
static inline uint64_t map_key(const void *pointer) { return (uintptr_t)pointer; }

// For a map to numbers; 0 if absent.
static inline uint32_t map_get_number(const Map *map, uint64_t key) { return (uint32_t)(uintptr_t)map_get(map, key); }
static inline void map_put_number(Arena *arena, Map *map, uint64_t key, uint32_t number) {
  map_put(arena, map, key, (const void *)(uintptr_t)number); // NOLINT(performance-no-int-to-ptr): never dereferenced
}

// For a map keyed by strings. The key's bytes are not copied.
void *map_get_string(const Map *map, const char *key, size_t length);
void map_put_string(Arena *arena, Map *map, const char *key, size_t length, const void *value);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
  // The first is spread out before they meet: the differences of nearby pointers or small numbers would collide.
  hash = (hash * 0xff51afd7ed558ccdU ^ value) * 0x9e3779b97f4a7c15U;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93U;
  return (hash ^ hash >> 32) + 0x632be59bd9b4e019U;
}
uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t length);
static inline uint64_t hash_string(uint64_t hash, const char *text) {
  return text ? hash_bytes(hash, text, strlen(text)) : hash;
}
uint64_t hash_strings(uint64_t hash, StringList list);

// The key is not copied.
static inline void *map_find(const Map *map, const char *key) { return map_get_string(map, key, strlen(key)); }
static inline void map_set(Arena *arena, Map *map, const char *key, const void *value) {
  map_put_string(arena, map, key, strlen(key), value);
}
