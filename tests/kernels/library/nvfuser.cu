// flags: --block 128
__global__ void nvfuser_pointwise_f0_c1_r0_g0(Tensor<float, 1, 1> T0, Tensor<float, 1, 1> T1) { // kernel: complete=true race_free=yes
  NVFUSER_DEFINE_MAGIC_ZERO;
  nvfuser_index_t i0;
  i0 = 4 * (nvfuser_index_t)threadIdx.x + 512 * (nvfuser_index_t)blockIdx.x;
  Array<float, 4, 4> T2;
  T2.set(float(0));
  if (i0 + 3 + nvfuser_zero < T0.logical_size[0]) {
    loadGlobalToLocal<float, 4, false, CacheOp::Streaming>(&T2[0], &T0[i0]); // load: size=16 stride=16 cost=16/16
    NVFUSER_UPDATE_MAGIC_ZERO;
    loadLocalToGlobal<float, 4, false>(&T1[i0], &T2[0]); // store: size=16 unique=yes
  }
}
