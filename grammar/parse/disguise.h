// disguise.h: the text that the grammar is given for a declaration.
//
// C++ cannot be parsed without knowing which names are types and templates, and where the grammar has to guess, it
// guesses silently. So the text is written to leave it no choice:
//
//   i < n && j > 0     x <= x && x > 1        a `<` that compares cannot open a template's list
//   (T)*p   (n) - 1    (const x) * x   ((x)) - 1
//   dim3 g(a, b);      x x((x), x);           and not a function's prototype
//
// Every name is `x` and every number 1, so that many declarations share one tree. A token of the declaration is
// followed by a space, and one that was added by a tab; so the text alone says which tokens each node covers.
#pragma once
#include "grammar/base/text.h"
#include "grammar/unit.h"

// False, with the limit that the declaration passes in `text`, if it must not be parsed.
bool disguise_declaration(const Declaration *declaration, Text *text);
