import taichi as ti

N = 512
x = ti.field(ti.f32, shape=(N, N))
y = ti.field(ti.f32, shape=(N, N))
row = ti.field(ti.f32, shape=N)
total = ti.field(ti.f32, shape=())
small = ti.field(ti.f32, shape=(4, 8))


@ti.kernel
def forms():
    for i in range(N):  # kernel: name=forms block=128,1,1 grid=4,1,1 launch=source complete=true race_free=yes
        row[i] = 1  # store: stride=4 alignment=4 unique=yes cost=4
    for i, j in ti.ndrange(N, (1, N - 1)):  # kernel: race_free=yes
        y[i, j] = x[i, j - 1] + x[i, j + 1]  # store: unique=yes
    for cell in ti.grouped(x):  # kernel: grid=2048,1,1 race_free=yes
        y[cell] = x[cell]  # access: count=2 stride=4 cost=4
    for i, j in small:  # kernel: block=32,1,1 grid=1,1,1
        small[i, j] = 0  # store: stride=4


@ti.kernel
def against_the_layout():
    for i, j in x:  # kernel: race_free=yes
        y[j, i] = x[i, j]  # warning: uncoalesced; store: stride=2048 cost=32/4 unique=yes; load: stride=4


@ti.kernel
def only_the_outer_loop_is_parallel():
    for i in range(N):  # kernel: count=1 race_free=yes
        for j in range(N):
            x[i, j] = 0  # warning: uncoalesced message~"loop over `j`"; store: stride=2048


@ti.kernel
def static_loops_vanish():
    for k in ti.static(range(2)):
        if ti.static(k == 1):
            for i in range(N):  # kernel: count=1 race_free=yes
                x[k, i] = 0  # store: stride=4


@ti.kernel
def a_branch_makes_it_serial(flag: ti.i32):  # kernel: block=1,1,1 race_free=yes
    if flag:
        for i in range(1, N):
            row[i] = row[i - 1]  # store: unique=yes


@ti.kernel
def settings_reach_one_loop():
    ti.loop_config(serialize=True)
    for i in range(1, N):
        row[i] += row[i - 1]  # load: count=2; store: count=1; atomic: count=0
    ti.loop_config(block_dim=64)
    for i in range(N):  # kernel: block=64,1,1 race_free=yes
        row[i] = 0
    for i in range(N):  # kernel: block=128,1,1
        row[i] = 1


@ti.func
def clear(field: ti.template()):
    for i in field:
        field[i] = 0  # store: base=row stride=4 via.0.line=72


@ti.kernel
def in_a_helper():
    total[None] = 0
    clear(row)  # kernel: count=1 race_free=yes
    y.fill(0)  # kernel: grid=2048,1,1 race_free=yes; store: stride=4


@ti.kernel
def serial_code_is_ordered():
    total[None] = 0  # store: unique=yes
    for i in row:  # kernel: count=1 race_free=yes
        total[None] += row[i]  # atomic: stride=0 unique=no
    total[None] /= N


@ti.kernel
def outer_values_reach_the_loop(n: ti.i32):
    half = N // 2
    start = half - 2
    for i in range(half):  # kernel: grid=2,1,1 race_free=yes
        row[i + start + 2] = row[i]


@ti.kernel
def jumps():
    for i in range(N):  # kernel: complete=true race_free=yes
        if i == N - 1:
            continue
        k = 0
        while True:
            if k == 4:
                break
            y[k, i] = row[i + 1]  # store: stride=4 unique=yes
            k += 1


@ti.kernel
def division_rounds_down():
    for i in range(N):  # kernel: race_free=yes
        row[(i - 1) % N] = x[0, (i - 1) // 2 + 1]  # store: unique=yes
