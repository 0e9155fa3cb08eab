__global__ void fill(float *rows) { rows[blockIdx.z * 32 + threadIdx.x] = 1; }
void fill_rows(float *rows, int count) { fill<<<dim3(1, 1, count), 32>>>(rows); } // warning: bad-launch

__global__ void mark(float *rows) { rows[blockIdx.y * 32 + threadIdx.x] = 2; }
void callers_shape(const dim3 &grid, float *rows) { mark<<<grid, 32>>>(rows); }

__global__ void trim(float *rows) { rows[blockIdx.y * 32 + threadIdx.x] = 3; }
void inner_rows(float *rows, int count, int border) { trim<<<dim3(1, count - 2 * border), 32>>>(rows); }
