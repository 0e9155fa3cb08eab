// flags: --block 32 --grid 1 --rule uncoalesced=off --rule bank-conflict=off
// Each line shows a value as the stride of a load of bytes.
#define SHOW(value) out[threadIdx.x] = in[threadIdx.x * (value)]

typedef int T;
struct Pair {
  int a, b;
  __device__ Pair(int x, int y) : a(x), b(y) {}
};
template <int N> struct Number { static constexpr int value = N; };
constexpr int twice(int x) { return 2 * x; }

__global__ void casts(char *out, const char *in) { // kernel: complete=true
  int three = 3, five = 5, *p = &five, table[2] = {7, 9};
  SHOW((T)*p);             // load in: stride=5
  SHOW(30 / (T)*p * 2);    // load in: stride=12
  SHOW(8 + (T)-1);         // load in: stride=7
  SHOW(2 * (T)(three) + 1); // load in: stride=7
  SHOW((T)(table)[1]);     // load in: stride=9
  SHOW(*(T *)&three);      // load in: stride=3
  SHOW((three)*five);      // load in: stride=15
  SHOW(2 * (five)-three);  // load in: stride=7
  SHOW(1 + (five)&three);  // load in: stride=2
  SHOW((table[0]) * three); // load in: stride=21
  SHOW((twice)(three));    // load in: stride=6
  SHOW(sizeof(T) * three); // load in: stride=12
  SHOW(sizeof(five) - 1);  // load in: stride=3
}

__global__ void comparisons(char *out, const char *in) { // kernel: complete=true
  int x = 1, y = 2, w = 4, h = 4;
  SHOW(1 + (y >= 0 && y < h && x >= 0 && x < w)); // load in: stride=2
  SHOW(2 + (x < w >> 1));                         // load in: stride=3
  SHOW(3 + (x < y && w > -1));                    // load in: stride=4
  enum { TWO = 2 };
  SHOW(4 + (y == (TWO) && w == 4));               // load in: stride=5
}

__global__ void declarations(char *out, const char *in) { // kernel: complete=true
  T rows[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  T (*row)[4] = rows;
  SHOW(row[1][2]); // load in: stride=7
  int n = 3, m = 6;
  Pair pair(n, m);
  Pair product(n * m, twice(n));
  SHOW(pair.b + product.a + product.b); // load in: stride=30
  n *in[threadIdx.x * 3];               // load in: stride=3
  constexpr int K = 4;
  SHOW(Number<K>::value + Number<twice(K)>::value); // load in: stride=12
}

// One name is a type in one scope and a value in the next.
__global__ void shadowing(char *out, const char *in) { // kernel: complete=true
  int five = 5, *p = &five;
  {
    typedef int Size;
    SHOW((Size)*p); // load in: stride=5
  }
  {
    int Size = 9;
    SHOW(2 * (Size)-five); // load in: stride=13
  }
}
