// position.h: between byte offsets and the protocol's lines and characters.
// Bad input: a position past the end of its line, or of the text, is that end.
#pragma once
#include "grammar/source.h"
#include "server/base/json.h"

typedef enum { ENCODING_UTF16, ENCODING_UTF8 } Encoding;

// False if `position` is not one. The text is terminated.
bool position_to_offset(Encoding encoding, const char *text, const cJSON *position, size_t *offset);
cJSON *position_json(Encoding encoding, const SourceFile *file, uint32_t offset);
cJSON *range_json(Encoding encoding, Span span);
