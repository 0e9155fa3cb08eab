#include "server/base/strings.h"
#include "tests/support/editor.h"
#include "tests/support/samples.h"

static const char markdown[] = "'capabilities': {'textDocument': {'hover': {'contentFormat': ['markdown']}}}";
static const char whole_range[] =
    "'range': {'start': {'line': 0, 'character': 0}, 'end': {'line': 99, 'character': 0}}";

static const char tiled[] = "template <int PITCH>\n"
                            "__global__ void tiled(float *out, const int *index) {\n"
                            "  __shared__ float tile[32 * PITCH];\n"
                            "  tile[threadIdx.x * PITCH] = 1;\n"
                            "  out[index[threadIdx.x]] = 1;\n"
                            "}\n"
                            "void run(float *a, int *b) {\n"
                            "  tiled<33><<<1, 32>>>(a, b);\n"
                            "  tiled<32><<<1, 32>>>(a, b);\n"
                            "}\n";

// The pull waits for the proofs, since this editor cannot be asked to pull again.
static Editor *start_and_prove(Arena *arena, const char *extra, const char *text) {
  Editor *editor =
      editor_start(arena, arena_printf(arena, "'capabilities': {'textDocument': {'diagnostic': {}%s}}", extra));
  editor_open(editor, "k.cu", text);
  editor_query(editor, "textDocument/diagnostic", "k.cu", "");
  return editor;
}

TEST(diagnostics_follow_edits_and_link_to_the_launch_and_the_rule) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", STRIDED);
  const cJSON *diagnostic = test_json_at(editor_await_diagnostics(editor, "k.cu", "uncoalesced"), "diagnostics.0");
  CHECK_JSON(diagnostic, "severity", "2");
  CHECK_JSON(diagnostic, "source", "lanewise");
  CHECK_JSON(diagnostic, "relatedInformation.0.location.range.start.line", "4");
  editor_edit(editor, "k.cu", 7, 2, 15, 19, "");
  CHECK_JSON(editor_await_diagnostics(editor, "k.cu", ""), "version", "7");
  editor_edit(editor, "k.cu", 8, 2, 15, 15, "*4");
  CHECK_JSON(editor_await_diagnostics(editor, "k.cu", "uncoalesced"), "version", "8");
  editor_send(editor, "{'method': 'textDocument/didClose', 'params': {'textDocument': {'uri': '%s'}}}",
              editor_uri(editor, "k.cu"));
  editor_await_diagnostics(editor, "k.cu", "");
  editor_stop(editor);
}

TEST(a_race_follows_the_fast_facts_and_does_not_blink) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", RACY);
  editor_await_diagnostics(editor, "k.cu", "");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(editor_await_diagnostics(editor, "k.cu", "race,race"),
                                                    "diagnostics.0.message")),
                 "thread 0 reads s[1] here while thread 1");
  editor_edit(editor, "k.cu", 1, 0, 0, 0, " ");
  CHECK_EACH(json_at(editor_await(editor, "params.version", "1"), "params.diagnostics"), "code", "race,race");
  editor_stop(editor);
}

TEST(an_editor_that_pulls_gets_no_pushes) {
  Editor *editor = start_and_prove(arena, "", RACY);
  CHECK_EACH(json_at(editor_query(editor, "textDocument/diagnostic", "k.cu", ""), "items"), "code", "race,race");
  VEC_EACH (message, editor->unclaimed) CHECK(!*message);
  editor_stop(editor);
}

TEST(an_editor_that_pulls_is_told_when_the_proofs_add_something) {
  Editor *editor = editor_start(
      arena,
      "'capabilities': {'textDocument': {'diagnostic': {}}, 'workspace': {'diagnostics': {'refreshSupport': true}}}");
  editor_open(editor, "k.cu", RACY);
  const cJSON *items = json_at(editor_query(editor, "textDocument/diagnostic", "k.cu", ""), "items");
  if (!cJSON_GetArraySize(items)) {
    editor_await(editor, "method", "workspace/diagnostic/refresh");
    items = json_at(editor_query(editor, "textDocument/diagnostic", "k.cu", ""), "items");
  }
  CHECK_EACH(items, "code", "race,race");
  editor_stop(editor);
}

