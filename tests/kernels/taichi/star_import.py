from taichi import *

x = field(f32, shape=(512, 512))


@func
def twice(value):
    return 2 * value


@kernel
def scale():
    for i, j in x:  # kernel: complete=true race_free=yes
        x[i, j] = twice(x[i, j])  # store: stride=4
