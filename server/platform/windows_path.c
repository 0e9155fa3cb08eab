#include "server/platform/windows_path.h"

#include "grammar/base/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static const char shares[] = "/UNC:/";

static bool starts_with(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }
static bool starts_with_drive(const char *path) { return isalpha((unsigned char)path[0]) && path[1] == ':'; }

size_t windows_volume_length(const char *path) {
  if (!starts_with(path, shares)) return *path == '/' && starts_with_drive(path + 1) ? strlen("/C:") : 0;
  size_t length = strlen(shares) + strcspn(path + strlen(shares), "/");
  return path[length] ? length + 1 + strcspn(path + length + 1, "/") : length;
}

const char *windows_path_read(Arena *arena, const char *folder, const char *path) {
  char *text = arena_strdup(arena, path);
  for (char *backslash = text; (backslash = strchr(backslash, '\\'));) *backslash = '/';
  if (starts_with(text, "//?/UNC/")) return arena_printf(arena, "%s%s", shares, text + strlen("//?/UNC/"));
  if (starts_with(text, "//?/")) text += strlen("//?/");
  if (starts_with(text, "//")) return arena_printf(arena, "%s%s", shares, text + 2);
  const char *drive = text + (*text == '/');
  if (starts_with_drive(drive)) {
    const char *volume = arena_printf(arena, "/%c:", toupper((unsigned char)*drive));
    // `C:a.cu` is relative to the drive's working folder.
    bool is_relative = drive == text && drive[2] != '/' && starts_with(folder, volume);
    return is_relative ? drive + 2 : arena_printf(arena, "%s/%s", volume, drive + 2 + (drive[2] == '/'));
  }
  if (*text != '/' || starts_with(text, shares)) return text;
  return arena_printf(arena, "%.*s%s", (int)windows_volume_length(folder), folder, text);
}

const char *windows_path_write(Arena *arena, const char *path) {
  if (starts_with(path, shares)) return arena_printf(arena, "//%s", path + strlen(shares));
  size_t volume = windows_volume_length(path);
  return !volume ? path : path[volume] ? path + 1 : arena_printf(arena, "%s/", path + 1);
}

const char *windows_paths_in(Arena *arena, const char *message) {
  Text text = {.arena = arena};
  for (const char *at = message; *at;) {
    size_t length = strcspn(at, " ");
    text_printf(&text, "%s%s", windows_path_write(arena, arena_string(arena, at, length)), at[length] ? " " : "");
    at += length + (at[length] != '\0');
  }
  return text_string(&text);
}
