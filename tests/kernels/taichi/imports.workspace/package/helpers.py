import taichi as ti

from .columns import FIRST


@ti.func
def put(field, row, value):
    field[row, FIRST] = value  # warning: uncoalesced; store: base=x stride=256 unique=yes
