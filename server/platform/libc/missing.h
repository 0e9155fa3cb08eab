// missing.h: the POSIX functions that Windows lacks. A build for it includes this in each of our files.
#pragma once
#include <stddef.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *strsep(char **rest, const char *separators);
// Takes a whole character, which a wchar_t is too narrow for there.
int wcwidth(unsigned character);
