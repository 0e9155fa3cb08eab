// Arrays, tensors, slices and shared memory are all one thing here.

struct Array<T>;
struct Shared<T>;
type Tensor<T> = Array<T>;
type Slice<T> = Array<T>;
type SliceMut<T> = Array<T>;
type SharedMemory<T> = Shared<[T]>;

impl<T> Shared<[T]> {
    fn new(length: usize) {
        __shared::<T>(length, 0)
    }
    fn new_slice(length: usize) {
        __shared::<T>(length, 0)
    }
    fn new_aligned_slice(length: usize, alignment: usize) {
        __shared::<T>(length, alignment)
    }
    fn new_aligned(length: usize, alignment: usize) {
        __shared::<T>(length, alignment)
    }
    fn new_aligned(length: usize, lanes: usize, alignment: usize) {
        __shared_lines::<T>(length, lanes)
    }
    fn new_lined(length: usize, lanes: usize) {
        __shared_lines::<T>(length, lanes)
    }
    fn vectorized(length: usize, lanes: usize) {
        __shared_lines::<T>(length, lanes)
    }
}
impl<T> Shared<T> {
    fn new() {
        &mut __shared::<T>(1, 0)[0]
    }
}

impl<T> Array<T> {
    fn new(length: usize) {
        __local::<T>(length, 0)
    }
    fn vectorized(length: usize, lanes: usize) {
        __local_lines::<T>(length, lanes)
    }
    fn lined(length: usize, lanes: usize) {
        __local_lines::<T>(length, lanes)
    }
    fn from_data(data: _) {
        __table::<T>(data)
    }

    fn len(&self) -> usize {
        __length(self)
    }
    fn buffer_len(&self) -> usize {
        __length(self)
    }
    fn is_empty(&self) -> bool {
        __length(self) == 0
    }
    fn line_size(&self) -> usize {
        T::vector_size()
    }
    fn vector_size(&self) -> usize {
        T::vector_size()
    }
    fn rank(&self) -> usize {
        __rank(self)
    }
    fn shape(&self, axis: usize) -> usize {
        __shape(self, axis)
    }
    fn shape(&self) -> usize {
        __length(self)
    }
    fn stride(&self, axis: usize) -> usize {
        __stride(self, axis)
    }
    fn coordinate(&self, index: usize, axis: usize) -> usize {
        index / self.stride(axis) % self.shape(axis)
    }

    fn index(&self, at: _) {
        &self[at]
    }
    fn index_mut(&self, at: _) {
        &mut self[at]
    }
    fn index_unchecked(&self, at: _) {
        &self[at]
    }
    fn get_unchecked(&self, at: _) {
        &self[at]
    }
    fn get_unchecked_mut(&self, at: _) {
        &mut self[at]
    }
    fn index_assign_unchecked(&self, at: usize, value: _) {
        self[at] = value;
    }
    fn slice(&self, start: usize, end: usize) {
        self[start..end]
    }
    fn slice_mut(&self, start: usize, end: usize) {
        self[start..end]
    }
    fn to_slice(&self) {
        *self
    }
    fn to_slice_mut(&self) {
        *self
    }
    fn as_slice_mut(&self) {
        *self
    }
    fn downcast(&self) {
        *self
    }
    fn as_aligned(&self) {
        *self
    }
    fn to_vectorized(&self, lanes: usize) {
        let mut line = Line::<T>::empty(lanes);
        for i in 0..lanes {
            line[i] = self[i];
        }
        line
    }
    fn into_lined(&self) {
        *self
    }
    fn as_vectorized(&self) {
        *self
    }
    fn as_vectorized_mut(&self) {
        *self
    }
    fn into_vectorized(&self) {
        *self
    }
    fn with_line_size(&self, lanes: usize) {
        __reinterpret(self, lanes)
    }
    fn with_vector_size<N>(&self) {
        __reinterpret(self, N::value())
    }
    fn with_vector_size_mut<N>(&self) {
        __reinterpret(self, N::value())
    }
    fn try_cast_unchecked<U>(&self) {
        __reinterpret::<U>(self, 0)
    }
    fn downcast_unchecked<U>(&self) {
        __reinterpret::<U>(self, 0)
    }
    fn enumerate(self) {
        Enumerate(self)
    }
    fn free(self) {}
}

fn read_masked(mask: bool, list: _, index: usize, other: _) {
    if mask { list[index] } else { other }
}
fn read_checked(list: _, index: usize) {
    list.read_checked(index)
}
fn write_checked(list: _, index: usize, value: _) {
    list.write_checked(index, value)
}
fn copy_bulk(from: _, to: _, count: usize) {
    __share_element(from, to);
    for i in 0..count {
        to[i] = from[i];
    }
}

// A copy is taken to happen where it is issued, so a read that forgets to wait is not found, and a kernel that has one
// is never proved free of races.
struct Barrier {
    is_shared: bool,
}
enum BarrierLevel {
    Unit,
    Cube,
}
impl BarrierLevel {
    fn unit() {
        BarrierLevel::Unit
    }
    fn cube_manual(elected: _) {
        BarrierLevel::Cube
    }
    fn cube_coop(elected: _) {
        BarrierLevel::Cube
    }
    fn cube_full(elected: _) {
        BarrierLevel::Cube
    }
}
impl Barrier {
    fn new(level: BarrierLevel) {
        Barrier {
            is_shared: level == BarrierLevel::Cube,
        }
    }
    fn local() {
        Barrier { is_shared: false }
    }
    fn shared(count: u32, is_elected: bool) {
        if count != CUBE_DIM {
            __refuse("the barrier is for a part of the cube");
        }
        sync_cube();
        Barrier { is_shared: true }
    }
    fn arrive(&self) {}
    fn arrive_and_expect_tx(&self, count: _, bytes: _) {}
    fn expect_tx(&self, bytes: _) {}
    fn commit_copy_async(&self) {}
    // It orders what came before the arrivals, which are not followed.
    fn wait(&self, token: _) {
        if self.is_shared {
            __refuse("a barrier in two steps is not modelled");
        }
    }
    fn wait_parity(&self, phase: _) {
        self.wait(phase)
    }
    fn arrive_and_wait(&self) {
        if self.is_shared {
            __sync_cube(__FENCE_SHARED | __FENCE_GLOBAL);
        }
    }
    fn copy(&self, from: _, to: _, first: usize, step: usize) {
        __share_element(from, to);
        for i in range_stepped(first, from.len(), step) {
            __pending_read(from, i * from.vector_size(), 1);
            to[i] = from[i];
        }
    }
    fn memcpy_async(&self, from: _, to: _) {
        self.copy(from, to, 0, 1)
    }
    fn memcpy_async_cooperative(&self, from: _, to: _) {
        self.copy(from, to, UNIT_POS, CUBE_DIM)
    }
}

// What a tensor map touches is decided by a descriptor that the kernel does not see.
struct TensorMap<T, K> {
    source: Array<T>,
}
impl<T, K> TensorMap<T, K> {
    fn shape(&self, axis: usize) {
        self.source.shape(axis)
    }
    fn stride(&self, axis: usize) {
        self.source.stride(axis)
    }
    fn rank(&self) {
        self.source.rank()
    }
}
