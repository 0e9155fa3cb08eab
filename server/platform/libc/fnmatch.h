// fnmatch.h: stands in for the header that Windows lacks. Like its file names, this ignores case. It takes no flags.
#pragma once

int fnmatch(const char *pattern, const char *name, int flags);
