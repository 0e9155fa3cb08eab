namespace grid {
__device__ int place(int i);
}

struct Row {
  int first;
  __device__ int at(int i) const;
};

extern __device__ float table[128];
__device__ float next_entry();
__device__ int ambiguous(int i);
