// A block shape that is given in the lens becomes a comment, for one kernel.
#include "tests/support/editor.h"

static const cJSON *ask_for(Editor *editor, const char *file, const char *kernel, const char *shape) {
  return editor_request(editor, "workspace/executeCommand",
                        arena_printf(editor->arena, "{'command': 'lanewise.setBlock', 'arguments': ['%s', '%s', '%s']}",
                                     editor_uri(editor, file), kernel, shape));
}

// The text once the editor has made the server's edit.
static const char *with_shape(Arena *arena, const char *file, const char *text, const char *kernel, const char *shape) {
  Editor *editor = editor_start(arena, "'capabilities': {'workspace': {'applyEdit': true}}");
  editor_open(editor, file, text);
  const char *error = json_string_at(ask_for(editor, file, kernel, shape), "error.message");
  if (!error) text = text_edited(arena, text, json_at(editor_await(editor, "method", "workspace/applyEdit"), "params"));
  editor_stop(editor);
  return error ? error : text;
}

#define KERNEL "__global__ void k(int *p) { p[threadIdx.x] = 0; }\n"

TEST(a_shape_is_read_as_users_write_it) {
  static const char *const good[] = {"32×8", "32x8", "32 8", "32,8", " 32 X 8 ", "32, 8, 1"}, *const bad[] = {
                                                                                                  "32x",  "x8",
                                                                                                  "32;8", "32 -8",
                                                                                                  "0",    "1 2 3 4",
                                                                                                  "32,,8"};
  for (size_t i = 0; i < COUNT_OF(good); i++)
    CHECK_STRING(with_shape(arena, "k.cu", KERNEL, "k", good[i]), "// lanewise: block 32,8\n" KERNEL);
  for (size_t i = 0; i < COUNT_OF(bad); i++)
    CHECK_CONTAINS(with_shape(arena, "k.cu", KERNEL, "k", bad[i]), "one to three positive numbers");
  CHECK_CONTAINS(with_shape(arena, "k.cu", KERNEL, "k", "64x64"), "at most 1024 threads");
}

TEST(a_shape_is_for_one_of_two_kernels_with_a_name) {
  CHECK_STRING(
      with_shape(arena, "k.cu", "namespace a {\n" KERNEL "}\n#if 1\n// Doc.\ntemplate <int N>\n" KERNEL "#endif\n",
                 "k#2", "8"),
      "namespace a {\n" KERNEL "}\n#if 1\n// Doc.\n// lanewise: block 8\ntemplate <int N>\n" KERNEL "#endif\n");
}

TEST(a_shape_replaces_the_last_and_an_empty_one_removes_it) {
  static const char twice[] = "// lanewise: block 2\n/* lanewise: block 4 */\n" KERNEL;
  CHECK_STRING(with_shape(arena, "k.cu", twice, "k", "8 2 2"), "/* lanewise: block 8,2,2 */\n" KERNEL);
  CHECK_STRING(with_shape(arena, "k.cu", twice, "k", ""), KERNEL);
}

TEST(a_shape_goes_above_attributes) {
  static const char rust[] = "#[cube(launch)]\nfn k(a: &mut Array<u32>) { a[ABSOLUTE_POS] = 1; }\n";
  CHECK_STRING(with_shape(arena, "k.rs", rust, "k", "8"), arena_printf(arena, "// lanewise: block 8\n%s", rust));
}

TEST(an_editor_that_takes_no_edits_is_told_so) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", KERNEL);
  CHECK_CONTAINS(json_string_at(ask_for(editor, "k.cu", "k", "8"), "error.message"), "takes no edits");
  editor_stop(editor);
}

TEST(a_guessed_instance_is_offered_as_a_comment) {
  const char *text = "template <class T>\n__global__ void k(T *p) { p[threadIdx.x] = 0; }\n";
  Editor *editor =
      editor_start(arena, "'capabilities': {'workspace': {'applyEdit': true}, 'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.cu", text);
  editor_query(editor, "textDocument/diagnostic", "k.cu", "");
  CHECK_JSON(editor_query(editor, "textDocument/codeLens", "k.cu", ""), "1.command.command", "lanewise.nameInstance");
  editor_request(editor, "workspace/executeCommand",
                 arena_printf(arena, "{'command': 'lanewise.nameInstance', 'arguments': ['%s', 'k']}",
                              editor_uri(editor, "k.cu")));
  text = text_edited(arena, text, json_at(editor_await(editor, "method", "workspace/applyEdit"), "params"));
  CHECK_CONTAINS(text, "// lanewise: instantiate k<float>\ntemplate");
  editor_open(editor, "named.cu", text);
  editor_query(editor, "textDocument/diagnostic", "named.cu", "");
  CHECK(cJSON_GetArraySize(editor_query(editor, "textDocument/codeLens", "named.cu", "")) == 1);
  editor_stop(editor);
}
