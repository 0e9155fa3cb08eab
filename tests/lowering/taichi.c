// Python that would never end or would blow up if it were run, and files as people save them.
#include "tests/support/program.h"

static const char header[] = "import taichi as ti\nx = ti.field(float, 4096)\n";
static const char strided[] = "@ti.kernel\ndef sound():\n  for i in range(64):\n    x[i * 9] = 1  # caf\xE9\n";

// The kernels of a file that has a sound one, then `code`, then one with this body in its loop.
static const cJSON *kernels_of(Arena *arena, const char *code, const char *body) {
  const char *folder = test_folder(arena);
  test_write(
      arena, folder, "k.py",
      arena_printf(arena, "%s%s%s\n@ti.kernel\ndef hard():\n  for i in x:\n    %s\n", header, strided, code, body));
  const cJSON *kernels = KERNELS(folder, "k.py");
  CHECK_JSON(kernels, "0.race_free", "yes");
  return kernels;
}

static void check_refused(Arena *arena, const char *code, const char *body, const char *reason) {
  const cJSON *kernels = kernels_of(arena, code, body);
  CHECK_JSON(kernels, "1.complete", "false");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(kernels, "1.unknown")), reason);
}

TEST(python_without_end_does_not_hide_the_kernels) {
  static const char *const programs[] = {
      "while True:\n  pass",
      "def f(n):\n  return f(n) + f(n)\nf(1)",
      "a = [0] * 10**12\nb = 2**10**9\nc = [i for i in range(10**9)]",
      "a = []\na.append(a)\nb = ti.Vector(a) + a\nc = a == a[:]",
      "a = [1, 1]\nfor i in range(32):\n  for j in range(32):\n    for k in range(32):\n      a = [a, a]\nti.Vector(a)",
      "class A(A):\n  def __init__(self):\n    super().__init__()\n    A()\nA().missing()",
      "from k import *\nimport k\nk.k.k.nothing",
      "n = ti.root\nfor i in range(32):\n  n = n.dense(ti.ijkl, 2**31).place(ti.field(float))",
      "t = ti.f32\nfor i in range(32):\n  t = ti.types.struct(a=t, b=t)\nt.field(shape=4)",
  };
  for (size_t i = 0; i < COUNT_OF(programs); i++)
    CHECK_JSON(kernels_of(arena, programs[i], "x[i] = 0"), "1.accesses.0.unique", "yes");
}

TEST(a_taichi_kernel_that_blows_up_is_refused) {
  check_refused(arena, "@ti.func\ndef f(n):\n  return f(n)", "x[i] = f(i)", "recursive");
  check_refused(arena, "R = range(200)", "y = [[[i + a for a in R] for b in R] for c in R]", "too large");
  check_refused(arena, "", arena_printf(arena, "x[i] = i%s", repeated(arena, " + i", 600)), "too deeply");
}

TEST(python_is_never_run) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.py", arena_printf(arena, "open('made', 'w')\n%s%s", header, strided));
  CHECK_EACH(KERNELS(folder, "k.py"), "name", "sound");
  CHECK(!test_read_file(arena, arena_printf(arena, "%s/made", folder)));
}

TEST(taichi_gives_the_same_finding_however_it_was_saved) {
  static const char *const line_ends[] = {"\n", "\r\n", "\r"};
  for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
    const char *folder = test_folder(arena), *end = line_ends[i];
    test_write(arena, folder, "a b.py",
               arena_printf(arena,
                            "\xEF\xBB\xBFimport taichi as ti%sx = ti.field(float, 4096) # \xE9%s@ti.kernel%sdef k():%s"
                            "\tfor i in range(64):%s\t\tx[i * 9] = 1",
                            end, end, end, end, end));
    const cJSON *findings = FINDINGS(folder, ".");
    CHECK_EACH(findings, "rule", "uncoalesced");
    CHECK_EACH(findings, "line", "6");
    CHECK_EACH(findings, "column", "3");
  }
}

TEST(python_and_rust_without_kernels_are_passed_over) {
  const char *folder = test_folder(arena), *kernel = arena_printf(arena, "%s%s", header, strided);
  test_write(arena, folder, "other.py", "import tasks\n# lanewise: nonsense\n@tasks.kernel\ndef k(:\n  '__global__'\n");
  test_write(arena, folder, "plain.rs", "fn cube(x: f32) -> f32 { x * x * x }\n");
  test_write(arena, folder, "env/pyvenv.cfg", "");
  test_write(arena, folder, "env/lib/k.py", kernel);
  test_write(arena, folder, "lib/site-packages/k.py", kernel);
  CHECK_STRING(LANEWISE(folder, "--check").output, "No kernel found.\n");
  Outcome outcome = LANEWISE(folder, "--check", "other.py", "plain.rs");
  CHECK_INT(outcome.status, 0);
  CHECK_STRING(outcome.output, "");
}

TEST(a_comment_above_a_taichi_function_is_about_all_its_loops) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.py",
             arena_printf(arena, "%s# lanewise: block 64\n# lanewise: ignore[uncoalesced] a table\n%s%s", header,
                          strided, "  # lanewise: block 32\n  for i in range(64):\n    x[i * 8] = 1\n"));
  CHECK_EACH(KERNELS(folder, "k.py"), "block.0", "64,32");
  CHECK_EACH(FINDINGS(folder, "k.py"), "rule", "");
}

TEST(the_language_flag_reads_a_script_without_a_suffix) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "script", arena_printf(arena, "%s%s", header, strided));
  CHECK_EACH(FINDINGS(folder, "--language=taichi", "script"), "rule", "uncoalesced");
}
