// Four shapes of kernel, each written well and badly in five languages, must get the same facts.
#include "grammar/base/text.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>

// An access is its kind, its array, its stride, its alignment, whether it is unique, and its cost over the ideal.
static const struct {
  const char *kernel, *race_free, *rules, *accesses;
} shapes[] = {{"transpose_bad", "yes", "uncoalesced", "load src 4 4 yes 4/4; store dst 4096 4 yes 32/4; "},
              {"transpose_good", "yes", "",
               "load src varies 4 yes 4/4; load tile varies 4 yes 1/1; store dst varies 4 yes 4/4; store tile varies 4 "
               "yes 1/1; "},
              {"reduction_bad", "no", "race", "load dst 0 256 no 1/1; load src 4 4 yes 4/4; store dst 0 256 no 1/1; "},
              {"reduction_good", "yes", "", "atomic dst 0 256 no 1/1; load src 4 4 yes 4/4; "},
              {"stencil_bad", "no", "race", "load dst 4 4 yes 4/4; load dst 4 4 yes 5/4; store dst 4 4 yes 5/4; "},
              {"stencil_good", "yes", "", "load src 4 4 yes 4/4; load src 4 4 yes 5/4; store dst 4 4 yes 5/4; "},
              {"structs_bad", "yes", "uncoalesced", "load src 16 16 yes 16/4; store dst 4 4 yes 4/4; "},
              {"structs_good", "yes", "", "load src 4 4 yes 4/4; store dst 4 4 yes 4/4; "}};

static const char *shown(Arena *arena, const cJSON *item, const char *path) {
  return test_show_json(arena, test_json_at(item, path));
}

static int by_text(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// Sorted, since the languages evaluate in different orders. Some need a second array, such as `src_particles`.
static const char *accesses_of(Arena *arena, const cJSON *kernel) {
  StringList lines = {0};
  const cJSON *access = NULL;
  cJSON_ArrayForEach(access, test_json_at(kernel, "accesses")) {
    const char *base = shown(arena, access, "base");
    VEC_PUSH(arena, lines,
             arena_printf(arena, "%s %.*s %s %s %s %s/%s; ", shown(arena, access, "kind"), (int)strcspn(base, "_."),
                          base, shown(arena, access, "stride"), shown(arena, access, "alignment"),
                          shown(arena, access, "unique"), shown(arena, access, "cost.mean"),
                          shown(arena, access, "cost.ideal")));
  }
  if (lines.count) qsort(lines.items, lines.count, sizeof *lines.items, by_text);
  Text text = {.arena = arena};
  VEC_EACH (line, lines) text_add(&text, *line);
  return text_string(&text);
}

// The rules of its errors and warnings, each once.
static const char *rules_of(Arena *arena, const cJSON *report, const cJSON *kernel) {
  Text rules = {.arena = arena};
  const cJSON *finding = NULL;
  cJSON_ArrayForEach(finding, test_json_at(report, "findings")) {
    const char *rule = shown(arena, finding, "rule");
    bool is_its = strcmp(shown(arena, finding, "kernel"), shown(arena, kernel, "instance")) == 0;
    if (is_its && strcmp(shown(arena, finding, "severity"), "note") != 0 && !strstr(text_string(&rules), rule))
      text_add(&rules, rule);
  }
  return text_string(&rules);
}

static void check_shapes(Arena *arena, const char *file) {
  const char *folder = test_path(arena, "tests/languages/kernels");
  const cJSON *report = test_parse_json(
      LANEWISE(folder, "--facts", "--format=json", "--block=256", "--grid=4096", "--target=sm_90", file).output);
  CHECK_INT(cJSON_GetArraySize(test_json_at(report, "kernels")), COUNT_OF(shapes));
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    const cJSON *kernel = test_json_at(report, arena_printf(arena, "kernels.%zu", i));
    CHECK_JSON(kernel, "name", shapes[i].kernel);
    CHECK_JSON(kernel, "complete", "true");
    CHECK_JSON(kernel, "race_free", shapes[i].race_free);
    CHECK_STRING(rules_of(arena, report, kernel), shapes[i].rules);
    CHECK_STRING(accesses_of(arena, kernel), shapes[i].accesses);
  }
}

TEST(cuda_gets_the_facts) { check_shapes(arena, "shapes.cu"); }
TEST(opencl_gets_the_facts) { check_shapes(arena, "shapes.cl"); }
TEST(wgsl_gets_the_facts) { check_shapes(arena, "shapes.wgsl"); }
TEST(taichi_gets_the_facts) { check_shapes(arena, "shapes.py"); }
TEST(cubecl_gets_the_facts) { check_shapes(arena, "shapes.rs"); }
