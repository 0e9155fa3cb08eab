#include "server/platform/private_pipe.h"
#include "server/platform/system.h"

#ifndef _WIN32
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>
#ifdef WITH_MIMALLOC
void mi_collect(bool force);
#elif defined __GLIBC__
#include <malloc.h>
#endif

StringList system_start(Arena *arena, int argc, char **argv) {
  // For the widths of characters. Source is read as UTF-8 whatever the user's locale.
#ifdef __APPLE__
  setlocale(LC_CTYPE, "UTF-8");
#else
  setlocale(LC_CTYPE, "C.UTF-8");
#endif
  StringList arguments = {0};
  for (int i = 1; i < argc; i++) VEC_PUSH(arena, arguments, argv[i]);
  return arguments;
}

void system_survive_broken_pipes(bool survives) { signal(SIGPIPE, survives ? SIG_IGN : SIG_DFL); }

void system_trim_memory(void) {
#ifdef WITH_MIMALLOC
  mi_collect(true);
#elif defined __GLIBC__
  malloc_trim(0);
#endif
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

const char *private_pipe_folder(Arena *arena) {
  const char *runtime = getenv("XDG_RUNTIME_DIR");
  const char *folder =
      arena_printf(arena, "%s/lanewise-%u", runtime && *runtime == '/' ? runtime : "/tmp", (unsigned)geteuid());
  struct stat status;
  mkdir(folder, S_IRWXU);
  bool ours = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
  return ours && !(status.st_mode & (S_IRWXG | S_IRWXO)) ? folder : NULL;
}

const char *private_pipe_name(Arena *arena, const char *path) {
  (void)arena;
  return strlen(path) < sizeof(struct sockaddr_un){0}.sun_path ? path : NULL;
}

// Whoever holds the lock owns the name, so a socket that is there then is a dead process's. It is held until we exit.
const char *private_pipe_bind(Arena *arena, uv_pipe_t *pipe, const char *name) {
  struct stat status;
  if (lstat(name, &status) == 0 && !S_ISSOCK(status.st_mode)) return "it is not a socket";
  int lock = open(arena_printf(arena, "%s.lock", name), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR);
  if (lock < 0) return uv_strerror(uv_translate_sys_error(errno));
  if (flock(lock, LOCK_EX | LOCK_NB) != 0) return "a daemon is already running there";
  unlink(name);
  mode_t mask = umask(S_IXUSR | S_IRWXG | S_IRWXO);
  int error = uv_pipe_bind(pipe, name);
  umask(mask);
  return error ? uv_strerror(error) : NULL;
}

bool private_pipe_peer_is_us(const uv_pipe_t *pipe) {
  uv_os_fd_t socket = -1;
  if (uv_fileno((const uv_handle_t *)pipe, &socket) != 0) return false;
#ifdef __linux__
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
#else
  uid_t user = 0;
  gid_t group = 0;
  return getpeereid(socket, &user, &group) == 0 && user == geteuid();
#endif
}
#endif
