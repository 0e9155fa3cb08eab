// names.h: what a declaration's tokens declare, and the role of each name, found without a parse.
#pragma once
#include "grammar/lexer/symbols.h"

// Fills in `names` and `name_span`, and adds to each name's `roles`.
void names_find(Symbols *symbols, Declaration *declaration);

typedef enum { ROLES_INNER, ROLES_LOCAL } RolePlace;
// Adds to `inner_roles` or `local_roles` what the tokens show of every name that they declare, at any depth.
void names_note_roles(const Declaration *declaration, RolePlace place);
void names_forget_local_roles(const Declaration *declaration);
