// More values need a number than the search has attempts, so its last gives one to all the rest.
template <int N0, int N1, int N2, int N3, int N4, int N5, int N6, int N7, int N8, int N9, int N10, int N11, int N12, int N13, int N14, int N15, int N16, int N17, int N18, int N19, int N20, int N21, int N22, int N23, int N24, int N25, int N26, int N27, int N28, int N29, int N30, int N31, int N32, int N33, int N34, int N35>
__global__ void copied(float *out) { // kernel: complete=true assumes~"N35 is 4"
  struct { float items[N0 + N1 + N2 + N3 + N4 + N5 + N6 + N7 + N8 + N9 + N10 + N11 + N12 + N13 + N14 + N15 + N16 + N17 + N18 + N19 + N20 + N21 + N22 + N23 + N24 + N25 + N26 + N27 + N28 + N29 + N30 + N31 + N32 + N33 + N34 + N35]; } first = {}, second = first;
  out[threadIdx.x] = second.items[0];
}
