// arena.h: memory that is released whole.
// Threads:   one thread at a time per arena.
// Bad input: running out of memory aborts, so callers bound what their input can make them allocate.
#pragma once
#include <stddef.h>
#include <string.h>

// The members are private; they are here so that an allocation is a few inlined instructions.
typedef struct Arena {
  struct Chunk *chunks;
  char *next;
  size_t left, used;
} Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);
// Bytes handed out so far.
static inline size_t arena_size(const Arena *arena) { return arena->used; }

static inline size_t arena_round(size_t bytes) { return (bytes + 7) & ~(size_t)7; }
// For arena_take alone, when the current chunk is too small.
__attribute__((returns_nonnull)) void *arena_take_chunk(Arena *arena, size_t count, size_t size);

// As arena_alloc, for a caller that writes all that it reads: the bytes are not zeroed.
__attribute__((returns_nonnull)) static inline void *arena_take(Arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes >= arena->left) return arena_take_chunk(arena, count, size);
  void *block = arena->next;
  bytes = arena_round(bytes);
  arena->next += bytes;
  arena->left -= bytes;
  arena->used += bytes;
  return block;
}

// Zeroed, never NULL, valid until arena_destroy.
__attribute__((returns_nonnull)) static inline void *arena_alloc(Arena *arena, size_t count, size_t size) {
  return memset(arena_take(arena, count, size), 0, count * size);
}
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// A terminated copy of `length` bytes.
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_printf(Arena *arena, const char *format, ...);

// All that an arena held at one time, to go back to any number of times. What it handed out until then stays in place.
typedef struct {
  Arena arena;
  const char *bytes;
} ArenaImage;

ArenaImage arena_save(const Arena *arena, Arena *into);
void arena_restore(Arena *arena, ArenaImage image);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
