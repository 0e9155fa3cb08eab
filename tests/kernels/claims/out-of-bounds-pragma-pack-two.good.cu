// Clears the tag of each six-byte record of a stream.
#include <cuda_runtime.h>

#pragma pack(push, 2)
struct Record {
  unsigned char tag;
  unsigned length;
};
#pragma pack(pop)

__global__ void clear_tags(Record* records) {
  records[blockIdx.x * blockDim.x + threadIdx.x].tag = 0; // note: uncoalesced
}

int main() {
  constexpr int kRecords = 1024, kRecordBytes = 6;
  Record* records;
  cudaMalloc(&records, kRecords * kRecordBytes);
  clear_tags<<<kRecords / 128, 128>>>(records);
  return cudaDeviceSynchronize() != cudaSuccess;
}
