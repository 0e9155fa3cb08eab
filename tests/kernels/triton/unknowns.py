# Launches that leave strides, flags and shapes open.
import torch
import triton
import triton.language as tl


@triton.jit
def strided(x, out, stride_row, stride_column):  # kernel: race_free=yes assumes~"stride_column is 1"
    at = tl.arange(0, 32)
    value = tl.load(x + at[:, None] * stride_row + at[None, :] * stride_column)  # load: size=16 cost=16/16
    tl.store(out + tl.program_id(0).to(tl.int64) * 1024 + at[:, None] * 32 + at[None, :], value)


@triton.jit
def any_step(x, out, step):
    at = tl.arange(0, 128)
    tl.store(out + at, tl.load(x + at * step))  # load: stride=4*step


@triton.jit
def tensor_or_number(x, start, IS_TENSOR: tl.constexpr):  # kernel: complete=true assumes~"IS_TENSOR is False"
    at = tl.arange(0, 128)
    if IS_TENSOR:
        at = at + tl.load(start)
    else:
        at = at + start
    tl.store(x + at[:, None], 0)


@triton.jit
def flat_rows(x, pitch, total, D: tl.constexpr):
    at = tl.program_id(0) * 512 + tl.arange(0, 512)
    tl.store(x + at // D * pitch + at % D, 0, mask=at < total)  # note: vectorizable; store: cost=16/4


@triton.jit
def small_load(x, scale):  # kernel: race_free=yes
    columns = tl.arange(0, 64)[None, :]
    factor = tl.load(scale + columns)  # load: size=16 cost=8/8
    tl.store(x + tl.arange(0, 32)[:, None] * 64 + columns, factor * 2)


@triton.jit
def swizzled(out):  # kernel: complete=true
    row, column = tl.swizzle2d(tl.program_id(0), tl.program_id(1), 4, 4, 2)
    tl.store(out + row * 4 + column, tl.program_id(0))  # store: alignment=4


@triton.jit
def last_axis(x, n, BLOCK: tl.constexpr):  # kernel: instance="last_axis(BLOCK=128)" grid=6,1,1 race_free=yes
    at = tl.arange(0, BLOCK)
    tl.store(x + tl.program_id(0) * n + at, at, mask=at < n)


@triton.jit
def odd_length(x):  # kernel: race_free=unknown unknown~"192 elements"
    tl.store(x + tl.arange(0, 192), 0.0)  # note: not-analysed


def main():
    x = torch.empty(2, 3, 100)
    *batch, n = x.shape
    rows = x.view(-1, n) if isinstance(x, torch.Tensor) else None
    last_axis[(rows.size(0),)](rows, n, triton.next_power_of_2(n))
    flat_rows[(4,)](torch.empty(4096), 128, 2049, 64)
    small_load[(1,)](torch.empty(32, 64), torch.empty(64))
    swizzled[(4, 4)](torch.empty(16))
