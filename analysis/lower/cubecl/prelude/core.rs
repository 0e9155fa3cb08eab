// What lanewise knows of CubeCL, in place of its source. The expander runs this and no compiler does, so it leans on
// the expander: a method is found by its name and its number of arguments, and `__name` is in intrinsics.c.

const UNIT_POS_X: u32 = __unit_pos(0);
const UNIT_POS_Y: u32 = __unit_pos(1);
const UNIT_POS_Z: u32 = __unit_pos(2);
const CUBE_POS_X: u32 = __cube_pos(0);
const CUBE_POS_Y: u32 = __cube_pos(1);
const CUBE_POS_Z: u32 = __cube_pos(2);
const CUBE_DIM_X: u32 = __cube_dim(0);
const CUBE_DIM_Y: u32 = __cube_dim(1);
const CUBE_DIM_Z: u32 = __cube_dim(2);
const CUBE_COUNT_X: u32 = __cube_count(0);
const CUBE_COUNT_Y: u32 = __cube_count(1);
const CUBE_COUNT_Z: u32 = __cube_count(2);
const ABSOLUTE_POS_X: u32 = CUBE_POS_X * CUBE_DIM_X + UNIT_POS_X;
const ABSOLUTE_POS_Y: u32 = CUBE_POS_Y * CUBE_DIM_Y + UNIT_POS_Y;
const ABSOLUTE_POS_Z: u32 = CUBE_POS_Z * CUBE_DIM_Z + UNIT_POS_Z;
const CUBE_DIM: u32 = CUBE_DIM_X * CUBE_DIM_Y * CUBE_DIM_Z;
const CUBE_COUNT: u32 = CUBE_COUNT_X * CUBE_COUNT_Y * CUBE_COUNT_Z;
const UNIT_POS: u32 = (UNIT_POS_Z * CUBE_DIM_Y + UNIT_POS_Y) * CUBE_DIM_X + UNIT_POS_X;
const CUBE_POS: u32 = (CUBE_POS_Z * CUBE_COUNT_Y + CUBE_POS_Y) * CUBE_COUNT_X + CUBE_POS_X;
// It runs along the rows of the whole grid, and so is not CUBE_POS * CUBE_DIM + UNIT_POS.
const ABSOLUTE_POS: u32 = (ABSOLUTE_POS_Z * (CUBE_COUNT_Y * CUBE_DIM_Y) + ABSOLUTE_POS_Y)
    * (CUBE_COUNT_X * CUBE_DIM_X)
    + ABSOLUTE_POS_X;
const PLANE_DIM: u32 = __plane_dim();
const SUBCUBE_DIM: u32 = PLANE_DIM;
const UNIT_POS_PLANE: u32 = UNIT_POS % PLANE_DIM;
const PLANE_POS: u32 = UNIT_POS / PLANE_DIM;
const CUBE_POS_CLUSTER: u32 = __of_cube(0u32);
const CUBE_POS_CLUSTER_X: u32 = __of_cube(0u32);
const CUBE_POS_CLUSTER_Y: u32 = __of_cube(0u32);
const CUBE_POS_CLUSTER_Z: u32 = __of_cube(0u32);

struct Vector<T, N>;
struct Atomic<T>;
type Line<T> = Vector<T, _>;
type Const<N> = N;
type Box<T> = T;
type VectorSize = usize;
type LineSize = usize;
type AtomicU32 = Atomic<u32>;
type AtomicI32 = Atomic<i32>;
type AtomicU64 = Atomic<u64>;
type AtomicI64 = Atomic<i64>;

fn size_of<T>() -> usize {
    T::size()
}
fn type_of<T>() {
    T::cube_type()
}
fn drop(value: _) {}
fn select(condition: _, then: _, otherwise: _) {
    if condition { then } else { otherwise }
}
fn select_many(condition: _, then: _, otherwise: _) {
    fma(then, otherwise, condition)
}
fn device_properties() {
    __anything()
}

// The flags of analysis/ir/op.h. Only the CUDA and HIP backends order more than each barrier's own memory.
const __FENCE_SHARED: u32 = 1;
const __FENCE_GLOBAL: u32 = 2;
const __FENCE_COLLECTIVE: u32 = 8;
const __FENCE_PERHAPS: u32 = 16;
fn sync_cube() {
    __sync_cube(__FENCE_SHARED)
}
fn sync_units() {
    sync_cube()
}
fn sync_storage() {
    __sync_cube(__FENCE_GLOBAL)
}
fn sync_plane() {
    __sync_plane(__FENCE_SHARED)
}
fn sync_async_proxy_shared() {}
fn sync_proxy_shared() {}

fn workgroup_uniform_load(place: _) {
    sync_cube();
    let value = *place;
    sync_cube();
    __of_cube(value)
}
fn workgroup_uniform_load_atomic(place: _) {
    sync_cube();
    let value = place.load();
    sync_cube();
    __of_cube(value)
}

