import taichi as ti


def make_grid(*shape):
    return ti.field(ti.f32, shape)
