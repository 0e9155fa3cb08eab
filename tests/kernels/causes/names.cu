// What the source leaves without a name gets one that a reader can place.
template <class... T> __global__ void packed(float *out, T... in) {
  out[threadIdx.x] = (in[threadIdx.x] + ...); // some load: base=in...[0]; some load: base=in...[1]
}
void run(float *out, float *a, float *b) { packed<<<1, 32>>>(out, a, b); }
