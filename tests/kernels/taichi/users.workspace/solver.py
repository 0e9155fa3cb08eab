import taichi as ti


@ti.data_oriented
class Solver:
    def __init__(self, shape, kind):
        self.pressure = ti.field(kind, shape)

    @ti.kernel
    def clear(self):
        for cell in ti.grouped(self.pressure):  # kernel: grid=32,1,1 race_free=yes
            self.pressure[cell] = 0  # store: size=8 stride=8


@ti.kernel
def visit(scene: ti.template()):
    for i in range(1024):  # kernel: complete=true race_free=conditional assumes~"`touch` is the method of Scene"
        scene.touch(i)
