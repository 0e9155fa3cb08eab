// roles.h: what a name most likely is where it stands. It needs the local roles of scan/names.h to have been noted.
#pragma once
#include "grammar/lexer/symbols.h"

// ROLE_TYPE, ROLE_VALUE, or 0 if nothing shows.
unsigned role_of_name(const Token *tokens, uint32_t at);
// The index of the token that closes the `<` at `open`; 0 if that compares. `enclosing` closes the list around it.
uint32_t role_closing_angle(const Token *tokens, uint32_t open, uint32_t enclosing);
