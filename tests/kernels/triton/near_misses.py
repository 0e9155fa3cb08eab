# Code that looks faulty unless the host, or the values that are stored, are read with care.
import torch
import triton
import triton.language as tl


@triton.jit
def whole_tiles(x, n):  # kernel: race_free=yes
    tl.store(x + tl.program_id(0) * 128 + tl.arange(0, 128), 1)


def only_when_even(x):
    n = x.numel()
    if n % 128 == 0 and x.is_cuda:
        whole_tiles[(n // 128,)](torch.empty(n), n)


@triton.jit
def split(c, PARTS: tl.constexpr):  # kernel: race_free=yes
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    if PARTS == 1:
        tl.store(c + at, tl.program_id(1))
    else:
        tl.atomic_add(c + at, 1.0)


def launch_split(c, parts):
    split[(8, parts)](c, parts)


@triton.jit
def resized(x):
    tl.store(x + tl.arange(0, 128), 1)  # store: size=2


@triton.jit
def updated(x, BLOCK: tl.constexpr = 256):  # kernel: race_free=yes
    tl.store(x + tl.arange(0, BLOCK), 1)


@triton.autotune([triton.Config({"BLOCK": 64}), triton.Config({"BLOCK": 256})], key=[],
                 prune_configs_by={"early_config_prune": lambda configs, arguments: configs[:1]})
@triton.jit
def pruned(x, BLOCK: tl.constexpr):  # kernel: count=2 race_free=yes
    tl.store(x + tl.arange(0, BLOCK), 1)


@triton.jit
def copy(source, target):  # some kernel: race_free=yes; some kernel: race_free=no
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(target + at, tl.load(source + at))  # error: race


@triton.jit
def copy_part(source, target):  # kernel: race_free=conditional assumes~"`target` overlaps no other view"
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(target + at, tl.load(source + at))


def move_up(start):
    both = torch.empty(2048)
    copy_part[(8,)](both, both[start:])


@triton.jit
def clamped(x, out, n):  # kernel: race_free=yes
    at = tl.minimum(tl.program_id(0) * 128 + tl.arange(0, 128), n - 1)
    tl.store(out + at, tl.exp(tl.load(x + at)))


@triton.jit
def last_program(x, out, count):  # kernel: complete=true race_free=unknown
    tl.store(x + tl.program_id(0), 1.0)
    if tl.atomic_add(count, 1) == tl.num_programs(0) - 1:
        tl.store(out, tl.sum(tl.load(x + tl.arange(0, 8))))


def main():
    torch.set_default_dtype(torch.half)
    small = torch.empty(4)
    small.resize_(128)
    resized[(1,)](small)
    options = dict()
    options.update(BLOCK=32)
    updated[(1,)](torch.empty(64), **options)
    pruned[(1,)](torch.empty(64))
    both = torch.empty(2048)
    copy[(8,)](both[:1024], both[1024:])
    copy[(8,)](both[:1024], both[1:])
    clamped[(2,)](torch.empty(200), torch.empty(200), 200)
    last_program[(8,)](torch.empty(8), torch.empty(1), torch.zeros(1, dtype=torch.int32))
