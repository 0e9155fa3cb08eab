// Advice is judged on the whole kernel.
// flags: --block 32,32 --grid 4,4
__global__ void transpose(float *out, const float *in) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  out[x * 128 + y] = in[y * 128 + x]; // warning: uncoalesced message~"stage it through a shared tile, since swapping the axes would only move the waste to `in`"
}

__global__ void add(float *out, const float *a, const float *b) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  float sum = a[x * 128 + y]; // warning: uncoalesced related~"swapping the thread's x and y" same_cause.1.line=12 weight=0.875
  sum += b[x * 256 + y];      // expect: uncoalesced
  out[x * 512 + y] = sum;     // expect: uncoalesced
}
