// compile_commands.h: compilation databases, each parsed again only when it has changed.
// Threads: any.
#pragma once
#include "server/config/compiler_flags.h"

typedef struct CompileDatabases CompileDatabases;
CompileDatabases *compile_databases_create(void);
void compile_databases_destroy(CompileDatabases *databases);

// How a file is compiled.
typedef struct {
  const char *database;       // NULL if there is none
  const char *error;          // why it cannot be used
  VEC(CompilerFlags) entries; // in the database's order
  StringList sought;          // the places where a database was looked for
} CompileEntries;

// With a NULL `database`, it takes the nearest compile_commands.json in a folder above the file, or in that folder's
// build/. The paths in the result are spelled as `file` is.
CompileEntries compile_commands_find(CompileDatabases *databases, Arena *arena, const char *database, const char *file);
