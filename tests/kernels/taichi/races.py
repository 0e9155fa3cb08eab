import taichi as ti
from taichi.lang.misc import loop_unique

N = 1024
x = ti.field(ti.f32, N)
y = ti.field(ti.f32, N)
order = ti.field(ti.i32, N)
grid = ti.field(ti.f32, (64, 64))
scale = ti.field(ti.f32, ())


@ti.kernel
def shared_store():
    for i in x:  # kernel: race_free=no
        y[i // 2] = x[i]  # error: race message~"iteration 1"


@ti.kernel
def stencil_in_place():
    for i in range(1, N - 1):  # kernel: race_free=no
        x[i] = x[i - 1] + x[i + 1]  # expect: race


@ti.kernel
def red_black(phase: ti.template()):
    for i, j in ti.ndrange((1, 63), (1, 63)):  # kernel: count=2 race_free=yes
        if (i + j) % 2 == phase:
            grid[i, j] = grid[i - 1, j] + grid[i, j + 1]  # expect: uncoalesced


red_black(0)
red_black(1)


@ti.kernel
def only_some_updates_are_atomic():
    for i in x:  # kernel: race_free=no
        scale[None] *= x[i]  # expect: race; atomic: count=0
    for i in x:  # kernel: race_free=yes
        scale[None] += x[i]  # atomic: unique=no
        y[i] -= x[i]  # atomic: unique=yes
        order[i] |= 1  # atomic: unique=yes
        x[i] *= 2  # load: unique=yes; store: unique=yes
    for i in x:  # kernel: race_free=yes
        ti.atomic_max(scale[None], x[i])  # atomic: unique=no


@ti.kernel
def outer_variables() -> ti.f32:
    total = 0.0
    last = 0.0
    for i in x:  # kernel: race_free=yes
        total += x[i]  # atomic: base=total unique=no
    for i in x:  # kernel: race_free=no
        last = x[i]  # error: race
    for i in x:  # kernel: race_free=yes
        own = total
        own += x[i]  # atomic: count=0
        y[i] = own
    return last


@ti.kernel
def scatter():
    for i in x:  # kernel: race_free=conditional assumes~"different elements of `order`"
        y[order[i]] = x[i]  # store: stride=null cost=null
    for i in x:  # kernel: race_free=yes assumes~"differs in every iteration"
        target = loop_unique(order[i])
        y[target] = y[target] + 1  # store: unique=yes cost=null
    for i in x:  # kernel: race_free=unknown
        y[loop_unique(order[i])] = y[i]


@ti.kernel
def past_the_end():
    for i in x:
        y[i] = x[i + 1]  # error: out-of-bounds witness.element=x[1024]


@ti.kernel
def guards_short_circuit():
    for i in x:  # kernel: race_free=yes
        y[i] = x[i + 1] if i + 1 < N else 0
        if i > 0 and x[i - 1] > 0:
            y[i] = 1


@ti.kernel
def suppressed():
    for i in x:
        # lanewise: ignore[race] any one of them will do
        scale[None] = x[i]


# lanewise: assume shift >= 512 && shift <= 512
@ti.kernel
def assumed(shift: int):
    for i in range(512):  # kernel: race_free=yes
        x[i + shift] = x[i]


@ti.kernel
def asserted(shift: int):
    assert shift >= 512
    for i in range(512):  # kernel: race_free=yes
        x[i + shift] = x[i]


@ti.kernel
def data_may_keep_off_the_border():
    for i in x:
        if x[i] < 0:
            y[i] = x[i - 1]  # load x[i - 1]: stride=4
        else:
            y[i] = x[i - 1]
