// The editor calls a kernel race-free only if all its instances are.
#include "tests/support/editor.h"
#include "tests/support/samples.h"

static const char *lens_of(Editor *editor, const char *name) {
  return json_string_at(test_json_at(editor_query(editor, "textDocument/codeLens", name, ""), "0"), "command.title");
}

// Findings of the proofs show that those are done.
TEST(a_proved_instance_does_not_speak_for_an_unproved_one) {
  Editor *editor = editor_start(arena, "");
  const char *text =
      test_replace(arena, "template <bool WAITS> " ORDERED RACY, "__syncthreads", "if (WAITS) __syncthreads");
  editor_open(editor, "k.cu",
              test_replace(arena, text, "ordered<<<", "ordered<true><<<1, 64>>>(a, b); ordered<false><<<"));
  editor_await_diagnostics(editor, "k.cu", "race,race");
  CHECK_CONTAINS(lens_of(editor, "k.cu"), "races not ruled out, in another instance");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 0, 40), "races not ruled out, in another instance");
  editor_stop(editor);
}

TEST(a_header_is_not_race_free_by_some_of_its_includers) {
  Editor *editor = editor_start(arena, "");
  static const char header[] = STRIDED_KERNEL RACY;
  test_write(arena, editor->folder, "k.cuh", test_replace(arena, header, "void run_racy", "// void run_racy"));
  for (int i = 0; i < 4; i++)
    test_write(arena, editor->folder, arena_printf(arena, "%d.cu", i),
               "#include \"k.cuh\"\n" STRIDED_LAUNCH "void go(float *a) { racy<<<1, 64>>>(a); }\n");
  editor_open(editor, "k.cuh", test_replace(arena, header, "void run_racy", "// void run_racy"));
  editor_await_diagnostics(editor, "k.cuh", "uncoalesced,race,race");
  CHECK_CONTAINS(lens_of(editor, "k.cuh"), "no race here; --check covers more");
  editor_stop(editor);
}

TEST(a_kernel_is_not_race_free_by_one_of_the_chips_that_it_tells_apart) {
  Editor *editor = editor_start(arena, "");
  test_write(arena, editor->folder, "compile_commands.json",
             "[{\"directory\": \".\", \"file\": \"k.cu\", \"command\": \"nvcc -gencode arch=compute_75 -gencode "
             "arch=compute_90\"}]");
  const char *text =
      test_replace(arena, ORDERED RACY, "__syncthreads();", "\n#if __CUDA_ARCH__ >= 800\n__syncthreads();\n#endif");
  test_write(arena, editor->folder, "k.cu", text);
  editor_open(editor, "k.cu", text);
  editor_await_diagnostics(editor, "k.cu", "race,race");
  CHECK_CONTAINS(lens_of(editor, "k.cu"), "no race here; --check covers more");
  editor_stop(editor);
}
