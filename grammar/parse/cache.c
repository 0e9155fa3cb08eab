#include "grammar/parse/cache.h"

enum { MOST_SHARED_BYTES = 48 << 20 };

ParseCache *parse_cache_create(void) { return memo_create(SIZE_MAX); }
SharedTrees *shared_trees_create(void) { return memo_create(MOST_SHARED_BYTES); }

bool cached_tree(Memo *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled, Tree *tree) {
  uint64_t key = hash_bytes(grammar, text_string(text), text->length);
  const Tree *known = memo_find(cache, key);
  if (!known && memo_is_full(cache)) return false;
  Arena *arena = known ? NULL : arena_create();
  *tree = known ? *known : tree_parse(arena, grammar, text, cancelled);
  if (arena && (tree->root || tree->limit))
    memo_add(cache, key, arena, arena_copy(arena, tree, 1, sizeof *tree));
  else if (arena)
    arena_destroy(arena);
  return true;
}
