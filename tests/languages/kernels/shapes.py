import taichi as ti

ti.init(arch=ti.cuda)

N = 1024 * 1024
src = ti.field(ti.f32, shape=N + 2)
dst = ti.field(ti.f32, shape=N + 2)
src_particles = ti.Struct.field({"x": ti.f32, "y": ti.f32, "z": ti.f32, "mass": ti.f32}, shape=N)
src_columns = ti.Struct.field({"x": ti.f32, "y": ti.f32, "z": ti.f32, "mass": ti.f32}, shape=N, layout=ti.Layout.SOA)


@ti.kernel
def transpose_bad():
    for i in range(N):
        y, x = i // 1024, i % 1024
        dst[x * 1024 + y] = src[y * 1024 + x]


@ti.kernel
def transpose_good():
    ti.loop_config(block_dim=256)
    for i in range(N):
        tile = ti.simt.block.SharedArray((16 * 16,), ti.f32)
        r, c = i % 256 // 16, i % 16
        by, bx = i // 256 // 64, i // 256 % 64
        tile[r * 16 + (c ^ r)] = src[(by * 16 + r) * 1024 + bx * 16 + c]
        ti.simt.block.sync()
        dst[(bx * 16 + r) * 1024 + by * 16 + c] = tile[c * 16 + (r ^ c)]


@ti.kernel
def reduction_bad():
    for i in range(N):
        dst[0] = dst[0] + src[i]


@ti.kernel
def reduction_good():
    for i in range(N):
        dst[0] += src[i]


@ti.kernel
def stencil_bad():
    for i in range(N):
        dst[i + 1] = dst[i] + dst[i + 2]


@ti.kernel
def stencil_good():
    for i in range(N):
        dst[i + 1] = src[i] + src[i + 2]


@ti.kernel
def structs_bad():
    for i in range(N):
        dst[i] = src_particles[i].x


@ti.kernel
def structs_good():
    for i in range(N):
        dst[i] = src_columns[i].x
