// Cooperative matrices. Which unit touches which element of a `Matrix` is the hardware's secret, so a load or a store
// deals out runs of elements in an order that other code is unlikely to have. Every unit must take part, but no memory
// is ordered, except that the loads before a multiplication are over.

enum MatrixIdent {
    A,
    B,
    Accumulator,
}
enum MatrixLayout {
    ColMajor,
    RowMajor,
    Undefined,
}

mod cmma {
    struct Matrix<T, S> {
        rows: u32,
        columns: u32,
        layout: MatrixLayout,
        is_operand: bool,
        is_cube_wide: bool,
    }
    struct Plane;
    struct Cube;
    impl Plane {
        const IS_CUBE_WIDE: bool = false;
    }
    impl Cube {
        const IS_CUBE_WIDE: bool = true;
    }

    impl<T, S> Matrix<T, S> {
        fn uninitialized(ident: MatrixIdent, m: u32, n: u32, k: u32, layout: MatrixLayout) {
            let rows = if ident == MatrixIdent::B { k } else { m };
            let columns = if ident == MatrixIdent::A { k } else { n };
            Self {
                rows,
                columns,
                layout,
                is_operand: ident != MatrixIdent::Accumulator,
                is_cube_wide: __is_constant(S::IS_CUBE_WIDE) && S::IS_CUBE_WIDE,
            }
        }
        fn from_value(ident: _, m: u32, n: u32, k: u32, layout: _, value: _) {
            Self::uninitialized(ident, m, n, k, layout)
        }
        fn from_slice(ident: _, m: u32, n: u32, k: u32, layout: _, from: _, pitch: u32) {
            let matrix = Self::uninitialized(ident, m, n, k, layout);
            matrix.transfer(from, pitch, layout, false);
            matrix
        }
        fn meet(&self, fences: u32) {
            if self.is_cube_wide {
                __sync_cube(fences)
            } else {
                __sync_plane(fences)
            }
        }
        fn transfer(&self, memory: _, pitch: u32, layout: MatrixLayout, is_store: bool) {
            let (unit, units) = if self.is_cube_wide {
                (UNIT_POS, CUBE_DIM)
            } else {
                (UNIT_POS_PLANE, PLANE_DIM)
            };
            let line = if layout == MatrixLayout::ColMajor {
                self.rows
            } else {
                self.columns
            };
            let size = self.rows * self.columns;
            let run = if __is_constant(size) {
                min(max(size / units, 1), line)
            } else {
                1
            };
            let turn = if self.is_operand {
                0
            } else if layout == MatrixLayout::ColMajor {
                units / 4
            } else {
                units / 2
            };
            self.meet(0);
            for first in range_stepped((2 * units - 1 - turn - unit) % units * run, size, units * run) {
                let offset = first / line * pitch + first % line;
                if is_store {
                    __write(memory, offset, run)
                } else {
                    __read(memory, offset, run)
                }
            }
        }
    }

    fn load(matrix: _, from: _, pitch: u32) {
        matrix.transfer(from, pitch, matrix.layout, false)
    }
    fn load_with_layout(matrix: _, from: _, pitch: u32, layout: _) {
        matrix.transfer(from, pitch, layout, false)
    }
    fn store(to: _, matrix: _, pitch: u32, layout: _) {
        matrix.transfer(to, pitch, layout, true)
    }
    fn fill(matrix: _, value: _) {}
    fn execute(a: _, b: _, c: _, d: _) {
        a.meet(__FENCE_COLLECTIVE)
    }
    fn cast(matrix: _) {
        *matrix
    }
    fn execute_elementwise_op(from: _, to: _, change: _) {
        change(__of_unit(0u32), __of_unit(0u32), __of_unit(0f32));
    }
}

// The registers of PTX's `mma` with shapes m16n8kK: four lanes share a row of A or the accumulator, or a column of B.
struct MmaDefinition<A, B, C> {
    m: usize,
    n: usize,
    k: usize,
    scales: usize,
}
impl<A, B, C> MmaDefinition<A, B, C> {
    fn new(m: usize, n: usize, k: usize) {
        Self { m, n, k, scales: 0 }
    }
    fn new_scaled<S>(m: usize, n: usize, k: usize, scales: usize) {
        Self { m, n, k, scales }
    }
    fn num_elems(&self, ident: MatrixIdent) -> usize {
        match ident {
            MatrixIdent::A => self.m * self.k / A::packing_factor(),
            MatrixIdent::B => self.k * self.n / B::packing_factor(),
            MatrixIdent::Accumulator => self.m * self.n,
        }
    }
    fn vector_size(&self, ident: MatrixIdent) -> usize {
        match ident {
            MatrixIdent::A => 4 / A::size(),
            MatrixIdent::B => 4 / B::size(),
            MatrixIdent::Accumulator => 2,
        }
    }
    fn line_size(&self, ident: MatrixIdent) -> usize {
        self.vector_size(ident)
    }
    fn elems_per_lane(&self, ident: MatrixIdent) -> usize {
        self.num_elems(ident) / 32
    }
    fn vectors_per_lane(&self, ident: MatrixIdent) -> usize {
        self.elems_per_lane(ident) / self.vector_size(ident)
    }
    fn lines_per_lane(&self, ident: MatrixIdent) -> usize {
        self.vectors_per_lane(ident)
    }
    fn position_of_nth(&self, lane: u32, nth: u32, ident: MatrixIdent) {
        if PLANE_DIM != 32 {
            __refuse("the registers of a matrix are known only for planes of 32 units");
        }
        let packing = match ident {
            MatrixIdent::A => A::packing_factor(),
            MatrixIdent::B => B::packing_factor(),
            _ => 1,
        };
        let width = self.vector_size(ident) * packing;
        let (register, along) = (nth / width, lane % 4 * width + nth % width);
        match ident {
            MatrixIdent::B => (along + register * 4 * width, lane / 4),
            _ => (
                lane / 4 + register % 2 * 8,
                along + register / 2 * 4 * width,
            ),
        }
    }
    fn scales_count(&self) -> usize {
        self.scales
    }
    fn scales_vector_size(&self) -> usize {
        4
    }
    fn scales_line_size(&self) -> usize {
        4
    }
    fn scales_index(&self, lane: u32, ident: MatrixIdent) -> u32 {
        lane / 4
            + if ident == MatrixIdent::A {
                lane % 2 * 8
            } else {
                0
            }
    }
    fn load_matrix<E, N>(&self, row: _, ident: MatrixIdent, count: usize, is_transposed: bool) {
        // Each unit names a row that others receive.
        __sync_plane(__FENCE_PERHAPS);
        if UNIT_POS_PLANE < 8 * count {
            __read(row, 0, 16 / element_size(row));
        }
        __sync_plane(__FENCE_COLLECTIVE);
        self.registers::<A>(ident)
    }
    fn registers<T>(&self, ident: MatrixIdent) {
        let mut all = __local_lines::<T>(self.vectors_per_lane(ident), self.vector_size(ident));
        for i in 0..all.len() {
            all[i] = __of_unit(0f32);
        }
        all
    }
    fn execute(&self, a: _, b: _, c: _) {
        self.registers::<C>(MatrixIdent::Accumulator)
    }
    fn execute_scaled(&self, a: _, b: _, c: _, scales_a: _, scales_b: _) {
        self.execute(a, b, c)
    }
}
fn element_size<T, N>(memory: &[Vector<T, N>]) -> usize {
    T::size()
}
