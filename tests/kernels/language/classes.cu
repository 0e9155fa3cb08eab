// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

namespace geometry {
struct Point {
  int x = 1, y = 2;
  Point() = default;
  __device__ explicit Point(int both) : Point(both, both) {}
  __device__ Point(int x, int y);
  __device__ Point &operator+=(const Point &other) { x += other.x; y += other.y; return *this; }
  __device__ int area() const;
  __device__ int kind() { return 1; }
  __device__ int kind() const { return 2; }
  friend __device__ Point operator*(Point p, int k) { return {p.x * k, p.y * k}; }
  static constexpr int dimensions = 2;
};
__device__ Point::Point(int x, int y) : x(x), y(y) {}
__device__ Point operator+(Point a, const Point &b) { return a += b; }
__device__ int width(const Point &p) { return p.x; }
__device__ int depth();
namespace detail { constexpr int scale = 5; }
} // namespace geometry
__device__ int geometry::Point::area() const { return x * y; }
__device__ int geometry::depth() { return 8; }
namespace inner = geometry::detail;

struct Box : geometry::Point {
  int z;
  __device__ Box(int z) : geometry::Point(2, 3), z(z) {}
  __device__ int volume() const { return area() * z; }
  __device__ operator int() const { return z; }
};

__device__ int choose(int) { return 1; }
__device__ int choose(unsigned) { return 2; }
__device__ int choose(float) { return 3; }
__device__ int choose(const char *) { return 4; }
__device__ int later(int a, int b = 6);
__device__ void exchange(int &a, int &b) { int t = a; a = b; b = t; }
// The user's own function wins over the built-in one.
__device__ int min(int, int) { return 42; }

__global__ void objects(char *out, const char *in) { // kernel: complete=true
  geometry::Point plain, both(3);
  const geometry::Point fixed{4, 5};
  SHOW(plain.x + plain.y + both.area());  // load in: stride=12
  SHOW(width(plain + fixed * 2));         // load in: stride=9
  SHOW(plain.kind() + 10 * fixed.kind()); // load in: stride=21
  Box box = 4;
  SHOW(box.volume() + box);                        // load in: stride=28
  SHOW(box.dimensions * inner::scale + geometry::depth()); // load in: stride=18
  auto [x, y] = fixed;
  SHOW(x * y); // load in: stride=20
  using namespace geometry;
  SHOW(Point::dimensions); // load in: stride=2
}

__global__ void overloads(char *out, const char *in) { // kernel: complete=true
  SHOW(choose('c') + 10 * choose(1u)); // load in: stride=21
  SHOW(choose(1.f) + 10 * choose(in)); // load in: stride=43
  SHOW(later(1));                      // load in: stride=7
  SHOW(min(1, 2));                     // load in: stride=42
  int a = 1, b = 2;
  exchange(a, b);
  (a > b ? a : b) = 9;
  SHOW(a * 10 + b); // load in: stride=91
}
__device__ int later(int a, int b) { return a + b; }

template <class T> struct Shared {
  __device__ operator T *() { extern __shared__ int bytes[]; return (T *)bytes; }
};
struct View {
  float *data;
  int pitch;
  __device__ float &operator()(int row, int column) const { return data[row * pitch + column]; }
};

__global__ void wrappers(View view) { // kernel: complete=true
  double *tile = Shared<double>();
  tile[threadIdx.x] = 0;     // store: space=shared size=8 stride=8
  view(0, threadIdx.x) = 1; // store view.data: space=global stride=4
}

// An element of a tensor, as several libraries write it.
template <class T, int STEP> struct Element;
template <class T, int STEP = 1> struct Element {
  T *data;
  __device__ Element operator=(T value) { data[0] = value; return *this; }
  __device__ operator T &() { return *data; }
  __device__ T *operator&() { return data; }
};
struct Row {
  using Element = Element<float>;
  float *data;
  __device__ Element operator[](int i) { return {data + i}; }
};

__global__ void proxies(Row row) { // kernel: complete=true
  row[threadIdx.x] = 1.f;          // store row.data: stride=4
  row[threadIdx.x] += 2;           // load row.data: stride=4; store row.data: stride=4
}

// The namespace's own operator hides the built-in one, which the argument's type still finds.
namespace hiding {
__device__ float2 operator*(float2 a, float2 b) { return {a.x * b.x, a.y * b.y}; }
__global__ void halves(half2 *values) { // kernel: complete=true
  values[threadIdx.x] = values[threadIdx.x] * values[threadIdx.x];
}
} // namespace hiding