TEST(a_hover_leads_with_the_four_facts_and_draws_the_warp) {
  Editor *editor = start_and_prove(arena, ", 'hover': {'contentFormat': ['markdown']}", STRIDED);
  const char *hover = editor_hover(editor, "k.cu", 2, 13);
  REQUIRE(hover);
  CHECK(string_starts_with(hover, "`in[i * 2]` global load, 4 B  \n"
                                  "stride 8 B · aligned to 8 B · unique per thread  \n"
                                  "**8 sectors per request, ideal 4**\n"
                                  "```text\nsectors ▄▄▄▄▄▄▄▄\none warp uses 128 of the 256 B that it moves\n```\n"
                                  "`strided` on sm_90, block 64, grid 4, from k.cu:5  \nindex: `2*i`"));
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 0, 18), "`strided` **race-free**");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 0, 18), "uses 66% of the global bytes that it moves");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 0, 50), "`in` in global memory");
  CHECK_STRING(editor_hover(editor, "k.cu", 4, 6), NULL);
  editor_stop(editor);
}

TEST(a_hover_on_a_wait_says_what_it_waits_for) {
  Editor *editor = start_and_prove(arena, "",
                                   "__global__ void k(float *out, const float *in) {\n"
                                   "  __shared__ float near[32], far[32];\n"
                                   "  __pipeline_memcpy_async(near + threadIdx.x, in, 4), __pipeline_commit();\n"
                                   "  __pipeline_memcpy_async(far + threadIdx.x, in, 4), __pipeline_commit();\n"
                                   "  __pipeline_wait_prior(1);\n"
                                   "  __pipeline_wait_prior(0);\n"
                                   "  out[threadIdx.x] = near[threadIdx.x] + far[threadIdx.x];\n"
                                   "}\n"
                                   "void run(float *out, float *in) { k<<<1, 32>>>(out, in); }\n");
  CHECK_STRING(editor_hover(editor, "k.cu", 4, 6), "Waits for:\nthe copy at line 3");
  CHECK_STRING(editor_hover(editor, "k.cu", 5, 6), "Waits for:\nthe copy at line 4");
  editor_stop(editor);
}

static const char integers[] = "#define TWICE(x) ((x) + (x))\n"
                               "__device__ int wrap(int at) { return at % 16; }\n"
                               "__global__ void k(float *out, int n) {\n"
                               "  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;\n"
                               "  int i = blockIdx.x * 128 + threadIdx.x;\n"
                               "  int unused = TWICE(warp) + wrap(lane) + wrap(blockIdx.x * 4);\n"
                               "  for (int row = 0; row < n; row += 2)\n"
                               "    if (lane <= row) out[row * 512 + i] = 1.5f; // i\n"
                               "}\n"
                               "void run(float *a, int n) { k<<<4, 128>>>(a, n); }\n";

TEST(a_hover_on_an_integer_gives_its_stride_range_and_uniformity) {
  static const struct {
    int line, character;
    const char *text;
  } cases[] = {
      {4, 6,
       "i\nvalue: `128*blockIdx.x + threadIdx.x`\nstride: +1 along threadIdx.x · +128 along blockIdx.x\n"
       "range: within `0` to `511` · may differ between lanes\n\nk on sm_90, block 128, grid 4"},
      {3, 32, "range: within `0` to `3` · uniform in a warp"},
      {3, 25, "threadIdx.x % 32\nvalue:"},
      {4, 21, "stride: +128 along blockIdx.x\nrange: within `0` to `384` · a multiple of 128 · uniform in a block"},
      {5, 16, "value: `2*warp`, where `warp = threadIdx.x / 32`"},
      {6, 12, "stride: +2 per trip of row\nrange: within `0` to `n - 1` · a multiple of 2 · uniform in the grid"},
      {1, 37, "also in k, called at line 6: stride +4 along blockIdx.x · within `0` to `12`"},
      {7, 37, "`i`: stride +1 along threadIdx.x · within `0` to `511`"},
  };
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", integers);
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    CHECK_CONTAINS(editor_hover(editor, "k.cu", cases[i].line, cases[i].character), cases[i].text);
  CHECK_STRING(editor_hover(editor, "k.cu", 7, 43), NULL);
  CHECK_STRING(editor_hover(editor, "k.cu", 7, 51), NULL);
  CHECK_STRING(editor_hover(editor, "k.cu", 9, 45), NULL);
  editor_edit(editor, "k.cu", 2, 4, 23, 26, "256");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 4, 21), "+256 along blockIdx.x");
  editor_stop(editor);
}

