// triton_patterns.py holds generated kernels with one access a line. In triton.tsv, the width of each was read from the
// machine code that Triton 3.6.0 made for an H200, and its cost from that chip's counters.
#include "server/base/strings.h"
#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>

enum { KERNEL, LINE, ARRAY, KIND, SIZE, COST, COLUMN_COUNT };
enum { ROW_COUNT = 237 };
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

// The one row that differs is a load with fewer elements than threads, which the compiler redoes in its user's layout.
TEST(triton_accesses_have_the_width_and_the_cost_that_were_measured) {
  const cJSON *kernels = KERNELS(test_path(arena, "tests/hardware"), "--isolated", "triton_patterns.py");
  char *table = test_read_file(arena, test_path(arena, "tests/hardware/triton.tsv"));
  int rows = 0, differing = 0;
  for (strsep(&table, "\n"); table && *table; rows++) {
    const char *row[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) row[column] = table ? strsep(&table, "\t\n") : "";
    const cJSON *access = access_at(kernels, (int)strtol(row[LINE], NULL, 10));
    REQUIRE(access);
    CHECK_JSON(access, "base", row[ARRAY]);
    CHECK_JSON(access, "kind", row[KIND]);
    CHECK_JSON(access, "size", row[SIZE]);
    differing +=
        !(fabs(cJSON_GetNumberValue(json_at(access, "cost.mean")) / strtod(row[COST], NULL) - 1) <= cost_tolerance);
  }
  CHECK_INT(rows, ROW_COUNT);
  CHECK_INT(differing, 1);
}
