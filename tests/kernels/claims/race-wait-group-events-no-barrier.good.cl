// Multiplies a tile, fetched by an asynchronous copy, by a mirrored window.
// flags: --block 128 --grid 8
__attribute__((reqd_work_group_size(128, 1, 1)))
__kernel void apply_window(__global const float* in, __global const float* shape, __global float* out) { // kernel: complete=true race_free=yes
  __local float tile[128];
  __local float window[128];
  const int t = get_local_id(0);
  const int base = get_group_id(0) * 128;

  event_t fetched = async_work_group_copy(tile, in + base, 128, 0);
  window[t] = shape[t] * shape[t];
  wait_group_events(1, &fetched);
  barrier(CLK_LOCAL_MEM_FENCE);

  out[base + t] = tile[t] * window[127 - t];
}