TEST(hovers_that_wait_for_their_answers_each_get_their_own) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", integers);
  static const char format[] = "{'textDocument': {'uri': '%s'}, 'position': {'line': 3, 'character': %d}}";
  int lane = editor_ask(editor, "textDocument/hover", arena_printf(arena, format, editor_uri(editor, "k.cu"), 7)),
      warp = editor_ask(editor, "textDocument/hover", arena_printf(arena, format, editor_uri(editor, "k.cu"), 32));
  CHECK_CONTAINS(json_string_at(editor_reply(editor, warp), "result.contents.value"), "`0` to `3`");
  CHECK_CONTAINS(json_string_at(editor_reply(editor, lane), "result.contents.value"), "`0` to `31`");
  editor_stop(editor);
}

static const cJSON *lanes_with(Editor *editor, const char *dials) {
  const char *extra = arena_printf(editor->arena, "'position': {'line': 7, 'character': 21}, 'dials': %s", dials);
  return test_json_at(editor_query(editor, "lanewise/lanes", "k.cu", extra), "0");
}

TEST(the_lanes_of_any_warp_and_trip_can_be_asked_for) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", test_replace(arena, integers, "(a, n); }", "(a, 40); }"));
  const cJSON *view = lanes_with(editor, "[]");
  CHECK_EACH(json_at(view, "dials"), "name", "warp,trip of row");
  CHECK_EACH(json_at(view, "dials"), "count", "4,20");
  CHECK_CONTAINS(json_string_at(view, "svg"), "uses 4 of the 32 B");
  view = lanes_with(editor, "[9, 5]");
  CHECK_EACH(json_at(view, "dials"), "chosen", "3,5");
  CHECK_JSON(view, "request", "2 sectors per request, ideal 2");
  CHECK_CONTAINS(json_string_at(view, "svg"), "uses 44 of the 64 B");
  editor_edit(editor, "k.cu", 2, 7, 8, 12, "warp");
  view = lanes_with(editor, "[3, 1]");
  CHECK_JSON(view, "request", "no lane runs it");
  CHECK_JSON(view, "svg", "null");
  const char *bad =
      arena_printf(arena, "{'textDocument': {'uri': '%s'}, 'position': {'line': 7, 'character': 21}, 'dials': [-1]}",
                   editor_uri(editor, "k.cu"));
  CHECK_JSON(editor_request(editor, "lanewise/lanes", bad), "error.code", "-32602");
  editor_stop(editor);
}

TEST(an_editor_that_draws_svg_gets_it) {
  Editor *editor =
      editor_start(arena, arena_printf(arena, "%s, 'initializationOptions': {'client': {'svg': true}}", markdown));
  editor_open(editor, "k.cu", tiled);
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 3, 3),
                 "![one warp wants 32 words from bank 0](data:image/svg+xml,%3Csvg");
  const cJSON *views = editor_query(editor, "lanewise/lanes", "k.cu", "'position': {'line': 3, 'character': 3}");
  CHECK_CONTAINS(json_string_at(test_json_at(views, "1"), "svg"), "at most one word from each bank");
  editor_stop(editor);
}

TEST(source_in_a_hover_is_not_markup) {
  Editor *editor = editor_start(arena, markdown);
  editor_open(editor, "[x](y)*.cu", test_replace(arena, STRIDED, "i * 2", "i /*`[a](b)*/ * 2"));
  const char *hover = editor_hover(editor, "[x](y)*.cu", 2, 12);
  CHECK_CONTAINS(hover, "`` in[i /*`[a](b)*/ * 2] ``");
  CHECK_CONTAINS(hover, "from \\[x\\](y)\\*.cu:5");
  editor_stop(editor);
}

