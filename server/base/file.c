#include "server/base/file.h"

#include "server/base/path.h"
#include "server/base/strings.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

// Longer than a tick of the clock that stamps files.
enum { SETTLING_NANOSECONDS = 50 * 1000 * 1000 };
enum { WRITABLE_BITS = 0222, NEW_FILE_MODE = 0666, MAY_READ = 4, MAY_WRITE = 2, MAX_TRANSFER_BYTES = 1 << 30 };

// Makes one of libuv's file calls and waits for it. The result is a count, or a negative error.
#define CALL(function, ...)                                                                                            \
  ({                                                                                                                   \
    uv_fs_t request_;                                                                                                  \
    int result_ = function(NULL, &request_, __VA_ARGS__, NULL);                                                        \
    uv_fs_req_cleanup(&request_);                                                                                      \
    result_;                                                                                                           \
  })

static const char *cause_of(int result) { return result < 0 ? uv_strerror(result) : NULL; }

static int ask_status(__typeof__(uv_fs_stat) ask, const char *path, uv_stat_t *status) {
  Arena *scratch = arena_create();
  uv_fs_t request;
  int result = ask(NULL, &request, path_native(scratch, path), NULL);
  *status = result < 0 ? (uv_stat_t){0} : request.statbuf;
  uv_fs_req_cleanup(&request);
  arena_destroy(scratch);
  return result;
}

// All zero if there is no such file.
static uv_stat_t status_of(const char *path) {
  uv_stat_t status;
  ask_status(uv_fs_stat, path, &status);
  return status;
}

static bool is_of_type(uv_stat_t status, uint64_t type) { return (status.st_mode & S_IFMT) == type; }

static bool is_allowed(const char *path, int mode) {
  Arena *scratch = arena_create();
  int result = CALL(uv_fs_access, path_native(scratch, path), mode);
  arena_destroy(scratch);
  return result == 0;
}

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

// Reads or writes until `*done` is `size`, the file ends or the call fails.
static int transfer(__typeof__(uv_fs_read) move, uv_file file, char *bytes, size_t size, size_t *done) {
  int moved = 1;
  for (; *done < size && moved > 0; *done += moved > 0 ? (size_t)moved : 0) {
    size_t left = size - *done;
    uv_buf_t buffer = uv_buf_init(bytes + *done, left < MAX_TRANSFER_BYTES ? (unsigned)left : MAX_TRANSFER_BYTES);
    moved = CALL(move, file, &buffer, 1, -1);
  }
  return moved;
}

const char *file_read(Arena *arena, const char *path, size_t limit, Contents *contents) {
  *contents = (Contents){0};
  uv_stat_t status;
  int result = ask_status(uv_fs_stat, path, &status);
  if (result < 0) return cause_of(result);
  if (!is_of_type(status, S_IFREG)) return "it is not a regular file";
  if (status.st_size > limit) return refuse_size(arena, limit, contents);
  uv_file file = CALL(uv_fs_open, path_native(arena, path), UV_FS_O_RDONLY | UV_FS_O_NONBLOCK, 0);
  if (file < 0) return cause_of(file);
  contents->text = arena_alloc(arena, status.st_size + 1, 1);
  result = transfer(uv_fs_read, file, contents->text, status.st_size, &contents->size);
  CALL(uv_fs_close, file);
  return result < 0 ? cause_of(result) : refuse_utf16(contents->text);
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
  return ferror(stream) ? strerror(errno) : refuse_utf16(text_string(&text));
}

static int write_and_close(uv_file file, const char *bytes, size_t size) {
  if (file < 0) return file;
  size_t done = 0;
  int written = transfer(uv_fs_write, file, (char *)bytes, size, &done), closed = CALL(uv_fs_close, file);
  return written < 0 ? written : done < size ? UV_EIO : closed;
}

// The copy shows that there is room, and holds the text should this fail half way.
static const char *write_over(Arena *arena, const char *target, const char *copy, const char *bytes, size_t size) {
  int result = write_and_close(CALL(uv_fs_open, target, UV_FS_O_WRONLY | UV_FS_O_TRUNC, 0), bytes, size);
  if (result < 0) return arena_printf(arena, "%s; its text is in %s", cause_of(result), copy);
  CALL(uv_fs_unlink, copy);
  return NULL;
}

static bool make_alike(uv_file file, uv_stat_t old) {
  bool has_owner = CALL(uv_fs_fchown, file, (uv_uid_t)old.st_uid, (uv_gid_t)old.st_gid) == 0;
  return CALL(uv_fs_fchmod, file, (int)old.st_mode) == 0 && has_owner && old.st_nlink == 1;
}

