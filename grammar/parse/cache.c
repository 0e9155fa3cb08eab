#include "grammar/parse/cache.h"

#include "grammar/base/map.h"

#include <pthread.h>

enum { MOST_SHARED_BYTES = 48 << 20, LEAST_ENTRY_BYTES = 4096 };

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

static void index_destroy(Index *index) {
  VEC_EACH (entry, index->entries) arena_destroy((*entry)->arena);
  arena_destroy(index->arena);
}

void parse_cache_destroy(ParseCache *cache) {
  if (!cache) return;
  index_destroy(&cache->index);
  arena_destroy(cache->arena);
}

static Entry *index_find(const Index *index, Grammar grammar, const Text *text) {
  return map_get_string(&index->by_text[grammar], text_string(text), text->length);
}

// NULL if it is cancelled.
static Entry *entry_create(Grammar grammar, const Text *text, const atomic_bool *cancelled) {
  Arena *arena = arena_create();
  Tree tree = tree_parse(arena, grammar, text, cancelled);
  if (!tree.root && !tree.limit) {
    arena_destroy(arena);
    return NULL;
  }
  Entry *entry = ARENA_NEW(arena, Entry);
  *entry = (Entry){arena, arena_string(arena, text_string(text), text->length), text->length, tree, grammar, true};
  return entry;
}

Tree parse_cache_parse(ParseCache *cache, Grammar grammar, const Text *text, const atomic_bool *cancelled) {
  Entry *entry = index_find(&cache->index, grammar, text);
  if (!entry) {
    entry = entry_create(grammar, text, cancelled);
    if (!entry) return (Tree){0};
    index_add(&cache->index, entry);
  }
  entry->is_used = true;
  return entry->tree;
}

struct SharedTrees {
  Arena *arena;
  pthread_mutex_t lock; // guards what follows; an entry never changes once it is added
  Index index;
  size_t bytes;
};

SharedTrees *shared_trees_create(void) {
  Arena *arena = arena_create();
  SharedTrees *shared = ARENA_NEW(arena, SharedTrees);
  *shared = (SharedTrees){.arena = arena, .index.arena = arena_create()};
  pthread_mutex_init(&shared->lock, NULL);
  return shared;
}

void shared_trees_destroy(SharedTrees *shared) {
  pthread_mutex_destroy(&shared->lock);
  index_destroy(&shared->index);
  arena_destroy(shared->arena);
}

bool shared_trees_parse(SharedTrees *shared, Grammar grammar, const Text *text, const atomic_bool *cancelled,
                        Tree *tree) {
  pthread_mutex_lock(&shared->lock);
  Entry *entry = index_find(&shared->index, grammar, text);
  bool is_full = shared->bytes > MOST_SHARED_BYTES;
  pthread_mutex_unlock(&shared->lock);
  if (!entry && is_full) return false;
  // Two threads may parse one text at once. Both entries are kept, which is cheaper than making one wait.
  if (!entry && (entry = entry_create(grammar, text, cancelled))) {
    pthread_mutex_lock(&shared->lock);
    index_add(&shared->index, entry);
    shared->bytes += arena_size(entry->arena) + LEAST_ENTRY_BYTES;
    pthread_mutex_unlock(&shared->lock);
  }
  *tree = entry ? entry->tree : (Tree){0};
  return true;
}
