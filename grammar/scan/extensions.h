// extensions.h: takes out of the tokens what the grammar rejects (attributes, qualifiers, pragmas), keeps what matters
// of it as Attributes, and gives each compiler's spelling of a keyword or an operator its standard form.
#pragma once
#include "grammar/lexer/lexer.h"

// Must come before any token is read.
void extensions_init(Symbols *symbols, Syntax syntax);
// Whether the real compiler defines this interned name, such as __device__, as a macro.
bool extension_is_compiler_macro(const char *name);
// `and` becomes `&&`, `__asm__` becomes `asm`; any other token is left alone.
void extension_respell(const Symbols *symbols, Token *token);
// Works in place, and leaves a WORD_END past the last token. With `is_c`, the keywords that only C++ has are names.
// Each attribute's `before` counts from the start of the stripped tokens.
AttributeList extensions_strip(Symbols *symbols, TokenBuffer *tokens, bool is_c);
