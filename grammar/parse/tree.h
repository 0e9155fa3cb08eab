// tree.h: runs tree-sitter over a text from disguise.h, and copies its tree into Nodes, without what was added.
#pragma once
#include "grammar/base/text.h"
#include "grammar/unit.h"

// Python and Rust come as they were written: the root is the whole text, and nodes count bytes instead of tokens.
typedef enum { GRAMMAR_CUDA, GRAMMAR_WGSL, GRAMMAR_PYTHON, GRAMMAR_RUST, GRAMMAR_COUNT } Grammar;

typedef struct {
  const Node *root; // NULL if the parse was cancelled, or passed `limit`
  const char *limit;
} Tree;

// The nodes go to `arena`; the text's own arena serves as scratch. `cancelled` may be NULL.
Tree tree_parse(Arena *arena, Grammar grammar, const Text *text, const atomic_bool *cancelled);
