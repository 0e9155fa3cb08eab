import taichi as ti

N = 256
x, y = ti.field(ti.f32), ti.field(ti.f32)
blocks = ti.root.pointer(ti.ij, N // 4)
blocks.dense(ti.ij, 4).place(x)
blocks.dense(ti.ij, 4).place(y)
lists = ti.field(ti.i32)
ti.root.dense(ti.i, 16).dynamic(ti.j, 1024, chunk_size=32).place(lists)

five = ti.types.quant.int(bits=5)
low, high = ti.field(five), ti.field(five)
word = ti.BitpackedFields(max_num_bits=32)
word.place(low, high)
ti.root.dense(ti.i, N).place(word)
bits = ti.field(ti.types.quant.int(bits=1, signed=False))
ti.root.dense(ti.i, N).quant_array(ti.i, 32, max_num_bits=32).place(bits)


@ti.kernel
def tiles():
    for i, j in x:  # kernel: block=16,1,1 race_free=yes assumes~active
        y[i, j] = 1  # store: stride=4 unique=yes cost=2
        y[i, j] += x[i, j + 1]  # load: stride=null cost=null unknown~pointer
    for i, j in x:  # kernel: race_free=no
        x[i, j] = x[i, j + 1]  # expect: race


@ti.kernel
def appends():
    for i in range(N):  # kernel: complete=true race_free=yes
        if ti.is_active(blocks, [i, i]):
            lists[i % 16].append(i)  # atomic: cost=null


@ti.kernel
def words():
    for i in low:  # kernel: race_free=yes
        low[i] = high[i] + 1  # access: count=2 size=4 stride=4
    for i in range(N * 32):  # kernel: race_free=conditional
        bits[i] = 1 - bits[i]  # atomic: size=4 unique=no


mesh = load_mesh()
mesh.verts.place({"mass": ti.f32, "sum": ti.f32})


@ti.kernel
def over_a_mesh():
    for vertex in mesh.verts:  # kernel: complete=true race_free=yes
        for other in vertex.verts:
            vertex.sum = vertex.sum + other.mass  # store: unique=yes cost=null; load mesh.verts.mass: cost=null
    for cell in mesh.cells:  # kernel: complete=true race_free=unknown
        for k in range(cell.verts.size):
            cell.verts[k].mass = cell.id
