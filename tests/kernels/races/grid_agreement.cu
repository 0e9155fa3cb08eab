// After a barrier for the grid, all blocks read one value at one address.
#include <cooperative_groups.h>

__global__ void until_small(float *residual) { // kernel: race_free=yes
  auto grid = cooperative_groups::this_grid();
  while (*residual > 1) {
    grid.sync();
    if (grid.thread_rank() == 0) *residual /= 2;
    grid.sync();
  }
}

__global__ void halves_too_early(float *residual) { // kernel: race_free=no
  auto grid = cooperative_groups::this_grid();
  float seen = *residual;
  if (grid.thread_rank() == 0) *residual = seen / 2; // error: race
  if (seen > 1) grid.sync();
}

__global__ void each_blocks_own(float *residuals) { // kernel: race_free=unknown
  auto grid = cooperative_groups::this_grid();
  while (residuals[blockIdx.x] > 1) {
    grid.sync();
    if (threadIdx.x == 0) residuals[blockIdx.x] /= 2;
    grid.sync();
  }
}

void run(float *residuals) {
  void *arguments[] = {&residuals};
  cudaLaunchCooperativeKernel((void *)until_small, 4, 64, arguments);
  cudaLaunchCooperativeKernel((void *)halves_too_early, 4, 64, arguments);
  cudaLaunchCooperativeKernel((void *)each_blocks_own, 4, 64, arguments);
}
