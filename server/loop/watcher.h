// watcher.h: tells when a source or configuration file changes on disk. Not every editor does that for us.
// What it is given need not exist, and may be removed and made again. Past a limit, or if the system refuses, a folder
// goes unwatched.
// Threads: the loop's.
#pragma once
#include "server/loop/host.h"

typedef struct Watcher Watcher;

Watcher *watcher_create(Host *host, void (*on_change)(void *context), void *context);
void watcher_destroy(Watcher *watcher);
// The sources in it, and in the folders that are made in it from now on.
void watcher_add_folder(Watcher *watcher, const char *folder);
// Whatever its name, and through any links.
void watcher_add_file(Watcher *watcher, const char *path);
// Call it after a change and before reading the disk, since the change may have replaced a folder or a link.
void watcher_renew(Watcher *watcher);
