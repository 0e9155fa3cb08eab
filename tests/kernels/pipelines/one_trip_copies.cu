// A loop that callers keep to one trip: a copy that meets only itself is no error.
#include <cuda_pipeline.h>

__global__ void __launch_bounds__(32) last_row(const float *in, float *out, int rows) { // kernel: complete=true
  __shared__ float row[32];
  for (int i = 0; i < rows; i++) __pipeline_memcpy_async(&row[threadIdx.x], &in[i * 32 + threadIdx.x], 4); // note: needs-assumption message~"such values of rows"
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[blockIdx.x * 32 + threadIdx.x] = row[threadIdx.x];
}
