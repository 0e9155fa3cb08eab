// Views, which reach memory through a layout.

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
    for axis in 0..__length(position) {
        is_inside &= position[axis] < shape[axis];
    }
    is_inside
}

trait Viewed {
    fn is_in_bounds(&self, position: _) -> bool {
        is_below(position, self.shape())
    }
    fn read(&self, position: _) {
        *self.index(position)
    }
    fn read_unchecked(&self, position: _) {
        *self.index(position)
    }
    fn read_checked(&self, position: _) {
        self.read_masked(position, 0)
    }
    fn read_masked(&self, position: _, other: _) {
        if self.is_in_bounds(position) {
            self.read(position)
        } else {
            other
        }
    }
    fn write(&self, position: _, value: _) {
        *self.index(position) = value;
    }
    fn write_checked(&self, position: _, value: _) {
        if self.is_in_bounds(position) {
            self.write(position, value);
        }
    }
    fn view(&self, layout: _) {
        LaidOut {
            source: *self,
            layout,
        }
    }
    fn view_mut(&self, layout: _) {
        self.view(layout)
    }
    fn slice(&self, origin: _, size: _) {
        self.view(Window {
            origin,
            size,
            is_checked: true,
        })
    }
    fn slice_mut(&self, origin: _, size: _) {
        self.slice(origin, size)
    }
    fn slice_unchecked(&self, origin: _, size: _) {
        self.view(Window {
            origin,
            size,
            is_checked: false,
        })
    }
    fn slice_mut_unchecked(&self, origin: _, size: _) {
        self.slice_unchecked(origin, size)
    }
    fn as_read(&self) {
        *self
    }
    fn line_size(&self) {
        self.source.line_size()
    }
    fn vector_size(&self) {
        self.source.line_size()
    }
}
impl<T> Viewed for Array<T> {}

// A view that is an argument of the kernel.
struct View<T, C> {
    source: Array<T>,
    shape: C,
}
struct LinearView<T> {
    source: Array<T>,
}
type ViewMut<T, C> = View<T, C>;
type LinearViewMut<T> = LinearView<T>;
impl<T, C> Viewed for View<T, C> {
    fn new(source: _, layout: _) {
        source.view(layout)
    }
    fn new_mut(source: _, layout: _) {
        source.view(layout)
    }
    fn shape(&self) {
        self.shape
    }
    fn index(&self, position: _) {
        __guess_contiguous(self.source);
        let mut offset = position[0] as usize;
        for axis in 1..__length(position) {
            offset = offset * self.shape[axis] as usize + position[axis] as usize;
        }
        if __length(position) > 1 {
            offset /= self.line_size();
        }
        &mut self.source[offset]
    }
}
impl<T> Viewed for LinearView<T> {
    fn shape(&self) {
        self.source.len()
    }
    fn len(&self) {
        self.source.len()
    }
    fn index(&self, position: _) {
        __guess_contiguous(self.source);
        &mut self.source[position]
    }
}

struct LaidOut<T, L> {
    source: Array<T>,
    layout: L,
}
type TypedView<T, L> = LaidOut<T, L>;
impl<T, L> Viewed for LaidOut<T, L> {
    fn shape(&self) {
        self.layout.shape()
    }
    fn is_in_bounds(&self, position: _) -> bool {
        let (inner, is_inside) = self.layout.to_source_pos_checked(position);
        is_inside && self.source.is_in_bounds(inner)
    }
    fn index(&self, position: _) {
        self.source.index(self.layout.to_source_pos(position))
    }
}

trait Flat {
    fn shape(&self) {
        self.len
    }
    fn is_in_bounds(&self, position: usize) -> bool {
        position < self.len
    }
    fn to_source_pos_checked(&self, position: usize) {
        (self.to_source_pos(position), self.is_in_bounds(position))
    }
}
struct PlainLayout {
    len: usize,
}
impl Flat for PlainLayout {
    fn new(len: usize) {
        PlainLayout { len }
    }
    fn to_source_pos(&self, position: usize) {
        position
    }
}
struct SimpleLayout {
    len: usize,
    lanes: usize,
}
impl Flat for SimpleLayout {
    fn new(len: usize, lanes: usize) {
        SimpleLayout { len, lanes }
    }
    fn to_source_pos(&self, position: usize) {
        position / self.lanes
    }
}
struct LinearLayout {
    len: usize,
}
impl Flat for LinearLayout {
    fn to_source_pos(&self, position: usize) {
        __guess_contiguous(self);
        position
    }
}

struct Window {
    origin: _,
    size: _,
    is_checked: bool,
}
impl Window {
    fn shape(&self) {
        self.size
    }
    fn to_source_pos(&self, position: _) {
        let mut moved = position;
        for axis in 0..__length(position) {
            moved[axis] += self.origin[axis];
        }
        moved
    }
    fn to_source_pos_checked(&self, position: _) {
        (
            self.to_source_pos(position),
            !self.is_checked || is_below(position, self.size),
        )
    }
}

// The index into `tensor` of what lies at `position` in another tensor's order, or in row-major order.
fn index_offset_with_layout(
    tensor: _,
    order: _,
    position: usize,
    first: usize,
    end: usize,
    unroll: bool,
) -> usize {
    let mut sum = 0usize;
    for axis in first..end {
        sum += position * tensor.line_size() / order.stride(axis) % tensor.shape(axis)
            * tensor.stride(axis);
    }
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
fn index_offset_contiguous_fastdivmod(
    position: usize,
    shape: _,
    strides: _,
    lanes: usize,
) -> usize {
    let (mut sum, mut rest) = (0usize, position * lanes);
    for axis in (0..shape.len()).rev() {
        sum += shape[axis].modulo(rest) * strides[axis];
        rest = shape[axis].div(rest);
    }
    sum / lanes
}
