#include "server/base/file.h"

#include "server/base/path.h"
#include "server/base/strings.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>

// Longer than a tick of the clock that stamps files.
enum { SETTLING_NANOSECONDS = 50 * 1000 * 1000 };

static const char *last_error(void) { return uv_strerror(uv_translate_sys_error(errno)); }

const char *size_refusal(Arena *arena, size_t limit) {
  return arena_printf(arena, "it is larger than the file size limit of %zu MiB", limit >> 20);
}

static const char *refuse_size(Arena *arena, size_t limit, Contents *contents) {
  contents->too_large = true;
  return size_refusal(arena, limit);
}

static const char *refuse_utf16(const char *text) {
  bool marked = string_starts_with(text, "\xFF\xFE") || string_starts_with(text, "\xFE\xFF");
  return marked ? "it is encoded as UTF-16; save it as UTF-8" : NULL;
}

const char *file_read(Arena *arena, const char *path, size_t limit, Contents *contents) {
  *contents = (Contents){0};
  struct stat status;
  if (stat(path, &status) != 0) return last_error();
  if (!S_ISREG(status.st_mode)) return "it is not a regular file";
  if ((size_t)status.st_size > limit) return refuse_size(arena, limit, contents);
  int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return last_error();
  contents->text = arena_alloc(arena, (size_t)status.st_size + 1, 1);
  ssize_t got = 0;
  while ((got = read(descriptor, contents->text + contents->size, (size_t)status.st_size - contents->size)) > 0)
    contents->size += (size_t)got;
  const char *error = got < 0 ? last_error() : refuse_utf16(contents->text);
  close(descriptor);
  return error;
}

const char *stream_read(Arena *arena, FILE *stream, size_t limit, Contents *contents) {
  *contents = (Contents){0};
  Text text = {.arena = arena};
  char buffer[BUFSIZ];
  size_t got = 0;
  do {
    got = fread(buffer, 1, sizeof buffer, stream);
    text_append(&text, buffer, got);
    if (text.length > limit) return refuse_size(arena, limit, contents);
  } while (got == sizeof buffer);
  *contents = (Contents){.text = text.bytes, .size = text.length};
  return ferror(stream) ? last_error() : refuse_utf16(text_string(&text));
}

static bool write_and_close(FILE *stream, const char *bytes, size_t size) {
  if (!stream) return false;
  bool written = fwrite(bytes, 1, size, stream) == size;
  return fclose(stream) == 0 && written;
}

// The copy shows that there is room, and holds the text should this fail half way.
static const char *write_over(Arena *arena, const char *path, const char *copy, const char *bytes, size_t size) {
  if (!write_and_close(fopen(path, "wbe"), bytes, size))
    return arena_printf(arena, "%s; its text is in %s", last_error(), copy);
  unlink(copy);
  return NULL;
}

const char *file_replace(Arena *arena, const char *path, const char *bytes, size_t size) {
  path = file_real_path(arena, path);
  struct stat old;
  bool existed = stat(path, &old) == 0;
  if (existed && !S_ISREG(old.st_mode)) return "it is not a regular file";
  if (existed && file_is_read_only(path)) return "it is read-only";
  const char *copy = arena_printf(arena, "%s.%d.tmp", path, (int)getpid());
  FILE *stream = fopen(copy, "wbxe");
  if (!stream) return last_error();
  bool is_alike = !existed || (fchown(fileno(stream), old.st_uid, old.st_gid) == 0 && old.st_nlink == 1);
  if (existed && fchmod(fileno(stream), old.st_mode) != 0) is_alike = false;
  if (write_and_close(stream, bytes, size)) {
    if (!is_alike) return write_over(arena, path, copy, bytes, size);
    if (rename(copy, path) == 0) return NULL;
  }
  const char *error = last_error();
  unlink(copy);
  return error;
}

bool file_exists(const char *path) { return access(path, F_OK) == 0; }

bool file_is_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_read_only(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && (!(status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) || access(path, W_OK) != 0);
}

uint64_t file_identity(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? hash_mix(status.st_dev, status.st_ino) | 1 : 0;
}

bool file_is_same(const char *a, const char *b) {
  uint64_t identity = file_identity(a);
  return identity && identity == file_identity(b);
}

const char *file_real_path(Arena *arena, const char *path) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved)) return arena_strdup(arena, resolved);
  const char *parent = errno == ENAMETOOLONG ? NULL : path_parent(arena, path);
  return parent ? path_resolve(arena, file_real_path(arena, parent), path_name(path)) : path;
}

const char *file_link_target(Arena *arena, const char *path) {
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  if (length <= 0) return NULL;
  return path_resolve(arena, file_real_path(arena, path_parent(arena, path)),
                      arena_string(arena, target, (size_t)length));
}

static int64_t nanoseconds(struct timespec time) { return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec; }

uint64_t file_stamp(const char *path) {
  struct stat status;
  struct timespec now;
  if (stat(path, &status) != 0 || clock_gettime(CLOCK_REALTIME, &now) != 0) return 0;
  // A file system that keeps only whole seconds needs that much longer.
  int64_t settling = status.st_ctim.tv_nsec ? SETTLING_NANOSECONDS : 2000000000;
  if (nanoseconds(now) - nanoseconds(status.st_ctim) < settling) return 0;
  uint64_t identity = hash_mix(hash_mix(status.st_dev, status.st_ino), (uint64_t)status.st_size);
  return hash_mix(identity, (uint64_t)nanoseconds(status.st_ctim)) | 1;
}

const char *program_path(Arena *arena) {
  char path[PATH_MAX];
  size_t length = sizeof path;
  return uv_exepath(path, &length) == 0 ? arena_string(arena, path, length) : NULL;
}

FILE *capture_begin(Capture *capture) {
  capture->stream = open_memstream(&capture->bytes, &capture->size);
  if (!capture->stream) abort();
  return capture->stream;
}

Text capture_end(Capture *capture, Arena *arena) {
  if (fclose(capture->stream) != 0) abort();
  Text text = {.arena = arena};
  text_append(&text, capture->bytes, capture->size);
  free(capture->bytes);
  return text;
}
