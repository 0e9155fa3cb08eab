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

TEST(a_tensor_is_printed_as_its_library_prints_it) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.cu",
              "namespace cute {\n"
              "template <int N> struct C {};\n"
              "template <class... Ts> struct tuple {};\n"
              "template <class Shape, class Stride> struct Layout {};\n"
              "template <int Bits, int Base, int Shift> struct Swizzle {};\n"
              "template <class Outer, class Offset, class Inner> struct ComposedLayout {};\n"
              "template <class Pointer> struct smem_ptr { Pointer raw; };\n"
              "template <class Iterator> struct ViewEngine { Iterator first; };\n"
              "template <class Engine, class Map> struct Tensor { Engine engine; };\n"
              "template <class Atom, class ByThread, class Tile> struct TiledCopy {};\n"
              "}\n"
              "using namespace cute;\n"
              "using Rows = Layout<tuple<C<4>, C<32>>, tuple<C<32>, C<1>>>;\n"
              "__global__ void k(float *p) {\n"
              "  Layout<tuple<int, C<8>>, tuple<C<1>, int>> open;\n"
              "  Tensor<ViewEngine<smem_ptr<float *>>, ComposedLayout<Swizzle<2, 0, 5>, C<0>, Rows>> tile;\n"
              "  TiledCopy<int, Layout<tuple<C<4>, C<2>>, tuple<C<2>, C<1>>>, tuple<C<4>, C<2>>> mover;\n"
              "  p[threadIdx.x] = 0;\n"
              "}\n");
  editor_query(editor, "textDocument/diagnostic", "k.cu", "");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 14, 46), "(?,_8):(_1,?)");
  const char *tile = editor_hover(editor, "k.cu", 15, 87);
  CHECK_CONTAINS(tile, "smem_ptr[32b] o Sw<2,0,5> o _0 o (_4,_32):(_32,_1)");
  CHECK_CONTAINS(tile, "\n 1  0  3  2  5  4");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 16, 83), "\n0 2\n0 2\n1 3\n1 3");
  editor_stop(editor);
}
