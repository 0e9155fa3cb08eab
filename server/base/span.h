// span.h: comparing places. Files are told apart by path, since two snapshots of one file may be alive at once.
#pragma once
#include "grammar/source.h"

// By path, then offset; nowhere is last.
int span_compare(Span a, Span b);
// Equal for spans that compare equal.
uint64_t span_hash(Span span);
bool span_is_in(Span span, const char *path);
