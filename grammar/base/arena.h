// arena.h: memory that is released whole.
// Threads:   one thread at a time per arena.
// Bad input: running out of memory aborts, so callers bound what their input can make them allocate.
#pragma once
#include <stddef.h>

typedef struct Arena Arena;

Arena *arena_create(void);
void arena_destroy(Arena *arena);
// Bytes handed out so far.
size_t arena_size(const Arena *arena);

// Zeroed, never NULL, valid until arena_destroy.
__attribute__((returns_nonnull)) void *arena_alloc(Arena *arena, size_t count, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
// A terminated copy of `length` bytes.
char *arena_string(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_printf(Arena *arena, const char *format, ...);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc((arena), (count), sizeof(Type)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
