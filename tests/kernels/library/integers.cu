// flags: --block 2 --grid 1
// Each value shows as the stride of a load.
#define SHOW(value) sum += in[threadIdx.x * (value)]

__global__ void intrinsics(char *out, const char *in) { // kernel: complete=true
  char sum = 0;
  SHOW(min(3, 5U) + max(-1, 1));                         // load in: stride=4
  SHOW(abs(-7));                                         // load in: stride=7
  SHOW(__mul24(2, 3) + __umulhi(1U << 31, 8));           // load in: stride=10
  SHOW(__popc(0xF1) + __popcll(1ULL << 40));             // load in: stride=6
  SHOW(__clz(1 << 20));                                  // load in: stride=11
  SHOW(__ffs(0x18) + __ffs(0));                          // load in: stride=4
  SHOW(__brev(0x40000000));                              // load in: stride=2
  SHOW(__funnelshift_r(0, 3, 30));                       // load in: stride=12
  SHOW((int)ceilf(2.5f) + (int)sqrt(16.0));              // load in: stride=7
  SHOW(__float_as_uint(1.0f) >> 27);                     // load in: stride=7
  SHOW((make_int2(1, 2) * 3 + make_int2(4)).y);          // load in: stride=10
  SHOW(sizeof(float3) + alignof(float3));                // load in: stride=16
  SHOW(sizeof(double4) / 8 + alignof(double4));          // load in: stride=20
  SHOW(sizeof(half2) + alignof(__nv_bfloat162) + sizeof(__nv_fp8_e4m3)); // load in: stride=9
  out[threadIdx.x] = sum;
}

__global__ void standard_library(char *out, const char *in) { // kernel: complete=true
  char sum = 0;
  SHOW(std::min(3, 4) + cuda::std::clamp(9, 0, 2));                       // load in: stride=5
  SHOW(std::numeric_limits<short>::max() >> 12);                          // load in: stride=7
  SHOW(sizeof(std::conditional_t<std::is_same_v<int, int32_t>, long, char>)); // load in: stride=8
  SHOW(1 + std::is_floating_point<const float>::value + std::is_unsigned_v<int>); // load in: stride=2
  SHOW(sizeof(std::remove_pointer_t<std::decay_t<short *const &>>));      // load in: stride=2
  SHOW((std::integral_constant<int, 6>()));                               // load in: stride=6
  SHOW(std::make_index_sequence<5>::size());                              // load in: stride=5
  std::array<int, 2> pair = {3, 9};
  std::swap(pair[0], pair[1]);
  SHOW(std::make_pair(pair[0], 0).first); // load in: stride=9
  out[threadIdx.x] = sum;
}
