// cache.h: the grammar's side of the ParseCache of unit.h.
#pragma once
#include "grammar/parse/tree.h"

// The tree of this text, parsed now unless the cache has it. It lives until a sweep finds it unused.
Tree parse_cache_parse(ParseCache *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled);
