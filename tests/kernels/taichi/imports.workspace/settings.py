import taichi as ti

ROWS = 2**8
COLUMNS = ROWS // 4


def initialize():
    global real
    real = ti.f32
