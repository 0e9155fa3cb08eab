// The recursion is not followed to its bottom, so `descend` is also run on its own.
__global__ void number(int *out) { // some kernel: block=32,1,1 race_free=no
  out[0] = threadIdx.x;            // error: race
}

void descend(int *out, int depth) {
  if (depth == 0)
    number<<<1, 32>>>(out);
  else
    descend(out, depth - 1);
}

// No run sees the launch of a kernel that is handed down as a pointer, so the one in sight must not prove it.
__global__ void handed(int *out) { // kernel: race_free=unknown; note: not-analysed
  out[0] = threadIdx.x;
}

struct Job {
  void (*kernel)(int *);
};

void hand_down(const Job &job, int *out, int depth) {
  if (depth == 0)
    job.kernel<<<1, 32>>>(out);
  else
    hand_down(job, out, depth - 1);
}

// The code that is skipped cannot launch this one.
__global__ void beside(int *out) { // kernel: race_free=yes
  out[0] = threadIdx.x;
}

void run(int *out) {
  number<<<1, 1>>>(out);
  handed<<<1, 1>>>(out);
  beside<<<1, 1>>>(out);
  descend(out, 5);
  hand_down(Job{handed}, out, 5);
}
