#include "server/daemon/address.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/platform/private_pipe.h"

#include <inttypes.h>

const char *address_find(Arena *arena, const Options *options, const char *folder, Address *address) {
  *address = (Address){.build = arena_printf(arena, LANEWISE_VERSION "-%08" PRIx32, (uint32_t)program_identity(arena))};
  const char *name = options->given[FLAG_SOCKET];
  if (!name) {
    folder = private_pipe_folder(arena);
    name = arena_printf(arena, "%s.sock", address->build);
  }
  if (!folder) return "cannot make a private folder for the daemon's socket; set XDG_RUNTIME_DIR or use --socket";
  address->path = path_resolve(arena, folder, name);
  address->name = private_pipe_name(arena, address->path);
  return address->name ? NULL : arena_printf(arena, "%s is too long a path for a socket", address->path);
}
