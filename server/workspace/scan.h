// scan.h: where constructs end, found without parsing.
#pragma once
#include "grammar/pieces.h"

// The offset after the body, or the semicolon, of the function with this name. In Python, after the statement whose
// first line holds it.
uint32_t scan_function_end(Span name);
// An offset on the last line of the statement or function head that follows `offset`; in Python, of the function.
uint32_t scan_head_end(const SourceFile *file, uint32_t offset);
