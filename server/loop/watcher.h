// watcher.h: tells when a source or configuration file changes on disk. Not every editor does that for us.
// Threads: the loop's.
#pragma once
#include "server/loop/host.h"

typedef struct Watcher Watcher;

Watcher *watcher_create(Host *host, void (*on_change)(void *context), void *context);
void watcher_destroy(Watcher *watcher);
// Not its subfolders. Past a limit, or if the system refuses, the folder goes unwatched.
void watcher_add_folder(Watcher *watcher, const char *folder);
