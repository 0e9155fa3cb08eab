import taichi as ti
import taichi.math as tm

ti.init(arch=ti.gpu)
N = 256
by_column = ti.field(ti.f32, shape=(N, N), order="ji")
shifted = ti.field(ti.f64, shape=N, offset=-N // 2)
halves = ti.field(ti.f16, shape=N)
tiled, left, right, alone = (ti.field(float) for _ in range(4))
ti.root.dense(ti.ij, N // 8).dense(ti.ij, 8).place(tiled)
ti.root.dense(ti.i, N).place(left, right)
ti.root.dense(ti.i, N).place(alone)
packed = ti.Vector.field(3, ti.f32, N)
apart = tm.vec3.field(shape=N, layout=ti.Layout.SOA)
matrices = ti.Matrix.field(2, 2, ti.f32, N)


@ti.dataclass
class Particle:
    flag: ti.u8
    mass: ti.f64
    position: tm.vec2

    @ti.func
    def push(self, step):
        self.position += step  # atomic: base=particles stride=24 unique=yes; expect: uncoalesced


particles = Particle.field(shape=N)
columns = ti.Struct.field({"id": ti.i32, "mass": ti.f32}, shape=N, layout=ti.Layout.SOA)


@ti.kernel
def orders():
    for i, j in by_column:
        by_column[i, j] = 0  # store: stride=4 cost=4
    for i, j in ti.ndrange(N, N):
        by_column[i, j] = 0  # warning: uncoalesced; store: stride=1024 unique=yes
    for i, j in tiled:  # kernel: block=64,1,1 race_free=yes
        tiled[i, j] = 0  # store: stride=4 cost=4
    for i, j in ti.ndrange(N, N):  # kernel: race_free=yes
        tiled[i, j] = 0  # store: stride=varies cost=4
    for i in shifted:
        shifted[i] = halves[i + N // 2]  # store: size=8 stride=8 cost=8; load: size=2 stride=2


@ti.kernel
def cells():
    for i in left:
        alone[i] = left[i]  # warning: uncoalesced; load: stride=8; store: stride=4
    for i in left:
        alone[i] = left[i] + right[i]  # load: stride=8 cost=8
    for i in range(N - 1):  # kernel: race_free=yes
        left[i] = right[i + 1]  # warning: uncoalesced


@ti.kernel
def vectors():
    for i in packed:
        packed[i] = apart[i]  # store: size=12 stride=12 cost.requests=3; load: size=4 stride=4 cost=4
    for i in packed:
        alone[i] = packed[i].y  # warning: uncoalesced; load: size=4 stride=12
    for i in packed:
        apart[i].zx = matrices[i][1, :]  # warning: uncoalesced; load: size=8 stride=16 alignment=8
    for i, k in ti.ndrange(N, 3):  # kernel: race_free=yes
        packed[i][k] = 0  # store: stride=4 unique=yes


@ti.kernel
def structs():
    for i in particles:
        alone[i] = particles[i].mass  # warning: uncoalesced; load: size=8 stride=24 alignment=8
        particles[i].push(tm.vec2(1))
    for i in columns:  # kernel: race_free=yes
        columns[i].mass = columns.id[N - 1 - i]  # store: stride=4; load: stride=-4
