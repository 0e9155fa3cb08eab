import triton
import triton.language as tl

WIDTH = tl.constexpr(256)


@triton.jit
def read_row(x, row):
    return tl.load(x + row * WIDTH + tl.arange(0, WIDTH))  # load x: size=4 cost=4/4 via.0.line=9
