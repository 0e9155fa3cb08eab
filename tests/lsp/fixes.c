// The code actions that change code.
#include "server/base/strings.h"
#include "tests/support/editor.h"
#include "tests/support/samples.h"

static const cJSON *actions_in(Editor *editor, const char *file, int line) {
  const char *range = arena_printf(
      editor->arena, "'range': {'start': {'line': %d, 'character': 0}, 'end': {'line': %d, 'character': 99}}", line,
      line);
  return editor_query(editor, "textDocument/codeAction", file, range);
}

static const cJSON *actions_on(Editor *editor, int line) { return actions_in(editor, "k.cu", line); }

// The edits are made last to first, so that each one's range still holds.
static void apply_in(Editor *editor, const char *file, const cJSON *action) {
  const cJSON *changes = test_json_at(action, "edit.changes");
  REQUIRE(changes);
  for (int i = cJSON_GetArraySize(changes->child) - 1, version = 2; i >= 0; i--, version++) {
    const cJSON *edit = cJSON_GetArrayItem(changes->child, i);
    editor_edit(editor, file, version, json_at(edit, "range.start.line")->valueint,
                json_at(edit, "range.start.character")->valueint, json_at(edit, "range.end.character")->valueint,
                json_string_at(edit, "newText"));
  }
}

static void apply(Editor *editor, const cJSON *action) { apply_in(editor, "k.cu", action); }

TEST(the_padding_action_is_offered_at_the_conflict_and_removes_it) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", CONFLICTED);
  const cJSON *actions = actions_on(editor, 5);
  CHECK_EACH(actions, "title",
             "Pad the rows of tile by 1: from 32 to 1 wavefronts per request, 128 B more shared memory,"
             "Suppress bank-conflict here, with a reason,Suppress bank-conflict in all of flip, with a reason");
  CHECK_JSON(actions, "0.diagnostics.0.code", "bank-conflict");
  CHECK_EACH(actions_on(editor, 2), "title", "");
  editor_await_diagnostics(editor, "k.cu", "bank-conflict");
  apply(editor, test_json_at(actions, "0"));
  editor_await_diagnostics(editor, "k.cu", "");
  editor_stop(editor);
}

TEST(a_refused_fix_is_not_offered) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu",
              test_replace(arena, CONFLICTED, "__syncthreads();", "__syncthreads(); float *p = tile[y];"));
  CHECK_EACH(actions_on(editor, 5), "title",
             "Suppress bank-conflict here, with a reason,Suppress bank-conflict in all of flip, with a reason");
  editor_stop(editor);
}

TEST(the_assert_action_states_the_assumption_that_a_note_needs) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu",
              "__global__ void fill(float *matrix, int pitch) {\n"
              "\tmatrix[threadIdx.y * pitch + threadIdx.x] = threadIdx.x;\n"
              "}\n"
              "void run(float *matrix, int pitch) { fill<<<1, dim3(32, 4)>>>(matrix, pitch); }\n");
  editor_await_diagnostics(editor, "k.cu", "needs-assumption");
  const cJSON *action = test_json_at(actions_on(editor, 1), "0");
  CHECK_JSON(action, "title", "Assert pitch >= 32 in fill");
  REQUIRE(test_json_at(action, "edit.changes"));
  CHECK_EACH(test_json_at(action, "edit.changes")->child, "newText", "#include <assert.h>\n,\tassert(pitch >= 32);\n");
  apply(editor, action);
  CHECK_EACH(actions_on(editor, 3), "title", "");
  editor_stop(editor);
}

TEST(a_language_without_assert_gets_the_assumption_as_a_comment) {
  static const struct {
    const char *file, *text, *comment;
  } cases[] = {
      {"k.cl",
       "__attribute__((reqd_work_group_size(32, 4, 1)))\n"
       "kernel void fill(global float *matrix, int pitch) {\n"
       "  // lanewise: grid 1\n"
       "  matrix[get_local_id(1) * pitch + get_local_id(0)] = get_local_id(0);\n"
       "}\n",
       "// lanewise: assume pitch >= 32\n"},
      {"k.wgsl",
       "@group(0) @binding(0) var<storage, read_write> matrix: array<u32>;\r\n"
       "@group(0) @binding(1) var<storage> pitch: u32;\r\n"
       "@compute @workgroup_size(32, 4) fn fill(@builtin(global_invocation_id) id: vec3u) {\r\n"
       "  matrix[id.y * pitch + id.x] = id.x;\r\n"
       "}\r\n",
       "// lanewise: assume pitch >= 32*num_workgroups.x\r\n"},
      {"k.rs",
       "// lanewise: block 32,4\n"
       "#[cube(launch)]\n"
       "fn fill(matrix: &mut Array<u32>, pitch: u32) {\n"
       "    matrix[ABSOLUTE_POS_Y * pitch + ABSOLUTE_POS_X] = UNIT_POS_X;\n"
       "}\n",
       "// lanewise: assume pitch >= 32*CUBE_COUNT_X\n"},
      {"k.py",
       "@ti.kernel\n"
       "def fill(matrix: ti.types.ndarray(ti.i32, 1), pitch: int):\n"
       "    for row, column in ti.ndrange(4, 32):\n"
       "        matrix[row * pitch + column] = column\n",
       "    # lanewise: assume pitch >= 32\n"},
  };
  Editor *editor = editor_start(arena, "");
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    editor_open(editor, cases[i].file, cases[i].text);
    editor_await_diagnostics(editor, cases[i].file, "needs-assumption");
    const cJSON *action = test_json_at(actions_in(editor, cases[i].file, 3), "0");
    CHECK_CONTAINS(json_string_at(action, "title"), "Assume pitch >= 32");
    const cJSON *changes = test_json_at(action, "edit.changes");
    REQUIRE(changes);
    CHECK_EACH(changes->child, "newText", cases[i].comment);
  }
  editor_stop(editor);
}

TEST(a_tile_s_load_gets_the_other_that_its_reduction_needs) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.py",
              "import torch, triton\nimport triton.language as tl\n@triton.jit\ndef peak(x, out):\n"
              "    at = tl.arange(0, 128)\n"
              "    tl.store(out, tl.max(tl.load(x + at, mask=at < 96)))\n"
              "peak[(1,)](torch.empty(96), torch.empty(1))\n");
  editor_await_diagnostics(editor, "k.py", "uninitialized");
  const cJSON *action = test_json_at(actions_in(editor, "k.py", 5), "0");
  CHECK_JSON(action, "title", "Add other=float(\"-inf\")");
  apply_in(editor, "k.py", action);
  editor_await_diagnostics(editor, "k.py", "");
  editor_stop(editor);
}

TEST(the_barrier_action_is_offered_at_a_race_and_removes_it) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", RACY);
  editor_await_diagnostics(editor, "k.cu", "race,race");
  const cJSON *action = test_json_at(actions_on(editor, 3), "0");
  CHECK_JSON(action, "title", "Add a barrier before line 4");
  apply(editor, action);
  editor_await_diagnostics(editor, "k.cu", "");
  editor_stop(editor);
}
