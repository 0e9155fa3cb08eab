__global__ void declared(float *out, int step);
void run_wrapped(float *out, int threads);
