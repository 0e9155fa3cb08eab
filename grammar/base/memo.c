#include "grammar/base/memo.h"

#include <pthread.h>

enum { LEAST_ENTRY_BYTES = 4096 };

typedef struct {
  uint64_t key;
  Arena *owner;
  const void *value;
  uint32_t last_use; // in sweeps
} Entry;

struct Memo {
  pthread_mutex_t lock; // guards all that follows
  Arena *own, *index;   // the index is rebuilt by every sweep, since a Map cannot forget
  VEC(Entry) entries;
  Map by_key; // an entry's index + 1
  size_t bytes, most_bytes;
  uint32_t sweeps;
};

Memo *memo_create(size_t most_bytes) {
  Arena *own = arena_create();
  Memo *memo = ARENA_NEW(own, Memo);
  *memo = (Memo){.own = own, .index = arena_create(), .most_bytes = most_bytes};
  pthread_mutex_init(&memo->lock, NULL);
  return memo;
}

void memo_destroy(Memo *memo) {
  if (!memo) return;
  memo_sweep(memo, 0);
  pthread_mutex_destroy(&memo->lock);
  arena_destroy(memo->index);
  arena_destroy(memo->own);
}

const void *memo_find(Memo *memo, uint64_t key) {
  pthread_mutex_lock(&memo->lock);
  uint32_t number = map_get_number(&memo->by_key, key);
  if (number) memo->entries.items[number - 1].last_use = memo->sweeps;
  const void *value = number ? memo->entries.items[number - 1].value : NULL;
  pthread_mutex_unlock(&memo->lock);
  return value;
}

bool memo_is_full(Memo *memo) {
  pthread_mutex_lock(&memo->lock);
  bool is_full = memo->bytes > memo->most_bytes;
  pthread_mutex_unlock(&memo->lock);
  return is_full;
}

static void add_entry(Memo *memo, Entry entry) {
  VEC_PUSH(memo->index, memo->entries, entry);
  map_put_number(memo->index, &memo->by_key, entry.key, memo->entries.count);
  memo->bytes += arena_size(entry.owner) + LEAST_ENTRY_BYTES;
}

void memo_add(Memo *memo, uint64_t key, Arena *owner, const void *value) {
  pthread_mutex_lock(&memo->lock);
  add_entry(memo, (Entry){key, owner, value, memo->sweeps});
  pthread_mutex_unlock(&memo->lock);
}

void memo_sweep(Memo *memo, uint32_t sweeps_kept) {
  Arena *old_index = memo->index;
  const Entry *old = memo->entries.items;
  uint32_t count = memo->entries.count;
  memo->index = arena_create();
  memo->entries.count = memo->entries.capacity = 0;
  memo->entries.items = NULL;
  memo->by_key = (Map){0};
  memo->bytes = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (memo->sweeps - old[i].last_use < sweeps_kept)
      add_entry(memo, old[i]);
    else
      arena_destroy(old[i].owner);
  }
  memo->sweeps++;
  arena_destroy(old_index);
}
