// Each flag of a barrier orders its own memory.
// flags: --block 256 --grid 1

__kernel void image_read_back(__read_write image2d_t image, __global float4 *out) { // kernel: complete=true race_free=yes
  int x = get_local_id(0);
  write_imagef(image, (int2)(x, 0), (float4)(x));
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  out[x] = read_imagef(image, (int2)(255 - x, 0));
}

__kernel void image_behind_buffer_fence(read_write image2d_t image, __global float4 *out) { // kernel: race_free=no
  int x = get_local_id(0);
  write_imagef(image, (int2)(x, 0), (float4)(x));
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[x] = read_imagef(image, (int2)(255 - x, 0)); // error: race
}

__kernel void sub_group_with_other_flag(__global int *out) { // kernel: race_free=no
  __local int row[256];
  row[get_local_id(0)] = get_local_id(0);
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = row[get_local_id(0) ^ 1]; // error: race
}

__kernel void narrow_scope(__global int *cells, __global int *out) { // kernel: race_free=no
  cells[get_local_id(0)] = get_local_id(0);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_sub_group);
  out[get_local_id(0)] = cells[get_local_id(0) ^ 1];
  out[get_local_id(0)] = cells[get_local_id(0) ^ 128]; // error: race
}

__kernel void copy_is_waited_for(__global const int *in, __global int *out) { // kernel: complete=true race_free=yes
  __local int row[256];
  event_t copied = async_work_group_copy(row, in, 256, 0);
  wait_group_events(1, &copied);
  out[get_local_id(0)] = row[255 - get_local_id(0)];
}

__kernel void atomics_of_a_sub_group(__global atomic_int *sums) { // kernel: complete=true race_free=conditional
  atomic_fetch_add_explicit(sums + get_sub_group_id(), 1, memory_order_relaxed, memory_scope_sub_group);
}

__kernel void unsigned_results(__global char *out, int4 a) { // kernel: complete=true
  uint4 sizes = abs(a) + abs_diff(a, a);
  out[get_local_id(0) * (abs_diff(2, 3) - 2 < 0 ? 0 : 1)] = sizes.x; // store: stride=1
}

__kernel void count_wraps(__global int *out) { // kernel: race_free=no
  if (get_local_id(0) % 32 == 0) out[1 << get_local_id(0)] = get_local_id(0); // error: race
}
