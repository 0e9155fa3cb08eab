import taichi as ti

from .columns import FIRST


@ti.func
def put(field, row, value):
    field[row, FIRST] = value  # expect: uncoalesced; store: base=x stride=256 unique=yes
