// flags: --block 64 --grid 1
// Calls that no other fixture makes. Each must leave its kernel complete.
namespace cg = cooperative_groups;

__global__ void conversions(float *out, __nv_fp8x4_e4m3 packed, __nv_fp8_e5m2 small, half2 pair) { // kernel: complete=true
  int exponent;
  float sum = frexpf(1.5f, &exponent) + float4(packed).x + float(small) + __low2float(pair) + pow(2.0f, 3) + fma(1.0, 2, 3);
  sum += half(__nv_cvt_fp8_to_halfraw(__nv_cvt_float_to_fp8(sum, __NV_SATFINITE, __NV_E4M3), __NV_E4M3));
  sum += __hlt(pair.x, pair.y) + (pair.x < pair.y) + __half2float(max(pair.x, -pair.y)) + __dp4a(1, 2, 3);
  sum += dot(make_float3(1), normalize(make_float3(make_float4(2)))) + clamp(sum, 0.0f, 1.0f) + cuCabsf(make_cuComplex(1, 2));
  out[threadIdx.x] = sum + exponent; // store out: stride=4
}

__global__ void warps(int *out) { // kernel: complete=true
  int all_agree;
  auto active = cg::coalesced_threads();
  auto tile = cg::tiled_partition<8>(cg::tiled_partition<32>(cg::this_thread_block()));
  int sum = __match_all_sync(~0U, 1, &all_agree) + __reduce_add_sync(~0U, 1) + __any_sync(~0U, 1) + __syncthreads_count(1);
  sum += active.shfl(sum, 0) + cg::labeled_partition(active, sum).size() + tile.ballot(1) + cg::inclusive_scan(tile, 1);
  out[tile.meta_group_rank() * 8 + tile.thread_rank() + threadIdx.x / 32 * 32] = sum; // store out: unique=yes cost=4/4
}

__global__ void pipelines(float4 *out, const float4 *in) { // kernel: complete=true race_free=yes
  __shared__ float4 first[64], second[64], third[64];
  __shared__ cuda::barrier<cuda::thread_scope_block> ready;
  auto block = cg::this_thread_block();
  if (threadIdx.x == 0) init(&ready, block.size());
  block.sync();
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(first + threadIdx.x, in + threadIdx.x, cuda::aligned_size_t<16>(16), pipe); // load in: cost=16/16
  pipe.producer_commit();
  cuda::pipeline_consumer_wait_prior<0>(pipe);
  __pipeline_memcpy_async(second + threadIdx.x, in + threadIdx.x, 16); // store second: size=16 stride=16
  __pipeline_wait_prior(0);
  cuda::memcpy_async(block, third, in, sizeof(third), ready);
  ready.arrive_and_wait();
  out[threadIdx.x] = first[0] + second[1] + third[2];
}

__global__ void sorts(int *out) { // kernel: complete=true race_free=yes
  using Sort = cub::BlockRadixSort<int, 64, 2>;
  __shared__ Sort::TempStorage sorting;
  __shared__ cub::WarpScan<int>::TempStorage scanning[2];
  int keys[2] = {1, 2};
  Sort(sorting).Sort(keys);
  cub::WarpScan<int>(scanning[threadIdx.x / 32]).InclusiveSum(keys[0], keys[1]);
  out[threadIdx.x] = keys[1];
}

texture<uchar4, 2, cudaReadModeNormalizedFloat> colours;

__global__ void surfaces(cudaSurfaceObject_t image) { // kernel: complete=true race_free=yes
  float4 colour = tex2D(colours, 0.5f, 0.5f);
  surf2Dwrite(colour.x + surf2Dread<float>(image, 4 * threadIdx.x, 1), image, 4 * threadIdx.x, 0); // store image: size=4
}

__global__ void exchanges(cuda::atomic<int, cuda::thread_scope_device> *count) { // kernel: complete=true race_free=yes
  int expected = count->load(cuda::memory_order_relaxed); // atomic count: size=4
  count->compare_exchange_strong(expected, 1, cuda::memory_order_relaxed);
}

__global__ void torch_helpers(float *sums, c10::Float8_e4m3fn *out, const float *in) { // kernel: complete=true race_free=yes
  using Four = at::native::memory::aligned_vector<float, 4>;
  Four four = ((const Four *)in)[threadIdx.x]; // load: size=16
  at::native::fastAtomicAdd(sums, at::cuda::ATenCeilDiv(7, 4), 8, four.val[0], true); // atomic: stride=0
  gpuAtomicMax(sums, at::_isnan(four.val[1]));
  out[threadIdx.x] = cuda::maximum<>{}(four.val[2], __builtin_expf(four.val[3])); // store: stride=1
}

__global__ void cub_and_thrust(float *out, const float *in, std::byte *marks) { // kernel: complete=true race_free=yes
  thrust::default_random_engine engine(UINT8_C(7));
  engine.discard(threadIdx.x);
  float value = cub::ThreadLoad<cub::LOAD_LDG>(in + threadIdx.x); // load: stride=4
  value = cub::ShuffleIndex<32>(value, 0, ~0U) + thrust::uniform_real_distribution<float>(0, 1)(engine);
  cub::ThreadStore<cub::STORE_CG>(out + threadIdx.x, value); // store: stride=4
  marks[cuda::round_up(5, 32) + (u_int32_t)threadIdx.x] = std::byte{1}; // store: stride=1 alignment=1
}
