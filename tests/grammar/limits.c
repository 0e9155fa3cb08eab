#include "grammar/limits.h"
#include "grammar/base/text.h"
#include "tests/grammar/project.h"

// `source` stands between two sound declarations.
static void check_limit(Arena *arena, const char *source, const char *outline, const char *problem) {
  Unit *unit = load_text(arena, arena_printf(arena, "int a;\n%s\nint z;", source));
  CHECK_STRING(unit_outline(arena, unit), outline);
  CHECK_CONTAINS(unit_problems(arena, unit), problem);
}

static const char *nested(Arena *arena, const char *before, const char *open, const char *close, uint32_t depth) {
  return arena_printf(arena, "%s%s1%s", before, repeated(arena, open, depth), repeated(arena, close, depth));
}

TEST(deep_nesting_costs_one_declaration) {
  check_limit(arena, arena_printf(arena, "%s;", nested(arena, "int x = ", "(", ")", 100000)), "a x! z",
              "nesting limit of 256");
  check_limit(arena, arena_printf(arena, "int x = %s1;", repeated(arena, "1 + ", 5000)), "a x! z",
              "nesting limit of 1024");
  check_limit(arena, arena_printf(arena, "%s\n#endif", nested(arena, "#if ", "(", ")", 100000)), "a z",
              "nesting limit of 256");
}

TEST(a_macro_that_explodes_costs_one_declaration) {
  Text doubling = {.arena = arena};
  for (int i = 0; i < 40; i++) text_printf(&doubling, "#define M%d M%d + M%d\n", i, i + 1, i + 1);
  check_limit(arena, arena_printf(arena, "%sint x = M0;", doubling.bytes), "a x! z",
              "the macro M0 passes the limit of 1000000");
  check_limit(arena, arena_printf(arena, "%s#if M0\n#endif", doubling.bytes), "a z", "limit of 1000000");
  check_limit(arena, arena_printf(arena, "%s;", nested(arena, "#define F(x) x\nint x = ", "F(", ")", 300)), "a x! z",
              "200 nested uses");
  const char *pasting = "#define P(x) x##x\n#define F(x) P(x)\nint x = ";
  check_limit(arena, arena_printf(arena, "%s;", nested(arena, pasting, "F(", ")", 40)), "a x! z", "65536 bytes");
}

TEST(an_include_cycle_is_cut) {
  Unit *unit = PROJECT(arena, {"/m.cu", "#include \"a.h\"\nint z;"}, {"/a.h", "#include \"b.h\"\nint a;"},
                       {"/b.h", "#include \"a.h\"\n"});
  CHECK_STRING(unit_outline(arena, unit), "a z");
  CHECK_CONTAINS(unit_problems(arena, unit), "include depth limit");
  unit = PROJECT(arena, {"/m.cu", "#include \"a.h\""}, {"/a.h", "#define A\n#include \"b.h\"\n#include \"b.h\""},
                 {"/b.h", "#include \"a.h\""});
  CHECK_CONTAINS(unit_problems(arena, unit), "limit of 50000 inclusions");
}

TEST(a_file_that_is_too_large_or_no_text_is_refused) {
  Unit *unit = PROJECT(arena, {"/m.cu", "#include \"t.h\"\nint z;"},
                       {"/t.h", repeated(arena, "int t;  ", LIMIT_FILE_BYTES / 8 + 1)});
  CHECK_STRING(unit_outline(arena, unit), "z");
  CHECK_CONTAINS(unit_problems(arena, unit), "t.h passes the file size limit of 8 MiB");
  UnitOptions options = {0};
  CHECK_CONTAINS(unit_problems(arena, unit_load(arena, source_create(arena, "/w.cu", "\xFF\xFEi\0n\0", 6), &options)),
                 "UTF-16");
  CHECK_CONTAINS(unit_problems(arena, unit_load(arena, source_create(arena, "/b.cu", "ELF\0\1", 5), &options)),
                 "binary");
}

TEST(a_large_table_is_counted_and_not_parsed) {
  Unit *unit = load_text(
      arena, arena_printf(arena, "const int t[][2] = {%s}, small[] = {1};", repeated(arena, "{1, -2}, ", 100000)));
  const Declaration *table = unit->declarations.items[0];
  const Node *large = node_field(unit_parse(unit, table), "declarator");
  REQUIRE(large && !large->broken);
  CHECK_INT(node_omitted_elements(table, node_field(large, "value")), 100000);
  CHECK_INT(node_omitted_elements(table, node_field(node_next_named(large), "value")), 0);
}

TEST(a_cancelled_parse_is_not_kept) {
  atomic_bool cancelled = false;
  ParseCache *cache = parse_cache_create();
  const ProjectFile files[] = {{"/a.cu", arena_printf(arena, "void f() { %s }", repeated(arena, "a = b;", 200))}, {0}};
  UnitOptions options = {.cache = cache, .cancelled = &cancelled};
  Unit *unit = project_load(arena, files, options);
  cancelled = true;
  CHECK_STRING(unit_outline(arena, unit), "f!");
  cancelled = false;
  CHECK_STRING(unit_outline(arena, project_load(arena, files, options)), "f");
  memo_destroy(cache);
}
