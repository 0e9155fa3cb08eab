# Generated kernels whose loads feed a product, or have three axes; triton_tiles.tsv holds what each access costs.
import torch
import triton
import triton.language as tl


@triton.jit
def dot0(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot0():
    a = torch.randn((64, 4100), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((64, 4100), dtype=torch.bfloat16, device="cuda").t()
    c = torch.randn((64, 64), dtype=torch.bfloat16, device="cuda")
    dot0[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 32, 64, 64, num_warps=2, num_stages=2)


run_dot0()


@triton.jit
def dot1(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot1():
    a = torch.randn((64, 4096), dtype=torch.float32, device="cuda")
    b = torch.randn((32, 4096), dtype=torch.float32, device="cuda").t()
    c = torch.randn((64, 32), dtype=torch.float32, device="cuda")
    dot1[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 32, 32, 16, num_warps=2, num_stages=3)


run_dot1()


@triton.jit
def dot2(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot2():
    a = torch.randn((256, 4096), dtype=torch.float16, device="cuda")
    b = torch.randn((4096, 64), dtype=torch.float16, device="cuda")
    c = torch.randn((256, 64), dtype=torch.float16, device="cuda")
    dot2[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 128, 64, 16, num_warps=8, num_stages=2)


run_dot2()


@triton.jit
def dot3(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot3():
    a = torch.randn((64, 4100), dtype=torch.float32, device="cuda")
    b = torch.randn((4100, 64), dtype=torch.float32, device="cuda")
    c = torch.randn((64, 64), dtype=torch.float32, device="cuda")
    dot3[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 32, 64, 16, num_warps=2, num_stages=2)


run_dot3()


@triton.jit
def dot4(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot4():
    a = torch.randn((128, 4100), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((4100, 32), dtype=torch.bfloat16, device="cuda")
    c = torch.randn((128, 32), dtype=torch.bfloat16, device="cuda")
    dot4[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 64, 32, 64, num_warps=2, num_stages=3)


run_dot4()


@triton.jit
def dot5(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot5():
    a = torch.randn((64, 4100), dtype=torch.float16, device="cuda")
    b = torch.randn((32, 4100), dtype=torch.float16, device="cuda").t()
    c = torch.randn((64, 32), dtype=torch.float16, device="cuda")
    dot5[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 32, 32, 32, num_warps=2, num_stages=2)


run_dot5()


@triton.jit
def dot6(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot6():
    a = torch.randn((128, 4096), dtype=torch.float16, device="cuda")
    b = torch.randn((64, 4096), dtype=torch.float16, device="cuda").t()
    c = torch.randn((128, 64), dtype=torch.float16, device="cuda")
    dot6[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 64, 64, 32, num_warps=4, num_stages=3)


run_dot6()


@triton.jit
def dot7(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot7():
    a = torch.randn((256, 4100), dtype=torch.float16, device="cuda")
    b = torch.randn((4100, 32), dtype=torch.float16, device="cuda")
    c = torch.randn((256, 32), dtype=torch.float16, device="cuda")
    dot7[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 128, 32, 16, num_warps=8, num_stages=3)


run_dot7()


@triton.jit
def dot8(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot8():
    a = torch.randn((256, 4096), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((4096, 64), dtype=torch.bfloat16, device="cuda")
    c = torch.randn((256, 64), dtype=torch.bfloat16, device="cuda")
    dot8[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 128, 64, 32, num_warps=8, num_stages=2)


run_dot8()


@triton.jit
def dot9(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot9():
    a = torch.randn((128, 4100), dtype=torch.float16, device="cuda")
    b = torch.randn((32, 4100), dtype=torch.float16, device="cuda").t()
    c = torch.randn((128, 32), dtype=torch.float16, device="cuda")
    dot9[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 64, 32, 32, num_warps=4, num_stages=2)


run_dot9()


@triton.jit
def dot10(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot10():
    a = torch.randn((256, 4100), dtype=torch.float32, device="cuda")
    b = torch.randn((4100, 64), dtype=torch.float32, device="cuda")
    c = torch.randn((256, 64), dtype=torch.float32, device="cuda")
    dot10[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 128, 64, 32, num_warps=8, num_stages=3)


run_dot10()


@triton.jit
def dot11(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot11():
    a = torch.randn((64, 4096), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((4096, 32), dtype=torch.bfloat16, device="cuda")
    c = torch.randn((64, 32), dtype=torch.bfloat16, device="cuda")
    dot11[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 32, 32, 32, num_warps=4, num_stages=2)


run_dot11()


@triton.jit
def dot12(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot12():
    a = torch.randn((256, 4100), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((64, 4100), dtype=torch.bfloat16, device="cuda").t()
    c = torch.randn((256, 64), dtype=torch.bfloat16, device="cuda")
    dot12[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 128, 64, 32, num_warps=8, num_stages=3)


run_dot12()


@triton.jit
def dot13(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot13():
    a = torch.randn((128, 4096), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((32, 4096), dtype=torch.bfloat16, device="cuda").t()
    c = torch.randn((128, 32), dtype=torch.bfloat16, device="cuda")
    dot13[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 64, 32, 64, num_warps=2, num_stages=3)


run_dot13()


@triton.jit
def dot14(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot14():
    a = torch.randn((64, 4096), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((32, 4096), dtype=torch.bfloat16, device="cuda").t()
    c = torch.randn((64, 32), dtype=torch.bfloat16, device="cuda")
    dot14[(2,)](a, b, c, 4096, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 32, 32, 32, 32, num_warps=4, num_stages=3)


run_dot14()


@triton.jit
def dot15(a_ptr, b_ptr, c_ptr, k, sam, sak, sbk, sbn, n, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    m = tl.program_id(0) * BM + tl.arange(0, BM)
    c = tl.arange(0, BN)
    j = tl.arange(0, BK)
    pa = a_ptr + m[:, None] * sam + j[None, :] * sak
    pb = b_ptr + j[:, None] * sbk + c[None, :] * sbn
    t = tl.zeros([BM, BN], dtype=tl.float32)
    for s in range(0, k // BK):
        a = tl.load(pa)
        b = tl.load(pb)
        t += tl.dot(a, b)
        pa += BK * sak
        pb += BK * sbk
    tl.store(c_ptr + m[:, None] * n + c[None, :], t)


def run_dot15():
    a = torch.randn((256, 4100), dtype=torch.bfloat16, device="cuda")
    b = torch.randn((4100, 64), dtype=torch.bfloat16, device="cuda")
    c = torch.randn((256, 64), dtype=torch.bfloat16, device="cuda")
    dot15[(2,)](a, b, c, 4100, a.stride(0), a.stride(1), b.stride(0), b.stride(1), 64, 128, 64, 16, num_warps=4, num_stages=3)


run_dot15()


@triton.jit
def cube0(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube0():
    x = torch.randn((8, 8, 16), dtype=torch.float32, device="cuda").permute(2, 0, 1)
    y = torch.randn((16, 8, 8), dtype=torch.float32, device="cuda")
    cube0[(2,)](x, y, 8, *x.stride(), *y.stride(), 8, 8, 8, num_warps=1)


run_cube0()


@triton.jit
def cube1(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube1():
    x = torch.randn((16, 8, 4), dtype=torch.float16, device="cuda").permute(0, 2, 1)
    y = torch.randn((16, 4, 8), dtype=torch.float16, device="cuda")
    cube1[(2,)](x, y, 8, *x.stride(), *y.stride(), 8, 4, 8, num_warps=4)


run_cube1()


@triton.jit
def cube2(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube2():
    x = torch.randn((8, 61, 4), dtype=torch.float16, device="cuda").permute(2, 0, 1)
    y = torch.randn((4, 8, 61), dtype=torch.float16, device="cuda")
    cube2[(2,)](x, y, 61, *x.stride(), *y.stride(), 2, 8, 64, num_warps=4)


run_cube2()


@triton.jit
def cube3(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube3():
    x = torch.randn((48, 16, 16), dtype=torch.float32, device="cuda").permute(1, 2, 0)
    y = torch.randn((16, 16, 48), dtype=torch.float32, device="cuda")
    cube3[(2,)](x, y, 48, *x.stride(), *y.stride(), 8, 16, 32, num_warps=4)


run_cube3()


@triton.jit
def cube4(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube4():
    x = torch.randn((8, 8, 16), dtype=torch.float32, device="cuda").permute(2, 1, 0)
    y = torch.randn((16, 8, 8), dtype=torch.float32, device="cuda")
    cube4[(2,)](x, y, 8, *x.stride(), *y.stride(), 8, 8, 8, num_warps=1)


run_cube4()


@triton.jit
def cube5(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube5():
    x = torch.randn((8, 64, 4), dtype=torch.float16, device="cuda").permute(2, 0, 1)
    y = torch.randn((4, 8, 64), dtype=torch.float16, device="cuda")
    cube5[(2,)](x, y, 64, *x.stride(), *y.stride(), 2, 8, 64, num_warps=1)


run_cube5()


@triton.jit
def cube6(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube6():
    x = torch.randn((8, 16, 8), dtype=torch.float16, device="cuda").permute(0, 1, 2)
    y = torch.randn((8, 16, 8), dtype=torch.float16, device="cuda")
    cube6[(2,)](x, y, 8, *x.stride(), *y.stride(), 4, 16, 8, num_warps=1)


run_cube6()


@triton.jit
def cube7(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube7():
    x = torch.randn((29, 16, 8), dtype=torch.float16, device="cuda").permute(1, 2, 0)
    y = torch.randn((16, 8, 29), dtype=torch.float16, device="cuda")
    cube7[(2,)](x, y, 29, *x.stride(), *y.stride(), 8, 8, 32, num_warps=8)


run_cube7()


@triton.jit
def cube8(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube8():
    x = torch.randn((8, 29, 8), dtype=torch.float16, device="cuda").permute(2, 0, 1)
    y = torch.randn((8, 8, 29), dtype=torch.float16, device="cuda")
    cube8[(2,)](x, y, 29, *x.stride(), *y.stride(), 4, 8, 32, num_warps=4)


run_cube8()


@triton.jit
def cube9(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube9():
    x = torch.randn((8, 16, 80), dtype=torch.float16, device="cuda").permute(1, 0, 2)
    y = torch.randn((16, 8, 80), dtype=torch.float16, device="cuda")
    cube9[(2,)](x, y, 80, *x.stride(), *y.stride(), 8, 8, 64, num_warps=4)


run_cube9()


@triton.jit
def cube10(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube10():
    x = torch.randn((4, 16, 32), dtype=torch.float16, device="cuda").permute(0, 1, 2)
    y = torch.randn((4, 16, 32), dtype=torch.float16, device="cuda")
    cube10[(2,)](x, y, 32, *x.stride(), *y.stride(), 2, 16, 32, num_warps=1)


run_cube10()


@triton.jit
def cube11(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube11():
    x = torch.randn((64, 16, 8), dtype=torch.float16, device="cuda").permute(1, 2, 0)
    y = torch.randn((16, 8, 64), dtype=torch.float16, device="cuda")
    cube11[(2,)](x, y, 64, *x.stride(), *y.stride(), 8, 8, 64, num_warps=4)


run_cube11()


@triton.jit
def cube12(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube12():
    x = torch.randn((64, 16, 4), dtype=torch.float32, device="cuda").permute(1, 2, 0)
    y = torch.randn((16, 4, 64), dtype=torch.float32, device="cuda")
    cube12[(2,)](x, y, 64, *x.stride(), *y.stride(), 8, 4, 64, num_warps=1)


run_cube12()


@triton.jit
def cube13(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube13():
    x = torch.randn((32, 8, 16), dtype=torch.float16, device="cuda").permute(2, 1, 0)
    y = torch.randn((16, 8, 32), dtype=torch.float16, device="cuda")
    cube13[(2,)](x, y, 32, *x.stride(), *y.stride(), 8, 8, 32, num_warps=8)


run_cube13()


@triton.jit
def cube14(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube14():
    x = torch.randn((8, 61, 4), dtype=torch.float32, device="cuda").permute(0, 2, 1)
    y = torch.randn((8, 4, 61), dtype=torch.float32, device="cuda")
    cube14[(2,)](x, y, 61, *x.stride(), *y.stride(), 4, 4, 64, num_warps=8)


run_cube14()


@triton.jit
def cube15(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube15():
    x = torch.randn((24, 4, 4), dtype=torch.float32, device="cuda").permute(2, 1, 0)
    y = torch.randn((4, 4, 24), dtype=torch.float32, device="cuda")
    cube15[(2,)](x, y, 24, *x.stride(), *y.stride(), 2, 4, 8, num_warps=1)


run_cube15()


@triton.jit
def cube16(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube16():
    x = torch.randn((8, 16, 80), dtype=torch.float16, device="cuda").permute(0, 1, 2)
    y = torch.randn((8, 16, 80), dtype=torch.float16, device="cuda")
    cube16[(2,)](x, y, 80, *x.stride(), *y.stride(), 4, 16, 64, num_warps=1)


run_cube16()


@triton.jit
def cube17(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube17():
    x = torch.randn((32, 16, 4), dtype=torch.float16, device="cuda").permute(1, 2, 0)
    y = torch.randn((16, 4, 32), dtype=torch.float16, device="cuda")
    cube17[(2,)](x, y, 32, *x.stride(), *y.stride(), 8, 4, 32, num_warps=8)


run_cube17()


@triton.jit
def cube18(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube18():
    x = torch.randn((16, 24, 8), dtype=torch.float32, device="cuda").permute(0, 2, 1)
    y = torch.randn((16, 8, 24), dtype=torch.float32, device="cuda")
    cube18[(2,)](x, y, 24, *x.stride(), *y.stride(), 8, 8, 8, num_warps=8)


run_cube18()


@triton.jit
def cube19(x_ptr, y_ptr, n, s0, s1, s2, t0, t1, t2, A: tl.constexpr, B: tl.constexpr, C: tl.constexpr):
    a = (tl.program_id(0) * A + tl.arange(0, A))[:, None, None]
    b = tl.arange(0, B)[None, :, None]
    c = tl.arange(0, C)[None, None, :]
    x = tl.load(x_ptr + a * s0 + b * s1 + c * s2, mask=c < n)
    tl.store(y_ptr + a * t0 + b * t1 + c * t2, x, mask=c < n)


def run_cube19():
    x = torch.randn((8, 4, 16), dtype=torch.float16, device="cuda").permute(2, 1, 0)
    y = torch.randn((16, 4, 8), dtype=torch.float16, device="cuda")
    cube19[(2,)](x, y, 8, *x.stride(), *y.stride(), 8, 4, 8, num_warps=1)


run_cube19()
