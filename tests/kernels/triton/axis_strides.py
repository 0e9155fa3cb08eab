import torch, triton
import triton.language as tl


@triton.jit
def strides(x, rows, out, pitch, heads, n):
    i = tl.arange(0, 16)
    j = tl.arange(0, 64)
    at = x + i[:, None] * pitch + j[None, :]
    total = tl.load(at)  # load: tile.0.size=16 tile.0.stride=4*pitch tile.1.size=64 tile.1.stride=4
    total += tl.load(x + i[:, None].to(tl.int64) * heads * pitch + j[None, :])  # load: tile.0.stride=4*heads*pitch
    total += tl.load(x + 4096 - i[:, None] * 64 + j[None, :])  # load: tile.0.stride=-256
    total += tl.load(x + 0 * i[:, None] + j[None, :])  # load: tile.0.stride=0
    total += tl.trans(tl.load(tl.trans(at)))  # load: tile.0.stride=4 tile.1.stride=4*pitch
    total += tl.load(x + (i % n)[:, None] * pitch + j[None, :])  # load: tile.0.stride=null tile.1.stride=4
    picked = tl.load(rows + i)  # load: tile.0.stride=4
    total += tl.load(x + picked[:, None] * pitch + j[None, :])  # load: tile.0.stride=null tile.1.stride=4
    for _ in range(n):
        total += tl.load(at)  # load: tile.0.stride=4*pitch
        at += 64
    tl.store(out + i[:, None] * 64 + j[None, :], total)  # store: tile.0.stride=256


def run(x, out, pitch, heads, n):
    strides[(1,)](x, torch.empty(16, dtype=torch.int32), out, pitch, heads, n)
