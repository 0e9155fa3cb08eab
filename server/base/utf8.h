// utf8.h: measuring and showing text that is probably UTF-8.
// Bad input: each byte that is no part of a valid sequence counts as one replacement character.
#pragma once
#include "grammar/source.h"

// The character at *text, which moves past it. The text must be terminated.
uint32_t utf8_next(const char **text);
// `text` itself if it is valid.
const char *utf8_repair(Arena *arena, const char *text);
// Valid, on one line, with tabs as spaces, and with nothing that a terminal would obey.
const char *utf8_printable(Arena *arena, const char *text, size_t length);
// The terminal columns that printable text fills.
uint32_t utf8_width(const char *text);
// As source_position, but the column counts characters.
Position character_position(const SourceFile *file, uint32_t offset);
// The bytes of a line, counted from 1, without its ending.
Span line_span(const SourceFile *file, uint32_t line);
