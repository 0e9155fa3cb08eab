#include "grammar/base/text.h"

#include <stdio.h>
#include <string.h>

void text_reserve(Text *text, size_t more) {
  size_t needed = text->length + more + 1;
  if (text->bytes && needed <= text->capacity) return;
  text->capacity = needed > text->capacity * 2 ? needed : text->capacity * 2;
  char *grown = arena_alloc(text->arena, text->capacity, 1);
  if (text->bytes) memcpy(grown, text->bytes, text->length);
  text->bytes = grown;
}

void text_vprintf(Text *text, const char *format, va_list arguments) {
  va_list measured;
  va_copy(measured, arguments);
  // NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the analyser loses track of a va_list parameter
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  if (length < 0) length = 0;
  text_reserve(text, (size_t)length);
  vsnprintf(text->bytes + text->length, (size_t)length + 1, format, arguments);
  text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  text_vprintf(text, format, arguments);
  va_end(arguments);
}

const char *text_string(const Text *text) { return text->bytes ? text->bytes : ""; }

bool is_one_of(const char *word, const char *words) {
  size_t length = strlen(word);
  for (const char *at = words; length && words && (at = strstr(at, word)); at += length) {
    if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
  }
  return false;
}
