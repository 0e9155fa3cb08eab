// Each case is a test of the list's index, ever deeper among the tests that rule out the cases before it.
template <int N> __global__ void numbered(int *out) { // kernel: count=13 launch=source
  out[threadIdx.x] = N;
}

#define CASE(N)                                                                                                        \
  case N: numbered<N><<<1, 32>>>(out); break;

void run_one(int number, int *out) {
  switch (number) {
    CASE(0) CASE(1) CASE(2) CASE(3) CASE(4) CASE(5) CASE(6) CASE(7) CASE(8) CASE(9) CASE(10) CASE(11) CASE(12)
  }
}

void run_all(int *out) {
  for (int number : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}) run_one(number, out);
}
