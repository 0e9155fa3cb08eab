// system.h: the little that differs between systems and that libuv does not hide. posix.c and windows.c implement it.
#pragma once
#include "grammar/base/text.h"
#include "grammar/base/vec.h"

#include <stdio.h>

#ifdef _WIN32
enum { IS_WINDOWS = true };
#else
enum { IS_WINDOWS = false };
#endif

// Makes the standard streams carry UTF-8 unchanged. Returns the arguments, as UTF-8 and without the program's name.
StringList system_start(Arena *arena, int argc, char **argv);
// Whether a write to a closed pipe fails, rather than ends the program.
void system_survive_broken_pipes(bool survives);
// Hands the memory that malloc holds unused back to the system.
void system_trim_memory(void);

// A stream that collects what is written to it.
typedef struct {
  FILE *stream;
  char *bytes;
  size_t size;
} Capture;

FILE *capture_begin(Capture *capture);
Text capture_end(Capture *capture, Arena *arena);
