# Branches, loops and helpers.
import torch
import triton
import triton.language as tl


@triton.jit
def pick(at, mode, n):
    if mode == 0:
        return at
    if mode == 1:
        if n > 0:
            return at + 512
    return at + 1024


@triton.jit
def early_returns(out, mode, n):  # kernel: complete=true race_free=yes
    if tl.program_id(0) > 0:
        return
    tl.store(out + pick(tl.arange(0, 512), mode, n), 1.0)
    # store: count=1 formula="4*thread + 512"


@triton.jit
def compiled_out(x, out, KIND: tl.constexpr, bias=None):  # kernel: complete=true race_free=yes
    at = tl.arange(0, 128)
    if KIND == "gather" or bias is not None:
        at = tl.load(x + at)  # access: count=0
    for i in tl.static_range(2):
        tl.store(out + at + 128 * i, i)  # store: cost=4/4 unique=yes


@triton.jit
def moving_pointers(x, out, n, pitch):  # kernel: complete=true race_free=yes
    at = tl.program_id(0) * pitch + tl.arange(0, 512)
    source, target = x + at, out + at
    for i in range(n // 1024):
        for j in range(2):
            tl.store(target, tl.load(source))  # store: size=16 cost=16/16 unique=yes
            source += 512
            target = target + 512


@triton.jit
def standing_pointers(x, out, n):  # kernel: race_free=no
    target = out + tl.program_id(0) * 512 + tl.arange(0, 512)
    left = n
    while left > 0:
        tl.store(target, tl.program_id(0))  # error: race message~"program 1 writes out[512]"
        target += 512
        left -= 512


@triton.jit
def scattered_pointers(out):  # kernel: complete=false race_free=unknown
    at = tl.arange(0, 128)
    target = out + at
    for i in range(4):
        tl.store(target, 0.0)  # note: not-analysed message~"different amounts"
        target += at


@triton.jit
def unknown_function(out):  # kernel: complete=false race_free=unknown
    tl.no_such_function(out)  # note: not-analysed message~no_such_function


@triton.jit
def assembly(out):  # kernel: complete=false race_free=unknown
    at = tl.arange(0, 128)
    twice = tl.inline_asm_elementwise("add.s32 $0, $1, $1;", "=r,r", [at], dtype=tl.int32, is_pure=True, pack=1)
    tl.inline_asm_elementwise("st.global.b32 [$1], $2;", "=r,l,r", [out + at, twice], tl.int32, False, 1)
    # note: not-analysed message~"side effects"


def main():
    x, out = torch.empty(8, 4096), torch.empty(8, 4096)
    early_returns[(2,)](out, 1, 5)
    compiled_out[(1,)](x, out, "plain")
    moving_pointers[(8,)](x, out, 4096, 4096)
    standing_pointers[(2,)](x, out, 1024)
    scattered_pointers[(1,)](out)
    unknown_function[(1,)](out)
    assembly[(1,)](out)
