// Every edit that is offered, in every language, gives a text that is read in full and has lost that finding.
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "tests/support/editor.h"
#include "tests/support/samples.h"

static const cJSON *report_on(Arena *arena, const char *name, const char *text) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, name, text);
  return test_parse_json(LANEWISE(folder, "--facts", "--format=json").output);
}

static int count_of(const cJSON *report, const char *rule) {
  int count = 0;
  for (const cJSON *each = json_at(report, "findings")->child; each; each = each->next)
    count += string_equal(json_string_at(each, "rule"), rule);
  return count;
}

static void check_action(Arena *arena, const char *name, const char *text, const cJSON *before, const cJSON *action) {
  static const char *const harms[] = {"not-analysed", "bad-directive", "unused-suppression"};
  const char *edited = text_edited(arena, text, action),
             *rule = test_json_at(action, "diagnostics.0.code")->valuestring;
  if (strstr(edited, "TODO: say why")) edited = test_replace(arena, edited, "TODO: say why", "it is meant");
  const cJSON *after = report_on(arena, name, edited);
  bool is_sound = count_of(after, rule) < count_of(before, rule) &&
                  string_equal(test_show_each(arena, json_at(after, "kernels"), "complete"),
                               test_show_each(arena, json_at(before, "kernels"), "complete"));
  for (size_t i = 0; i < COUNT_OF(harms); i++) is_sound &= count_of(after, harms[i]) <= count_of(before, harms[i]);
  if (!is_sound) FAIL("\"%s\" makes of %s:\n%s", json_string_at(action, "title"), name, edited);
}

// Returns how many there are.
static int check_actions(Arena *arena, const char *name, const char *text) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  const cJSON *before = report_on(arena, name, text), *action = NULL;
  editor_open(editor, name, text);
  editor_query(editor, "textDocument/diagnostic", name, "");
  const cJSON *actions =
      editor_query(editor, "textDocument/codeAction", name,
                   "'range': {'start': {'line': 0, 'character': 0}, 'end': {'line': 999, 'character': 0}}");
  cJSON_ArrayForEach(action, actions) check_action(arena, name, text, before, action);
  editor_stop(editor);
  return cJSON_GetArraySize(actions);
}

TEST(every_action_is_sound_in_every_language) {
  static const char *const names[] = {"shapes.cu", "shapes.cl", "shapes.wgsl", "shapes.py", "shapes.rs"};
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    const char *text =
        test_read_file(arena, test_path(arena, arena_printf(arena, "tests/languages/kernels/%s", names[i])));
    CHECK(check_actions(arena, names[i], text) > 0);
  }
  CHECK_INT(check_actions(arena, "k.hip", CONFLICTED), 3);
}

#define TAICHI_HEAD "import taichi as ti\n@ti.kernel\ndef k(a: ti.types.ndarray(ti.i32, 1), pitch: int):\n"

TEST(a_comment_stays_out_of_comments_strings_and_continued_lines) {
  static const struct {
    const char *name, *text;
    int actions;
  } cases[] = {
      {"k.cu", "__global__ void k(float *p) { int i = threadIdx.x; /* every\n eighth */ p[i * 8] = 0;\n}\n", 2},
      {"k.cu", "__global__ void k(float *p) {\n  /* every\n eighth */ p[threadIdx.x * 8] = 0; // kept\n}\n", 2},
      {"k.cu", "__global__ void k(float *p) {\n  printf(R\"(a\n  b)\"); p[threadIdx.x * 8] = 0;\n}\n", 2},
      {"k.cu", "__global__ void k(float *p) {\r\n  p[threadIdx.x] = \\\r\n  p[threadIdx.x * 8 + 4096];\r\n}\r\n", 2},
      {"k.cu",
       "__global__ void k(float *p, int pitch) { /* one\n row each */\n  p[threadIdx.y * pitch + threadIdx.x] = "
       "threadIdx.x;\n}\n"
       "void run(float *p, int pitch) { k<<<1, dim3(32, 4)>>>(p, pitch); }\n",
       3},
      {"k.py",
       TAICHI_HEAD "    for i in range(64):\n        a[i + 4096] = 1 + \\\n            a[i * 8] + \\\n            2\n",
       2},
      {"k.py", TAICHI_HEAD "    for i in range(64):\n        \"\"\"every\n        eighth\"\"\"; a[i * 8] = i\n", 2},
      {"k.py", TAICHI_HEAD "    for row, column in ti.ndrange(4, 32):\n        a[row * pitch + column] = column\n", 3},
      {"k.rs", "/* a /* nested */\n comment */ #[cube(launch)] fn k(a: &mut Array<u32>) { a[ABSOLUTE_POS * 8] = 1; }\n",
       1},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    int count = check_actions(arena, cases[i].name, cases[i].text);
    if (count != cases[i].actions) FAIL("%d actions are offered in:\n%s", count, cases[i].text);
  }
}
