__global__ void column(float *out) { out[blockIdx.x * 256 + threadIdx.y] = 0; } // store: stride=4 cost=4/4

void launch(float *out) { column<<<8, dim3(1, 256, 1)>>>(out); }
