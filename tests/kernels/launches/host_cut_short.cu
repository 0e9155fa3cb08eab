// The launch at the bottom of the recursion is never reached, so the one that is in sight must not prove the kernel.
__global__ void number(int *out) { // kernel: race_free=unknown; note: not-analysed
  out[0] = threadIdx.x;
}

void descend(int *out, int depth) {
  if (depth == 0)
    number<<<1, 32>>>(out);
  else
    descend(out, depth - 1);
}

void run(int *out) {
  number<<<1, 1>>>(out);
  descend(out, 5);
}
