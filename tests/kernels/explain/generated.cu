// Kernels in the shape that nvFuser generates: hoisted indices and predicates, and a body that appears twice.
// flags: --block 128

__global__ void nvfuser_unswitched_tile(Tensor<float, 1, 1> T0, Tensor<float, 1, 1> T1) { // kernel: complete=true race_free=yes
  NVFUSER_DEFINE_MAGIC_ZERO;
  nvfuser_index_t i0;
  i0 = ((nvfuser_index_t)threadIdx.x) + (512LL * ((nvfuser_index_t)blockIdx.x));
  if (((i0 + 384LL) < T0.logical_size[0LL])) {
#pragma unroll
    for (nvfuser_index_t i1 = 0LL; i1 < 4LL; ++i1) {
      T1[(i0 + (128LL * (i1 + nvfuser_zero)))] = T0[(i0 + (128LL * (i1 + nvfuser_zero)))];
      // load: index.formula="128*i1 + i0" index.steps.2.amount=128 index.guards.0.condition="i0 + 384 < T0.logical_size[0]"
      // load: index.guards.0.need=tail-if-grid-fits cost=4/4
    }
  } else {
#pragma unroll
    for (nvfuser_index_t i1 = 0LL; i1 < 4LL; ++i1) {
      nvfuser_index_t i2;
      i2 = i0 + (128LL * (i1 + nvfuser_zero));
      if ((i2 < T0.logical_size[0LL])) {
        T1[i2] = T0[i2]; // load: index.high="T0.logical_size[0] - 1" index.guards.0.need=tail-only-if-grid-fits
      }
    }
  }
}

__global__ void nvfuser_vectorised_predicate(Tensor<float, 2, 2> T0, Tensor<float, 2, 2> T1) { // kernel: complete=true
  nvfuser_index_t i0;
  i0 = (4LL * ((nvfuser_index_t)threadIdx.x)) + (512LL * ((nvfuser_index_t)blockIdx.x));
  bool b1;
  b1 = (3LL + i0) < (T0.logical_size[0LL] * T0.logical_size[1LL]);
  Array<float, 4LL, 4> T2;
  T2.set(float(0));
  if (b1) {
    loadGlobalToLocal<float, 4, false, CacheOp::Streaming>(&T2[0], &T0[i0]);
    // load: size=16 index.formula=i0 index.modulus=4 index.residue=0 index.steps.0.amount=4
    // load: index.high="T0.logical_size[0]*T0.logical_size[1] - 4" index.guards.0.need=tail-if-grid-fits
  }
  if (b1) {
    loadLocalToGlobal<float, 4, false>(&T1[i0], &T2[0]); // store: unique=yes cost=16/16
  }
}

__global__ void nvfuser_circular_buffer(Tensor<float, 2, 2> T0, Tensor<float, 1, 1> T2) { // kernel: complete=true race_free=yes
  alignas(16) extern __shared__ char array[];
  const unsigned smem_offset = 0;
  float *T1 = reinterpret_cast<float *>(array + smem_offset + 0LL);
  nvfuser_index_t i0;
  i0 = ((nvfuser_index_t)threadIdx.x);
#pragma unroll 3
  for (nvfuser_index_t i1 = 0LL; i1 < 3LL; ++i1) {
    if ((i1 < T0.logical_size[0LL])) {
      T1[(i0 + (128LL * i1))] = T0[(i0 + (128LL * i1))];
    }
  }
  float f2 = 0;
#pragma unroll 3
  for (nvfuser_index_t i3 = 0LL; i3 < T0.logical_size[0LL]; ++i3) {
    nvfuser_index_t i4;
    i4 = 3LL + i3;
    __syncthreads();
    if ((i4 < T0.logical_size[0LL])) {
      T1[(i0 + (128LL * (i4 % 4LL)))] = T0[(i0 + (128LL * i4))];
      // store: index.idioms~"stage 3, 0, 1, 2, … of a circular buffer of 4, 512 B apart" index.idioms~"stores run 3 trips ahead"
    }
    f2 += T1[((127LL - i0) + (128LL * (i3 % 4LL)))]; // load: index.idioms~"stage 0, 1, 2, 3, …" index.high=511
  }
  T2[i0] = f2;
}
