// compiler_flags.h: what a command line for nvcc, hipcc or clang says that matters to us. Nothing is run or expanded.
// Bad input: flags that we do not know are passed over, as is an options file that cannot be read.
#pragma once
#include "server/config/settings.h"

// Splits a command into words as a shell would, minding only quotes and backslashes.
StringList command_split(Arena *arena, const char *command);
// Adds the defines, include folders, target and language of a compiler run in `folder`.
void compiler_flags_read(Arena *arena, StringList words, const char *folder, Settings *settings);
