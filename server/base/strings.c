#include "server/base/strings.h"

#include "grammar/base/text.h"

#include <stdlib.h>

bool string_is_one_of(const char *text, const char *const *choices) {
  while (*choices && !string_equal(text, *choices)) choices++;
  return *choices != NULL;
}

static int compare_strings(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

void string_list_sort(StringList *list) {
  if (!list->count) return;
  qsort(list->items, list->count, sizeof *list->items, compare_strings);
  uint32_t kept = 1;
  for (uint32_t i = 1; i < list->count; i++) {
    if (!string_equal(list->items[i], list->items[kept - 1])) list->items[kept++] = list->items[i];
  }
  list->count = kept;
}

void string_list_extend(Arena *arena, StringList *list, StringList more) {
  VEC_EACH (item, more) VEC_PUSH(arena, *list, *item);
}

StringList string_list_copy(Arena *arena, StringList list) {
  StringList copy = {ARENA_ARRAY(arena, const char *, list.count), list.count, list.count};
  for (uint32_t i = 0; i < list.count; i++) copy.items[i] = arena_strdup(arena, list.items[i]);
  return copy;
}

const char *string_list_join(Arena *arena, StringList list, const char *separator) {
  Text text = {.arena = arena};
  VEC_EACH (item, list) text_printf(&text, "%s%s", item == list.items ? "" : separator, *item);
  return text_string(&text);
}
