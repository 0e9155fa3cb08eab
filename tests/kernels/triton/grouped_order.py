# Tiles in groups of rows, as matrix products visit them.
import torch, triton
import triton.language as tl


@triton.jit
def grouped(c, M, N, BM: tl.constexpr, BN: tl.constexpr, GROUP: tl.constexpr):  # kernel: race_free=yes
    pid = tl.program_id(0)
    rows = tl.cdiv(M, BM)
    columns = tl.cdiv(N, BN)
    width = GROUP * columns
    first = pid // width * GROUP
    height = min(rows - first, GROUP)
    m = (first + pid % height) * BM + tl.arange(0, BM)
    n = pid % width // height * BN + tl.arange(0, BN)
    at = c + m[:, None] * N + n[None, :]
    tl.store(at, pid, mask=(m[:, None] < M) & (n[None, :] < N))


@triton.jit
def by_place(c, M, N, BM: tl.constexpr, BN: tl.constexpr, GROUP: tl.constexpr):  # kernel: race_free=yes
    pid = tl.program_id(0)
    rows = tl.cdiv(M, BM)
    columns = tl.cdiv(N, BN)
    width = GROUP * columns
    first = pid // width * GROUP
    height = min(rows - first, GROUP)
    m = (first + pid % width % height) * BM + tl.arange(0, BM)
    n = pid % width // height * BN + tl.arange(0, BN)
    at = c + m[:, None] * N + n[None, :]
    tl.store(at, pid, mask=(m[:, None] < M) & (n[None, :] < N))


@triton.jit
def unmasked_rows(c, M, N, BM: tl.constexpr, BN: tl.constexpr, GROUP: tl.constexpr):  # kernel: race_free=yes
    pid = tl.program_id(0)
    rows = tl.cdiv(M, BM)
    columns = tl.cdiv(N, BN)
    width = GROUP * columns
    first = pid // width * GROUP
    height = min(rows - first, GROUP)
    m = (first + pid % height) * BM + tl.arange(0, BM)
    n = pid % width // height * BN + tl.arange(0, BN)
    at = c + m[:, None] * N + n[None, :]
    tl.store(at, pid, mask=n[None, :] < N)


# Without the group, every group has the first one's rows.
@triton.jit
def forgets_its_group(c, M, N, BM: tl.constexpr, BN: tl.constexpr, GROUP: tl.constexpr):  # kernel: race_free=no
    pid = tl.program_id(0)
    rows = tl.cdiv(M, BM)
    columns = tl.cdiv(N, BN)
    width = GROUP * columns
    first = pid // width * GROUP
    height = min(rows - first, GROUP)
    m = pid % height * BM + tl.arange(0, BM)
    n = pid % width // height * BN + tl.arange(0, BN)
    at = c + m[:, None] * N + n[None, :]
    tl.store(at, pid, mask=(m[:, None] < M) & (n[None, :] < N))  # error: race


@triton.jit
def label_then_row(x, labels, losses, n, BLOCK: tl.constexpr):  # kernel: race_free=conditional assumes~"from 0 to below n"
    row = x + tl.program_id(0) * n
    tl.store(losses + tl.program_id(0), tl.load(row + tl.load(labels + tl.program_id(0))))
    tl.debug_barrier()
    at = tl.arange(0, BLOCK)
    tl.store(row + at, 0.0, mask=at < n)


def run(c, labels, losses, M, N):
    grid = (triton.cdiv(M, 64) * triton.cdiv(N, 64),)
    grouped[grid](c, M, N, BM=64, BN=64, GROUP=8)
    by_place[grid](c, M, N, BM=64, BN=64, GROUP=8)
    unmasked_rows[grid](c, M, N, BM=64, BN=64, GROUP=8)
    forgets_its_group[(64,)](c, 1024, 256, BM=64, BN=64, GROUP=8)
    label_then_row[(M,)](c, labels, losses, N, BLOCK=1024)


@triton.jit
def tile_of(number, rows, columns):
    first = number // (8 * columns) * 8
    height = min(rows - first, 8)
    return first + number % height, number % (8 * columns) // height


# It works out its tile twice, once for the loads and once for the store.
@triton.jit
def persistent(a, c, M, N, STEP: tl.constexpr):  # kernel: race_free=yes
    rows, columns = tl.cdiv(M, 128), tl.cdiv(N, 128)
    again = tl.program_id(0) - STEP
    for number in range(tl.program_id(0), rows * columns, STEP):
        m, n = tile_of(number, rows, columns)
        value = tl.load(a + m + n)
        again += STEP
        m, n = tile_of(again, rows, columns)
        down, across = (m * 128 + tl.arange(0, 128))[:, None], (n * 128 + tl.arange(0, 128))[None, :]
        at, inside = c + down * N + across, (down < M) & (across < N)
        tl.store(at, value + tl.load(at, mask=inside), mask=inside)


def run_persistent(a, c, M, N, processors):
    persistent[(min(processors, triton.cdiv(M, 128) * triton.cdiv(N, 128)),)](a, c, M, N, processors)
