// Arrays, tensors, slices and shared memory are all one thing here, and views are built on it.

struct Array<T>;
struct Shared<T>;
type Tensor<T> = Array<T>;
type Slice<T> = Array<T>;
type SliceMut<T> = Array<T>;
type SharedMemory<T> = Shared<[T]>;

impl<T> Shared<[T]> {
    fn new(length: usize) { __shared::<T>(length, 0) }
    fn new_slice(length: usize) { __shared::<T>(length, 0) }
    fn new_aligned_slice(length: usize, alignment: usize) { __shared::<T>(length, alignment) }
    fn new_aligned(length: usize, alignment: usize) { __shared::<T>(length, alignment) }
    fn new_aligned(length: usize, lanes: usize, alignment: usize) { __shared_lines::<T>(length, lanes) }
    fn new_lined(length: usize, lanes: usize) { __shared_lines::<T>(length, lanes) }
    fn vectorized(length: usize, lanes: usize) { __shared_lines::<T>(length, lanes) }
}
impl<T> Shared<T> {
    fn new() { &mut __shared::<T>(1, 0)[0] }
}

impl<T> Array<T> {
    fn new(length: usize) { __local::<T>(length, 0) }
    fn vectorized(length: usize, lanes: usize) { __local_lines::<T>(length, lanes) }
    fn lined(length: usize, lanes: usize) { __local_lines::<T>(length, lanes) }
    fn from_data(data: _) { __table::<T>(data) }

    fn len(&self) -> usize { __length(self) }
    fn buffer_len(&self) -> usize { __length(self) }
    fn is_empty(&self) -> bool { __length(self) == 0 }
    fn line_size(&self) -> usize { T::vector_size() }
    fn vector_size(&self) -> usize { T::vector_size() }
    fn rank(&self) -> usize { __rank(self) }
    fn shape(&self, axis: usize) -> usize { __shape(self, axis) }
    fn shape(&self) -> usize { __length(self) }
    fn stride(&self, axis: usize) -> usize { __stride(self, axis) }
    fn coordinate(&self, index: usize, axis: usize) -> usize { index / self.stride(axis) % self.shape(axis) }

    fn index(&self, at: _) { &self[at] }
    fn index_mut(&self, at: _) { &mut self[at] }
    fn index_unchecked(&self, at: _) { &self[at] }
    fn get_unchecked(&self, at: _) { &self[at] }
    fn get_unchecked_mut(&self, at: _) { &mut self[at] }
    fn index_assign_unchecked(&self, at: usize, value: _) { self[at] = value; }
    fn slice(&self, start: usize, end: usize) { self[start..end] }
    fn slice_mut(&self, start: usize, end: usize) { self[start..end] }
    fn to_slice(&self) { *self }
    fn to_slice_mut(&self) { *self }
    fn as_slice_mut(&self) { *self }
    fn downcast(&self) { *self }
    fn as_aligned(&self) { *self }
    fn to_vectorized(&self, lanes: usize) {
        let mut line = Line::<T>::empty(lanes);
        for i in 0..lanes { line[i] = self[i]; }
        line
    }
    fn into_lined(&self) { *self }
    fn as_vectorized(&self) { *self }
    fn as_vectorized_mut(&self) { *self }
    fn into_vectorized(&self) { *self }
    fn with_line_size(&self, lanes: usize) { __reinterpret(self, lanes) }
    fn with_vector_size<N>(&self) { __reinterpret(self, N::value()) }
    fn with_vector_size_mut<N>(&self) { __reinterpret(self, N::value()) }
    fn try_cast_unchecked<U>(&self) { __reinterpret::<U>(self, 0) }
    fn downcast_unchecked<U>(&self) { __reinterpret::<U>(self, 0) }
    fn enumerate(self) { Enumerate(self) }
    fn free(self) {}
}

fn read_masked(mask: bool, list: _, index: usize, other: _) { if mask { list[index] } else { other } }
fn read_checked(list: _, index: usize) { list.read_checked(index) }
fn write_checked(list: _, index: usize, value: _) { list.write_checked(index, value) }
fn copy_bulk(from: _, to: _, count: usize) {
    __share_element(from, to);
    for i in 0..count { to[i] = from[i]; }
}