fn plane_sum(value: _) {
    __of_plane(value)
}
fn plane_prod(value: _) {
    __of_plane(value)
}
fn plane_min(value: _) {
    __of_plane(value)
}
fn plane_max(value: _) {
    __of_plane(value)
}
fn plane_inclusive_sum(value: _) {
    __of_unit(value)
}
fn plane_exclusive_sum(value: _) {
    __of_unit(value)
}
fn plane_inclusive_prod(value: _) {
    __of_unit(value)
}
fn plane_exclusive_prod(value: _) {
    __of_unit(value)
}
fn plane_any(vote: bool) -> bool {
    __ballot(vote) != 0
}
fn plane_all(vote: bool) -> bool {
    __ballot(!vote) == 0
}
fn plane_ballot(vote: bool) {
    Vector::<u32, 4>::cast_from(__ballot(vote))
}
fn plane_elect() -> bool {
    __lane() == __first_lane(true)
}
fn plane_broadcast(value: _, lane: u32) {
    __shuffle(value, lane)
}
fn plane_shuffle(value: _, lane: u32) {
    __shuffle(value, lane)
}
fn plane_shuffle_xor(value: _, mask: u32) {
    __shuffle_xor(value, mask)
}
fn plane_shuffle_up(value: _, delta: u32) {
    __shuffle_up(value, delta)
}
fn plane_shuffle_down(value: _, delta: u32) {
    __shuffle_down(value, delta)
}
fn subcube_sum(value: _) {
    plane_sum(value)
}
fn subcube_prod(value: _) {
    plane_prod(value)
}
fn subcube_min(value: _) {
    plane_min(value)
}
fn subcube_max(value: _) {
    plane_max(value)
}
fn subcube_any(vote: bool) {
    plane_any(vote)
}
fn subcube_all(vote: bool) {
    plane_all(vote)
}
fn subcube_elect() {
    plane_elect()
}
fn subcube_broadcast(value: _, lane: u32) {
    plane_broadcast(value, lane)
}

struct Range {
    start: _,
    end: _,
    step: _,
}
struct Rev(_);
struct Enumerate(_);
fn range(start: _, end: _) {
    start..end
}
fn range_stepped(start: _, end: _, step: _) {
    Range { start, end, step }
}
impl Range {
    fn step_by(self, step: _) {
        Range {
            start: self.start,
            end: self.end,
            step,
        }
    }
    fn rev(self) {
        if self.step == 1 {
            Rev(self)
        } else {
            __refuse("a stepped range is reversed")
        }
    }
    fn enumerate(self) {
        if self.step == 1 {
            Enumerate(self)
        } else {
            __refuse("a stepped range is numbered")
        }
    }
    fn contains(self, value: _) {
        self.start <= value && value < self.end
    }
}

enum Option<T> {
    None,
    Some(T),
}
type CubeOption<T> = Option<T>;
type ComptimeOption<T> = Option<T>;
type CubeOptionArgs = Option;
type ComptimeOptionArgs = Option;
type OptionArgs = Option;
const None: Option = Option::None;
fn Some(value: _) {
    Option::Some(value)
}
fn Ok(value: _) {
    value
}
fn Err(error: _) {
    panic!()
}
impl<T> Option<T> {
    fn is_some(&self) -> bool {
        if let Some(_) = self { true } else { false }
    }
    fn is_none(&self) -> bool {
        !self.is_some()
    }
    fn unwrap(self) {
        match self {
            None => panic!(),
            Some(value) => value,
        }
    }
    fn expect(self, message: _) {
        self.unwrap()
    }
    fn unwrap_or(self, other: _) {
        match self {
            Some(value) => value,
            None => other,
        }
    }
    fn unwrap_or_else(self, other: _) {
        match self {
            Some(value) => value,
            None => other(),
        }
    }
    fn unwrap_or_default(self) {
        self.unwrap_or(0)
    }
    fn map(self, change: _) {
        match self {
            Some(value) => Some(change(value)),
            None => None,
        }
    }
    fn map_or(self, other: _, change: _) {
        match self {
            Some(value) => change(value),
            None => other,
        }
    }
    fn and_then(self, change: _) {
        match self {
            Some(value) => change(value),
            None => None,
        }
    }
    fn zip(self, other: _) {
        self.and_then(|first| other.map(|second| (first, second)))
    }
    fn or(self, other: _) {
        if self.is_some() { self } else { other }
    }
    fn is_some_and(self, test: _) {
        self.map_or(false, test)
    }
}
impl bool {
    fn then_some(self, value: _) {
        if self { Some(value) } else { None }
    }
    fn then(self, make: _) {
        if self { Some(make()) } else { None }
    }
}

struct Sequence<T>;
type SequenceArg = Sequence;
type Vec<T> = Sequence<T>;
impl<T> Sequence<T> {
    fn new() {
        []
    }
    fn with_capacity(capacity: _) {
        []
    }
    fn is_empty(&self) -> bool {
        self.len() == 0
    }
    fn enumerate(self) {
        Enumerate(self)
    }
    fn contains(&self, wanted: _) -> bool {
        let mut found = false;
        for item in self {
            found = found || item == wanted;
        }
        found
    }
    fn product(self) {
        let mut all = 1;
        for item in self {
            all *= item;
        }
        all
    }
}

struct RuntimeCell<T>;
type ComptimeCell<T> = RuntimeCell<T>;
struct Cell {
    place: _,
}
impl<T> RuntimeCell<T> {
    fn new(value: T) {
        Cell {
            place: __cell(value),
        }
    }
}
impl Cell {
    fn read(&self) {
        *self.place
    }
    fn consume(self) {
        *self.place
    }
    fn store(&self, value: _) {
        *self.place = value;
    }
    fn store_at(&self, index: _, value: _) {
        self.place[index] = value;
    }
    fn insert(&self, index: _, value: _) {
        self.place[index] = value;
    }
    fn read_at(&self, index: _) {
        self.place[index]
    }
}

struct FastDivmod<I> {
    divisor: u32,
}
impl<I> FastDivmod<I> {
    fn div(&self, value: _) {
        value / self.divisor
    }
    fn modulo(&self, value: _) {
        value % self.divisor
    }
    fn div_mod(&self, value: _) {
        (value / self.divisor, value % self.divisor)
    }
}

struct InputScalar {
    value: f32,
}
impl InputScalar {
    fn get<T>(&self) {
        T::cast_from(self.value)
    }
}
