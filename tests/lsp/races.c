// How a race is drawn.
#include "tests/support/editor.h"

static const char *hover_on_line(Arena *arena, const char *body, const char *grid, int line) {
  Editor *editor = editor_start(arena, "'capabilities': {'textDocument': {'diagnostic': {}}}");
  editor_open(editor, "k.cu",
              arena_printf(arena,
                           "__global__ void k(int *p) { __shared__ int s[64]; int t = threadIdx.x;\n%s}\n"
                           "void run(int *p) { k<<<%s, 64>>>(p); }\n",
                           body, grid));
  editor_query(editor, "textDocument/diagnostic", "k.cu", "");
  const char *hover = editor_hover(editor, "k.cu", line - 1, 0);
  editor_stop(editor);
  return hover ? hover : "";
}

static void check_order(const char *text, const char *const *parts) {
  for (; text && *parts; parts++) {
    CHECK_CONTAINS(text, *parts);
    text = strstr(text, *parts);
  }
}

TEST(a_race_is_drawn_between_its_barriers) {
  const char *hover =
      hover_on_line(arena, "__syncthreads();\ns[t] = t;\np[t] = s[63 - t];\n__syncthreads();\n", "1", 3);
  CHECK_LACKS(hover, "unique");
  check_order(hover, ARGUMENTS("races with line 4", "line 2", " barrier ", "line 3", "writes s[t]", "line 4",
                               "reads s[63 - t]", "line 5", " barrier "));
}

TEST(a_race_around_a_loop_is_drawn_in_the_order_in_which_it_runs) {
  const char *body = "for (int i = 0; i < 100; i++) {\ns[t] = i;\n__syncthreads();\np[t] += s[63 - t];\n}\n";
  check_order(hover_on_line(arena, body, "1", 3),
              ARGUMENTS("line 4", " barrier ", "reads s[63 - t]", "a later trip", "writes s[t]", "line 4"));
}

TEST(the_barrier_after_a_race_may_be_that_of_the_next_trip) {
  const char *body = "for (int i = 0; i < 100; i++) {\n__syncthreads();\ns[t] = i;\np[t] += s[63 - t];\n}\n";
  check_order(hover_on_line(arena, body, "1", 4), ARGUMENTS("line 3", "writes s[t]", "reads s[63 - t]", "line 3"));
}

TEST(a_witness_spans_two_warps_where_it_can) {
  const char *hover = hover_on_line(arena, "s[t] = t;\nif (t) p[t] = s[t - 1];\n", "1", 2);
  check_order(hover, ARGUMENTS("thread 32", "thread 31"));
}

TEST(no_barrier_is_drawn_between_two_blocks) {
  const char *hover = hover_on_line(arena, "__syncthreads();\np[t] = blockIdx.x;\n", "2", 3);
  check_order(hover, ARGUMENTS("races with itself", "of block", "writes p[t]", "nothing orders them"));
  CHECK_LACKS(hover, "barrier");
}
