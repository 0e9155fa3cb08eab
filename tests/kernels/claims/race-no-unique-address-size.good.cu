// Writes a tagged record and a check word for each sample into a packed word buffer.
#include <cuda_runtime.h>

struct Metres {};
struct Record {
  Metres unit;
  int value;
};
constexpr int kWords = sizeof(Record) / sizeof(int);

__global__ void pack(const int* in, int* words) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  words[i * kWords] = in[i];
  words[i * kWords + 1] = ~in[i];
}

void launch(const int* in, int* words) {
  pack<<<16, 128>>>(in, words);
}
