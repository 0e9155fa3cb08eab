// A row of the image holds several rows of a tensor, each written in packs of two texels.
kernel void fill(write_only image2d_t out, int width) { // kernel: race_free=conditional
  int id = get_global_id(0), packs = (width + 1) / 2, column = id % packs * 2, x = id / packs * width + column;
  write_imagef(out, (int2)(x, get_global_id(1)), (float4)(id));
  if (column + 1 < width) write_imagef(out, (int2)(x + 1, get_global_id(1)), (float4)(id));
}
