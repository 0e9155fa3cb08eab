// The host's checks of a caller's struct bind the arguments that it reads from it later.
struct Data { const float *scores; int n, mode; float *out; };
void log_failure();
void change(Data &data);

#define ROWS __shared__ int s[4]; if (threadIdx.x == 0 && n > 0) s[n - 1] = 0

__global__ void either(int n) { ROWS; } // store s: in_bounds=yes
void launch_either(const Data &data) {
  if ((data.scores == nullptr && data.n <= 4) || data.n < 4) either<<<1, 32>>>(data.n);
}

__global__ void one_side(int n) { ROWS; } // store s: in_bounds=unknown
void launch_one_side(const Data &data) {
  if (data.scores == nullptr || data.n < 4) one_side<<<1, 32>>>(data.n);
}

__global__ void past_a_failure(int n) { ROWS; } // store s: in_bounds=yes
void launch_past_a_failure(const Data &data) {
  bool is_small = data.n <= 4;
  if (data.mode != 1) {
    log_failure();
    return;
  }
  if (is_small) past_a_failure<<<1, 32>>>(data.n);
}

__global__ void maybe_changed(int n) { ROWS; } // store s: in_bounds=unknown
void launch_maybe_changed(Data &data) {
  bool is_small = data.n <= 4;
  if (data.mode != 1) change(data);
  if (is_small) maybe_changed<<<1, 32>>>(data.n);
}

__global__ void changed_in_a_loop(int n) { ROWS; } // store s: in_bounds=unknown
void launch_changed_in_a_loop(Data &data, int times) {
  bool is_small = data.n <= 4;
  for (int i = 0; i < times; i++) data.n++;
  if (is_small) changed_in_a_loop<<<1, 32>>>(data.n);
}

// A long function that fills the arguments is followed.
struct Params {
  int n, others[24];
  void fill(const Data &data) {
    others[0] = data.mode; others[1] = data.mode; others[2] = data.mode; others[3] = data.mode;
    others[4] = data.mode; others[5] = data.mode; others[6] = data.mode; others[7] = data.mode;
    others[8] = data.mode; others[9] = data.mode; others[10] = data.mode; others[11] = data.mode;
    others[12] = data.mode; others[13] = data.mode; others[14] = data.mode; others[15] = data.mode;
    others[16] = data.mode; others[17] = data.mode; others[18] = data.mode; others[19] = data.mode;
    others[20] = data.mode; others[21] = data.mode; others[22] = data.mode; others[23] = data.mode;
    n = data.n;
  }
};
__global__ void filled(Params params) { int n = params.n; ROWS; } // store s: in_bounds=yes
void launch_filled(const Data &data) {
  Params params;
  params.fill(data);
  if (data.n <= 4) filled<<<1, 32>>>(params);
}

// The call between the check and the launch might change the member, but no error rests on that.
#define LAST_ROW __shared__ int s[4][32]; int t = threadIdx.x; if (t < n) s[0][t] = t; if (4 < n) out[t] = s[4][t]

__global__ void after_a_call(float *out, int n) { LAST_ROW; } // note: needs-assumption
void launch_after_a_call(const Data &data) {
  bool is_small = data.n <= 4;
  if (data.mode != 1) log_failure();
  if (is_small) after_a_call<<<1, 32>>>(data.out, data.n);
}

__global__ void unchecked(float *out, int n) { LAST_ROW; } // error: out-of-bounds
void launch_unchecked(const Data &data) {
  if (data.mode != 1) log_failure();
  unchecked<<<1, 32>>>(data.out, data.n);
}
