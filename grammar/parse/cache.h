// cache.h: the grammar's side of the ParseCache and the SharedTrees of unit.h.
#pragma once
#include "grammar/parse/tree.h"

// False if the text is new to the cache, and that is full. A parse that is cancelled gives a zeroed tree.
bool cached_tree(Memo *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled, Tree *tree);
