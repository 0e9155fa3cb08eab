#include "tests/benchmark/benchmark.h"

#include "server/base/file.h"
#include "server/base/path.h"

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char usage[] =
    "usage: benchmark [-I FOLDER]... [FILE.cu | FOLDER]...\n"
    "Edits each file beside clangd, checks each folder beside nvcc's time for the first file,\n"
    "and checks generated projects of two sizes. All get -I; $CUDA_PATH is for clangd and nvcc.";

int main(int argc, char **argv) {
  Arena *arena = arena_create();
  const char *toolkit = getenv("CUDA_PATH");
  Bench bench = {arena, toolkit ? toolkit : "/usr/local/cuda", .nowhere = open("/dev/null", O_RDWR | O_CLOEXEC)};
  char here[PATH_MAX];
  if (!getcwd(here, sizeof here)) give_up("cannot find the working folder");
  for (int option = 0; (option = getopt(argc, argv, "I:")) != -1;) {
    if (option != 'I') give_up("%s", usage);
    VEC_PUSH(arena, bench.includes, arena_printf(arena, "-I%s", path_resolve(arena, here, optarg)));
  }
  StringList files = {0}, folders = {0};
  for (int i = optind; i < argc; i++) {
    const char *path = path_resolve(arena, here, argv[i]);
    if (!file_exists(path)) give_up("there is no %s\n%s", argv[i], usage);
    StringList *list = file_is_folder(path) ? &folders : &files;
    VEC_PUSH(arena, *list, path);
  }
  puts("| Work | lanewise | Beside | Ratio |\n|---|---|---|---|");
  // A child's peak memory starts from its parent's, so this goes before anything that makes the benchmark grow.
  measure_scaling(&bench);
  VEC_EACH (file, files) {
    measure_editing(&bench, *file);
    measure_hovers(&bench, *file);
  }
  double compiler_seconds = files.count && folders.count ? measure_compiler(&bench, files.items[0]) : 0;
  VEC_EACH (folder, folders) measure_folder(&bench, *folder, compiler_seconds);
  arena_destroy(arena);
  return EXIT_SUCCESS;
}
