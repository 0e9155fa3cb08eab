#include "server/daemon/address.h"

#include "server/base/path.h"
#include "server/base/strings.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *build_identity(Arena *arena) {
  struct stat status = {0};
  stat("/proc/self/exe", &status);
  uint64_t hash = hash_mix(hash_mix(status.st_ino, (uint64_t)status.st_size), (uint64_t)status.st_mtim.tv_sec);
  return arena_printf(arena, LANEWISE_VERSION "-%08" PRIx32,
                      (uint32_t)hash_mix(hash, (uint64_t)status.st_mtim.tv_nsec));
}

// NULL if someone else got there first.
static const char *private_folder(Arena *arena) {
  const char *runtime = getenv("XDG_RUNTIME_DIR");
  const char *folder =
      arena_printf(arena, "%s/lanewise-%u", runtime && *runtime == '/' ? runtime : P_tmpdir, (unsigned)geteuid());
  struct stat status;
  mkdir(folder, S_IRWXU);
  bool ours = lstat(folder, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
  return ours && !(status.st_mode & (S_IRWXG | S_IRWXO)) ? folder : NULL;
}

const char *address_find(Arena *arena, const Options *options, const char *folder, Address *address) {
  *address = (Address){.socket = {.sun_family = AF_UNIX}, .build = build_identity(arena)};
  const char *name = options->given[FLAG_SOCKET];
  if (!name) {
    folder = private_folder(arena);
    name = arena_printf(arena, "%s.sock", address->build);
  }
  if (!folder) return "cannot make a private folder for the daemon's socket; set XDG_RUNTIME_DIR or use --socket";
  const char *path = path_resolve(arena, folder, name);
  if (strlen(path) >= sizeof address->socket.sun_path)
    return arena_printf(arena, "%s is too long a path for a socket", path);
  memcpy(address->socket.sun_path, path, strlen(path) + 1);
  return NULL;
}

bool socket_peer_is_us(int socket) {
  struct ucred peer;
  socklen_t size = sizeof peer;
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}
