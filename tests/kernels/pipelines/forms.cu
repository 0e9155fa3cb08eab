// flags: --target sm_100a
namespace cg = cooperative_groups;
__device__ unsigned shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

// The cluster comes from the launch, and each block writes its neighbour's array.
__global__ void rotate(float *out) { // kernel: complete=true race_free=yes
  __shared__ float inbox[64];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x] = blockIdx.x;
  cluster.sync();
  out[blockIdx.x * 64 + threadIdx.x] = inbox[63 - threadIdx.x];
}

__global__ void rotate_too_soon(float *out) { // kernel: race_free=no
  __shared__ float inbox[64];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % 2)[threadIdx.x] = blockIdx.x; // expect: race
  __syncthreads();
  out[blockIdx.x * 64 + threadIdx.x] = inbox[63 - threadIdx.x]; // expect: race
  cluster.sync();
}

__global__ void unlaunched(float *out) { // kernel: complete=true race_free=conditional assumes~"a cluster is 2×1×1"
  __shared__ float inbox[1024];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x] = 1;
  cluster.sync();
  out[blockIdx.x * blockDim.x + threadIdx.x] = inbox[threadIdx.x];
}

// Any size of cluster has this race.
__global__ void __launch_bounds__(64) unlaunched_too_soon(float *out) { // kernel: race_free=no
  __shared__ float inbox[64];
  cg::cluster_group cluster = cg::this_cluster();
  cluster.sync();
  cluster.map_shared_rank(inbox, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x] = blockIdx.x; // expect: race
  out[blockIdx.x * 64 + threadIdx.x] = inbox[63 - threadIdx.x]; // expect: race
  cluster.sync();
}

// Right for clusters of 8, which no guess tries.
__global__ void unlaunched_for_eight(float *out) { // kernel: race_free=unknown
  if (threadIdx.x == 0) out[blockIdx.x / 8 * 8 + cg::this_cluster().block_rank()] = blockIdx.x;
}

void launch(float *out) {
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim.x = 2, attribute.val.clusterDim.y = 1, attribute.val.clusterDim.z = 1;
  cudaLaunchConfig_t config = {dim3(8), dim3(64), 0, 0, &attribute, 1};
  cudaLaunchKernelEx(&config, rotate, out);
  cudaLaunchKernelEx(&config, rotate_too_soon, out);
}

// A look at the next stage, before the current one is released, is no wait.
__global__ void peeks(float *out) { // kernel: complete=true race_free=unknown unknown~"successful test"
  __shared__ float value;
  __shared__ unsigned long ready;
  if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&ready, 64);
  __syncthreads();
  bool is_ready = cuda::ptx::mbarrier_try_wait_parity(&ready, 0);
  if (threadIdx.x == 0) value = 1;
  cuda::ptx::mbarrier_arrive(&ready);
  while (!is_ready) is_ready = cuda::ptx::mbarrier_try_wait_parity(&ready, 0);
  out[threadIdx.x] = value;
}

__global__ void blackwell(float *out) { // kernel: complete=true race_free=unknown
  __shared__ alignas(1024) char a[8192], b[8192];
  __shared__ unsigned columns;
  __shared__ unsigned long done;
  if (threadIdx.x == 0) cuda::ptx::mbarrier_init(&done, 1);
  if (threadIdx.x < 32) asm("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(shared_address(&columns)));
  __syncthreads();
  if (threadIdx.x == 0) {
    asm("tcgen05.mma.cta_group::1.kind::f16 [%0], %1, %2, 0, 0;" ::"r"(columns), "l"(shared_address(a) / 16UL), "l"(shared_address(b) / 16UL));
    asm("tcgen05.commit.cta_group::1.mbarrier::arrive::one.b64 [%0];" ::"r"(shared_address(&done)));
  }
  while (!cuda::ptx::mbarrier_try_wait_parity(&done, 0)) {}
  asm("tcgen05.ld.sync.aligned.32x32b.x1.b32 {%0}, [%1]; tcgen05.wait::ld.sync.aligned;" : "=f"(out[threadIdx.x]) : "r"(columns));
}

__global__ void stores_twice(float *out, int trips) { // kernel: complete=true race_free=unknown
  __shared__ alignas(16) float tile[64];
  for (int t = 0; t < trips && threadIdx.x == 0; t++)
    cuda::ptx::cp_async_bulk(cuda::ptx::space_global, cuda::ptx::space_shared, out, tile, sizeof(tile));
}

__global__ void unfenced_lock(int *lock, float *total) { // kernel: race_free=no
  if (threadIdx.x) return;
  while (atomicCAS(lock, 0, 1)) {}
  *total += blockIdx.x; // expect: race
  __threadfence_block();
  atomicExch(lock, 0);
}

__global__ void fenced_lock(int *lock, float *total) { // kernel: race_free=conditional
  if (threadIdx.x) return;
  while (atomicCAS(lock, 0, 1)) {}
  __threadfence();
  *total += blockIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void fill(float *data) { data[threadIdx.x] = 1; }
__global__ void prefetches(const float *data, float *out) { // kernel: race_free=conditional assumes~"the launch before"
  float early = data[threadIdx.x];
  cudaGridDependencySynchronize();
  out[threadIdx.x] = early;
}

void run(float *out, float *data, int *lock, int trips) {
  peeks<<<1, 64>>>(out);
  blackwell<<<1, 128>>>(out);
  stores_twice<<<1, 32>>>(out, trips);
  unfenced_lock<<<4, 32>>>(lock, out);
  fenced_lock<<<4, 32>>>(lock, out);
  cudaLaunchAttribute attribute;
  attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  attribute.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {dim3(1), dim3(64), 0, 0, &attribute, 1};
  fill<<<1, 64>>>(data);
  cudaDeviceSynchronize();
  cudaLaunchKernelEx(&config, prefetches, data, out);
}

// Every row's first thread gives the barrier the same count.
__global__ void initialised_often(float *out) { // kernel: race_free=yes
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  if (threadIdx.x == 0) init(&ready, 64);
  __syncthreads();
  ready.arrive_and_wait();
}

// Nothing waits for the load unless `count` is large, as every caller makes it.
__global__ void implicit_contract(const float *in, int tiles, int first, int count) { // kernel: race_free=unknown
  __shared__ alignas(16) float tile[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> full;
  init(&full, 1);
  for (int t = 0, parity = 0; t < tiles; t++) {
    cuda::device::barrier_arrive_tx(full, 1, sizeof(tile));
    cuda::device::memcpy_async_tx(tile, in, sizeof(tile), full);
    if (count - t > 4096 * first + tiles) full.wait_parity(parity), parity ^= 1;
  }
}

void run_more(float *data, int tiles, int first, int count) {
  initialised_often<<<1, dim3(32, 2)>>>(data);
  implicit_contract<<<1, 1>>>(data, tiles, first, count);
}

__global__ void partly_understood(const float *in) { // kernel: complete=false race_free=unknown
  __shared__ float tile[256];
  __pipeline_memcpy_async(tile + threadIdx.x, in, 4);
  asm("call elsewhere;"); // note: not-analysed
}

// Right for a cluster of one block, whose barrier no other can reach early.
__global__ void __launch_bounds__(32) unlaunched_for_one(float *out) { // kernel: race_free=unknown
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(cg::this_cluster().map_shared_rank(&total, 0), 1);
}

__global__ void __launch_bounds__(32) allocates(unsigned *out) { // kernel: complete=true
  __shared__ unsigned address;
  asm("tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [%0], 32;" ::"r"(shared_address(&address)));
  out[blockIdx.x * 32 + threadIdx.x] = address;
}