TEST(a_helper_shows_its_facts_for_each_caller) {
  Editor *editor = editor_start(arena, "");
  test_write(arena, editor->folder, "k.cu",
             "#include \"get.cuh\"\n__global__ void k(float *out, float *in) {\n  float a = get(in, threadIdx.x);\n  "
             "out[threadIdx.x] = a + get(in, threadIdx.x * 64);\n}\n");
  static const char helper[] = "__device__ float get(float *p, int i) { return p[i]; }\n";
  test_write(arena, editor->folder, "get.cuh", helper);
  editor_open(editor, "get.cuh", helper);
  const char *hover = editor_hover(editor, "get.cuh", 0, 47);
  CHECK_CONTAINS(hover, "stride 256 B");
  CHECK_CONTAINS(hover, "called at k.cu:4");
  CHECK_CONTAINS(hover, "called at k.cu:3: load · stride 4 B");
  editor_open(editor, "k.cu", test_read_file(arena, arena_printf(arena, "%s/k.cu", editor->folder)));
  CHECK_JSON(editor_await_diagnostics(editor, "k.cu", "uncoalesced"), "diagnostics.0.range.start.line", "3");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 2, 13), "get.cuh:1 p[i] load · stride 4 B");
  editor_stop(editor);
}

TEST(a_header_follows_its_includer_in_the_editor_and_on_disk) {
  static const char launcher[] = "#define STEP 2\n#include \"k.cuh\"\n" STRIDED_LAUNCH;
  Editor *editor = editor_start(arena, "");
  const char *header = test_replace(arena, STRIDED_KERNEL, "* 2", "* STEP");
  test_write(arena, editor->folder, "include/k.cuh", header);
  test_write(arena, editor->folder, "src/main.cu", launcher);
  editor_open(editor, "include/k.cuh", header);
  editor_await_diagnostics(editor, "include/k.cuh", "uncoalesced");
  CHECK_CONTAINS(editor_hover(editor, "include/k.cuh", 2, 12), "from ../src/main.cu:3");
  test_write(arena, editor->folder, "src/main.cu", test_replace(arena, launcher, "STEP 2", "STEP 1"));
  editor_await_diagnostics(editor, "include/k.cuh", "");
  editor_open(editor, "src/main.cu", launcher);
  editor_await_diagnostics(editor, "include/k.cuh", "uncoalesced");
  editor_stop(editor);
}

TEST(half_typed_code_keeps_the_facts_of_other_kernels) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", "__global__ void fresh(float *p) {\n  p[threadIdx.\n}\n" STRIDED);
  editor_await_diagnostics(editor, "k.cu", "not-analysed,uncoalesced");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 5, 12), "stride 8 B");
  editor_stop(editor);
}

TEST(a_file_without_kernels_gets_nothing) {
  Editor *editor = editor_start(arena, "'capabilities': {'window': {'workDoneProgress': true}}");
  editor_open(editor, "plain.cpp", "int main( { int a[2]; return a[7]; }\n");
  editor_await_diagnostics(editor, "plain.cpp", "");
  CHECK_STRING(editor_hover(editor, "plain.cpp", 0, 29), NULL);
  CHECK_JSON(editor_query(editor, "textDocument/documentSymbol", "plain.cpp", ""), "", "");
  VEC_EACH (message, editor->unclaimed) CHECK(!*message);
  editor_stop(editor);
}

TEST(indexing_shows_progress) {
  Editor *editor = editor_start(arena, "'capabilities': {'window': {'workDoneProgress': true}}");
  editor_open(editor, "k.cu", STRIDED);
  const cJSON *request = editor_await(editor, "method", "window/workDoneProgress/create");
  editor_send(editor, "{'id': %s, 'result': null}", test_show_json(arena, json_at(request, "id")));
  CHECK_JSON(editor_await(editor, "method", "$/progress"), "params.value.kind", "begin");
  CHECK_JSON(editor_await(editor, "method", "$/progress"), "params.value.kind", "end");
  editor_stop(editor);
}

