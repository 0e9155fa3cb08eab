#include "server/base/path.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>

static const char scaled[] = "#include <scale.h>\n__global__ void k(float *p) { p[threadIdx.x * STEP * SCALE] = 0; }\n";

TEST(the_nearest_configuration_governs_a_file) {
  const char *folder = test_folder(arena), *headers = test_folder(arena);
  test_write(arena, headers, "scale.h", "#define SCALE 2\n");
  test_write(
      arena, folder, "lanewise.toml",
      arena_printf(
          arena,
          "\xEF\xBB\xBF# caf\xE9\r\nversion = 1\r\ntarget = 'sm_80'\r\ndefines = [\r\n  \"STEP=3\", # why\r\n]\r\n"
          "includes = [\"%s\"]\r\nexcludes = [\"third_party\", \"*.old.cu\"]\r\nrules.uncoalesced = \"error\"",
          path_relative(arena, folder, headers)));
  test_write(arena, folder, "src/a.cu", scaled);
  test_write(arena, folder, "src/a.old.cu", STRIDED);
  test_write(arena, folder, "third_party/lib/b.cu", STRIDED);
  test_write(arena, folder, "tools/lanewise.toml", "[rules]\nuncoalesced = \"off\"\n");
  test_write(arena, folder, "tools/c.cu", STRIDED);
  const cJSON *kernels = KERNELS(folder, ".");
  CHECK_EACH(kernels, "file", "src/a.cu,tools/c.cu");
  CHECK_EACH(kernels, "target", "sm_80,sm_90");
  CHECK_JSON(kernels, "0.accesses.0.stride", "24");
  CHECK_EACH(FINDINGS(folder, "."), "severity", "error");
  CHECK_EACH(FINDINGS(path_resolve(arena, folder, "src"), "--rule=uncoalesced=note"), "severity", "note");
  CHECK_JSON(KERNELS(folder, "-DSTEP=5", "src"), "0.accesses.0.stride", "40");
  CHECK_EACH(FINDINGS(folder, "--isolated", "tools"), "severity", "warning");
  CHECK_EACH(FINDINGS(folder, "--config=lanewise.toml", "tools"), "severity", "error");
  CHECK_STRING(LANEWISE(folder, "--check", "src/a.old.cu").output,
               "No kernel found; 1 file excluded by lanewise.toml.\n");
}

TEST(a_broken_configuration_names_its_line_and_stops_the_check) {
  static const struct {
    const char *text, *complaint;
  } cases[] = {
      {"\ntarget = 'sm_90'\ntraget = 'x'\n", "lanewise.toml:3: unknown key 'traget'"},
      {"target = 'sm_90'\ndefines = [\"A]\n", "lanewise.toml:2: this is not valid TOML"},
      {"target = 'sm_90'\n\nlanguage\n", "lanewise.toml:3: this is not valid TOML"},
      {"target = 90\n", "lanewise.toml:1: 'target' must be a string"},
      {"target = 'sm_9'\n", "lanewise.toml:1: unknown target 'sm_9'"},
      {"defines = ['A',\n  1]\n", "lanewise.toml:2: 'defines' must be an array of strings"},
      {"target = 'sm_90'\ntarget = 'sm_80'\n", "lanewise.toml:2: 'target' is set twice"},
      {"target = 'sm_90'\ntarget.x = 1\n", "lanewise.toml:2: 'target' is not a table"},
      {"[rules]\nrace = 'error'\nraces = 'off'\n", "lanewise.toml:3: unknown rule 'races'"},
      {"[[kernel]]\nblock = [32]\n", "lanewise.toml:1: [[kernel]] needs a name"},
      {"[[kernel]]\nname = 'k'\nblock = [64, 64]\n", "lanewise.toml:3: a block holds at most 1024"},
      {"[kernel]\nname = 'k'\n", "lanewise.toml:1: 'kernel' must be written as [[kernel]]"},
      {"\xFF\xFEt", "cannot read lanewise.toml: it is encoded as UTF-16"},
      {"version = 2\n", "lanewise.toml:1: this release reads only version 1"},
  };
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", STRIDED);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    test_write(arena, folder, "lanewise.toml", cases[i].text);
    Outcome outcome = LANEWISE(folder, "--check");
    CHECK_INT(outcome.status, 2);
    CHECK_CONTAINS(outcome.errors, arena_printf(arena, "lanewise: %s", cases[i].complaint));
    CHECK_STRING(outcome.output, "");
  }
}

TEST(the_documented_configuration_is_valid) {
  char *page = test_read_file(arena, test_path(arena, "docs/configuration.md"));
  char *start = page ? strstr(page, "```toml\n") : NULL, *end = start ? strstr(start, "\n```\n") : NULL;
  REQUIRE(end);
  const char *folder = test_folder(arena);
  test_write_bytes(arena, folder, "lanewise.toml", start + strlen("```toml"),
                   (size_t)(end - start) - strlen("```toml"));
  test_write(arena, folder, "out/compile_commands.json", "[]");
  test_write(arena, folder, "k.cu", STRIDED);
  CHECK_EACH(KERNELS(folder, "k.cu"), "target", "sm_80");
}

