#include "tests/support/editor.h"

static const char script[] = "import taichi as ti\n"
                             "x = ti.field(float, (64, 64))\n"
                             "total = ti.field(float, ())\n"
                             "@ti.kernel\n"
                             "def k():\n"
                             "  total[None] = 0\n"
                             "  for i, j in x:\n"
                             "    row = j\n"
                             "    x[row, i] += 1\n"
                             "  for i, j in x:\n"
                             "    total[None] += x[i, j]\n";

TEST(hovers_cover_each_loop_of_a_taichi_kernel) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.py", script);
  CHECK_EACH(json_at(editor_query(editor, "textDocument/diagnostic", "k.py", ""), "items"), "code", "uncoalesced");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 5, 8), "global store");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 8, 5), "unique per thread");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 10, 10), "not unique");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 7, 5), "within `0` to `63`");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 7, 10), "within `0` to `63`");
  editor_edit(editor, "k.py", 2, 8, 6, 12, "i, row");
  CHECK_EACH(json_at(editor_query(editor, "textDocument/diagnostic", "k.py", ""), "items"), "code", "");
  editor_stop(editor);
}

TEST(hovers_outside_the_loops_gather_all_that_a_name_stands_for) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.py",
              arena_printf(arena, "%s@ti.kernel\ndef clear():\n  for i, j in x: x[i, j] = 0\n", script));
  editor_query(editor, "textDocument/diagnostic", "k.py", "");
  const char *field = editor_hover(editor, "k.py", 1, 0);
  CHECK_CONTAINS(field, "line 9 x[row, i] atomic");
  CHECK_CONTAINS(field, "line 14 x[i, j] store");
  const char *kernel = editor_hover(editor, "k.py", 4, 4);
  CHECK_CONTAINS(kernel, "line 9 x[row, i]");
  CHECK_CONTAINS(strstr(kernel, "line 9"), "k race-free");
  CHECK_CONTAINS(editor_hover(editor, "k.py", 12, 5), "clear race-free");
  editor_stop(editor);
}

TEST(a_scatter_is_explained_in_the_names_and_literals_of_the_source) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.py",
              "import taichi as ti\nx, grid = ti.Vector.field(2, float, 8192), ti.field(float, (128, 128))\n"
              "@ti.kernel\ndef k():\n  for p in x:\n    base = int((x[p] - 0.1) * 128)\n    grid[base] += 1\n");
  editor_query(editor, "textDocument/diagnostic", "k.py", "");
  const char *hover = editor_hover(editor, "k.py", 6, 5);
  CHECK_CONTAINS(hover, "`128*base[0] + base[1]` in units of 4 B, where `base[0] = int((x[…] - 0.1) * 128.0)`");
  CHECK_LACKS(hover, "unique");
  editor_stop(editor);
}

TEST(python_and_rust_without_kernels_get_nothing) {
  static const char *const files[][2] = {{"plain.py", "x = [0][7] + (\n"}, {"plain.rs", "fn main( { [0][7] }\n"}};
  Editor *editor = editor_start(arena, "'capabilities': {'window': {'workDoneProgress': true}}");
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    editor_open(editor, files[i][0], files[i][1]);
    editor_await_diagnostics(editor, files[i][0], "");
    CHECK_STRING(editor_hover(editor, files[i][0], 0, 8), NULL);
  }
  VEC_EACH (message, editor->unclaimed) CHECK(!*message);
  editor_stop(editor);
}
