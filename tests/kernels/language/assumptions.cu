// flags: --block 32 --grid 1 --assume "shape.pitch == 3" --assume "other > 0" --rule uncoalesced=off
struct Shape { int pitch; };

__global__ void assumed(float *out, Shape shape) { // kernel: complete=true race_free=yes
  out[threadIdx.x * shape.pitch] = 0;              // store out: stride=12
}
