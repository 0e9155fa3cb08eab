// Templates that nothing launches.
// flags: --block 32 --grid 1 --rule uncoalesced=off
template <class T, int STEP> __global__ void scaled(T *out) { // kernel: instance="scaled<float, STEP>" complete=true
  out[threadIdx.x * STEP] = 0;                                // store out: stride=4*STEP
}

template <class T> __global__ void masked(T *out) { // kernel: instance="masked<int>" complete=true
  out[threadIdx.x] &= 1;
}

template <class T = double, int STEP = 2> __global__ void defaulted(T *out) { // kernel: instance="defaulted<double, 2>"
  out[threadIdx.x * STEP] = 0;                                                // store out: stride=16
}

template <class T> __global__ void instantiated(T *out) { // kernel: instance="instantiated<short>"
  out[threadIdx.x] = 0;
}
template __global__ void instantiated(short *);

template <int N> struct Pack { float items[N]; };
template <int N> __global__ void needs_number(Pack<N> *out) { // kernel: complete=true assumes~"N is 4"
  static_assert(N <= 4, "a pack is one vector");
  out[threadIdx.x].items[0] = 0; // store out: stride=16
}
