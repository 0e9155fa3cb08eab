template <class T> struct Reader {
  const T *items;
  __device__ T read(int i) const { return items[i]; }
};

template <class R, int Step> __global__ void gather(float *out, R reader) { // kernel: complete=true block=64,1,1 count=1
  out[threadIdx.x] = reader.read(threadIdx.x * Step); // load reader.items: size=8
}

template <class R, int Step> void launch(float *out, R reader) { gather<R, Step><<<1, 64>>>(out, reader); }
template <class R, int Step> void by_padding(float *out, R reader) { launch<R, Step>(out, reader); }
template <class R, int Step> void by_columns(float *out, R reader) { by_padding<R, Step>(out, reader); }

// What a class template calls needs no guess of its own.
template <class R> struct ByStep {
  void operator()(float *out, R reader) { by_columns<R, 1>(out, reader); }
};

template <class R> void by_size(float *out, R reader) { ByStep<R>()(out, reader); }
template <class R> void by_algorithm(float *out, R reader) { by_size(out, reader); }
template <class R> void dispatch(float *out, R reader) { by_algorithm(out, reader); }
void run(float *out, const double *in) { dispatch(out, Reader<double>{in}); }
