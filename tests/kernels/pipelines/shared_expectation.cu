// Each consumer expects its share of a copy whose map is not in sight, and a third role waits only in another mode.
#include <cuda.h>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

__global__ void __launch_bounds__(96) early_refill(const CUtensorMap *map, float *out, int tiles, int parts) { // kernel: race_free=no
  __shared__ __align__(1024) float tile[32];
  __shared__ uint64_t full, empty, merged;
  const int role = threadIdx.x / 32, lane = threadIdx.x % 32;
  if (threadIdx.x == 0) {
    ptx::mbarrier_init(&full, 32), ptx::mbarrier_init(&empty, 32), ptx::mbarrier_init(&merged, 32);
    ptx::fence_proxy_async();
  }
  __syncthreads();
  if (role == 0) {
    for (int t = 0; t < tiles; ++t) {
      ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, &full, sizeof(float));
      while (!ptx::mbarrier_try_wait_parity(&full, t & 1)) {}
      ptx::mbarrier_arrive(&empty);
      out[t * 32 + lane] = tile[lane]; // expect: race
    }
  } else if (role == 1) {
    if (parts != -7) return;
    ptx::mbarrier_arrive(&merged);
    while (!ptx::mbarrier_try_wait_parity(&merged, 0)) {}
  } else if (role == 2 && lane == 0) {
    for (int t = 0; t < tiles; ++t) {
      if (t > 0) while (!ptx::mbarrier_try_wait_parity(&empty, (t - 1) & 1)) {}
      const int at[] = {t * 32};
      ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, tile, map, at, &full); // expect: race
    }
  }
}

void launch(const CUtensorMap *map, float *out, int tiles, int parts) { early_refill<<<1, 96>>>(map, out, tiles, parts); }
