// Scales a row into a scratch buffer, then paints it mirrored into an image.
// flags: --block 64 --grid 16
__attribute__((reqd_work_group_size(64, 1, 1)))
__kernel void paint_mirrored(__global const float* in, __global float* scratch, // kernel: complete=true race_free=yes
                             __write_only image2d_t image, float gain) {
  const int x = get_local_id(0);
  const int row = get_group_id(0);

  scratch[row * 64 + x] = gain * in[row * 64 + x];
  work_group_barrier(CLK_GLOBAL_MEM_FENCE);

  const float grey = scratch[row * 64 + 63 - x];
  const float4 colour = (float4)(grey, grey, grey, 1.0f);
  write_imagef(image, (int2)(x, row), colour);
}
