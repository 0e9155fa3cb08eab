#include "grammar/base/arena.h"

#include "grammar/base/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 4096, LARGEST_CHUNK = 256 * 1024 };

typedef struct Chunk {
  struct Chunk *previous;
  size_t bytes;
} Chunk;

static _Noreturn void out_of_memory(void) {
  fputs("lanewise: out of memory\n", stderr);
  abort();
}

Arena *arena_create(void) {
  Arena *arena = calloc(1, sizeof *arena);
  if (!arena) out_of_memory();
  return arena;
}

static void free_chunks_after(Arena *arena, const Chunk *kept) {
  while (arena->chunks != kept) {
    Chunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
}

void arena_destroy(Arena *arena) {
  if (!arena) return;
  free_chunks_after(arena, NULL);
  free(arena);
}

static char *add_chunk(Arena *arena, size_t bytes) {
  Chunk *chunk = malloc(sizeof *chunk + bytes);
  if (!chunk) out_of_memory();
  *chunk = (Chunk){arena->chunks, bytes};
  arena->chunks = chunk;
  return (char *)(chunk + 1);
}

void *arena_take_chunk(Arena *arena, size_t count, size_t size) {
  size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) out_of_memory();
  bytes = arena_round(bytes);
  arena->used += bytes;
  size_t chunk = arena->used < FIRST_CHUNK ? FIRST_CHUNK : arena->used < LARGEST_CHUNK ? arena->used : LARGEST_CHUNK;
  // A large block gets a chunk of its own, so the rest of the current one is not wasted.
  if (bytes > chunk / 4) return add_chunk(arena, bytes);
  char *block = add_chunk(arena, chunk);
  arena->next = block + bytes;
  arena->left = chunk - bytes;
  return block;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
  void *copy = arena_take(arena, count, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
  char *copy = arena_take(arena, length + 1, 1);
  if (length) memcpy(copy, text, length);
  copy[length] = '\0';
  return copy;
}

char *arena_strdup(Arena *arena, const char *text) { return arena_string(arena, text, strlen(text)); }

char *arena_printf(Arena *arena, const char *format, ...) { return FORMATTED(arena, format); }

ArenaImage arena_save(const Arena *arena, Arena *into) {
  size_t size = 0;
  for (const Chunk *chunk = arena->chunks; chunk; chunk = chunk->previous) size += chunk->bytes;
  char *bytes = arena_take(into, size, 1), *next = bytes;
  for (const Chunk *chunk = arena->chunks; chunk; next += chunk->bytes, chunk = chunk->previous)
    memcpy(next, chunk + 1, chunk->bytes);
  return (ArenaImage){*arena, bytes};
}

void arena_restore(Arena *arena, ArenaImage image) {
  free_chunks_after(arena, image.arena.chunks);
  *arena = image.arena;
  for (Chunk *chunk = arena->chunks; chunk; image.bytes += chunk->bytes, chunk = chunk->previous)
    memcpy(chunk + 1, image.bytes, chunk->bytes);
}
