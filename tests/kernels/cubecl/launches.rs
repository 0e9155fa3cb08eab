use cubecl::prelude::*;

const TILE: u32 = 64;

#[cube(launch, launch_unchecked)]
fn fill(output: &mut Array<u32>) { // some kernel: block=64,1,1 grid=1,1,1
    output[ABSOLUTE_POS] = UNIT_POS; // error: out-of-bounds message~"128 B"
}

// The check of a launch drops the stray writes.
#[cube(launch)]
fn dropped(output: &mut Array<u32>) { // kernel: race_free=yes
    output[ABSOLUTE_POS] = UNIT_POS;
}

// Since buffers are slices, it moves them to the last element.
#[cube(launch)]
fn clamped(output: &mut [u32]) { // kernel: race_free=no
    output[ABSOLUTE_POS] = UNIT_POS; // error: race message~"output[31]"
}

#[cube(launch_unchecked)]
fn shift(input: &[f32], output: &mut [f32]) { // kernel: count=2; some kernel: race_free=yes; some kernel: race_free=no
    output[ABSOLUTE_POS] = input[ABSOLUTE_POS + 1]; // error: race
}

#[cube(launch_unchecked)]
fn sized<E: Numeric, N: Size>(output: &mut [Vector<E, N>], #[define(E)] _element: ElemType) { // kernel: count=2
    output[ABSOLUTE_POS] = Vector::new(E::from_int(0)); // some store: size=2; some store: size=8
}

#[cube(launch_unchecked)]
fn pitched(output: &mut Tensor<f32>) { // kernel: block=32,8,1 launch=source race_free=yes
    output[UNIT_POS_X as usize * output.stride(1) + UNIT_POS_Y as usize * output.stride(0)] = 0.0; // store: stride=32; warning: uncoalesced
}

#[cube(launch_unchecked)]
fn between_new_buffers(input: &[f32], output: &mut [f32]) { // kernel: race_free=yes
    output[ABSOLUTE_POS] = input[ABSOLUTE_POS + 1];
}

fn allocate_twice<R: Runtime>(client: &ComputeClient<R>, pool: &Pool, n: usize) {
    let (a, b) = (BufferArg::from_raw_parts(pool.take(n), n), BufferArg::from_raw_parts(pool.take(n), n));
    between_new_buffers::launch_unchecked(client, CubeCount::new_single(), CubeDim::new_1d(64), a, b);
}

// What unknown code or an unknown branch does to a variable makes it unknown.
#[cube(launch_unchecked)]
fn changed(output: &mut [f32]) { // kernel: launch=assumed
    output[ABSOLUTE_POS] = 0.0;
}

struct Runner<R: Runtime> {
    client: ComputeClient<R>,
}

impl<R: Runtime> Runner<R> {
    fn cube() -> CubeDim {
        CubeDim::new_1d(TILE)
    }

    unsafe fn run(&self, input: Handle, output: Handle, n: usize) {
        let (client, one) = (&self.client, CubeCount::Static(1, 1, 1));
        let small = client.empty(32 * size_of::<u32>());
        fill::launch_unchecked(client, one, Self::cube(), ArrayArg::from_raw_parts(small.clone(), 32));
        dropped::launch(client, one, Self::cube(), ArrayArg::from_raw_parts(small.clone(), 32));
        clamped::launch(client, one, Self::cube(), BufferArg::from_raw_parts(small, 32));
        shift::launch_unchecked(client, one, Self::cube(), BufferArg::from_raw_parts(input.clone(), n), BufferArg::from_raw_parts(output.clone(), n));
        shift::launch_unchecked(client, one, Self::cube(), BufferArg::from_raw_parts(input, n), BufferArg::alias(0, n));
        for size in [1, 4] {
            sized::launch_unchecked(client, one, Self::cube(), size, BufferArg::from_raw_parts(output.clone(), n), f16::elem_type_native());
        }
        let tensor = TensorArg::from_raw_parts(output.clone(), [1, 8].into(), [8, 32].into());
        pitched::launch_unchecked(client, one, CubeDim::new(client, 4096), tensor);

        let mut units = 32;
        tune(&mut units);
        changed::launch_unchecked(client, one, CubeDim::new_1d(units), BufferArg::from_raw_parts(output.clone(), n));
        let mut doubled = 32;
        while is_small(doubled) {
            doubled *= 2;
        }
        changed::launch_unchecked(client, one, CubeDim::new_1d(doubled), BufferArg::from_raw_parts(output, n));
    }
}
