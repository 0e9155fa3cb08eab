import taichi as ti

cells = ti.field(ti.i32, 1024)
marks = [ti.field(ti.i32, 1024)]


@ti.kernel
def step(field: ti.template(), frame: int):
    # No guess hides the race, although the first trip of the main loop does not get here.
    for i in range(1023):  # kernel: count=1 instance="step(field=cells)" race_free=no
        field[i] = field[i + 1] + frame  # expect: race


@ti.kernel
def mark():
    for i in cells:  # kernel: race_free=yes
        marks[0][i] = 1


gui = ti.GUI("cells")
paused, frame = True, 0
while gui.running:
    if not paused:
        step(cells, frame)
    if frame % 10 == 5:
        mark()
    if gui.get_event():
        paused = not paused
    frame += 1
