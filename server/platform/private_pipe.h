// private_pipe.h: a socket, or on Windows a named pipe, that only its owner can open.
// A function that can fail returns the cause, or NULL.
#pragma once
#include "grammar/base/arena.h"

#include <stdbool.h>
#include <uv.h>

// The folder for this user's pipes, which is made if need be. NULL if someone else got there first.
const char *private_pipe_folder(Arena *arena);
// What libuv calls the pipe at `path`. NULL if that is too long.
const char *private_pipe_name(Arena *arena, const char *path);
// Takes the name over from a dead process, never from a live one. Closing the pipe gives it up.
const char *private_pipe_bind(Arena *arena, uv_pipe_t *pipe, const char *name);
// Whether the other end belongs to the same user.
bool private_pipe_peer_is_us(const uv_pipe_t *pipe);
