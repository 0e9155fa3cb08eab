// flags: --block 32 --grid 1 --rule uncoalesced=off
#define SHOW(value) out[get_local_id(0)] = in[get_local_id(0) * (value)]

kernel void components(global char *out, global const char *in) { // kernel: complete=true
  int4 v = (int4)(1, (int2)(2, 3), 4);
  SHOW(v.z + v.s3);                // load in: stride=7
  SHOW(v.wzyx.y + v.hi.x + v.odd.y); // load in: stride=10
  v.xz = v.zx * 2;
  SHOW(v.x * 10 + v.z);            // load in: stride=62
  SHOW((v + (int4)(5)).w);         // load in: stride=9
  SHOW(-(v > 3).w);                // load in: stride=1
  SHOW(sizeof(float3));            // load in: stride=16
}

kernel void spaces(global float4 *out, constant float *weights, local float *scratch) { // kernel: complete=true
  local float tile[32];
  local float *row = tile;
  int i = get_local_id(0);
  row[i] = weights[i];   // store tile: space=shared stride=4; load weights: space=constant
  scratch[i] = 1;        // store scratch: space=shared
  out[i] *= tile[i];     // load out: size=16 count=1; store out: size=16 count=1
  out[i].y = 0;          // store out: size=4 stride=16
}
