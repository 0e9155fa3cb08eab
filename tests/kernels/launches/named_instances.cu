// flags: --instantiate 'by_flag<half, 1>' --instantiate 'launch<64>'
template <class T, int Step> __global__ void by_flag(T *p) { // kernel: count=1 instance="by_flag<__half, 1>"
  p[blockIdx.x * blockDim.x + threadIdx.x * Step] = T();     // store p: stride=2
}

// lanewise: instantiate <float, 1>
// lanewise: instantiate by_comment<double, 1>
template <class T, int Step> __global__ void by_comment(T *p) { // kernel: count=2; some kernel: instance="by_comment<double, 1>"
  p[blockIdx.x * blockDim.x + threadIdx.x * Step] = T();        // some store p: stride=4; some store p: stride=8
}

// A launcher's instance brings its launch along.
template <int Threads> __global__ void launched(float *p) { // kernel: count=1 instance="launched<64>" block=64,1,1 race_free=yes
  p[blockIdx.x * Threads + threadIdx.x] = 0;
}
template <int Threads> void launch(float *p, int blocks) { launched<Threads><<<blocks, Threads>>>(p); }
