import taichi as ti
from solver import Solver


def start():
    return Solver((16, 16, 16), ti.f64)
