# What the host says, and what has to be assumed.
# flags: --block 64
import torch
import triton
import triton.language as tl


@triton.autotune(configs=[triton.Config({"BLOCK": size}, num_warps=size // 128) for size in (256, 1024)], key=["n"])
@triton.heuristics({"EVEN": lambda args: args["n"] % args["BLOCK"] == 0})
@triton.jit
def tuned(out, n, BLOCK: tl.constexpr, EVEN: tl.constexpr):
    # kernel: count=2 race_free=yes
    # some kernel: instance="tuned(BLOCK=256, EVEN=True)" block=64,1,1 grid=5,1,1
    # some kernel: instance="tuned(BLOCK=1024, EVEN=False)" block=256,1,1 grid=2,1,1
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    if EVEN:
        tl.store(out + at, 0)
    else:
        tl.store(out + at, 0, mask=at < n)  # store: size=8


def fill():
    out = torch.empty(1280, dtype=torch.bfloat16)
    torch.library.wrap_triton(tuned)[lambda meta: (triton.cdiv(meta["n"], meta["BLOCK"]),)](out, out.numel())


@triton.jit
def rows(x, pitch, n, BLOCK: tl.constexpr):
    # kernel: instance="rows(BLOCK=1024)" block=256,1,1 race_free=conditional assumes~"next_power_of_2(n) is 1024"
    at = tl.arange(0, BLOCK)
    row = x + tl.program_id(0).to(tl.int64) * pitch
    tl.store(row + at, tl.load(row + at, mask=at < n) * 2, mask=at < n)  # store: size=16 assumes~float32


class Double(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        x = x.view(-1, x.shape[-1])
        m, n = x.shape
        block = triton.next_power_of_2(n)
        rows[(m,)](x, x.stride(0), n, BLOCK=block, num_warps=8 if block > 512 else 2)
        return x


@triton.jit
def any_size(x, out, n):  # kernel: race_free=yes launch=source
    at = tl.program_id(0).to(tl.int64) * 512 + tl.arange(0, 512)
    tl.store(out + at, tl.load(x + at, mask=at < n), mask=at < n)


def copy(x):
    out = torch.empty_like(x)
    any_size[(triton.cdiv(x.numel(), 512),)](x, out, x.numel())


@triton.jit
def checked(out, pitch):  # kernel: race_free=yes
    tl.store(out + tl.program_id(0).to(tl.int64) * pitch + tl.arange(0, 128), tl.program_id(0))


def fill_rows(out, count, pitch):
    if pitch < 128:
        raise ValueError("the rows are too short")
    checked[(count,)](out, pitch)


@triton.jit
def never_launched(index, x, out, BLOCK: tl.constexpr):
    # kernel: instance="never_launched(BLOCK=1024)" launch=assumed complete=true race_free=yes
    row = tl.load(index + tl.program_id(0))  # load: size=8 assumes~int64
    at = tl.arange(0, BLOCK)
    tl.store(out + tl.program_id(0).to(tl.int64) * BLOCK + at, tl.load(x + row * BLOCK + at))  # access: size=16 cost=16/16


@cached_autotune(configs=[triton.Config({"BLOCK": 256}, num_warps=2)], key=[])
@triton.jit
def wrapped(out, BLOCK: tl.constexpr):  # kernel: instance="wrapped(BLOCK=256)" block=64,1,1
    tl.store(out + tl.arange(0, BLOCK), 0)


def fill_wrapped(out):
    wrapped[(1,)](out)
