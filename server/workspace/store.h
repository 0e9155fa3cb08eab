// store.h: the files on disk, read again only when they have changed. One serves the whole process.
// Memory:  the caller releases what it gets.
// Threads: any.
#pragma once
#include "server/workspace/snapshot.h"

typedef struct Store Store;

Store *store_create(void);
void store_destroy(Store *store);
// NULL if there is no such file.
Snapshot *store_read(Store *store, const char *path);
// Keeps none of the text, so that a whole project can be surveyed. A file that cannot be read has an empty outline.
Outline *store_outline(Store *store, const char *path);
