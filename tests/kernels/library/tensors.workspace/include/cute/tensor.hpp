// A small library with the names of CuTe's types.
namespace cute {
template <int N> struct C {
  static constexpr int value = N;
};
template <class... Ts> struct tuple {};
template <class Shape, class Stride> struct Layout;
template <class M, class N, class Down, class Across> struct Layout<tuple<M, N>, tuple<Down, Across>> {
  __device__ int operator()(int row, int column) const { return row * Down::value + column * Across::value; }
};
template <class Pointer> struct smem_ptr {
  Pointer raw;
};
template <class Pointer> struct gmem_ptr {
  Pointer raw;
};
template <class Iterator> struct ViewEngine {
  Iterator first;
};
template <class Engine, class Map> struct Tensor {
  Engine engine;
  __device__ auto &operator()(int row, int column) const { return engine.first.raw[Map{}(row, column)]; }
};
template <class Iterator, class Map> __device__ Tensor<ViewEngine<Iterator>, Map> make_tensor(Iterator first, Map) {
  return {{first}};
}
template <class From, class To> __device__ void move_one(const From &from, To &to) { to = from; }
template <class From, class To> __device__ void copy(const From &from, const To &to) {
  for (int column = 0; column < 32; column++) move_one(from(threadIdx.x, column), to(threadIdx.x, column));
}
} // namespace cute
