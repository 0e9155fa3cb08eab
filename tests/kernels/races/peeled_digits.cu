// Digits that are peeled off by subtracting each remainder are those of plain division.
__global__ void swap_axes(float *to, const float *from, size_t planes, size_t rows, size_t columns) { // kernel: race_free=yes
  size_t at = blockIdx.x * 256 + threadIdx.x;
  if (at >= planes * rows * columns) return;
  size_t column = at % columns, rest = (at - column) / columns;
  size_t row = rest % rows, plane = (rest - row) / rows;
  to[(plane * columns + column) * rows + row] = from[at]; // warning: uncoalesced
}

void launch(float *to, const float *from, size_t planes, size_t rows, size_t columns, int blocks) {
  swap_axes<<<blocks, 256>>>(to, from, planes, rows, columns);
}
