// toml.h: a TOML document as a tree whose values know their lines, read with tree-sitter's TOML grammar.
// Memory: the tree lives in `arena`.
#pragma once
#include "grammar/source.h"

typedef enum { TOML_TABLE, TOML_ARRAY, TOML_STRING, TOML_INTEGER, TOML_OTHER } TomlKind;

typedef struct Toml {
  TomlKind kind;
  const char *key; // in its table; an array's items have the array's
  uint32_t line;
  const char *string;
  int64_t integer;
  VEC(struct Toml *) items;
  bool defined; // by a header or a pair of its own, not merely as a step to another key
} Toml;

typedef struct {
  uint32_t line;
  const char *message; // NULL if all is well
} TomlError;

const Toml *toml_parse(Arena *arena, const char *text, uint32_t size, TomlError *error);
