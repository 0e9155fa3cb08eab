// A constant operand may be part of an instruction's name.
// flags: --block 32 --grid 1
template <int Bits> __device__ void store(void *to, int value) {
  asm volatile("st.global.b%2 [%0], %1;" ::"l"(to), "r"(value), "n"(Bits) : "memory"); // store out: size=4 stride=4
}

__global__ void by_constant(int *out) { store<32>(out + threadIdx.x, 1); } // kernel: complete=true race_free=yes

__global__ void by_text(int *data, const char *mode) { // kernel: complete=false
  asm volatile("st.global.%1 [%0], 0;" ::"l"(data), "C"(mode) : "memory"); // expect: not-analysed
}
