// The flags of a compile_commands.json are followed, or the check says which are not.
#include "tests/support/program.h"

#include <string.h>

static const char guarded[] = "__global__ void k(float *out) {\n"
                              "  __shared__ float s[64];\n"
                              "  s[threadIdx.x] = threadIdx.x;\n"
                              "#if !FAST\n"
                              "  __syncthreads();\n"
                              "#endif\n"
                              "  out[threadIdx.x] = s[threadIdx.x ^ 1];\n"
                              "}\n"
                              "void run(float *a) { k<<<1, 64>>>(a); }\n";

static const char *entry(Arena *arena, const char *top, const char *file, const char *command) {
  return arena_printf(arena, "{\"directory\": \"%s/build\", \"file\": \"%s/%s\", \"command\": \"%s\"}", top, top, file,
                      command);
}

static const char *built_with(Arena *arena, const char *folder, const char *entries) {
  test_write(arena, folder, "src/k.cu", guarded);
  test_write(arena, folder, "config/fast.h", "#define FAST 1\n");
  test_write(arena, folder, "build/fast.rsp", "\xEF\xBB\xBF-DFAST\r\n");
  test_write(arena, folder, "build/compile_commands.json", arena_printf(arena, "[%s]", entries));
  return folder;
}

static const char *built_by(Arena *arena, const char *command) {
  const char *folder = test_folder(arena);
  return built_with(arena, folder, entry(arena, folder, "src/k.cu", command));
}

TEST(a_database_holds_through_a_link_in_either_direction) {
  const char *folder = test_folder(arena), *outside = test_folder(arena),
             *link = arena_printf(arena, "%s/link", outside);
  test_link(arena, outside, "link", folder);
  built_with(arena, folder, entry(arena, link, "src/k.cu", "nvcc -DFAST"));
  CHECK_EACH(FINDINGS(folder, "."), "rule", "race");
  built_with(arena, folder, entry(arena, folder, "src/k.cu", "nvcc -DFAST"));
  CHECK_EACH(FINDINGS(outside, "link"), "rule", "race");
}

TEST(a_database_from_a_container_or_another_checkout_holds) {
  const char *other = built_by(arena, "nvcc"), *tops[] = {"/nonexistent/workspace", "", other};
  for (size_t i = 0; i < COUNT_OF(tops); i++) {
    const char *command = arena_printf(arena, "nvcc -I%s/config -include fast.h", tops[i]);
    const char *entries = arena_printf(arena, "%s, %s", entry(arena, tops[i], "src/k.cu", command),
                                       entry(arena, tops[i], "k.cu", "nvcc"));
    const char *folder = built_with(arena, test_folder(arena), entries);
    test_write(arena, folder, "k.cu", guarded);
    test_write(arena, other, "config/fast.h", "");
    CHECK_EACH(FINDINGS(folder, "."), "file", "src/k.cu");
  }
}

TEST(a_database_that_matches_no_file_is_named) {
  const char *folder = test_folder(arena);
  built_with(arena, folder, entry(arena, folder, "old/k.cu", "nvcc -DFAST"));
  test_write(arena, folder, "k.wgsl", "@compute @workgroup_size(1) fn k() {}\n");
  CHECK_STRING(
      LANEWISE(folder, "--check").errors,
      "lanewise: build/compile_commands.json matches no file that was checked, so none of its flags were used\n");
  CHECK_STRING(LANEWISE(folder, "--check", "k.wgsl").errors, "");
  CHECK_STRING(LANEWISE(built_by(arena, "nvcc"), "--check").errors, "");
}

