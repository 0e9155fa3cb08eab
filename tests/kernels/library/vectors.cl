// flags: --block 32 --grid 2
kernel void moves(global float *out, global const float *in, global half *halves, global const float3 *padded) { // kernel: complete=true race_free=yes
  size_t i = get_global_id(0);
  float3 point = vload3(i, in);             // load in: size=12 stride=12 alignment=4
  point += padded[i];                       // load padded: size=16 stride=16
  float4 more = vloada_half4(i, halves);    // load halves: size=8 stride=8
  vstore_half4_rte(more * dot(point, point), i, halves); // store halves: size=8 stride=8
  vstore2(convert_float2(as_int2(more.xy)), i, out);     // store out: size=8 stride=8
}

kernel void indices(global int *out, global const char *in) { // kernel: complete=true
  int i = get_local_id(0);
  int sum = in[mad24(i, clamp(9, 0, 3), 1)];                  // load in: stride=3
  sum += in[select(1, 2, i >= 0) * convert_int(i)];           // load in: stride=2; expect: uncoalesced
  sum += in[get_sub_group_local_id() * popcount(7) * abs(-1)]; // load in: stride=3
  atomic_add(out, sub_group_reduce_add(sum));                 // atomic out: size=4
}

kernel void images(read_only image2d_t in, write_only image2d_t out, sampler_t sampler) { // kernel: complete=true race_free=yes
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, sampler, at)); // store out: unique=yes cost=null
}

kernel void one_texel(write_only image2d_t out) { // kernel: race_free=no
  write_imagei(out, (int2)(0, 0), (int4)(get_global_id(0))); // expect: race
}
