// wgsl.h: WGSL's side of unit.h. It shares the preprocessor, since many projects run their shaders through one. Its
// declarations have no attributes: those are nodes of the tree, whose kinds grammar.js gives.
#pragma once
#include "grammar/base/text.h"
#include "grammar/lexer/lexer.h"

// Cuts the tokens into the unit's declarations. A function with unbalanced braces costs only itself.
void wgsl_scan(Unit *unit, Symbols *symbols, const Namespace *scope, TokenBuffer *tokens);
// As disguise_declaration of parse/disguise.h, for this grammar.
bool wgsl_disguise(const Declaration *declaration, Text *text);
