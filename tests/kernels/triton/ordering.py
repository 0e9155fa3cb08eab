# What orders the threads of one program, and what orders programs.
import torch
import triton
import triton.language as tl


@triton.jit
def read_back(x, out):  # kernel: race_free=no
    at = tl.arange(0, 1024)
    tl.store(x + at, at)  # expect: race
    tl.store(out + at, tl.load(x + 1023 - at))  # error: race message~"one thread of program 0"


@triton.jit
def read_back_after_barrier(x, out):  # kernel: race_free=yes
    at = tl.arange(0, 1024)
    tl.store(x + at, at)
    tl.debug_barrier()
    tl.store(out + at, tl.load(x + 1023 - at))


@triton.jit
def in_place(x, total):  # kernel: race_free=yes
    at = tl.arange(0, 1024)
    value = tl.load(x + at)
    tl.store(x + at, value / tl.sum(value))
    tl.store(total, tl.load(total) + 1)


@triton.jit
def behind_a_reduction(x):  # kernel: race_free=conditional assumes~"wait for each other"
    value = tl.load(x + tl.arange(0, 1024))
    tl.store(x + 700, tl.sum(value))


@triton.jit
def same_total(x, total):  # kernel: race_free=yes
    tl.store(total, tl.sum(tl.load(x + tl.arange(0, 1024))))  # note: same-value-write


@triton.jit
def own_totals(x, total):  # kernel: race_free=no
    tl.store(total, tl.sum(tl.load(x + tl.program_id(0) * 1024 + tl.arange(0, 1024))))  # error: race


@triton.jit
def locked(total, lock):  # kernel: complete=true race_free=unknown
    at = tl.arange(0, 128)
    while tl.atomic_cas(lock, 0, 1) == 1:
        pass
    tl.store(total + at, tl.load(total + at) + 1)
    tl.debug_barrier()
    tl.atomic_xchg(lock, 0)


@triton.jit
def scatter(index, out):  # kernel: race_free=conditional assumes~"different elements of `index`"
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(out + tl.load(index + at), at)  # store: cost=null unknown~"comes from `index`"


def main():
    x, out = torch.empty(4096), torch.empty(4096)
    numbers = torch.zeros(4096, dtype=torch.int32)
    read_back[(1,)](x, out)
    read_back_after_barrier[(1,)](x, out)
    in_place[(1,)](x, out)
    behind_a_reduction[(1,)](x)
    same_total[(4,)](x, out)
    own_totals[(4,)](x, out)
    locked[(4,)](out, numbers)
    scatter[(4,)](numbers, out)


@triton.jit
def scalars_in_place(records, lengths):  # kernel: complete=true race_free=yes
    record = records + tl.program_id(0) * 2
    length = tl.load(lengths + tl.load(record))
    if tl.load(record + 1) > 0:
        length += 1
    tl.store(record, length)
    tl.store(record + 1, 0)


@triton.jit
def scalar_steers_a_tile(record, out):  # kernel: race_free=no
    if tl.load(record) > 0:  # expect: race
        tl.store(out + tl.arange(0, 1024), 1.0)
    tl.store(record, 0)  # error: race


@triton.jit
def scalar_past_a_reduction(totals, x):  # kernel: race_free=conditional assumes~"wait for each other"
    scale = tl.load(totals + tl.program_id(0))
    total = tl.sum(tl.load(x + tl.arange(0, 1024)) * scale)
    tl.store(totals + tl.program_id(0), total)
