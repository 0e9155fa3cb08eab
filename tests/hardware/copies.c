// copies.tsv holds what one warp's cp.async cost on an H200, for each destination, source and guard in the lane `t`.
// The rules were drawn from the rows marked "fitted", and the others were measured afterwards.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "tests/support/program.h"

#include <stdlib.h>

enum { SET, INSTRUCTION, BYTES, DESTINATION, SOURCE, GUARD, SECTORS, WAVEFRONTS, COLUMN_COUNT };

typedef struct {
  const char *cells[COLUMN_COUNT];
} Row;

typedef VEC(Row) RowList;

static RowList read_rows(Arena *arena) {
  char *table = test_read_file(arena, test_path(arena, "tests/hardware/copies.tsv"));
  RowList rows = {0};
  for (strsep(&table, "\n"); table && *table;) {
    Row row;
    for (int column = 0; column < COLUMN_COUNT; column++) row.cells[column] = table ? strsep(&table, "\t\n") : "";
    VEC_PUSH(arena, rows, row);
  }
  return rows;
}

static const char *source_of(Arena *arena, RowList rows) {
  Text text = {.arena = arena};
  VEC_EACH (row, rows) {
    const char *const *cells = row->cells;
    text_printf(
        &text,
        "__global__ void copy%d(char (*data)[%s]) {\n"
        "  unsigned t = threadIdx.x;\n"
        "  __shared__ char tile[512][%s];\n"
        "  unsigned to = __cvta_generic_to_shared(tile[%s]);\n"
        "  if (%s) asm volatile(\"cp.async.%s.shared.global [%%0], [%%1], %s;\" ::\"r\"(to), \"l\"(data + (%s)));\n"
        "}\n",
        (int)(row - rows.items), cells[BYTES], cells[BYTES], cells[DESTINATION], cells[GUARD], cells[INSTRUCTION],
        cells[BYTES], cells[SOURCE]);
  }
  return text_string(&text);
}

// The one case that the model leaves short: cp.async.ca whose lanes meet in banks on both sides.
enum { KNOWN_UNDERESTIMATES = 12 };

TEST(asynchronous_copies_cost_what_was_measured) {
  RowList rows = read_rows(arena);
  const char *folder = test_folder(arena);
  test_write(arena, folder, "copies.cu", source_of(arena, rows));
  const cJSON *kernels = KERNELS(folder, "--block", "32", "--grid", "1", "copies.cu"),
              *kernel = kernels ? kernels->child : NULL;
  int underestimates = 0;
  VEC_EACH (row, rows) {
    REQUIRE(kernel);
    const char *const *cells = row->cells;
    double sectors = cJSON_GetNumberValue(test_json_at(kernel, "accesses.0.cost.mean")),
           wavefronts = cJSON_GetNumberValue(test_json_at(kernel, "accesses.1.cost.mean")),
           measured = strtod(cells[WAVEFRONTS], NULL);
    bool is_short = string_equal(cells[INSTRUCTION], "ca") && wavefronts < measured;
    underestimates += is_short;

    if (sectors != strtod(cells[SECTORS], NULL) || (wavefronts != measured && !is_short))
      FAIL("%s %s to %s from %s if %s: %g and %g, measured %s and %s", cells[INSTRUCTION], cells[BYTES],
           cells[DESTINATION], cells[SOURCE], cells[GUARD], sectors, wavefronts, cells[SECTORS], cells[WAVEFRONTS]);
    kernel = kernel->next;
  }
  CHECK_INT(underestimates, KNOWN_UNDERESTIMATES);
}
