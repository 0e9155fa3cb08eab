// strays.h: macros from headers that are missing, such as `MY_API` in `MY_API void f()`. They are known by standing
// where no name can, and are dropped, so that the declaration around them parses.
#pragma once
#include "grammar/lexer/symbols.h"

// Past the stray macro at `at` and its arguments; `at` itself if there is none. `previous` is the last token kept in
// the declaration, or NULL. In code, only what cannot change an access is dropped: `SHARED float a[4];` stays broken.
uint32_t stray_end(const Token *tokens, uint32_t at, const Token *previous, bool in_code);
