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
static inline char *without_byte_order_mark(char *text) {
  return text + (string_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0);
}
// Whether `text` is among `choices`, which NULL ends.
bool string_is_one_of(const char *text, const char *const *choices);
static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

// Sorts the strings and drops repeats.
void string_list_sort(StringList *list);
void string_list_extend(Arena *arena, StringList *list, StringList more);
StringList string_list_copy(Arena *arena, StringList list);
const char *string_list_join(Arena *arena, StringList list, const char *separator);
