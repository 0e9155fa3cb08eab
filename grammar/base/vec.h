// vec.h: growable arrays in an arena. A zeroed one is empty. Growing moves the items.
#pragma once
#include "grammar/base/arena.h"

#include <stdint.h>

#define VEC(Type)                                                                                                      \
  struct {                                                                                                             \
    Type *items;                                                                                                       \
    uint32_t count, capacity;                                                                                          \
  } // NOLINT(bugprone-macro-parentheses): a type

// Returns storage with room for more items than *capacity, holding the first `count` of `items`.
__attribute__((returns_nonnull)) void *vec_grow(Arena *arena, const void *items, uint32_t count, uint32_t *capacity,
                                                size_t size);

// The item is evaluated first, so it may itself push to the vector.
#define VEC_PUSH(arena, vec, ...)                                                                                      \
  do {                                                                                                                 \
    __typeof__(*(vec).items) pushed_ = (__VA_ARGS__);                                                                  \
    if ((vec).count >= (vec).capacity)                                                                                 \
      (vec).items = vec_grow((arena), (vec).items, (vec).count, &(vec).capacity, sizeof *(vec).items);                 \
    (vec).items[(vec).count++] = pushed_;                                                                              \
  } while (0)

// Points `item` at each element in turn. The body must not push to the vector.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator
#define VEC_EACH(item, vec)                                                                                            \
  for (__typeof__(*(vec).items) *item = (vec).items; item && item != (vec).items + (vec).count; item++)
// NOLINTEND(bugprone-macro-parentheses)
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

// Gives a copied vector items of its own.
#define VEC_DETACH(arena, vec)                                                                                         \
  ((vec).items = arena_copy((arena), (vec).items, (vec).count, sizeof *(vec).items), (vec).capacity = (vec).count)

typedef VEC(const char *) StringList;

// Adds `text`, which is not copied, unless an equal string is there.
void string_list_add(Arena *arena, StringList *list, const char *text);
