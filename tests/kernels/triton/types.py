# Branches on a tile's type, and functions that give several tiles.
import torch
import triton
import triton.language as tl


@triton.jit
def by_type(x, out):  # kernel: complete=true
    at = tl.arange(0, 128)
    kind = x.dtype.element_ty
    if kind.is_bf16() and not kind.is_fp16() and not kind.is_int_signed():
        bits = tl.load(x + at).to(tl.get_int_dtype(kind.primitive_bitwidth, signed=True), bitcast=True)
        tl.store(out + at * tl._log2(4), bits)  # store: stride=4
    else:
        tl.no_such_function(out)


@triton.jit
def two_draws(out, seed):  # kernel: complete=true race_free=no
    first, second, _, _ = tl.rand4x(seed, 0)
    if tl.program_id(0) == 0:
        tl.store(out, first)  # expect: race
    else:
        tl.store(out, second)  # error: race


def main():
    by_type[(1,)](torch.empty(128, dtype=torch.bfloat16), torch.empty(256, dtype=torch.int16))
    two_draws[(2,)](torch.empty(1), 7)
