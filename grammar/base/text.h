// text.h: a string that grows in an arena. Start with `Text text = {.arena = arena};`.
#pragma once
#include "grammar/base/arena.h"

#include <stdarg.h>
#include <stdbool.h>

typedef struct {
  Arena *arena;
  char *bytes; // terminated; NULL until the first append
  size_t length, capacity;
} Text;

// Makes room for this many more bytes, and the terminator.
void text_reserve(Text *text, size_t more);

static inline void text_append(Text *text, const char *bytes, size_t length) {
  if (!text->bytes || text->length + length >= text->capacity) text_reserve(text, length);
  if (length) memcpy(text->bytes + text->length, bytes, length);
  text->length += length;
  text->bytes[text->length] = '\0';
}

static inline void text_add(Text *text, const char *string) { text_append(text, string, strlen(string)); }
__attribute__((format(printf, 2, 3))) void text_printf(Text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void text_vprintf(Text *text, const char *format, va_list arguments);
// Never NULL.
const char *text_string(const Text *text);

// Inside a function like printf: the text that its `format` and the arguments after it give.
#define FORMATTED(in_arena, format)                                                                                    \
  ({                                                                                                                   \
    Text text_ = {.arena = (in_arena)};                                                                                \
    va_list arguments_;                                                                                                \
    va_start(arguments_, format);                                                                                      \
    text_vprintf(&text_, (format), arguments_);                                                                        \
    va_end(arguments_);                                                                                                \
    text_.bytes;                                                                                                       \
  })

// Whether `word` is among the `words`, which have spaces between them, and may be NULL.
bool is_one_of(const char *word, const char *words);
