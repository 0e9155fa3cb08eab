// Neither this comment's "-DCELL=char" nor a number is taken.
const char *options(bool is_precise) {
  if (!is_precise) return "-DCELL=half -DCELL4=half4 -DLOAD4=vload_half4";
  return "-DCELL=double -D CELL4=double4 -DLOAD4=vload4 -DPITCH=64 -Dlane=nothing -DCOMBINE=fmax";
}
