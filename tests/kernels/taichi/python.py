import argparse
import os

import taichi as ti

parser = argparse.ArgumentParser()
parser.add_argument("-n", "--size", type=int, default=2048)
options = parser.parse_args()
optional = ti.field(ti.f32, options.size)
unknown = ti.field(ti.f32, (int(os.environ["ROWS"]), 64))
width = 64 if os.getenv("SMALL") else 128
either = ti.field(ti.f32, width)
late = None


def allocate():
    global late
    late = ti.field(ti.i64, 512)


def make(shape, *, kind=ti.f32):
    return ti.field(dtype=kind, shape=shape)


@ti.kernel
def sizes():
    for i in optional:  # kernel: grid=16,1,1 race_free=conditional assumes~"--size keeps its default"
        optional[i] = 0
    for i, j in unknown:  # kernel: grid=null race_free=yes
        unknown[i, j] = 0  # store: stride=4
    # The width is a guess, so no error rests on it.
    for i in range(128):  # kernel: assumes~"is 64, one of the values"
        either[i] = 0
    for i in late:
        late[i] = 0  # store: size=8


class Base:
    def __init__(self, levels):
        self.levels = [make(1024 >> level) for level in range(levels)]

    @property
    def finest(self):
        return self.levels[0]

    @ti.kernel
    def restrict(self, level: ti.template()):
        for i in self.levels[level]:  # kernel: count=2 race_free=yes; some kernel: grid=4,1,1
            self.levels[level + 1][i // 2] += self.levels[level][i]  # atomic: unique=no


@ti.data_oriented
class Solver(Base):
    def __init__(self, **settings):
        super().__init__(settings["levels"])
        self.scratch = {name: make(1024, kind=ti.f64) for name in ("old", "new")}

    @ti.func
    def mirror(self, i):
        i = self.finest.shape[0] - 1 - i
        return i, self.finest[i]  # load: stride=-4

    @ti.kernel
    def copy(self):
        old, new = ti.static(self.scratch["old"], self.scratch["new"])
        for i in self.finest:  # kernel: complete=true race_free=yes
            j, value = self.mirror(i)
            new[j] = value + old[i]  # store: size=8 stride=-8 unique=yes


def main():
    allocate()
    solver = Solver(levels=3)
    for level in range(2):
        solver.restrict(level)
    solver.copy()
    sizes()


if __name__ == "__main__":
    main()
