// A size on a short axis of the grid is told of once for all files.
__global__ void clear(float *rows) { rows[blockIdx.y * 32 + threadIdx.x] = 0; }
void clear_rows(float *rows, int count) { clear<<<dim3(1, count), 32>>>(rows); } // warning: bad-launch same_cause.0.file=b.cu
