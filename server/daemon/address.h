// address.h: where the daemon listens, and how its clients know that it is theirs.
//
// The conversation is in frames. A client opens with {"build", "folder", "arguments", "colour"} and the daemon answers
// {"accepted"}. For an editor, LSP follows. For a check, the daemon sends {"done", "total"} a few times a second, then
// {"status"} and two raw frames: standard output and standard error.
#pragma once
#include "server/cli/options.h"

typedef struct {
  const char *path;  // as --socket takes it
  const char *name;  // as libuv does
  const char *build; // differs for each build of the program, since their results may
} Address;

// Makes the private folder that holds the default socket. Returns what is wrong, or NULL.
const char *address_find(Arena *arena, const Options *options, const char *folder, Address *address);