TEST(settings_and_the_configuration_file_take_effect_at_once) {
  Editor *editor = editor_start(arena, "'initializationOptions': {'defines': ['STEP=2']}");
  editor_open(editor, "k.cu", test_replace(arena, STRIDED, "* 2", "* STEP"));
  editor_await_diagnostics(editor, "k.cu", "uncoalesced");
  test_write(arena, editor->folder, "lanewise.toml", "rules.uncoalesced = 'off'\n");
  editor_await_diagnostics(editor, "k.cu", "");
  test_write(arena, editor->folder, "lanewise.toml", "\nrule = 1\n");
  CHECK_CONTAINS(json_string_at(editor_await(editor, "method", "window/showMessage"), "params.message"),
                 "lanewise.toml:2: unknown key");
  editor_await_diagnostics(editor, "k.cu", "uncoalesced");
  editor_send(
      editor,
      "{'method': 'workspace/didChangeConfiguration', 'params': {'settings': {'lanewise': {'defines': ['STEP=1']}}}}");
  editor_await_diagnostics(editor, "k.cu", "");
  editor_stop(editor);
}

TEST(a_new_workspace_folder_brings_its_launches) {
  Editor *editor = editor_start(arena, "");
  const char *other = test_folder(arena), *header = test_write(arena, other, "include/k.cuh", STRIDED_KERNEL);
  test_write(arena, other, "main.cu",
             "#include \"include/k.cuh\"\nvoid run(float *a, float *b) { strided<<<1, 1>>>(a, b); }\n");
  editor_open(editor, header, STRIDED_KERNEL);
  editor_await_diagnostics(editor, header, "uncoalesced");
  editor_send(editor,
              "{'method': 'workspace/didChangeWorkspaceFolders', 'params': {'event': {'added': [{'uri': '%s'}]}}}",
              editor_uri(editor, other));
  editor_await_diagnostics(editor, header, "");
  editor_stop(editor);
}

TEST(hints_appear_only_where_there_is_something_to_say) {
  Editor *editor = start_and_prove(arena, "", arena_printf(arena, "%s%s", tiled, STRIDED_KERNEL));
  const cJSON *hints = editor_query(editor, "textDocument/inlayHint", "k.cu", whole_range);
  CHECK_EACH(hints, "label", "32-way,scatter,stride 8 B");
  CHECK_JSON(hints, "0.position", "{\"line\":3,\"character\":27}");
  editor_send(
      editor,
      "{'method': 'workspace/didChangeConfiguration', 'params': {'settings': {'lanewise': {'inlayHints': 'all'}}}}");
  CHECK_EACH(editor_query(editor, "textDocument/inlayHint", "k.cu", whole_range), "label",
             "32-way,scatter,stride 4 B,stride 4 B,stride 8 B");
  editor_stop(editor);
}

static const cJSON *run_command(Editor *editor, const char *command) {
  return editor_request(editor, "workspace/executeCommand",
                        arena_printf(editor->arena, "{'command': '%s', 'arguments': ['%s', 'tiled']}", command,
                                     editor_uri(editor, "k.cu")));
}

TEST(a_lens_switches_instances_and_hovers_follow) {
  Editor *editor = start_and_prove(arena, "", tiled);
  const cJSON *lenses = editor_query(editor, "textDocument/codeLens", "k.cu", "");
  CHECK_CONTAINS(json_string_at(test_json_at(lenses, "0"), "command.title"), "block 32, grid 1, from k.cu:9 · ");
  CHECK_JSON(lenses, "1.command.title", "tiled<32>, 2 of 2");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 4, 3), "tiled<32> on sm_90");
  run_command(editor, "lanewise.nextInstance");
  CHECK_JSON(editor_query(editor, "textDocument/codeLens", "k.cu", ""), "1.command.title", "tiled<33>, 1 of 2");
  CHECK_CONTAINS(editor_hover(editor, "k.cu", 3, 3), "stride 132 B");
  editor_stop(editor);
}

TEST(a_picture_and_its_cost_have_one_unit) {
  Editor *editor = editor_start(arena, "'initializationOptions': {'target': 'gfx942'}");
  editor_open(editor, "k.cu", STRIDED);
  const char *hover = editor_hover(editor, "k.cu", 2, 12);
  CHECK_CONTAINS(hover, "cache lines per request, ideal 2\nlines ");
  CHECK_LACKS(hover, "sector");
  editor_stop(editor);
}

