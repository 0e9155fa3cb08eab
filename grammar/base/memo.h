// memo.h: results by a hash of their input, each in an arena of its own, so that the unused ones can be freed.
// Threads: any number may find and add at once. A sweep needs the memo, and all that was found in it, to itself.
#pragma once
#include "grammar/base/map.h"

#include <stdbool.h>

typedef struct Memo Memo;

// It counts as full past `most_bytes`.
Memo *memo_create(size_t most_bytes);
void memo_destroy(Memo *memo);
// NULL if absent. What it finds counts as used.
const void *memo_find(Memo *memo, uint64_t key);
bool memo_is_full(Memo *memo);
// Takes `owner`, which holds `value`. Two threads may add one key, which is cheaper than making one wait; both stay.
void memo_add(Memo *memo, uint64_t key, Arena *owner, const void *value);
// Frees what was last used `sweeps_kept` sweeps ago or earlier; with 1, all that was not used since the last.
void memo_sweep(Memo *memo, uint32_t sweeps_kept);
