#include "grammar/parse/cache.h"

#include "grammar/base/map.h"

typedef struct {
  Arena *arena; // holds the entry, its text and its nodes
  const char *text;
  size_t length;
  Tree tree;
  Grammar grammar;
  bool is_used;
} Entry;

// Rebuilt by every sweep, since a Map cannot forget.
typedef struct {
  Arena *arena;
  VEC(Entry *) entries;
  Map by_text[GRAMMAR_COUNT];
} Index;

struct ParseCache {
  Arena *arena;
  Index index;
};

ParseCache *parse_cache_create(void) {
  Arena *arena = arena_create();
  ParseCache *cache = ARENA_NEW(arena, ParseCache);
  *cache = (ParseCache){arena, {.arena = arena_create()}};
  return cache;
}

static void index_add(Index *index, Entry *entry) {
  VEC_PUSH(index->arena, index->entries, entry);
  map_put_string(index->arena, &index->by_text[entry->grammar], entry->text, entry->length, entry);
}

void parse_cache_sweep(ParseCache *cache) {
  if (!cache) return;
  Index kept = {.arena = arena_create()};
  VEC_EACH (entry, cache->index.entries) {
    if ((*entry)->is_used) {
      (*entry)->is_used = false;
      index_add(&kept, *entry);
    } else {
      arena_destroy((*entry)->arena);
    }
  }
  arena_destroy(cache->index.arena);
  cache->index = kept;
}

void parse_cache_destroy(ParseCache *cache) {
  if (!cache) return;
  VEC_EACH (entry, cache->index.entries) arena_destroy((*entry)->arena);
  arena_destroy(cache->index.arena);
  arena_destroy(cache->arena);
}

Tree parse_cache_parse(ParseCache *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled) {
  Entry *entry = map_get_string(&cache->index.by_text[grammar], text_string(text), text->length);
  if (!entry) {
    Arena *arena = arena_create();
    Tree tree = tree_parse(arena, grammar, text, cancelled);
    if (!tree.root && !tree.limit) {
      arena_destroy(arena);
      return tree;
    }
    entry = ARENA_NEW(arena, Entry);
    *entry = (Entry){arena, arena_string(arena, text_string(text), text->length), text->length, tree, grammar, true};
    index_add(&cache->index, entry);
  }
  entry->is_used = true;
  return entry->tree;
}
