// The whole analysis of any bytes, proofs included. The text tells its language.
#include "analysis/analysis.h"
#include "tests/fuzz/targets/input.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void check_span(Span span) {
  if (span.file && (span.file->built_in || span.begin > span.end || span.end > span.file->size)) abort();
}

static void check_kernel(const KernelReport *kernel) {
  if (!kernel->complete && kernel->race_free == VERDICT_YES) abort();
  check_span(kernel->span);
  VEC_EACH (access, kernel->accesses) check_span(access->span);
  VEC_EACH (finding, kernel->findings) check_span(finding->span);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Arena *arena = arena_create();
  AnalysisOptions options = {0};
  const SourceFile *file = input_file(arena, bytes, size, &options.language);
  const Report *report = analysis_run(arena, file, &options);
  VEC_EACH (kernel, report->kernels) check_kernel(kernel);
  VEC_EACH (finding, report->findings) check_span(finding->span);
  arena_destroy(arena);
  return 0;
}
