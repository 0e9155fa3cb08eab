// strings.h: small helpers for strings, lists of them, and maps keyed by them.
#pragma once
#include "grammar/base/map.h"
#include "grammar/base/vec.h"

#include <stdbool.h>
#include <string.h>

static inline bool string_equal(const char *a, const char *b) { return strcmp(a, b) == 0; }
static inline bool string_starts_with(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) == 0;
}
// Whether `text` is among `choices`, which NULL ends.
bool string_is_one_of(const char *text, const char *const *choices);
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

// Sorts the strings and drops repeats.
void string_list_sort(StringList *list);
void string_list_extend(Arena *arena, StringList *list, StringList more);
StringList string_list_copy(Arena *arena, StringList list);
const char *string_list_join(Arena *arena, StringList list, const char *separator);

static inline uint64_t hash_string(uint64_t hash, const char *text) { return hash_bytes(hash, text, strlen(text)); }
uint64_t hash_strings(uint64_t hash, StringList list);

// The key is not copied.
static inline void *map_find(const Map *map, const char *key) { return map_get_string(map, key, strlen(key)); }
static inline void map_set(Arena *arena, Map *map, const char *key, const void *value) {
  map_put_string(arena, map, key, strlen(key), value);
}
