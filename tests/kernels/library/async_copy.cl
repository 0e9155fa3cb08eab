// flags: --block 64 --grid 2
kernel void waited(global float *data) { // kernel: complete=true race_free=yes
  local float tile[64];
  event_t copied = async_work_group_copy(tile, data + 64 * get_group_id(0), 64, 0);
  wait_group_events(1, &copied);
  data[get_global_id(0)] = tile[63 - get_local_id(0)];
}

kernel void barrier_is_no_wait(global float *out, global const float *in) { // kernel: race_free=no
  local float tile[64];
  event_t copied = async_work_group_copy(tile, in, 64, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[get_local_id(0)]; // expect: race
  wait_group_events(1, &copied);                 // expect: race
}
