// project.h: units made from text in memory, and their contents as text that a test can compare.
#pragma once
#include "grammar/unit.h"
#include "tests/support/test.h"

typedef struct {
  const char *path, *text;
} ProjectFile;

// Loads the first of `files`, which end with an empty entry. `options` needs no FileProvider.
Unit *project_load(Arena *arena, const ProjectFile *files, UnitOptions options);
#define PROJECT(arena, ...) project_load((arena), (const ProjectFile[]){__VA_ARGS__, {0}}, (UnitOptions){0})
Unit *load_text(Arena *arena, const char *text);

// The tokens of all declarations, with a space between each two.
const char *unit_tokens(Arena *arena, const Unit *unit);
// The declarations' names, as "a,b ns::c", with "!" after one whose syntax is broken and "-" for one without a name.
const char *unit_outline(Arena *arena, Unit *unit);
// All messages, one to a line.
const char *unit_problems(Arena *arena, const Unit *unit);
// "kind(children)", with the text of each leaf, and without the "_expression" of a kind.
const char *node_shape(Arena *arena, const Declaration *declaration, const Node *node);
