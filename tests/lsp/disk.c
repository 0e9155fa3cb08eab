// Open files follow the disk, with no word from the editor.
#include "tests/support/editor.h"
#include "tests/support/samples.h"

// It has a warning if STEP is 8, and none if it is 1.
static Editor *open_stepped(Arena *arena, const char *setup) {
  Editor *editor = editor_start(arena, "");
  const char *text = test_replace(arena, "#include \"config/inner/step.h\"\n" STRIDED, "* 2", "* STEP");
  test_write(arena, editor->folder, "k.cu", text);
  test_shell(arena, editor->folder, setup);
  editor_open(editor, "k.cu", text);
  editor_await_diagnostics(editor, "k.cu", "uncoalesced");
  return editor;
}

static void change(Editor *editor, const char *command, const char *rules) {
  test_shell(editor->arena, editor->folder, command);
  editor_await_diagnostics(editor, "k.cu", rules);
}

#define STEP_IS(step, file) "echo '#define STEP " #step "' > " file
#define HEADER "config/inner/step.h"

TEST(a_header_is_followed_after_its_folder_is_made_again) {
  Editor *editor = open_stepped(arena, "mkdir -p config/inner; " STEP_IS(8, HEADER));
  change(editor, "rm -r config; mkdir -p config/inner; " STEP_IS(1, HEADER), "");
  change(editor, STEP_IS(8, HEADER), "uncoalesced");
  change(editor, "mv config away", "");
  change(editor, "mkdir -p config/inner; " STEP_IS(8, HEADER), "uncoalesced");
  change(editor, STEP_IS(1, HEADER), "");
  editor_stop(editor);
}

TEST(a_link_s_target_is_followed_and_so_is_the_link) {
  const char *outside = test_folder(arena);
  const char *setup = arena_printf(arena, "mkdir -p config/inner; " STEP_IS(8, "%s/a.txt") "; ln -s %s/a.txt " HEADER,
                                   outside, outside);
  Editor *editor = open_stepped(arena, setup);
  change(editor, arena_printf(arena, STEP_IS(1, "%s/a.txt"), outside), "");
  change(editor,
         arena_printf(arena, "mkdir %s/b; " STEP_IS(8, "%s/b/step.h") "; rm -r config/inner; ln -s %s/b config/inner",
                      outside, outside, outside),
         "uncoalesced");
  change(editor, arena_printf(arena, STEP_IS(1, "%s/b/step.h"), outside), "");
  editor_stop(editor);
}

TEST(a_new_database_and_its_options_file_are_followed) {
  Editor *editor =
      open_stepped(arena, "mkdir -p config/inner build; printf '#ifndef STEP\\n#define STEP 8\\n#endif\\n' > " HEADER);
  change(editor,
         "echo -DSTEP=1 > build/flags.rsp; echo '[{\"directory\": \".\", \"file\": \"../k.cu\", \"command\": \"nvcc "
         "@flags.rsp\"}]' > build/compile_commands.json",
         "");
  change(editor, "echo -DSTEP=8 > build/flags.rsp", "uncoalesced");
  change(editor, "echo -DSTEP=1 > build/flags.rsp", "");
  change(editor, "rm -r build", "uncoalesced");
  editor_stop(editor);
}