TEST(highlights_and_symbols_cover_buffers_and_kernels) {
  Editor *editor = start_and_prove(arena, ", 'documentSymbol': {'hierarchicalDocumentSymbolSupport': true}", RACY);
  const cJSON *highlights =
      editor_query(editor, "textDocument/documentHighlight", "k.cu", "'position': {'line': 1, 'character': 19}");
  CHECK_EACH(highlights, "range.start.line", "2,3");
  CHECK_EACH(highlights, "kind", "3,2");
  const cJSON *symbols = editor_query(editor, "textDocument/documentSymbol", "k.cu", "");
  CHECK_EACH(symbols, "name", "racy");
  CHECK_JSON(symbols, "0.range.end.line", "4");
  editor_stop(editor);
}

TEST(the_suppression_action_silences_its_finding) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", STRIDED);
  editor_await_diagnostics(editor, "k.cu", "uncoalesced");
  const cJSON *changes =
      test_json_at(editor_query(editor, "textDocument/codeAction", "k.cu", whole_range), "0.edit.changes");
  REQUIRE(changes);
  const cJSON *edit = test_json_at(changes->child, "0");
  CHECK_JSON(edit, "range.end", "{\"line\":2,\"character\":0}");
  editor_edit(editor, "k.cu", 1, 2, 0, 0, test_show_json(arena, json_at(edit, "newText")));
  editor_await_diagnostics(editor, "k.cu", "bad-directive,uncoalesced");
  int reason = (int)strlen("  // lanewise: ignore[uncoalesced] ");
  editor_edit(editor, "k.cu", 2, 2, reason, 99, "it is meant");
  editor_await_diagnostics(editor, "k.cu", "");
  editor_stop(editor);
}

TEST(code_actions_honour_only) {
  Editor *editor = start_and_prove(arena, "", STRIDED);
  static const char *const kinds[][2] = {{"source.fixAll", ""}, {"quick", ""}, {"quickfix", "quickfix,quickfix"}};
  for (size_t i = 0; i < COUNT_OF(kinds); i++) {
    const char *asked = arena_printf(arena, "%s, 'context': {'only': ['refactor', '%s']}", whole_range, kinds[i][0]);
    CHECK_EACH(editor_query(editor, "textDocument/codeAction", "k.cu", asked), "kind", kinds[i][1]);
  }
  editor_stop(editor);
}

TEST(a_buffer_that_is_no_file_is_analysed_in_its_language) {
  Editor *editor = editor_start(arena, "");
  editor_send(
      editor,
      "{'method': 'textDocument/didOpen', 'params': {'textDocument': {'uri': 'untitled:Untitled-1', 'version': 1, "
      "'languageId': 'opencl', 'text': 'kernel void k(global int *p) { p[get_global_id(0) * 9] = 0; }'}}}");
  CHECK_EACH(json_at(editor_await(editor, "params.uri", "untitled:Untitled-1"), "params.diagnostics"), "code",
             "uncoalesced");
  editor_stop(editor);
}

TEST(the_places_of_one_cause_are_one_diagnostic) {
  Editor *editor = editor_start(arena, "");
  editor_open(editor, "k.cu", test_replace(arena, STRIDED, "in[i * 2];", "in[i * 8];\n  out[i] += in[i * 8 + 4096];"));
  const cJSON *published = editor_await_diagnostics(editor, "k.cu", "uncoalesced");
  CHECK_EACH(test_json_at(published, "diagnostics.0.relatedInformation"), "location.range.start.line", "5,3");
  editor_stop(editor);
}

TEST(a_hover_draws_a_tile_with_its_threads_and_strides) {
  Editor *editor = editor_start(arena, markdown);
  editor_open(editor, "k.py",
              "import triton\nimport triton.language as tl\n@triton.jit\ndef clear(x, pitch):\n"
              "    tl.store(x + tl.arange(0, 32)[:, None] * pitch + tl.arange(0, 64)[None, :], 0.0)\n");
  const char *hover = editor_hover(editor, "k.py", 4, 8);
  REQUIRE(hover);
  CHECK_CONTAINS(hover, "           0     4     8    12    16    20    24    28   ...    60\n"
                        "     0    t0    t1    t2    t3    t4    t5    t6    t7   ...   t15\n"
                        "     1   t16   t17   t18   t19   t20   t21   t22   t23   ...   t31\n");
  CHECK_CONTAINS(hover, "    31  t112  t113");
  CHECK_CONTAINS(hover, "pitch B along axis 0, 4 B along axis 1");
  editor_stop(editor);
}
