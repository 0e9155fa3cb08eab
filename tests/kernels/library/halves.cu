// flags: --block 64 --grid 4
__global__ void scale(half2 *out, const __half *in, __nv_bfloat16 *wide, float factor) { // kernel: complete=true
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = __half2float(in[i]) * factor;                          // load in: size=2 stride=2 cost=2/2
  out[i] = __hmul2(__floats2half2_rn(x, expf(x)), make_half2(1, 2)); // store out: size=4 stride=4 cost=4/4
  wide[i] += __float2bfloat16(x);                                  // load wide: size=2; store wide: size=2
}

__global__ void hints(float4 *out, const float4 *in, float *angles) { // kernel: complete=true
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 value = __ldcs(in + i);   // load in: size=16 stride=16
  float cosine;
  sincosf(value.x, &angles[i], &cosine); // store angles: size=4 stride=4
  __stcs(out + i, value * cosine);       // store out: size=16 stride=16
}

__global__ void fetch(float *out, cudaTextureObject_t image, curandState *states) { // kernel: complete=true
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float texel = tex2D<float4>(image, i, 0).x; // access: count=0
  out[i] = texel * curand_uniform(&states[i]); // load states: size=48 cost=null; store states: size=48
}

__global__ void rotate(thrust::complex<float> *data) { // kernel: complete=true
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  data[i] *= thrust::conj(data[i]) + 1.0f; // store data: size=8 stride=8
}