const char *file_replace(Arena *arena, const char *path, const char *bytes, size_t size) {
  path = file_real_path(arena, path);
  uv_stat_t old = status_of(path);
  if (old.st_mode && !is_of_type(old, S_IFREG)) return "it is not a regular file";
  if (file_is_read_only(path)) return "it is read-only";
  const char *target = path_native(arena, path), *copy = arena_printf(arena, "%s.%d.tmp", target, (int)uv_os_getpid());
  uv_file file = CALL(uv_fs_open, copy, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL, NEW_FILE_MODE);
  if (file < 0) return cause_of(file);
  bool is_alike = !old.st_mode || make_alike(file, old);
  int result = write_and_close(file, bytes, size);
  if (result == 0 && !is_alike) return write_over(arena, target, copy, bytes, size);
  if (result == 0) result = CALL(uv_fs_rename, copy, target);
  if (result < 0) CALL(uv_fs_unlink, copy);
  return cause_of(result);
}

static EntryType entry_type(Arena *arena, const char *folder, uv_dirent_t entry) {
  uv_stat_t status = {0};
  if (entry.type == UV_DIRENT_UNKNOWN) ask_status(uv_fs_lstat, path_resolve(arena, folder, entry.name), &status);
  if (entry.type == UV_DIRENT_DIR || is_of_type(status, S_IFDIR)) return ENTRY_FOLDER;
  return entry.type == UV_DIRENT_FILE ? ENTRY_FILE : ENTRY_OTHER;
}

const char *folder_list(Arena *arena, const char *folder, FolderEntries *entries) {
  *entries = (FolderEntries){0};
  uv_fs_t request;
  int result = uv_fs_scandir(NULL, &request, path_native(arena, folder), 0, NULL);
  for (uv_dirent_t entry; result > 0 && uv_fs_scandir_next(&request, &entry) == 0;)
    VEC_PUSH(arena, *entries, (FolderEntry){arena_strdup(arena, entry.name), entry_type(arena, folder, entry)});
  uv_fs_req_cleanup(&request);
  return cause_of(result);
}

bool file_exists(const char *path) { return status_of(path).st_mode; }
bool file_is_folder(const char *path) { return is_of_type(status_of(path), S_IFDIR); }
bool file_is_readable(const char *path) { return is_allowed(path, MAY_READ); }

bool file_is_read_only(const char *path) {
  uint64_t mode = status_of(path).st_mode;
  return mode && (!(mode & WRITABLE_BITS) || !is_allowed(path, MAY_WRITE));
}

uint64_t file_identity(const char *path) {
  uv_stat_t status = status_of(path);
  return status.st_mode ? hash_mix(status.st_dev, status.st_ino) | 1 : 0;
}

bool file_is_same(const char *a, const char *b) {
  uint64_t identity = file_identity(a);
  return identity && identity == file_identity(b);
}

// The text that a call answers with, or NULL and its error.
static const char *ask_name(Arena *arena, __typeof__(uv_fs_realpath) ask, const char *path, int *error) {
  uv_fs_t request;
  *error = ask(NULL, &request, path_native(arena, path), NULL);
  const char *name = *error < 0 ? NULL : arena_strdup(arena, request.ptr);
  uv_fs_req_cleanup(&request);
  return name;
}

const char *file_real_path(Arena *arena, const char *path) {
  int error = 0;
  const char *resolved = ask_name(arena, uv_fs_realpath, path, &error);
  if (resolved) return path_resolve(arena, "/", resolved);
  const char *parent = error == UV_ENAMETOOLONG ? NULL : path_parent(arena, path);
  return parent ? path_resolve(arena, file_real_path(arena, parent), path_name(path)) : path;
}

const char *file_true_case(Arena *arena, const char *path) {
  const char *real = file_real_path(arena, path);
  return strcasecmp(real, path) == 0 ? real : path;
}

const char *file_link_target(Arena *arena, const char *path) {
  int error = 0;
  const char *target = ask_name(arena, uv_fs_readlink, path, &error);
  return target ? path_resolve(arena, file_real_path(arena, path_parent(arena, path)), target) : NULL;
}

static int64_t nanoseconds(uv_timespec_t time) { return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec; }

static uint64_t version_of(uv_stat_t status, uv_timespec_t time) {
  return hash_mix(hash_mix(hash_mix(status.st_dev, status.st_ino), status.st_size), (uint64_t)nanoseconds(time)) | 1;
}

uint64_t file_stamp(const char *path) {
  uv_stat_t status = status_of(path);
  uv_timeval64_t now;
  if (!status.st_mode || uv_gettimeofday(&now) != 0) return 0;
  // A file system that keeps only whole seconds needs that much longer.
  int64_t settling = status.st_ctim.tv_nsec ? SETTLING_NANOSECONDS : 2000000000;
  if ((now.tv_sec * 1000000 + now.tv_usec) * 1000 - nanoseconds(status.st_ctim) < settling) return 0;
  return version_of(status, status.st_ctim);
}

const char *known_path(Arena *arena, int (*ask)(char *buffer, size_t *size)) {
  char path[MAX_PATH_BYTES];
  size_t length = sizeof path;
  return ask(path, &length) == 0 && length ? file_true_case(arena, path_resolve(arena, "/", path)) : NULL;
}

const char *program_path(Arena *arena) { return known_path(arena, uv_exepath); }

uint64_t program_identity(Arena *arena) {
  const char *path = program_path(arena);
  uv_stat_t status = path ? status_of(path) : (uv_stat_t){0};
  return version_of(status, status.st_mtim);
}
