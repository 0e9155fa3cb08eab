// What a second run with the same cache has to compute again.
#include "analysis/analysis.h"
#include "tests/support/program.h"
#include "tests/support/samples.h"

#include <string.h>

static const char source[] = "__device__ int twice(int x) { return x * 2; }\n"
                             "__global__ void calls(float *out) { out[twice(threadIdx.x)] = 1; }\n"
                             "void run_calls(float *a) { calls<<<1, 64>>>(a); }\n" STRIDED RACY;

static const Report *analyse(Arena *arena, AnalysisCache *cache, const char *text) {
  const Report *report = analysis_run(arena, source_create(arena, "/k.cu", text, (uint32_t)strlen(text)),
                                      &(AnalysisOptions){.cache = cache});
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
