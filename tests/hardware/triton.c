// Each .py file holds generated kernels with one access a line. In its table, the width of each was read from the
// machine code that Triton 3.6.0 made for an H200, and its cost from that chip's counters.
#include "server/base/strings.h"
#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>

enum { KERNEL, LINE, ARRAY, KIND, SIZE, COST, COLUMN_COUNT };
static const double cost_tolerance = 0.05;

static const cJSON *access_at(const cJSON *kernels, int line) {
  const cJSON *kernel = NULL, *access = NULL;
  cJSON_ArrayForEach(kernel, kernels) {
    cJSON_ArrayForEach(access, json_at(kernel, "accesses")) {
      if (cJSON_GetNumberValue(json_at(access, "line")) == line) return access;
    }
  }
  return NULL;
}

static void check_table(Arena *arena, const char *source, const char *path, int row_count, int wrong_sizes) {
  const cJSON *kernels = KERNELS(test_path(arena, "tests/hardware"), "--isolated", source);
  char *table = test_read_file(arena, test_path(arena, path));
  int rows = 0, differing = 0;
  for (strsep(&table, "\n"); table && *table; rows++) {
    const char *row[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) row[column] = table ? strsep(&table, "\t\n") : "";
    const cJSON *access = access_at(kernels, (int)strtol(row[LINE], NULL, 10));
    REQUIRE(access);
    CHECK_JSON(access, "base", row[ARRAY]);
    CHECK_JSON(access, "kind", row[KIND]);
    differing += cJSON_GetNumberValue(json_at(access, "size")) != strtod(row[SIZE], NULL);
    double cost = cJSON_GetNumberValue(json_at(access, "cost.mean"));
    if (!(fabs(cost / strtod(row[COST], NULL) - 1) <= cost_tolerance))
      FAIL("%s line %s: cost is %g, measured %s", row[KERNEL], row[LINE], cost, row[COST]);
  }
  CHECK_INT(rows, row_count);
  CHECK_INT(differing, wrong_sizes);
}

TEST(triton_accesses_have_the_width_and_the_cost_that_were_measured) {
  check_table(arena, "triton_patterns.py", "tests/hardware/triton.tsv", 237, 0);
}

// The one width that differs is that of a pipelined load of float32, which the compiler made narrower.
TEST(so_do_loads_that_feed_a_product_and_tiles_of_three_axes) {
  check_table(arena, "triton_tiles.py", "tests/hardware/triton_tiles.tsv", 88, 1);
}
