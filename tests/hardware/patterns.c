// patterns.cu holds generated kernels with one access under test each. In patterns.tsv, the cost of each was read from
// the counters of an H200, and its stride, alignment and uniqueness were found by enumerating its addresses.
#include "server/base/strings.h"
#include "tests/support/program.h"

#include <math.h>
#include <stdlib.h>

enum { KERNEL, LINE, ARRAY, SPACE, KIND, SIZE, STRIDE, ALIGNMENT, UNIQUE, COST, COLUMN_COUNT };
enum { PATTERN_COUNT = 400 };
static const double cost_tolerance = 0.02;

static bool has(Arena *arena, const cJSON *object, const char *key, const char *value) {
  return string_equal(test_show_json(arena, json_at(object, key)), value);
}

static const cJSON *find_access(Arena *arena, const cJSON *kernels, const char *const *row) {
  const cJSON *kernel = NULL, *access = NULL;
  cJSON_ArrayForEach(kernel, kernels) {
    const cJSON *accesses = has(arena, kernel, "name", row[KERNEL]) ? json_at(kernel, "accesses") : NULL;
    cJSON_ArrayForEach(access, accesses) {
      if (has(arena, access, "line", row[LINE]) && has(arena, access, "base", row[ARRAY]) &&
          has(arena, access, "kind", row[KIND]))
        return access;
    }
  }
  return NULL;
}

static void check_row(Arena *arena, const cJSON *access, const char *const *row) {
  static const char *const keys[COLUMN_COUNT] = {
      [SPACE] = "space", [SIZE] = "size", [STRIDE] = "stride", [ALIGNMENT] = "alignment", [UNIQUE] = "unique"};
  for (int column = 0; column < COLUMN_COUNT; column++) {
    if (keys[column] && !string_equal(row[column], "-") && !has(arena, access, keys[column], row[column]))
      FAIL("%s: %s is %s, expected %s", row[KERNEL], keys[column], test_show_json(arena, json_at(access, keys[column])),
           row[column]);
  }
  double cost = cJSON_GetNumberValue(json_at(access, "cost.mean"));
  if (!(fabs(cost / strtod(row[COST], NULL) - 1) <= cost_tolerance))
    FAIL("%s: cost is %g, measured %s", row[KERNEL], cost, row[COST]);
}

TEST(every_fact_agrees_with_the_hardware_or_with_enumeration) {
  const cJSON *kernels = KERNELS(test_path(arena, "tests/hardware"), "--isolated", "patterns.cu");
  char *table = test_read_file(arena, test_path(arena, "tests/hardware/patterns.tsv"));
  int rows = 0;
  for (strsep(&table, "\n"); table && *table; rows++) {
    const char *row[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) {
      row[column] = strsep(&table, "\t\n");
      REQUIRE(row[column]);
    }
    check_row(arena, find_access(arena, kernels, row), row);
  }
  CHECK_INT(rows, PATTERN_COUNT);
}
