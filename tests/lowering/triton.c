// Triton's limits: what passes one makes the kernel incomplete or unknown, and says why.
#include "tests/support/program.h"

static const cJSON *first_kernel(Arena *arena, const char *before, const char *body, const char *after) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.py",
             arena_printf(arena,
                          "import triton\nimport triton.language as tl\n%s@triton.jit\ndef k(x, n):\n"
                          "    at = tl.arange(0, 128)\n%s    tl.store(x + at, 0)\n%s",
                          before, body, after));
  return test_json_at(KERNELS(folder, "k.py"), "0");
}

TEST(a_triton_kernel_past_a_limit_is_incomplete) {
  const struct {
    const char *before, *body, *after, *reason;
  } cases[] = {
      {"", "    at = tl.arange(0, 1 << 21)\n", "", "`arange`"},
      {"", "    at = tl.arange(0, 96)\n", "", "`arange`"},
      {"", "    at = tl.arange(0, 2048)[:, None] + tl.arange(0, 2048)[None, :]\n", "", "do not fit"},
      {"", "    at = at[:, None, None, None, None, None, None]\n", "", "subscript"},
      {"", repeated(arena, "    x += at\n", 200), "import torch\nk[(1,)](torch.empty(9), 1)\n", "more than 150 steps"},
      {"",
       "    for a in tl.static_range(32):\n     for b in tl.static_range(32):\n      for c in tl.static_range(32):\n"
       "       for d in tl.static_range(32): at += n\n",
       "", "too large"},
      {"@triton.jit\ndef f(at):\n    return f(at) + f(at)\n", "    at = f(at)\n", "", "recursive"},
      {"", "", arena_printf(arena, "t = 1\n%sk[(1,)](x, t)\n", repeated(arena, "t = (t, t)\n", 40)), "too large"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const cJSON *kernel = first_kernel(arena, cases[i].before, cases[i].body, cases[i].after);
    CHECK_JSON(kernel, "complete", "false");
    CHECK_CONTAINS(test_show_json(arena, test_json_at(kernel, "unknown")), cases[i].reason);
  }
}

TEST(a_triton_kernel_with_too_many_launches_is_not_proved) {
  const cJSON *kernel =
      first_kernel(arena, "", "", "for n in list(range(32)) + [32 + i for i in range(33)]:\n    k[(1,)](x, n)\n");
  CHECK_JSON(kernel, "race_free", "unknown");
  CHECK_CONTAINS(test_show_json(arena, test_json_at(kernel, "unknown")), "past the first 64");
}

TEST(triton_s_functions_do_nothing_outside_a_kernel) {
  const char *host = "@tl.load\nclass A: pass\ntl.store(x, tl.arange(0, 4))\ntl.math.abs(n)\nk[(1,)](x, 1)\n";
  CHECK_JSON(first_kernel(arena, "", "", host), "race_free", "yes");
}
