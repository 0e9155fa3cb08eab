# Turns a field of counts into its running total.
import taichi as ti

ti.init(arch=ti.cuda)

N = 4096
counts = ti.field(ti.i32, shape=N)
totals = ti.field(ti.i32, shape=N)


@ti.kernel
def running_total():  # kernel: complete=true race_free=yes
    totals[0] = counts[0]
    ti.loop_config(serialize=True)
    for i in range(N):
        if i > 0:
            totals[i] = totals[i - 1] + counts[i]


running_total()