TEST(every_way_to_pass_a_macro_is_followed) {
  static const char *const commands[] = {
      "nvcc -include ../config/fast.h",
      "nvcc --pre-include=fast.h -isystem ../config",
      "clang++ -imacros ../config/fast.h",
      "clang++ -Xclang -include -Xclang ../config/fast.h",
      "nvcc -Xcompiler=-DFAST",
      "nvcc -Xcompiler -fPIC,-DFAST=1",
      "nvcc --compiler-options '-O2 -DFAST'",
      "hipcc -Wp,-DFAST",
      "ccache /opt/cuda/bin/nvcc -DA,FAST",
      "clang++ -DA=1,FAST=0 -DFAST=1 -DB=1,FAST=0",
      "nvcc -DA=f(1,2),FAST",
      "nvcc -optf fast.rsp",
  };
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Outcome outcome = LANEWISE(built_by(arena, commands[i]), "--check");
    if (!strstr(outcome.output, "error[race]") || *outcome.errors)
      FAIL("`%s` is not followed: %s", commands[i], outcome.errors);
  }
  CHECK_EACH(FINDINGS(built_by(arena, "clang++ -DA=1,FAST"), "."), "rule", "");
}

TEST(each_distinct_entry_of_a_file_is_checked) {
  const char *folder = test_folder(arena), *plain = entry(arena, folder, "src/k.cu", "nvcc");
  built_with(arena, folder,
             arena_printf(arena, "%s,%s,%s", plain, entry(arena, folder, "src/k.cu", "nvcc -DFAST"), plain));
  CHECK_EACH(KERNELS(folder, "."), "race_free", "yes,no");
  test_write(arena, folder, "src/k.cuh",
             test_replace(arena, guarded, "void run", "// lanewise: block 64\n// void run"));
  test_write(arena, folder, "src/k.cu", "#include \"k.cuh\"\n");
  CHECK_INT(cJSON_GetArraySize(KERNELS(folder, ".")), 2);
}

TEST(a_source_that_another_includes_is_also_checked_as_it_is_compiled) {
  const char *folder = built_by(arena, "nvcc -DFAST");
  test_write(arena, folder, "src/k.cu", test_replace(arena, guarded, "void run", "// void run"));
  test_write(arena, folder, "src/main.cu", "__global__ void k(float *);\nint main() { k<<<1, 64>>>(0); }\n");
  test_write(arena, folder, "test.cu", "#include \"src/k.cu\"\nint main() { k<<<1, 64>>>(0); }\n");
  CHECK_EACH(FINDINGS(folder, "."), "rule", "race");
}

TEST(each_architecture_is_checked_where_the_code_tells_them_apart) {
  const char *folder = built_by(arena, "nvcc -gencode arch=compute_75,code=sm_86 -gencode=arch=compute_90,code=sm_90");
  CHECK_EACH(KERNELS(folder, "."), "target", "sm_90");
  test_write(arena, folder, "src/k.cu", test_replace(arena, guarded, "!FAST", "__CUDA_ARCH__ >= 800"));
  CHECK_EACH(KERNELS(folder, "."), "target", "sm_90,sm_75");
  CHECK_EACH(FINDINGS(folder, "."), "rule", "race");
}

TEST(an_architecture_keeps_its_suffix) {
  CHECK_EACH(KERNELS(built_by(arena, "nvcc -arch=sm_90a"), "."), "target", "sm_90a");
  CHECK_EACH(KERNELS(built_by(arena, "nvcc --generate-code=arch=compute_100f,code=[sm_100f]"), "."), "target",
             "sm_100f");
  CHECK_EACH(KERNELS(built_by(arena, "nvcc"), "--target=compute_90a"), "target", "sm_90a");
}

TEST(a_flag_that_cannot_be_followed_is_named) {
  const char *folder = built_by(arena, "nvcc -arch=sm_999");
  Outcome outcome = LANEWISE(folder, "--check");
  CHECK_INT(outcome.status, 2);
  CHECK_CONTAINS(outcome.errors, "build/compile_commands.json: unknown target 'sm_999'");
  CHECK_INT(LANEWISE(folder, "--check", "--target=sm_80").status, 0);
  static const struct {
    const char *command, *warning;
  } cases[] = {
      {"nvcc -arch=native", "ignoring -arch=native"},
      {"hipcc --offload-arch=gfx9999,gfx942", "ignoring unknown target 'gfx9999'"},
      {"nvcc -include gone.h", "ignoring -include gone.h, since there is no such file"},
      {"nvcc --options-file gone.rsp", "ignoring the options in gone.rsp"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    CHECK_CONTAINS(LANEWISE(built_by(arena, cases[i].command), "--check").errors, cases[i].warning);
}
