import taichi as ti

x = ti.field(ti.f32, 256)


@ti.kernel
def half_typed():
    for i in x:  # kernel: complete=false
        x[i] = 1 +* 2  # note: not-analysed


@ti.kernel
def whole():
    for i in x:  # kernel: complete=true race_free=yes
        x[i] = 0  # store: stride=4