// Coordinates are a number, a tuple or a sequence; a number has one component, which is itself.
type Coords1d = usize;
type Coords1i = i32;
type Coords2d = (u32, u32);
type Coords2i = (i32, i32);
type Coords3d = (u32, u32, u32);
type Coords3i = (i32, i32, i32);
type Coords4d = (u32, u32, u32, u32);
type Coords5d = (u32, u32, u32, u32, u32);
type CoordsDyn = Sequence<u32>;

fn is_below(position: _, shape: _) -> bool {
    let mut is_inside = true;
    for axis in 0..__length(position) { is_inside &= position[axis] < shape[axis]; }
    is_inside
}

trait Viewed {
    fn is_in_bounds(&self, position: _) -> bool { is_below(position, self.shape()) }
    fn read(&self, position: _) { *self.index(position) }
    fn read_unchecked(&self, position: _) { *self.index(position) }
    fn read_checked(&self, position: _) { self.read_masked(position, 0) }
    fn read_masked(&self, position: _, other: _) { if self.is_in_bounds(position) { self.read(position) } else { other } }
    fn write(&self, position: _, value: _) { *self.index(position) = value; }
    fn write_checked(&self, position: _, value: _) {
        if self.is_in_bounds(position) { self.write(position, value); }
    }
    fn view(&self, layout: _) { LaidOut { source: *self, layout } }
    fn view_mut(&self, layout: _) { self.view(layout) }
    fn slice(&self, origin: _, size: _) { self.view(Window { origin, size, is_checked: true }) }
    fn slice_mut(&self, origin: _, size: _) { self.slice(origin, size) }
    fn slice_unchecked(&self, origin: _, size: _) { self.view(Window { origin, size, is_checked: false }) }
    fn slice_mut_unchecked(&self, origin: _, size: _) { self.slice_unchecked(origin, size) }
    fn as_read(&self) { *self }
    fn line_size(&self) { self.source.line_size() }
    fn vector_size(&self) { self.source.line_size() }
}
impl<T> Viewed for Array<T> {}

// A view that is an argument of the kernel.
struct View<T, C> { source: Array<T>, shape: C }
struct LinearView<T> { source: Array<T> }
type ViewMut<T, C> = View<T, C>;
type LinearViewMut<T> = LinearView<T>;
impl<T, C> Viewed for View<T, C> {
    fn new(source: _, layout: _) { source.view(layout) }
    fn new_mut(source: _, layout: _) { source.view(layout) }
    fn shape(&self) { self.shape }
    fn index(&self, position: _) {
        __guess_contiguous(self.source);
        let mut offset = position[0] as usize;
        for axis in 1..__length(position) { offset = offset * self.shape[axis] as usize + position[axis] as usize; }
        if __length(position) > 1 { offset /= self.line_size(); }
        &mut self.source[offset]
    }
}
impl<T> Viewed for LinearView<T> {
    fn shape(&self) { self.source.len() }
    fn len(&self) { self.source.len() }
    fn index(&self, position: _) {
        __guess_contiguous(self.source);
        &mut self.source[position]
    }
}

struct LaidOut<T, L> { source: Array<T>, layout: L }
type TypedView<T, L> = LaidOut<T, L>;
impl<T, L> Viewed for LaidOut<T, L> {
    fn shape(&self) { self.layout.shape() }
    fn is_in_bounds(&self, position: _) -> bool {
        let (inner, is_inside) = self.layout.to_source_pos_checked(position);
        is_inside && self.source.is_in_bounds(inner)
    }
    fn index(&self, position: _) { self.source.index(self.layout.to_source_pos(position)) }
}

