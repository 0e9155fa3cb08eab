// What a second run with the same cache has to compute again.
#include "analysis/analysis.h"
#include "server/base/strings.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>

static const char source[] = "__device__ int twice(int x) { return x * 2; }\n"
                             "__global__ void calls(float *out) { out[twice(threadIdx.x)] = 1; }\n"
                             "void run_calls(float *a) { calls<<<1, 64>>>(a); }\n" STRIDED RACY;

static const Report *analyse(Arena *arena, AnalysisCache *cache, const char *text) {
  const Report *report = analysis_run(arena, source_create(arena, "/k.cu", text, (uint32_t)strlen(text)),
                                      &(AnalysisOptions){.language = language_named("cuda"), .cache = cache});
  CHECK_INT(report->kernels.count, 3);
  return report;
}

static uint32_t kernels_redone(Arena *arena, const char *old, const char *replacement) {
  AnalysisCache *cache = analysis_cache_create();
  analyse(arena, cache, source);
  uint32_t before = analysis_cache_misses(cache);
  analyse(arena, cache, test_replace(arena, source, old, replacement));
  uint32_t redone = analysis_cache_misses(cache) - before;
  analysis_cache_destroy(cache);
  return redone;
}

TEST(an_edit_redoes_only_the_kernel_that_it_changes) {
  CHECK_INT(kernels_redone(arena, "in[i * 2]", "in[i * 3]"), 1);
  CHECK_INT(kernels_redone(arena, "x * 2", "x * 4"), 1);
  CHECK_INT(kernels_redone(arena, "<<<4, 64>>>", "<<<4, 32>>>"), 1);
}

TEST(an_edit_that_only_moves_kernels_redoes_none_and_moves_their_findings) {
  const char *moved = arena_printf(arena, "// Two more lines.\n\n%s", source);
  AnalysisCache *cache = analysis_cache_create();
  const KernelReport *before = &VEC_LAST(analyse(arena, cache, source)->kernels);
  uint32_t misses = analysis_cache_misses(cache);
  const KernelReport *after = &VEC_LAST(analyse(arena, cache, moved)->kernels);
  CHECK_INT(analysis_cache_misses(cache), misses);
  analysis_cache_destroy(cache);
  REQUIRE(before->findings.count && after->findings.count);
  CHECK_INT(span_start(after->findings.items[0].span).line, span_start(before->findings.items[0].span).line + 2);
}

// The names of the kernels that the run after an edit reuses. Its findings must be where a first run puts them.
static const char *reused_after(Arena *arena, const char *language, const char *text, const char *old,
                                const char *replacement) {
  const char *edited = test_replace(arena, text, old, replacement);
  const SourceFile *before = source_create(arena, "/k", text, (uint32_t)strlen(text)),
                   *after = source_create(arena, "/k", edited, (uint32_t)strlen(edited));
  AnalysisOptions options = {.language = language_named(language)};
  const Report *cold = analysis_run(arena, after, &options);
  options.cache = analysis_cache_create();
  analysis_run(arena, before, &options);
  const Report *warm = analysis_run(arena, after, &options);
  analysis_cache_destroy(options.cache);
  CHECK_INT(warm->kernels.count, cold->kernels.count);
  StringList names = {0};
  for (uint32_t i = 0; i < warm->kernels.count && i < cold->kernels.count; i++) {
    const KernelReport *kernel = &warm->kernels.items[i], *fresh = &cold->kernels.items[i];
    if (kernel->is_reused) VEC_PUSH(arena, names, kernel->name);
    CHECK(span_equals(kernel->span, fresh->span) && kernel->identity == fresh->identity);
    CHECK_INT(kernel->findings.count, fresh->findings.count);
    for (uint32_t j = 0; j < kernel->findings.count && j < fresh->findings.count; j++) {
      CHECK(span_equals(kernel->findings.items[j].span, fresh->findings.items[j].span));
      CHECK_STRING(kernel->findings.items[j].message, fresh->findings.items[j].message);
    }
  }
  return string_list_join(arena, names, ",");
}

TEST(typing_in_one_kernel_or_in_a_comment_lowers_no_other_kernel) {
  const char *text = "// Two kernels.\n" STRIDED RACY;
  CHECK_STRING(reused_after(arena, "cuda", text, "in[i * 2]", "in[i * 2 + 1000]"), "racy");
  CHECK_STRING(reused_after(arena, "cuda", text, "Two kernels.", "Both of them."), "strided,racy");
  CHECK_STRING(reused_after(arena, "cuda", text, "in[i * 2];", "in[i * 2];\n"), "");
  CHECK_STRING(reused_after(arena, "cuda", text, "<<<1, 64>>>", "<<<1, 32>>>"), "");
}

TEST(a_kernel_that_other_code_depends_on_redoes_that_code) {
  const char *defines = "__global__ void first(float *out) {\n#define STEP 1\n}\n"
                        "__global__ void second(float *out) {\n  out[threadIdx.x * STEP] = 1;\n}\n";
  CHECK_STRING(reused_after(arena, "cuda", defines, "STEP 1", "STEP 8"), "");
  const char *calls = "kernel void first(global float *out) {\n  out[get_global_id(0) * 1] = 1;\n}\n"
                      "kernel void second(global float *out) {\n  first(out);\n}\n";
  CHECK_STRING(reused_after(arena, "opencl", calls, "* 1", "* 8"), "");
}
