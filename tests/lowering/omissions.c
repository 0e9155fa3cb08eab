// What the C front end tells the driver about code that the preprocessor left out.
#include "analysis/lower/build/program.h"
#include "analysis/lower/languages.h"
#include "grammar/base/text.h"
#include "tests/support/test.h"

static const SourceFile *read_nothing(void *context, const char *path) {
  (void)context;
  (void)path;
  return NULL;
}

static const Program *lower_text(Arena *arena, const char *text) {
  static const FileProvider files = {.read = read_nothing};
  LowerOptions *options = ARENA_NEW(arena, LowerOptions);
  *options = (LowerOptions){.target = target_find("sm_90"), .files = &files};
  return language_named("cuda")->lower(arena, source_create(arena, "/k.cu", text, (uint32_t)strlen(text)), options);
}

// Each omission of the first kernel as "place line macros versions;", with "!" if no branch was taken.
static const char *omissions_of(Arena *arena, const char *source) {
  static const char *const places[] = {"around", "body", "callee", "declaration"};
  const Program *program = lower_text(arena, source);
  Function *kernel = program->kernels.items[0]->instantiate(program->kernels.items[0], &(Problem){0});
  OmissionList omissions = program->omissions(arena, kernel);
  Text text = {.arena = arena};
  VEC_EACH (omission, omissions) {
    const Conditional *conditional = omission->conditional;
    text_printf(&text, "%s %u", places[omission->place], span_start(conditional->span).line);
    VEC_EACH (name, conditional->undefined_macros) text_printf(&text, " %s", *name);
    VEC_EACH (name, conditional->target_macros) text_printf(&text, " %s", *name);
    VEC_EACH (version, conditional->versions) text_printf(&text, " %u", *version);
    text_add(&text, conditional->takes_branch ? ";" : "!;");
  }
  return text_string(&text);
}

TEST(omissions_are_found_in_a_kernel_around_it_and_in_what_it_reaches) {
  CHECK_STRING(omissions_of(arena, "__global__ void k() {\n#if __CUDA_ARCH__ >= 1000\nf();\n#endif\n}"),
               "body 2 __CUDA_ARCH__ 1000!;");
  CHECK_STRING(omissions_of(arena, "#ifdef __gfx950__\nint a;\n#else\n__global__ void k() {}\n#endif"),
               "around 1 __gfx950__;");
  CHECK_STRING(omissions_of(arena, "__device__ void f() {\n#ifdef SYNC\ng();\n#endif\n}\n"
                                   "__device__ void unused() {\n#ifdef OTHER\ng();\n#endif\n}\n"
                                   "__global__ void k() { f(); }"),
               "callee 2 SYNC!;");
  CHECK_STRING(omissions_of(arena, "#if WIDE\nconst int n = 2;\n#else\nconst int n = 1;\n#endif\nconst int m = n;\n"
                                   "__global__ void k(int *p) { *p = m; }"),
               "declaration 1 WIDE;");
}

TEST(omissions_are_traced_through_macros) {
  CHECK_STRING(omissions_of(arena, "#ifdef __CUDA_ARCH_FEAT_SM90_ALL\n#define HAS_WGMMA\n#endif\n"
                                   "__global__ void k() {\n#ifdef HAS_WGMMA\nf();\n#endif\n}"),
               "body 5 HAS_WGMMA __CUDA_ARCH_FEAT_SM90_ALL!;");
  CHECK_STRING(omissions_of(arena, "#ifdef SAFE\n#define SYNC() __syncthreads()\n#else\n#define SYNC()\n#endif\n"
                                   "__global__ void k() { SYNC(); }"),
               "body 1 SAFE;");
  CHECK_STRING(
      omissions_of(arena, "#ifndef FAST\n#define FAST 0\n#endif\n__global__ void k() {\n#if FAST\nf();\n#endif\n}"),
      "body 5 FAST!;");
}

TEST(guards_defaults_and_host_branches_omit_nothing) {
  CHECK_STRING(omissions_of(arena,
                            "#ifndef K_H\n#define K_H\n#ifndef N\n#define N 4\n#endif\n__global__ void k(int *p) {\n"
                            "#ifdef __CUDA_ARCH__\n*p = N;\n#else\nf();\n#endif\n#if 0\ng();\n#endif\n}\n#endif"),
               "");
}

TEST(only_a_projects_headers_count_as_missing) {
  const Program *program = lower_text(arena, "#include <cuda_fp16.h>\n#include <mpi.h>\n#include \"config.h\"\n");
  CHECK_STRING(program->missing_header, "config.h");
}

static const char *unread_names(Arena *arena, const char *source) {
  const Program *program = lower_text(arena, source);
  Text text = {.arena = arena};
  VEC_EACH (kernel, program->unread_kernels) text_printf(&text, "%s: %s;", kernel->name, kernel->reason);
  return text_string(&text);
}

TEST(a_kernel_in_a_skipped_branch_is_listed_unless_another_has_its_name) {
  CHECK_STRING(unread_names(arena,
                            "#if __CUDA_ARCH__ >= 1000\n// __global__ void comment() {}\n"
                            "__global__ void declared();\n__global__ void both() {}\n"
                            "__global__ void __launch_bounds__(f(1)) newer(int *p) {}\n"
                            "#else\n__global__ void both() {}\n#endif\n#if 0\n__global__ void dead() {}\n#endif"),
               "newer: it is not compiled for sm_90;");
}

TEST(a_kernel_behind_an_unknown_macro_is_listed) {
  CHECK_STRING(unread_names(arena, "template <class T> CUTLASS_GLOBAL void entry(T t) { t(); }"),
               "entry: it seems a kernel, but nothing defines the CUTLASS_GLOBAL in front of it;");
  CHECK_CONTAINS(unread_names(arena, "API void k(int *p) { *p = 0; }\nvoid f(int *p) { k<<<1, 2>>>(p); }"), "k: ");
  CHECK_STRING(unread_names(arena, "FN void helper(int *p) { p[threadIdx.x] = 0; }\nAPI void host() {}\n"
                                   "ENTRY void k(int *p) { helper(p + threadIdx.x); }"),
               "k: it seems a kernel, but nothing defines the ENTRY in front of it;");
}
