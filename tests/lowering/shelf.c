// A run that takes its headers from a shelf must report what a first run does.
#include "analysis/analysis.h"
#include "grammar/base/text.h"
#include "server/base/strings.h"
#include "tests/support/program.h"

#include <string.h>

static const char library[] = "#pragma once\n"
                              "#define WIDTH 32\n"
                              "namespace lib {\n"
                              "template <int N> struct Sum { static const int value = Sum<N - 1>::value + 1; };\n"
                              "template <> struct Sum<0> { static const int value = 0; };\n"
                              "template <class T> struct Step { static const int value = 1; };\n"
                              "struct Lane { int id; };\n"
                              "template <class T> __device__ int place(T lane) { return lane.id; }\n"
                              "template <class T> __device__ int index(T lane) { return place(lane); }\n"
                              "__device__ int later(int);\n"
                              "__device__ int shifted(int i) { return i + Sum<64>::value; }\n"
                              "}\n"
                              "__device__ int scaled(long i) { return i; }\n";

static const char source[] = "#include \"lib.h\"\n"
                             "using namespace lib;\n"
                             "struct Pair { float first, second; };\n"
                             "namespace own { constexpr int rows = 2; }\n"
                             "// Declarations.\n"
                             "__global__ void copy(Pair *out) {\n"
                             "  int i = index(Lane{(int)threadIdx.x}) * Step<float>::value * Step<Pair>::value;\n"
                             "  out[shifted(scaled(i)) * own::rows + WIDTH].first = 1;\n"
                             "}\n"
                             "void run(Pair *out) { copy<<<1, 64>>>(out); }\n";

typedef struct {
  Arena *arena;
  const SourceFile *header;
  AnalysisCache *cache;
  Shelf *shelf;
  uint32_t steps; // of the last run
} Project;

static const SourceFile *file_of(Arena *arena, const char *path, const char *text) {
  return source_create(arena, path, text, (uint32_t)strlen(text));
}

static const SourceFile *read_header(void *context, const char *path) {
  const Project *project = context;
  return strcmp(path, project->header->path) == 0 ? project->header : NULL;
}

static Project project_open(Arena *arena, bool is_edited) {
  return (Project){arena, file_of(arena, "/lib.h", library), is_edited ? analysis_cache_create() : NULL,
                   .shelf = shelf_create()};
}

static void project_close(Project *project) {
  shelf_destroy(project->shelf);
  analysis_cache_destroy(project->cache);
}

// The flattened kernels and their findings.
static const char *describe(Project *project, const char *text) {
  // As in an editor, nothing of a version's text outlasts its run.
  Arena *scratch = arena_create();
  AnalysisOptions options = {.language = language_named("cuda"),
                             .files = &(FileProvider){.context = project, .read = read_header},
                             .dumps_ir = true,
                             .cache = project->cache,
                             .shelf = project->shelf};
  const Report *report = analysis_run(scratch, file_of(scratch, "/k.cu", arena_strdup(scratch, text)), &options);
  Text description = {.arena = project->arena};
  VEC_EACH (kernel, report->kernels) {
    text_add(&description, kernel->ir ? kernel->ir : kernel->name);
    VEC_EACH (finding, kernel->findings) text_add(&description, finding->message);
  }
  project->steps = report->lowering_steps;
  arena_destroy(scratch);
  return text_string(&description);
}

// Returns whether the run spared most of the work.
static bool check_run(Project *project, const char *text) {
  Project fresh = {.arena = project->arena, .header = project->header};
  CHECK_STRING(describe(project, text), describe(&fresh, text));
  return project->steps < fresh.steps / 2;
}

static const struct {
  const char *old, *replacement;
  bool keeps_instances;
} edits[] = {
    {".first = 1", ".second = 1", true},
    {"using namespace lib;", "\n\nusing namespace lib; // With a comment.", true},
    {"float first,", "double before, first,", true},
    {"rows = 2", "rows = 4", true},
    {"namespace own { constexpr int rows = 2; }", "struct own { static const int rows = 3; };", true},
    {"* own::rows", "* own::columns * undeclared", true},
    {"// Declarations.", "#undef WIDTH\n#define WIDTH 5", true},
    {"// Declarations.", "namespace lib { __device__ int another() { return 1; } }", true},
    // The headers' code sees these, or they add to what the headers declare.
    {"// Declarations.", "template <> struct lib::Step<float> { static const int value = 2; };", false},
    {"// Declarations.", "namespace lib { template <> struct Step<Pair> { static const int value = 3; }; }", false},
    {"// Declarations.", "namespace lib { __device__ int place(Lane lane) { return 2 * lane.id; } }", false},
    {"// Declarations.", "__device__ int scaled(int i) { return 8 * i; }", false},
    {"// Declarations.", "__device__ int lib::later(int i) { return i; }", false},
    {"using namespace lib;", "using lib::Lane; using lib::Step; using lib::shifted;", false},
    {"void run(", "void start(", false},
    {"= 1;\n}", "= __half2float(__float2half(1));\n}", false},
    {"#include \"lib.h\"", "#define LATE\n#include \"lib.h\"", false},
};

TEST(an_edit_keeps_the_headers_instances_unless_they_could_change) {
  for (size_t i = 0; i < COUNT_OF(edits); i++) {
    Project project = project_open(arena, true);
    CHECK(!check_run(&project, source));
    if (check_run(&project, test_replace(arena, source, edits[i].old, edits[i].replacement)) !=
        edits[i].keeps_instances)
      FAIL("the wrong amount of work follows the edit to `%s`", edits[i].replacement);
    check_run(&project, source);
    project_close(&project);
  }
}

TEST(any_version_may_follow_any_other) {
  for (int is_edited = 0; is_edited < 2; is_edited++) {
    Project project = project_open(arena, is_edited);
    for (size_t i = 0; i < 4 * COUNT_OF(edits); i++) {
      size_t edit = hash_mix(0, i) % COUNT_OF(edits);
      bool spared = check_run(&project, test_replace(arena, source, edits[edit].old, edits[edit].replacement));
      CHECK(is_edited || !spared);
    }
    project_close(&project);
  }
}

TEST(a_header_that_changes_is_read_again) {
  Project project = project_open(arena, true);
  const char *before = describe(&project, source);
  project.header = file_of(arena, "/lib.h", test_replace(arena, library, "WIDTH 32", "WIDTH 33"));
  CHECK(!check_run(&project, source));
  CHECK(strcmp(describe(&project, source), before) != 0);
  project_close(&project);
}

TEST(headers_that_end_inside_a_declaration_are_read_with_the_file) {
  static const char *const endings[][2] = {{"namespace open {\n", "}\n"}, {"#pragma pack(1)\n", ""}, {"static\n", ""}};
  for (size_t i = 0; i < COUNT_OF(endings); i++) {
    Project project = project_open(arena, true);
    project.header = file_of(arena, "/lib.h", arena_printf(arena, "%s%s", library, endings[i][0]));
    const char *text =
        arena_printf(arena, "%s%s", test_replace(arena, source, "float first", "char c; float first"), endings[i][1]);
    check_run(&project, text);
    CHECK(!check_run(&project, test_replace(arena, text, ".first = 1", ".second = 1")));
    project_close(&project);
  }
}
