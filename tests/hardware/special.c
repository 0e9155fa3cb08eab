// special.tsv holds what each kernel of special.cu cost on an H200. A constant load's cost is the constant cache's
// requests, less the two that a kernel makes for its arguments.
#include "server/base/strings.h"
#include "tests/support/program.h"

enum { KERNEL, ARRAY, COST, COLUMN_COUNT };
enum { MEASURED_ROWS = 52 };

static const char *cost_of(Arena *arena, const cJSON *kernels, const char *name, const char *array) {
  const cJSON *kernel = NULL, *access = NULL;
  cJSON_ArrayForEach(kernel, kernels) {
    if (!string_equal(test_show_json(arena, json_at(kernel, "name")), name)) continue;
    cJSON_ArrayForEach(access, json_at(kernel, "accesses")) {
      if (string_equal(test_show_json(arena, json_at(access, "base")), array))
        return test_show_json(arena, json_at(access, "cost.mean"));
    }
  }
  return "missing";
}

TEST(atomics_copies_matrix_loads_and_constants_cost_what_was_measured) {
  const cJSON *kernels = KERNELS(test_path(arena, "tests/hardware"), "--isolated", "special.cu");
  char *table = test_read_file(arena, test_path(arena, "tests/hardware/special.tsv"));
  int rows = 0;
  for (strsep(&table, "\n"); table && *table;) {
    const char *row[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) {
      row[column] = strsep(&table, "\t\n");
      REQUIRE(row[column]);
    }

    const char *cost = cost_of(arena, kernels, row[KERNEL], row[ARRAY]);
    if (!string_equal(cost, row[COST]))
      FAIL("%s: `%s` costs %s, measured %s", row[KERNEL], row[ARRAY], cost, row[COST]);
    rows++;
  }
  CHECK_INT(rows, MEASURED_ROWS);
}
