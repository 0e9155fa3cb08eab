// The host's side of a launch.

struct CubeDim {
    x: u32,
    y: u32,
    z: u32,
}
impl CubeDim {
    fn new_single() {
        CubeDim::new_3d(1, 1, 1)
    }
    fn new_1d(x: u32) {
        CubeDim::new_3d(x, 1, 1)
    }
    fn new_2d(x: u32, y: u32) {
        CubeDim::new_3d(x, y, 1)
    }
    fn new_3d(x: u32, y: u32, z: u32) {
        CubeDim { x, y, z }
    }
    // Up to 0.8.
    fn new(x: u32, y: u32, z: u32) {
        CubeDim { x, y, z }
    }
    fn default() {
        CubeDim::new_2d(16, 16)
    }
    // From 0.9: a power of two of planes, 8 at most, that the work fills.
    fn new(client: _, units: usize) {
        let planes = units / PLANE_DIM;
        CubeDim::new_2d(
            PLANE_DIM,
            if planes >= 8 {
                8
            } else if planes >= 4 {
                4
            } else if planes >= 2 {
                2
            } else {
                1
            },
        )
    }
    fn num_elems(&self) -> u32 {
        self.x * self.y * self.z
    }
}

enum CubeCount {
    Static(u32, u32, u32),
    Dynamic(_),
}
impl CubeCount {
    fn new_single() {
        CubeCount::Static(1, 1, 1)
    }
    fn new_1d(x: u32) {
        CubeCount::Static(x, 1, 1)
    }
    fn new_2d(x: u32, y: u32) {
        CubeCount::Static(x, y, 1)
    }
    fn new_3d(x: u32, y: u32, z: u32) {
        CubeCount::Static(x, y, z)
    }
}

// Enough cubes, spread over two axes in a way that differs between versions and chips.
fn calculate_cube_count_elemwise(client: _, units: _, cube: _) {
    CubeCount::Static(__anything(), __anything(), 1)
}

// The fields of `client.properties().hardware` that are the same on all targets but for the plane's size.
struct Hardware;
impl Hardware {
    const plane_size_min: u32 = PLANE_DIM;
    const plane_size_max: u32 = PLANE_DIM;
    const max_units_per_cube: u32 = 1024u32;
    const max_cube_dim: (u32, u32, u32) = (1024u32, 1024u32, 64u32);
}

struct Handle;
// The methods of a client, and of a tensor of the host's, whose types are not followed.
struct Unknown;
impl Unknown {
    fn empty(&self, bytes: usize) {
        __handle(bytes)
    }
    fn create(&self, bytes: _) {
        self.create_from_slice(bytes)
    }
    fn create_from_slice(&self, bytes: _) {
        __handle(bytes)
    }
    fn as_tensor_arg(&self, lanes: _) {
        BufferArg {
            handle: *self,
            lanes,
        }
    }
    fn as_array_arg(&self, lanes: _) {
        BufferArg {
            handle: *self,
            lanes,
        }
    }
    fn as_arg(&self, lanes: _) {
        BufferArg {
            handle: *self,
            lanes,
        }
    }
}
impl Handle {
    fn binding(self) {
        self
    }
}

// instances.c reads the fields that are there.
struct BufferArg;
struct TensorArg;
type ArrayArg = BufferArg;
impl BufferArg {
    fn from_raw_parts(handle: _, length: usize) {
        BufferArg { handle, length }
    }
    fn from_raw_parts(handle: _, length: usize, lanes: _) {
        BufferArg {
            handle,
            length,
            lanes,
        }
    }
    fn from_raw_parts_and_size(handle: _, length: usize, lanes: _, size: _) {
        BufferArg {
            handle,
            length,
            lanes,
        }
    }
    fn alias(alias: usize) {
        BufferArg { alias }
    }
    fn alias(alias: usize, length: usize) {
        BufferArg { alias, length }
    }
}
impl TensorArg {
    fn from_raw_parts(handle: _, strides: _, shape: _) {
        BufferArg {
            handle,
            strides,
            shape,
        }
    }
    fn from_raw_parts(handle: _, strides: _, shape: _, lanes: _) {
        BufferArg {
            handle,
            strides,
            shape,
            lanes,
        }
    }
    fn from_raw_parts_and_size(handle: _, strides: _, shape: _, lanes: _, size: _) {
        BufferArg {
            handle,
            strides,
            shape,
            lanes,
        }
    }
    fn alias(alias: usize) {
        BufferArg { alias }
    }
}

struct ScalarArg;
type FastDivmodArgs = ScalarArg;
impl ScalarArg {
    fn new(value: _) {
        value
    }
    fn new(client: _, value: _) {
        value
    }
}
