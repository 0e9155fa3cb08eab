#include "grammar/base/vec.h"

#include <string.h>

void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity, size_t size) {
  *capacity = count < 2 ? 4 : count * 2;
  void *grown = arena_take(arena, *capacity, size);
  if (count) memcpy(grown, items, count * size);
  return grown;
}

void string_list_add(Arena *arena, StringList *list, const char *text) {
  VEC_EACH (item, *list) {
    if (strcmp(*item, text) == 0) return;
  }
  VEC_PUSH(arena, *list, text);
}
