# A guess leaves the verdict at `yes` only if the kernel is race-free for all that the host's code allows.
import functools

import torch
import triton
import triton.language as tl


def makes_contiguous(function):
    @functools.wraps(function)
    def wrapper(ctx, *arguments, **keywords):
        def fixed(value):
            return value.contiguous() if isinstance(value, torch.Tensor) else value

        return function(ctx, *[fixed(each) for each in arguments], **{k: fixed(v) for k, v in keywords.items()})

    return wrapper


def forgets_keywords(function):
    def wrapper(ctx, *arguments, **keywords):
        return function(ctx, *[each.contiguous() for each in arguments], **keywords)

    return wrapper


def settings(n):
    block = triton.next_power_of_2(n)
    return block, 8 if block > 2048 else 4


@triton.jit
def fill_row(out, pitch, n, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(out + tl.program_id(0).to(tl.int64) * pitch + at, tl.program_id(0), mask=at < n)


@triton.jit
def new_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=yes assumes~"all tile lengths"
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def given_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=conditional assumes~contiguous
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def checked_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=yes
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def repaired_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=yes
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def sometimes_checked_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def wrapped_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=yes
    fill_row(out, pitch, n, BLOCK)


@triton.jit
def half_wrapped_rows(out, pitch, n, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    fill_row(out, pitch, n, BLOCK)


def launch_rows(kernel, x):
    m, n = x.shape
    block, warps = settings(n)
    kernel[(m,)](x, x.stride(0), n, block, num_warps=warps)


def run_rows(a, b, c, d, e, is_careful):
    launch_rows(new_rows, torch.empty(a.shape[0], a.shape[1]))
    launch_rows(given_rows, torch.empty_like(b))
    assert c.is_contiguous() and c.ndim == 2
    launch_rows(checked_rows, c)
    if not d.is_contiguous():
        d = d.contiguous()
    launch_rows(repaired_rows, d)
    if is_careful:
        assert e.is_contiguous()
    launch_rows(sometimes_checked_rows, e)


class Wrapped(torch.autograd.Function):
    @staticmethod
    @makes_contiguous
    def forward(ctx, x):
        launch_rows(wrapped_rows, torch.empty_like(x))

    @staticmethod
    @forgets_keywords
    def backward(ctx, x):
        launch_rows(half_wrapped_rows, torch.empty_like(x))


@triton.jit
def any_rectangle(out, m, n, ROWS: tl.constexpr, COLUMNS: tl.constexpr):  # kernel: race_free=yes
    rows = (tl.program_id(0) * ROWS + tl.arange(0, ROWS))[:, None]
    columns = (tl.program_id(1) * COLUMNS + tl.arange(0, COLUMNS))[None, :]
    tl.store(out + rows * n + columns, 0, mask=(rows < m) & (columns < n))


@triton.jit
def only_squares(out, ROWS: tl.constexpr, COLUMNS: tl.constexpr):  # kernel: race_free=conditional
    at = tl.arange(0, ROWS)[:, None] * ROWS + tl.arange(0, COLUMNS)[None, :]
    tl.store(out + at, at + tl.arange(0, ROWS)[:, None])


@triton.jit
def only_short(out, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    tl.store(out + tl.program_id(0) * 4096 + tl.arange(0, BLOCK), tl.program_id(0))


@triton.jit
def wraps_in_program(out, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    at = tl.arange(0, BLOCK)
    tl.store(out + at % 4096, at)


@triton.jit
def long_arm(out, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(out + (at if BLOCK <= 2048 else at // 2), at)


@triton.jit
def in_place(x, BLOCK: tl.constexpr):  # kernel: race_free=yes
    at = x + tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(at, tl.load(at) * 2)


@triton.jit
def reads_back(x, out, BLOCK: tl.constexpr):  # kernel: race_free=conditional
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(x + at, at)
    tl.store(out + at, tl.load(x + at))


@triton.jit
def default_step(out, step):  # kernel: race_free=conditional assumes~"step keeps its default"
    tl.store(out + tl.program_id(0) * step + tl.arange(0, 128), tl.program_id(0))


def run_default(out, count, step=128):
    default_step[(count,)](out, step)


@triton.jit
def chosen_step(out, step):  # kernel: race_free=conditional
    tl.store(out + tl.program_id(0) * step + tl.arange(0, 128), tl.program_id(0))


@triton.jit
def long_steps(out, step):  # kernel: race_free=yes
    tl.store(out + tl.program_id(0) * step + tl.arange(0, 128), tl.program_id(0))


def run_steps(out, count, is_wide):
    chosen_step[(count,)](out, 128 if is_wide else 64)
    long_steps[(count,)](out, 256 if is_wide else 128)


@triton.jit
def searched_step(out, step):  # kernel: race_free=conditional assumes~"is not taken"
    tl.store(out + tl.program_id(0) * step + tl.arange(0, 128), tl.program_id(0))


def run_search(out, count, n):
    for size in (64, 128):
        step = size
        if n <= size:
            break
    searched_step[(count,)](out, step)


@triton.jit
def scales(x, out):  # kernel: race_free=yes
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(out + at, tl.load(x + at) * 2)


@triton.jit
def shifts(x, out):  # kernel: race_free=conditional
    at = tl.program_id(0) * 128 + tl.arange(0, 128)
    tl.store(out + at, tl.load(x + at + 128))


def run_either(x, count, copies):
    out = torch.empty_like(x) if copies else x
    scales[(count,)](x, out)
    shifts[(count,)](x, out)


@triton.jit
def optional(out, HAS_BIAS: tl.constexpr):  # kernel: race_free=conditional assumes~"is not None"
    tl.store(out + (tl.program_id(0) if HAS_BIAS else 0), tl.program_id(0))


def run_optional(out, count, is_biased):
    bias = torch.empty(count) if is_biased else None
    optional[(count,)](out, bias is not None)


@triton.jit
def tuple_of_pointers(buffers, pitches, COUNT: tl.constexpr):  # kernel: complete=true
    for i in tl.static_range(COUNT):
        tl.atomic_add(buffers[i] + tl.program_id(0) * pitches[0], 1.0)  # atomic: size=4