TEST(a_launch_comes_from_a_flag_a_comment_or_the_configuration_in_that_order) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "lanewise.toml",
             "[[kernel]]\nname = 'str*'\nblock = [16, 4]\ngrid = 1_000\n"
             "[[kernel]]\nname = 'strided'\nfile = 'c.cu'\nblock = 8\n");
  test_write(arena, folder, "a.cu", STRIDED);
  test_write(arena, folder, "b.cu", "// lanewise: block 32, 8\n" STRIDED);
  test_write(arena, folder, "c.cu", STRIDED);
  test_write(arena, folder, "d.cu", test_replace(arena, STRIDED, "{\n", "{\n  /* lanewise: block 96 */\n"));
  CHECK_EACH(KERNELS(folder, "."), "block.0", "16,32,8,96");
  CHECK_EACH(KERNELS(folder, "."), "grid.0", "1000,1000,1000,1000");
  CHECK_EACH(KERNELS(folder, "--block=128"), "block.0", "128,128,128,128");
}

TEST(an_assumption_comes_from_a_flag_a_comment_or_the_configuration) {
  static const char kernel[] = "__global__ void k(float *p, int step) { p[threadIdx.x * step] = 0; }\n";
  const char *folder = test_folder(arena);
  test_write(arena, folder, "a.cu", kernel);
  CHECK_EACH(KERNELS(folder, "."), "accesses.0.stride", "4*step");
  CHECK_EACH(KERNELS(folder, "--assume", "step == 2"), "accesses.0.stride", "8");
  test_write(arena, folder, "b.cu", arena_printf(arena, "// lanewise: assume step == 3\n%s", kernel));
  test_write(arena, folder, "lanewise.toml", "kernel = [{name = 'k', file = 'a.cu', assume = ['step == 5']}]\n");
  CHECK_EACH(KERNELS(folder, "."), "accesses.0.stride", "20,12");
}

TEST(compile_commands_supply_macros_folders_and_the_target) {
  const char *folder = test_folder(arena), *headers = test_folder(arena);
  test_write(arena, headers, "my headers/scale.h", "#define SCALE 2\n");
  test_write(arena, folder, "a.cu", scaled);
  test_write(arena, folder, "b.cpp", scaled);
  test_write(arena, folder, "build/flags.rsp",
             arena_printf(arena, "-I\"%s/my headers\" --options-file flags.rsp", headers));
  test_write(arena, folder, "build/compile_commands.json",
             "[{\"directory\": \".\", \"file\": \"../a.cu\", \"command\": \"nvcc -Xptxas -DSTEP=9 "
             "--define-macro=A,STEP=3 --options-file flags.rsp "
             "--generate-code=arch=compute_86,code=[sm_86] --expt-relaxed-constexpr -x cu -c ../a.cu\"},\n"
             " {\"directory\": \".\", \"file\": \"../b.cpp\", \"arguments\": [\"hipcc\", \"-DSTEP=9\", \"-USTEP\", "
             "\"-D\", \"STEP=5\", \"@flags.rsp\", "
             "\"--offload-arch=gfx90a:xnack-\", \"-xhip\"]}]");
  const cJSON *kernels = KERNELS(folder, ".");
  CHECK_EACH(kernels, "accesses.0.stride", "24,40");
  CHECK_EACH(kernels, "target", "sm_86,gfx90a");
  CHECK_EACH(KERNELS(folder, "--target=sm_70"), "target", "sm_70,sm_70");
  test_write(arena, folder, "build/compile_commands.json", "[\n{\"file\": }]");
  CHECK_STRING(LANEWISE(folder, "--check").errors, "lanewise: build/compile_commands.json:2: this is not valid JSON\n");
  CHECK_INT(LANEWISE(folder, "--check", "--isolated").status, 0);
}

TEST(patterns_match_as_in_gitignore) {
  CHECK(path_matches("*.cu", "a/b/k.cu"));
  CHECK(path_matches("gen/", "a/gen"));
  CHECK(path_matches("a/**/k.cu", "a/k.cu"));
  CHECK(path_matches("a/**/k.cu", "a/b/c/k.cu"));
  CHECK(path_matches("a/**", "a/b/k.cu"));
  CHECK(path_matches("**/b/k.[ch]u", "b/b/k.cu"));
  CHECK(!path_matches("/k.cu", "a/k.cu"));
  CHECK(!path_matches("a/*.cu", "a/b/k.cu"));
  CHECK(!path_matches("a/**", "a"));
}

TEST(a_configuration_names_instances) {
  const char *folder = test_folder(arena);
  test_write(arena, folder, "k.cu", "template <class T, int N> __global__ void k(T *p) { p[threadIdx.x * N] = 0; }\n");
  test_write(arena, folder, "lanewise.toml", "[[kernel]]\nname = 'k'\ninstantiate = ['<short, 3>', 'k<int, 5>']\n");
  CHECK_EACH(KERNELS(folder, "."), "accesses.0.stride", "6,20");
  CHECK_CONTAINS(LANEWISE(folder, "--check", "--isolated", "--notes", "--instantiate", "k<Missing, 1>").output,
                 "`k<Missing, 1>` is not instantiated");
  CHECK_CONTAINS(LANEWISE(folder, "--check", "--isolated", "--notes", "--instantiate", "k<1, 1>").output, "do not fit");
  CHECK(LANEWISE(folder, "--check", "--instantiate", "k").status == 2);
}
