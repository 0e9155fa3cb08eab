#include "analysis/lower/c/shelved.h"

#include "analysis/lower/c/context.h"

#include <pthread.h>

// A file that names its chip is read for two targets, so the latest two entries stay whatever their size.
enum { ALWAYS_KEPT = 2, MOST_KEPT = 8, MOST_BYTES = 160 << 20 };

struct Shelf {
  pthread_mutex_t lock; // guards all that follows
  Arena *arena;
  Shelved *latest, *unused;
};

Shelf *shelf_create(void) {
  Arena *arena = arena_create();
  Shelf *shelf = ARENA_NEW(arena, Shelf);
  shelf->arena = arena;
  pthread_mutex_init(&shelf->lock, NULL);
  return shelf;
}

void shelved_drop_lowerer(Shelved *shelved) {
  if (shelved->lowerer) arena_destroy(shelved->lowerer->arena);
  shelved->lowerer = NULL;
}

static void drop_from(Shelf *shelf, Shelved **link) {
  while (*link) {
    Shelved *shelved = *link;
    *link = shelved->next;
    shelved_drop_lowerer(shelved);
    prefix_destroy(shelved->prefix);
    shelved->next = shelf->unused;
    shelf->unused = shelved;
  }
}

void shelf_clear(Shelf *shelf) {
  pthread_mutex_lock(&shelf->lock);
  drop_from(shelf, &shelf->latest);
  pthread_mutex_unlock(&shelf->lock);
}

void shelf_destroy(Shelf *shelf) {
  shelf_clear(shelf);
  pthread_mutex_destroy(&shelf->lock);
  arena_destroy(shelf->arena);
}

static Shelved *take(Shelf *shelf, uint64_t key) {
  pthread_mutex_lock(&shelf->lock);
  Shelved **link = &shelf->latest;
  while (*link && (*link)->key != key) link = &(*link)->next;
  bool is_found = *link;
  if (!is_found) link = &shelf->unused;
  Shelved *shelved = *link ? *link : ARENA_NEW(shelf->arena, Shelved);
  *link = shelved->next;
  pthread_mutex_unlock(&shelf->lock);
  if (!is_found) *shelved = (Shelved){.key = key, .prefix = prefix_create()};
  return shelved;
}

Shelved *borrow_prefix(Loans *loans, const SourceFile *root, UnitOptions *options) {
  if (!loans || !loans->shelf) return NULL;
  Shelved *shelved = take(loans->shelf, prefix_key(root, options));
  shelved->next = loans->latest;
  options->prefix = shelved->prefix;
  return loans->latest = shelved;
}

static void put(Shelf *shelf, Shelved *shelved) {
  pthread_mutex_lock(&shelf->lock);
  shelved->next = shelf->latest;
  shelf->latest = shelved;
  Shelved **link = &shelf->latest;
  size_t bytes = 0;
  for (uint32_t count = 0; *link && count < MOST_KEPT; count++, link = &(*link)->next) {
    bytes += prefix_size((*link)->prefix) + ((*link)->lowerer ? arena_size((*link)->lowerer->arena) : 0);
    if (count >= ALWAYS_KEPT && bytes > MOST_BYTES) break;
  }
  drop_from(shelf, link);
  pthread_mutex_unlock(&shelf->lock);
}

// The first that was taken is the likeliest to be wanted again, and goes back last.
void loans_return(Loans *loans) {
  while (loans->latest) {
    Shelved *shelved = loans->latest;
    loans->latest = shelved->next;
    if (shelved->lowerer && !lowerer_forget_unit(shelved->lowerer)) shelved_drop_lowerer(shelved);
    put(loans->shelf, shelved);
  }
}
