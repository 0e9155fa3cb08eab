# What the compiler can tell about a tile decides its vectors.
import torch
import triton
import triton.language as tl


@triton.jit
def odd_bound(x, out, n, BLOCK: tl.constexpr):  # kernel: block=128,1,1 grid=3,1,1 launch=source race_free=yes
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, mask=at < n)  # note: vectorizable message~"from 16 B to 4 B"
    # load: size=4 stride=16 layout~"in runs of 4, moved 1 at a time: its mask"
    tl.store(out + at, value, mask=at < 1024)  # store: size=16 cost=16/16 unique=yes


@triton.jit
def column(x, out, pitch, ROWS: tl.constexpr):
    rows = tl.arange(0, ROWS)
    value = tl.load(x + rows * pitch)  # warning: uncoalesced message~"`pitch` is not 1"; load: cost=32/4 stride=256
    tl.store(out + rows, value)  # store: size=4 cost=4/4 layout~"fewer warps"


@triton.jit(do_not_specialize=["pitch"])
def hidden(x, out, pitch, step, N: tl.constexpr):
    at = tl.arange(0, N)
    value = tl.load(x + tl.program_id(0) * pitch + at * step)  # load: size=4 layout~"multiple of 4 B"; note: vectorizable message~"`tl.multiple_of`"
    start = tl.multiple_of(tl.program_id(0) * pitch, 16)
    tl.store(out + start + at * step, value)  # store: size=16


@triton.jit
def shapes(x, out, N: tl.constexpr):  # kernel: complete=true race_free=yes
    at = tl.arange(0, N)
    square = at[:, None] * N + tl.expand_dims(at, 0)
    value = tl.load(x + tl.trans(square))  # load: size=16 cost=16/16 layout~"64×64 with lanes along axis 0"
    tl.store(out + square.reshape(N * N), tl.ravel(value.T))  # store: size=4 cost=4/4 unique=yes


@triton.jit
def described(source, out, n):  # kernel: complete=true race_free=yes
    target = tl.make_tensor_descriptor(out, shape=[n, n], strides=[n, 1], block_shape=[32, 64])
    value = source.load([tl.program_id(0) * 32, 0])  # load source: cost=null unique=yes tile.0.stride=4*source.strides[0]
    target.store([tl.program_id(0) * 32, 0], value)  # store out: cost=null unique=yes


def main():
    from triton.tools.tensor_descriptor import TensorDescriptor

    x, out = torch.empty(64, 64), torch.empty(64, 64)
    odd_bound[(3,)](x, out, 1501, BLOCK=512)
    column[(1,)](x, out, x.stride(0), ROWS=64)
    hidden[(4,)](x, out, 1024, 1, N=1024)
    shapes[(1,)](x, out, 64)
    described[(2,)](TensorDescriptor.from_tensor(x, [32, 64]), out, 64)
