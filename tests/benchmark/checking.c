// A cold check of a folder, beside a compiler's time for one file and a bare parse of the folder's sources.
#include "tests/benchmark/benchmark.h"

#include "server/base/file.h"
#include "server/base/path.h"
#include "server/base/strings.h"
#include "server/workspace/snapshot.h"
#include "server/workspace/walk.h"

#include <time.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_cuda(void);
const TSLanguage *tree_sitter_python(void);

double measure_compiler(const Bench *bench, const char *path) {
  Arena *arena = bench->arena;
  StringList command = {0};
  const char *const *fixed = ARGUMENTS(arena_printf(arena, "%s/bin/nvcc", bench->toolkit), "-c", path);
  for (; *fixed; fixed++) VEC_PUSH(arena, command, *fixed);
  string_list_extend(arena, &command, bench->includes);
  VEC_PUSH(arena, command, NULL);
  Usage usage = {0};
  measure_program(bench, test_folder(arena), command.items, 0, &usage);
  return usage.seconds;
}

// The processor time that tree-sitter takes for each C-family or Python file once, as it is written.
static double parse_folder(const Bench *bench, const char *folder, size_t *bytes) {
  Listing listing = {0};
  walk_folder(bench->arena, folder, &listing);
  TSParser *parser = ts_parser_new();
  clock_t spent = 0;
  VEC_EACH (path, listing.files) {
    Arena *scratch = arena_create();
    Contents contents;
    const Language *language = file_type(*path).language;
    bool is_python = language->dialect == DIALECT_PYTHON;
    ts_parser_set_language(parser, is_python ? tree_sitter_python() : tree_sitter_cuda());
    if ((is_python || language->arrays == ARRAYS_IN_DECLARATOR) &&
        !file_read(scratch, *path, MAX_SOURCE_BYTES, &contents)) {
      clock_t start = clock();
      ts_tree_delete(ts_parser_parse_string(parser, NULL, contents.text, (uint32_t)contents.size));
      spent += clock() - start;
      *bytes += contents.size;
    }
    arena_destroy(scratch);
  }
  ts_parser_delete(parser);
  return (double)spent / CLOCKS_PER_SEC;
}

void measure_folder(const Bench *bench, const char *folder, double compiler_seconds) {
  Arena *arena = bench->arena;
  const char *work = arena_printf(arena, "`%s`: cold check", path_name(folder));
  Usage usage = measure_check(bench, ".", folder);
  size_t bytes = 0;
  double parse_seconds = parse_folder(bench, folder, &bytes);
  print_row(work, "s", usage.seconds, "`nvcc -c` of one file", compiler_seconds);
  print_row(arena_printf(arena, "%s, peak memory", work), "MB", usage.megabytes, NULL, 0);
  print_row(arena_printf(arena, "%s, processor time", work), "s", usage.processor_seconds,
            arena_printf(arena, "a bare parse of its %.1f MB", (double)bytes / (1 << 20)), parse_seconds);
}
