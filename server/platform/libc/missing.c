#include "server/platform/libc/missing.h"

#ifdef _WIN32
#include <ctype.h>
#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
  if (!wanted_size) return (void *)bytes;
  for (const char *at = bytes, *end = at + size; (at = memchr(at, *(const char *)wanted, (size_t)(end - at))); at++) {
    if ((size_t)(end - at) >= wanted_size && memcmp(at, wanted, wanted_size) == 0) return (void *)at;
  }
  return NULL;
}

char *strsep(char **rest, const char *separators) {
  char *part = *rest, *end = part ? strpbrk(part, separators) : NULL;
  if (end) *end++ = '\0';
  *rest = end;
  return part;
}

// Combining marks, and the large blocks of East Asian characters and emoji.
int wcwidth(unsigned character) {
  static const struct {
    unsigned first, last;
    int width;
  } blocks[] = {{0x300, 0x36F, 0},   {0x1100, 0x115F, 2},   {0x200B, 0x200F, 0},  {0x2E80, 0xA4CF, 2},
                {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},   {0xFE00, 0xFE0F, 0},  {0xFE30, 0xFE6F, 2},
                {0xFF00, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2}, {0x20000, 0x3FFFD, 2}};
  for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
    if (character >= blocks[i].first && character <= blocks[i].last) return blocks[i].width;
  }
  return 1;
}

static int folded(char byte) { return tolower((unsigned char)byte); }

// The pattern past its first item, if that matches `byte`.
static const char *match_item(const char *pattern, char byte) {
  bool is_negated = pattern[0] == '[' && (pattern[1] == '!' || pattern[1] == '^'), is_listed = false;
  const char *first = pattern + 1 + is_negated, *end = *pattern == '[' && *first ? strchr(first + 1, ']') : NULL;
  for (const char *at = first; end && at < end; at++) {
    char low = *at;
    if (at[1] == '-' && at + 2 < end) at += 2;
    is_listed |= folded(byte) >= folded(low) && folded(byte) <= folded(*at);
  }
  if (end) return is_listed != is_negated ? end + 1 : NULL;
  if (*pattern == '?') return pattern + 1;
  pattern += *pattern == '\\';
  return folded(*pattern) == folded(byte) ? pattern + 1 : NULL;
}

int fnmatch(const char *pattern, const char *name, int flags) {
  (void)flags;
  for (const char *after_star = NULL, *skipped_to = NULL, *next = NULL; *name;) {
    if (*pattern == '*') {
      after_star = ++pattern;
      skipped_to = name;
    } else if ((next = match_item(pattern, *name))) {
      pattern = next;
      name++;
    } else if (after_star) {
      pattern = after_star;
      name = ++skipped_to;
    } else {
      return 1;
    }
  }
  return pattern[strspn(pattern, "*")] != '\0';
}
#endif
