#include "server/base/path.h"

#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "server/platform/system.h"
#include "server/platform/windows_path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { MAX_NAME_BYTES = 1023 };

const char *path_native(Arena *arena, const char *path) { return IS_WINDOWS ? windows_path_write(arena, path) : path; }

const char *path_resolve(Arena *arena, const char *folder, const char *path) {
  if (IS_WINDOWS) path = windows_path_read(arena, folder, path);
  char *joined = path[0] == '/' ? arena_strdup(arena, path) : arena_printf(arena, "%s/%s", folder, path);
  size_t length = 0;
  for (const char *part = joined; *part;) {
    part += strspn(part, "/");
    size_t size = strcspn(part, "/");
    if (size == 2 && part[0] == '.' && part[1] == '.') {
      while (length && joined[--length] != '/') continue;
    } else if (size > 1 || (size == 1 && part[0] != '.')) {
      joined[length++] = '/';
      memmove(joined + length, part, size);
      length += size;
    }
    part += size;
  }
  joined[length] = '\0';
  return length ? joined : "/";
}

const char *path_parent(Arena *arena, const char *path) {
  size_t length = (size_t)(path_name(path) - path);
  if (!path[length]) return NULL;
  return length > 1 ? arena_string(arena, path, length - 1) : "/";
}

const char *path_name(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

const char *path_suffix(const char *path) {
  const char *dot = strrchr(path_name(path), '.');
  return dot ? dot : "";
}

bool path_is_within(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return length == 1 || (strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/'));
}

const char *path_relative(Arena *arena, const char *folder, const char *path) {
  size_t volume = IS_WINDOWS ? windows_volume_length(path) : 0;
  if (volume && windows_volume_length(folder) && !path_is_within(folder, arena_string(arena, path, volume)))
    return path_native(arena, path);
  Text relative = {.arena = arena};
  for (; !path_is_within(path, folder); folder = path_parent(arena, folder)) text_add(&relative, "../");
  const char *rest = path + strlen(folder);
  rest += *rest == '/';
  if (!relative.length) return *rest ? rest : ".";
  text_add(&relative, rest);
  return relative.bytes;
}

uint32_t path_shared_depth(const char *a, const char *b) {
  uint32_t depth = 0;
  for (; *a && *a == *b; a++, b++) depth += *a == '/';
  return depth;
}

static const char *next_part(const char *text) {
  text += strcspn(text, "/");
  return text + (*text == '/');
}

static bool part_matches(const char *pattern, const char *path) {
  char wanted[MAX_NAME_BYTES + 1], name[MAX_NAME_BYTES + 1];
  size_t wanted_length = strcspn(pattern, "/"), name_length = strcspn(path, "/");
  if (wanted_length > MAX_NAME_BYTES || name_length > MAX_NAME_BYTES) return false;
  memcpy(wanted, pattern, wanted_length);
  memcpy(name, path, name_length);
  wanted[wanted_length] = name[name_length] = '\0';
  return fnmatch(wanted, name, 0) == 0;
}

bool path_matches(const char *pattern, const char *relative) {
  const char *slash = strchr(pattern, '/');
  if (!slash || !slash[1]) return part_matches(pattern, path_name(relative));
  pattern += *pattern == '/';
  // Backtracking only to the latest `**` is enough, and keeps the match polynomial.
  const char *after_stars = NULL, *skipped_to = NULL;
  while (*relative) {
    if (string_starts_with(pattern, "**") && strcspn(pattern, "/") == 2) {
      pattern = after_stars = next_part(pattern);
      skipped_to = relative;
    } else if (*pattern && part_matches(pattern, relative)) {
      pattern = next_part(pattern);
      relative = next_part(relative);
    } else if (after_stars) {
      pattern = after_stars;
      relative = skipped_to = next_part(skipped_to);
    } else {
      return false;
    }
  }
  return !*pattern;
}

const char *path_escape(Arena *arena, const char *path) {
  Text escaped = {.arena = arena};
  for (; *path; path++) {
    if (isalnum((unsigned char)*path) || strchr("/-._~", *path))
      text_append(&escaped, path, 1);
    else
      text_printf(&escaped, "%%%02X", (unsigned char)*path);
  }
  return text_string(&escaped);
}

const char *path_to_uri(Arena *arena, const char *path) {
  const char *native = path_native(arena, path);
  bool has_host = string_starts_with(native, "//");
  return arena_printf(arena, "file://%s", path_escape(arena, has_host ? native + 2 : path));
}

const char *path_from_uri(Arena *arena, const char *uri) {
  if (!string_starts_with(uri, "file:/")) return NULL;
  uri += strlen("file:");
  bool has_host = IS_WINDOWS && uri[1] == '/' && uri[2] != '/' && !string_starts_with(uri, "//localhost/");
  if (uri[1] == '/' && !has_host) uri += 2 + strcspn(uri + 2, "/");
  Text path = {.arena = arena};
  for (; *uri; uri++) {
    char byte = *uri;
    if (byte == '%' && isxdigit((unsigned char)uri[1]) && isxdigit((unsigned char)uri[2])) {
      byte = (char)strtol((char[]){uri[1], uri[2], '\0'}, NULL, 16);
      uri += 2;
    }
    text_append(&path, &byte, 1);
  }
  return path_resolve(arena, "/", text_string(&path));
}
