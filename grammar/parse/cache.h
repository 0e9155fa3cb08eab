// cache.h: the grammar's side of the ParseCache and the SharedTrees of unit.h.
#pragma once
#include "grammar/parse/tree.h"

// The tree of this text, parsed now unless the cache has it. It lives until a sweep finds it unused.
Tree parse_cache_parse(ParseCache *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled);
// False if the text is new and there is no room for it.
bool shared_trees_parse(SharedTrees *shared, Grammar grammar, const Text *text, const atomic_bool *cancelled,
                        Tree *tree);
