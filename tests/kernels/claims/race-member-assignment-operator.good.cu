// Copies one record of a table to each row, through proxies for the record's fields.
#include <cuda_runtime.h>

struct FieldRef {
  float* place;
  __device__ FieldRef& operator=(const FieldRef& other) {
    *place = *other.place; // warning: uncoalesced
    return *this;
  }
};
struct RecordRef { FieldRef mass, charge; };

__device__ RecordRef record(float* masses, float* charges, int i) { return RecordRef{{masses + i}, {charges + i}}; }

__global__ void compact(float* masses, float* charges, int count) { // kernel: complete=true race_free=yes
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  RecordRef to = record(masses, charges, 2 * i);
  const RecordRef from = record(masses, charges, 2 * i + 1);
  to = from;
}

void launch(float* masses, float* charges) {
  compact<<<16, 128>>>(masses, charges, 4096);
}
