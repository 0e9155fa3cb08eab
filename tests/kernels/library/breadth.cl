// flags: --block 64 --grid 1
// Calls that no other fixture makes. Each must leave its kernel complete.
kernel void vectors(global float4 *out, float4 v, uchar4 bytes) { // kernel: complete=true race_free=yes
  float4 whole;
  int4 exponents;
  v = fract(v, &whole) + frexp(v, &exponents) + mix(v, whole, 0.5f) + step(0.5f, v) + native_sqrt(fabs(v)) + sqrt(v);
  v = select(v, clamp(v, 0.0f, 1.0f), isnan(v)) + shuffle(v, (uint4)(3, 2, 1, 0)) + max(v, 0.0f) + length(v);
  v += convert_float4(upsample(bytes, bytes)) + convert_float4(convert_uchar4_sat_rte(v)) + any(exponents < 0);
  out[get_global_linear_id()] = mad(v, v, 1.0f); // store out: stride=16
}

kernel void collectives(global int *out, global atomic_int *count) { // kernel: complete=true race_free=conditional assumes~sub-group
  int sum = sub_group_broadcast(1, 0) + sub_group_scan_inclusive_add(1) + work_group_reduce_add(1) + sub_group_all(1);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  sum += atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device); // atomic count: size=4
  out[get_sub_group_id() * get_sub_group_size() + get_sub_group_local_id()] = sum; // store out: unique=conditional
}

__attribute__((intel_reqd_sub_group_size(16)))
kernel void narrow(global int *out) { // kernel: target=sm_90
  out[get_sub_group_id() * 16 + get_sub_group_local_id()] = 0; // store out: unique=yes cost=2/2
}
