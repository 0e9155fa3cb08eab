// flags: --rule uncoalesced=off
template <int STEP, class T> __global__ void deduced(T *out) { // kernel: instance="deduced<2, double>" block=64,1,1
  out[threadIdx.x * STEP] = 0;                                 // store out: stride=16
}

template <int N> __global__ void dispatched(char *out) { // kernel: count=2; some kernel: block=32,1,1; some kernel: block=64,1,1
  out[threadIdx.x] = N;
}

struct Matrix { float *data; int pitch; };
__global__ void by_value(Matrix m) { // kernel: block=32,1,1
  m.data[threadIdx.x * m.pitch] = 0; // store m.data: stride=40
}

template <class T> __global__ void untyped(T *out) { // kernel: instance="untyped<float>" block=48,1,1
  out[threadIdx.x] = 0;
}

template <class T> __global__ void library(T *out) { // kernel: instance="library<short>" block=80,1,1
  out[threadIdx.x] = 0;
}
template <class T> void run_library(T *out) { library<<<1, 80>>>(out); }
template void run_library<short>(short *);

template <class T> __global__ void switched(T *out) { // kernel: block=112,1,1 assumes~"T is float"
  out[threadIdx.x] = 0;
}

template <int STEP> __global__ void handed_out(char *out) { // kernel: instance="handed_out<3>" block=16,1,1
  out[threadIdx.x * STEP] = 0;
}
template <int STEP> void run_handed_out(char *out) { handed_out<STEP><<<1, 16>>>(out); }
typedef void (*Runner)(char *);
Runner choose_runner() { return run_handed_out<3>; }

template <class T> struct Filler {
  static __global__ void member(T *out) { // kernel: block=24,1,1
    out[threadIdx.x] = 0;                 // store out: size=8
  }
  void run(T *out);
};
template <class T> void Filler<T>::run(T *out) { member<<<1, 24>>>(out); }
template struct Filler<double>;

template <int N> void dispatch(char *out) { dispatched<N><<<1, N>>>(out); }

void run(double *numbers, char *bytes, float *data, int size, Tensor tensor) {
  deduced<2><<<1, 64>>>(numbers);
  switch (size) {
  case 32: dispatch<32>(bytes); break;
  case 64: dispatch<64>(bytes); break;
  }
  by_value<<<1, 32>>>(Matrix{data, 10});
  const int threads = 112;
  SWITCH_ON_TYPE(tensor, [&] { switched<scalar><<<1, threads>>>(tensor.data<scalar>()); });
  untyped<<<1, 48>>>(tensor.pointer());
}
