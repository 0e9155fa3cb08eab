import numpy as np
import taichi as ti

a = ti.field(ti.f32, 1024)
b = ti.field(ti.f64, 1024)


@ti.kernel
def shift(source: ti.template(), target: ti.template()):
    # The second call passes one field twice.
    for i in range(1023):  # kernel: count=2; some kernel: instance="shift(source=a, target=b)" race_free=yes
        target[i] = source[i + 1]  # expect: race; some store: size=8


shift(a, b)
shift(a, a)


@ti.kernel
def transpose(source: ti.types.ndarray(dtype=ti.f32, ndim=2), target: ti.types.ndarray(dtype=ti.f32, ndim=2)):
    for i, j in source:  # kernel: grid=null complete=true race_free=conditional
        target[j, i] = source[i, j]  # warning: uncoalesced; load: stride=4; store: stride=4*target.shape[1]


@ti.kernel
def brighten(image: ti.types.ndarray(dtype=ti.math.vec3)):
    for cell in ti.grouped(image):  # kernel: grid=32,1,1 race_free=yes
        image[cell] *= 2  # store: size=12 stride=12


brighten(np.zeros((64, 64, 3), dtype=np.float32))


@ti.kernel
def clamped(source: ti.types.ndarray(boundary="clamp")):
    for i in a:  # kernel: race_free=yes
        a[i] = source[i - 1]


clamped(ti.ndarray(ti.f32, 1024))


@ti.kernel
def never_called(field: ti.template(), bodies: ti.template(), count: ti.template()):
    for i, j in field:  # kernel: race_free=yes assumes~"field, whose type was not found"
        field[i, j] = 0
    # Nothing is known of the layout, so its cost is no warning.
    for i in range(count[0]):  # kernel: complete=true race_free=yes
        bodies[i].speed = bodies[i + 1].mass
    for i in bodies:  # kernel: race_free=no
        count[0] = i  # error: race


@ti.kernel
def unknown_callee(function: ti.template()):
    for i in a:  # kernel: complete=false race_free=unknown unknown~"`function` was not found"
        a[i] = function(i)  # note: not-analysed; store: stride=4


@ti.kernel
def loose_data(values: ti.template()):
    # It may be a float, so the branch is alive.
    for i in a:  # kernel: race_free=unknown
        if 0 < values[i] < 1:
            a[0] = i


@ti.kernel
def copies_are_private(settings: ti.template()):
    for i in a:  # kernel: complete=true race_free=yes
        force = settings.gravity
        force[0] = i
        a[i] = force[1]


@ti.kernel
def unknown_level(grids: ti.template(), level: ti.template()):
    for i in grids[level]:  # kernel: race_free=yes
        grids[level][i] = grids[level + 1][i // 2]  # store: base=grids[level] stride=4


@ti.kernel
def unknown_component(vectors: ti.template()):
    for i, k in ti.ndrange(64, 3):  # kernel: race_free=unknown unknown~guess
        vectors[i][k] = k


@ti.kernel
def short_rows(points: ti.types.ndarray(dtype=ti.f32)):
    # The rows may be three long, and then nothing is wasted.
    for i in a:
        a[i] = points[i, 0] + points[i, 1] + points[i, 2]  # load: stride=4*points.shape[1]
