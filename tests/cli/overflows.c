// --max-elements, and the fix for an index that wraps.
#include "tests/support/program.h"

#define ROWS                                                                                                           \
  "__global__ void k(float *x, float *y, int n) {\n"                                                                   \
  "  const int start = blockIdx.x * n;\n"                                                                              \
  "  for (int i = threadIdx.x; i < n; i += blockDim.x) {\n"                                                            \
  "    int at = start + i;\n"                                                                                          \
  "    y[blockIdx.x * n + i] = x[at];\n"                                                                               \
  "  }\n"                                                                                                              \
  "}\n"

TEST(max_elements_comes_from_a_flag_or_the_configuration) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", ROWS);
  CHECK_INT(LANEWISE(folder, "--check").status, 0);
  CHECK_CONTAINS(LANEWISE(folder, "--facts").output, "addresses up to 2^31 elements of `x`");
  CHECK_INT(LANEWISE(folder, "--check", "--max-elements=2147483648").status, 0);
  CHECK_INT(LANEWISE(folder, "--check", "--max-elements=3000000000").status, 1);
  CHECK_INT(LANEWISE(folder, "--check", "--max-elements=many").status, 2);
  test_write(arena, folder, "lanewise.toml", "max-elements = 3_000_000_000\n");
  CHECK_CONTAINS(LANEWISE(folder, "--check").output, "cannot reach 3000000000 elements of `x`");
  CHECK_INT(LANEWISE(folder, "--check", "--max-elements=1000").status, 0);
  test_write(arena, folder, "lanewise.toml", "max-elements = -1\n");
  CHECK_CONTAINS(LANEWISE(folder, "--check").errors, "lanewise.toml:1:");
}

TEST(fix_casts_each_product_and_widens_the_variables_that_carry_it) {
  const char *folder = test_folder(arena), *path = test_write(arena, folder, "k.cu", ROWS);
  CHECK_INT(LANEWISE(folder, "--fix", "--max-elements=9000000000").status, 0);
  const char *fixed = test_read_file(arena, path);
  CHECK_CONTAINS(fixed, "const long long start = (long long)blockIdx.x * n;");
  CHECK_CONTAINS(fixed, "long long at = start + i;");
  CHECK_CONTAINS(fixed, "y[(long long)blockIdx.x * n + i]");
  CHECK_CONTAINS(fixed, "for (int i");
}

TEST(fix_leaves_a_variable_that_is_passed_to_a_function) {
  const char *folder = test_folder(arena), *text = test_replace(arena, ROWS, "x[at];", "x[at] + min(at, n);");
  const char *path = test_write(arena, folder, "k.cu", text);
  CHECK_CONTAINS(LANEWISE(folder, "--fix", "--max-elements=9000000000").errors, "`at` is passed to a function");
  CHECK_STRING(test_read_file(arena, path), text);
}
