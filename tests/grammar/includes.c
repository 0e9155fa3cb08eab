#include "tests/grammar/project.h"

#include <string.h>

TEST(headers_are_found_beside_the_file_then_by_option_then_by_suffix) {
  const ProjectFile files[] = {
      {"/p/src/main.cu", "#include \"a.h\"\n#include <b.h>\n#include \"lib/c.h\"\n#include \"../d.h\""},
      {"/p/other/a.h", "int wrong_a;"},
      {"/p/other/b.h", "int wrong_b;"},
      {"/p/src/a.h", "int a;"},
      {"/p/inc/a.h", "int wrong_a;"},
      {"/p/inc/b.h", "int b;"},
      {"/p/deep/lib/c.h", "int c;"},
      {"/p/d.h", "int d;"},
      {0}};
  UnitOptions options = {0};
  VEC_PUSH(arena, options.include_folders, "/p/inc");
  Unit *unit = project_load(arena, files, options);
  CHECK_STRING(unit_outline(arena, unit), "a b c d");
  CHECK_INT(unit->files.count, 5);
}

TEST(a_missing_header_is_no_problem) {
  Unit *unit = load_text(arena, "#include \"gone.h\"\n#include <gone/too.h>\n#include\nint a;");
  CHECK_STRING(unit_outline(arena, unit), "a");
  CHECK_STRING(unit_problems(arena, unit), "");
}

TEST(copies_of_toolkit_and_standard_headers_are_not_read) {
  Unit *unit = PROJECT(
      arena,
      {"/p/main.cu", "#include \"cuda_fp16.h\"\n#include <cub/cub.cuh>\n#include <stdio.h>\n#include \"math.h\""},
      {"/p/cuda_fp16.h", "int toolkit;"}, {"/p/cub/cub.cuh", "int cub;"}, {"/p/libc/stdio.h", "int libc;"},
      {"/p/math.h", "int own;"});
  CHECK_STRING(unit_outline(arena, unit), "own");
}

TEST(guarded_headers_are_read_once) {
  const char *twice = "#include \"a.h\"\n#include \"a.h\"";
  CHECK_STRING(unit_outline(arena, PROJECT(arena, {"/m.cu", twice}, {"/a.h", "#pragma once\nint a;"})), "a");
  CHECK_STRING(
      unit_outline(arena, PROJECT(arena, {"/m.cu", twice}, {"/a.h", "#ifndef A\n#define A\nint a;\n#endif\n"})), "a");
  CHECK_STRING(
      unit_outline(arena, PROJECT(arena, {"/m.cu", twice}, {"/a.h", "#ifndef A\n#define A\n#else\nint b;\n#endif\n"})),
      "b");
  CHECK_STRING(unit_outline(arena, PROJECT(arena, {"/m.cu", twice}, {"/a.h", "#ifndef A\n#define A\n#endif\nint c;"})),
               "c c");
}

TEST(a_macro_may_name_the_header) {
  Unit *unit = PROJECT(arena, {"/m.cu", "#define Q(x) #x\n#define H(x) Q(x.h)\n#include H(a)"}, {"/a.h", "int a;"});
  CHECK_STRING(unit_outline(arena, unit), "a");
}

TEST(has_include_sees_the_project_and_the_toolkit) {
  Unit *unit =
      PROJECT(arena,
              {"/m.cu",
               "#if __has_include(\"a.h\") && __has_include(<cuda_bf16.h>) && !__has_include(<b.h>)\nint yes;\n#endif"},
              {"/a.h", ""});
  CHECK_STRING(unit_outline(arena, unit), "yes");
}

static Unit *load_with_prelude(Arena *arena, const char *prelude, const char *text) {
  UnitOptions options = {.prelude = source_create(arena, "<built-in>", prelude, (uint32_t)strlen(prelude))};
  VEC_PUSH(arena, options.defines, "T=float");
  return project_load(arena, (const ProjectFile[]){{"/m.cu", text}, {0}}, options);
}

TEST(sections_of_the_prelude_are_read_when_their_names_are_used) {
  const char *prelude = "#pragma lanewise when base\nint base;\n#pragma lanewise end\nint always;\n"
                        "#pragma lanewise when unused\nint unused;\n#pragma lanewise end\n"
                        "#pragma lanewise when \\\n *wide*\nint wide = base;\n#pragma lanewise end\n";
  CHECK_STRING(unit_outline(arena, load_with_prelude(arena, prelude, "int too_wide_x;")),
               "base always wide too_wide_x");
  CHECK_STRING(unit_outline(arena, load_with_prelude(arena, prelude, "int x;")), "always x");
}

TEST(a_family_is_read_for_each_name) {
  const char *prelude =
      "#pragma lanewise each as_* as_int\nLANEWISE_TYPE LANEWISE_NAME[LANEWISE_WIDTH];\n#pragma lanewise end\n";
  CHECK_STRING(unit_tokens(arena, load_with_prelude(arena, prelude, "x = as_int + as_char16_sat;")),
               "int as_int [ 1 ] ; char16 as_char16_sat [ 16 ] ; x = as_int + as_char16_sat ;");
}

TEST(the_macros_of_the_user_do_not_reach_the_prelude) {
  const char *prelude = "#define N 1\n#pragma lanewise when f\nT f[N];\n#pragma lanewise end\n";
  CHECK_STRING(unit_tokens(arena, load_with_prelude(arena, prelude, "#define N 2\nT g = f[N];")),
               "T f [ 1 ] ; float g = f [ 2 ] ;");
}
