import taichi as ti
from package import layout
from package.helpers import *
from settings import ROWS as HEIGHT

import settings

x = layout.make_grid(HEIGHT, settings.COLUMNS)


@ti.kernel
def sweep():
    for i in range(HEIGHT):  # kernel: grid=2,1,1 complete=true race_free=yes
        put(x, i, settings.real(1))