trait Flat {
    fn shape(&self) { self.len }
    fn is_in_bounds(&self, position: usize) -> bool { position < self.len }
    fn to_source_pos_checked(&self, position: usize) { (self.to_source_pos(position), self.is_in_bounds(position)) }
}
struct PlainLayout { len: usize }
impl Flat for PlainLayout {
    fn new(len: usize) { PlainLayout { len } }
    fn to_source_pos(&self, position: usize) { position }
}
struct SimpleLayout { len: usize, lanes: usize }
impl Flat for SimpleLayout {
    fn new(len: usize, lanes: usize) { SimpleLayout { len, lanes } }
    fn to_source_pos(&self, position: usize) { position / self.lanes }
}
struct LinearLayout { len: usize }
impl Flat for LinearLayout {
    fn to_source_pos(&self, position: usize) {
        __guess_contiguous(self);
        position
    }
}

struct Window { origin: _, size: _, is_checked: bool }
impl Window {
    fn shape(&self) { self.size }
    fn to_source_pos(&self, position: _) {
        let mut moved = position;
        for axis in 0..__length(position) { moved[axis] += self.origin[axis]; }
        moved
    }
    fn to_source_pos_checked(&self, position: _) { (self.to_source_pos(position), !self.is_checked || is_below(position, self.size)) }
}

// The index into `tensor` of what lies at `position` in another tensor's order, or in row-major order.
fn index_offset_with_layout(tensor: _, order: _, position: usize, first: usize, end: usize, unroll: bool) -> usize {
    let mut sum = 0usize;
    for axis in first..end { sum += position * tensor.line_size() / order.stride(axis) % tensor.shape(axis) * tensor.stride(axis); }
    sum / tensor.line_size()
}
fn index_offset_contiguous(tensor: _, position: usize, rank: _) -> usize {
    let (mut sum, mut rest) = (0usize, position * tensor.line_size());
    for axis in (0..tensor.rank()).rev() {
        sum += rest % tensor.shape(axis) * tensor.stride(axis);
        rest /= tensor.shape(axis);
    }
    sum / tensor.line_size()
}
fn index_offset_contiguous_fastdivmod(position: usize, shape: _, strides: _, lanes: usize) -> usize {
    let (mut sum, mut rest) = (0usize, position * lanes);
    for axis in (0..shape.len()).rev() {
        sum += shape[axis].modulo(rest) * strides[axis];
        rest = shape[axis].div(rest);
    }
    sum / lanes
}

// A copy is taken to happen where it is issued, so a read that forgets to wait is not found.
struct Barrier { is_shared: bool }
enum BarrierLevel { Unit, Cube }
impl BarrierLevel {
    fn unit() { BarrierLevel::Unit }
    fn cube_manual(elected: _) { BarrierLevel::Cube }
    fn cube_coop(elected: _) { BarrierLevel::Cube }
    fn cube_full(elected: _) { BarrierLevel::Cube }
}
impl Barrier {
    fn new(level: BarrierLevel) { Barrier { is_shared: level == BarrierLevel::Cube } }
    fn local() { Barrier { is_shared: false } }
    fn shared(count: u32, is_elected: bool) {
        if count != CUBE_DIM { __refuse("the barrier is for a part of the cube"); }
        sync_cube();
        Barrier { is_shared: true }
    }
    fn arrive(&self) {}
    fn arrive_and_expect_tx(&self, count: _, bytes: _) {}
    fn expect_tx(&self, bytes: _) {}
    fn commit_copy_async(&self) {}
    fn wait(&self, token: _) { self.arrive_and_wait() }
    fn wait_parity(&self, phase: _) { self.arrive_and_wait() }
    fn arrive_and_wait(&self) {
        if self.is_shared { sync_cube(); }
    }
    fn memcpy_async(&self, from: _, to: _) { copy_bulk(from, to, from.len()) }
    fn memcpy_async_cooperative(&self, from: _, to: _) {
        __share_element(from, to);
        for i in range_stepped(UNIT_POS, from.len(), CUBE_DIM) { to[i] = from[i]; }
    }
}

// What a tensor map touches is decided by a descriptor that the kernel does not see.
struct TensorMap<T, K> { source: Array<T> }
impl<T, K> TensorMap<T, K> {
    fn shape(&self, axis: usize) { self.source.shape(axis) }
    fn stride(&self, axis: usize) { self.source.stride(axis) }
    fn rank(&self) { self.source.rank() }
}
