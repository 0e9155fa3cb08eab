// compile_commands.h: compilation databases, each parsed again only when it has changed.
// Threads: any.
#pragma once
#include "server/config/settings.h"

typedef struct CompileDatabases CompileDatabases;
CompileDatabases *compile_databases_create(void);
void compile_databases_destroy(CompileDatabases *databases);

// Adds to `settings` the flags with which `file` is compiled, if any. With a NULL `database`, it takes the nearest
// compile_commands.json in a folder above the file, or in that folder's build/. Returns what is wrong, or NULL.
const char *compile_commands_apply(CompileDatabases *databases, Arena *arena, const char *database, const char *file,
                                   Settings *settings);
