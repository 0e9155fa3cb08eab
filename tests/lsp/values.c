// Integers of WGSL and CubeCL are explained under the names that the user gave them.
#include "tests/support/editor.h"

// Both texts declare `row` at 3:6 and `next` at 4:10, use `row` at 4:17, and store at 5:2.
static void check_names(Arena *arena, const char *file, const char *text) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, file, text);
  editor_query(editor, "textDocument/diagnostic", file, "");
  CHECK_CONTAINS(editor_hover(editor, file, 3, 6), "within `0` to `7`");
  CHECK_CONTAINS(editor_hover(editor, file, 4, 10), "within `1` to `8`");
  CHECK_CONTAINS(editor_hover(editor, file, 4, 17), "within `0` to `7`");
  CHECK_CONTAINS(editor_hover(editor, file, 5, 2), "`row = ");
  editor_stop(editor);
}

TEST(wgsl_integers_are_explained_by_name) {
  check_names(arena, "k.wgsl",
              "@group(0) @binding(0) var<storage, read_write> out: array<u32>;\n"
              "@compute @workgroup_size(256)\n"
              "fn k(@builtin(local_invocation_index) unit: u32) {\n"
              "  let row = unit / 32;\n"
              "  var     next = row + 1;\n"
              "  out[row * 64 + unit % 32] = next;\n"
              "}\n");
}

TEST(cubecl_integers_are_explained_by_name) {
  check_names(arena, "k.rs",
              "use cubecl::prelude::*;\n"
              "#[cube(launch)]\n"
              "fn k(out: &mut Array<u32>) {\n"
              "  let row = UNIT_POS_X / 32;\n"
              "  let mut next = row + 1;\n"
              "  out[row * 64 + UNIT_POS_X % 32] = next;\n"
              "}\n");
}
