# Overflows, undefined elements and grids, and the code that is near them.
# flags: --max-elements 8589934592
import torch
import triton
import triton.language as tl


@triton.jit
def widened_late(x, pitch):
    start = (tl.program_id(0) * pitch).to(tl.int64)  # error: index-overflow
    tl.store(x + start + tl.arange(0, 128), 0)


@triton.jit
def widened(x, pitch):
    tl.store(x + tl.program_id(0).to(tl.int64) * pitch + tl.arange(0, 128), 0)


@triton.jit
def annotated(x, pitch: tl.int64):
    tl.store(x + tl.program_id(0) * pitch + tl.arange(0, 128), 0)


def fill_rows(x):
    rows, _ = x.shape
    widened_late[(rows,)](x, x.stride(0))
    widened[(rows,)](x, x.stride(0))
    annotated[(rows,)](x, x.stride(0))


@triton.jit
def discarded(x, out, n):
    at = tl.arange(0, 128)
    value = tl.load(x + at, mask=at < n)
    tl.store(out + at, tl.exp(value), mask=at < n)
    tl.store(out + 128, tl.sum(tl.where(at < n, value, 0.0)))


@triton.jit
def whole_rows_off(x, out, m):
    rows = tl.arange(0, 16)
    value = tl.load(x + rows[:, None] * 32 + tl.arange(0, 32)[None, :], mask=rows[:, None] < m)
    tl.store(out + rows, tl.max(value, axis=1), mask=rows < m)


@triton.jit
def across_rows(x, out, m):
    rows, columns = tl.arange(0, 16), tl.arange(0, 32)
    value = tl.load(x + rows[:, None] * 32 + columns[None, :], mask=rows[:, None] < m)  # error: uninitialized
    tl.store(out + columns, tl.max(value, axis=0))


@triton.jit
def without_padding(x, out, n):
    source = tl.make_block_ptr(x, (n,), (1,), (0,), (128,), (0,))
    value = tl.load(source, boundary_check=(0,))  # error: uninitialized message~"no `other`"
    padded = tl.load(source, boundary_check=(0,), padding_option="zero")
    tl.store(out + tl.arange(0, 128), value)
    tl.store(out + 128 + tl.arange(0, 128), padded)


def main():
    x, out = torch.empty(512), torch.empty(512)
    discarded[(1,)](x, out, 96)
    whole_rows_off[(1,)](x, out, 10)
    across_rows[(1,)](x, out, 10)
    without_padding[(1,)](x, out, 96)


@triton.jit
def per_head(x):
    tl.store(x + tl.program_id(1).to(tl.int64) * 128 + tl.arange(0, 128), 0)


def launch_heads(x, w):
    batch, length, heads, width = *x.shape, w.shape[-1]
    per_head[(1, batch * heads)](x)  # warning: bad-launch


def launch_processors(x, device):
    processors = torch.cuda.get_device_properties(device).multi_processor_count
    per_head[(1, processors)](torch.empty((processors, 128)))
    per_head[(1, max(x.shape[1], x.shape[2]))](x)
