import taichi as ti

BLOCK = 64
x = ti.field(ti.f32, 4096)


@ti.kernel
def reverse(synchronise: ti.template()):
    ti.loop_config(block_dim=BLOCK)
    for i in range(4096):  # some kernel: instance="reverse(synchronise=1)" race_free=yes; some kernel: race_free=no
        tile = ti.simt.block.SharedArray((BLOCK,), ti.f32)
        tile[i % BLOCK] = x[i]  # store: space=shared stride=4 cost=1
        if ti.static(synchronise):
            ti.simt.block.sync()
        x[i] = tile[BLOCK - 1 - i % BLOCK]  # expect: race


reverse(True)
reverse(False)


@ti.kernel
def columns():
    ti.loop_config(block_dim=32)
    for i in range(4096):
        tile = ti.simt.block.SharedArray((32, 32), ti.f32)
        tile[ti.simt.block.thread_idx(), 0] = x[i]  # warning: bank-conflict; store: cost=32


@ti.kernel
def shuffles():
    for i in range(4096):  # kernel: complete=true race_free=yes
        x[i] = ti.simt.warp.shfl_down_f32(ti.u32(0xFFFFFFFF), x[i], 1)
    for i in range(4096):
        x[i] = ti.simt.warp.shfl_xor_i32(0xFFFF, i, 1)  # error: shuffle-mask
