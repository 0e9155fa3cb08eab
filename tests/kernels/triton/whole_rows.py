import torch
import triton
import triton.language as tl


@triton.jit
def checked(x, y, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + offsets, tl.load(x + offsets))


@triton.jit
def unchecked(x, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + offsets, 0.0)  # expect: out-of-bounds


# Rows of whole blocks make a tensor of whole blocks, whatever its rank.
def run(x):
    assert x.is_contiguous() and x.shape[-1] % 128 == 0
    checked[(triton.cdiv(x.numel(), 128),)](x, torch.empty_like(x), BLOCK=128)


def clear(x):
    assert x.is_contiguous() and x.shape[-1] % 2 == 0
    unchecked[(triton.cdiv(x.numel(), 128),)](x, BLOCK=128)
