# One other file launches both kernels, each from a function that nothing calls.
import triton
import triton.language as tl


@triton.jit
def clear(x, BLOCK: tl.constexpr):  # kernel: count=1 grid=16,1,1 block=64,1,1 race_free=yes
    tl.store(x + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK), 0.0)


# An old form of the product: its result is 32 by 32.
@triton.jit
def gram(x, out, DEPTH: tl.constexpr):  # kernel: count=1 grid=1,1,1 block=256,1,1 complete=true race_free=yes
    rows = tl.arange(0, 32)
    tile = tl.load(x + rows[:, None] * DEPTH + tl.arange(0, DEPTH)[None, :])
    tl.store(out + rows[:, None] * 32 + rows[None, :], tl.dot(tile, tile, trans_b=True))
