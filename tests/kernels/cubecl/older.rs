// The spellings before 0.10.
use cubecl::prelude::*;

#[derive(CubeLaunch)]
struct Steps {
    along: u32,
    across: u32,
}

#[cube(launch)]
fn lines<F: Float>(input: &Array<Line<F>>, output: &mut Array<F>, steps: &Steps) { // kernel: instance="lines<f64>" block=16,16,1 race_free=yes
    if ABSOLUTE_POS >= output.len() {
        return;
    }
    let mut line = Line::empty(input.line_size()).fill(F::new(0.0));
    line[0] = input[UNIT_POS * steps.along + steps.across][1]; // load: size=16 stride=48; note: uncoalesced
    output[ABSOLUTE_POS] = line[0]; // store: size=32 stride=32; note: uncoalesced
}

#[cube(launch)]
fn reduce(input: &Array<Line<f32>>, count: &mut Array<AtomicU32>, #[comptime] size: u32) { // kernel: race_free=yes
    let mut partial = SharedMemory::<f32>::new_lined(size, 2);
    partial[UNIT_POS] = subcube_sum(input.slice(32, 96)[UNIT_POS]); // store partial: size=8 stride=8; load input: size=8 alignment=8
    sync_units();
    let mut half = size / 2;
    while half > 0 {
        if UNIT_POS < half {
            let other = partial[UNIT_POS + half];
            partial[UNIT_POS] += other;
        }
        sync_units();
        half /= 2;
    }
    AtomicU32::add(&count[0], SUBCUBE_DIM); // atomic count: size=4
}

#[cube]
fn as_comptime(value: u32) -> comptime_type!(u32) {
    intrinsic!(|_| value.constant().expect("a constant").as_u32())
}

// The vector size is a guess that the index rests on.
#[cube(launch)]
fn unwraps_a_counter(output: &mut Array<Line<u32>>, steps: Sequence<u32>) { // kernel: complete=true race_free=conditional assumes~"4 components"
    let mut sum = output.line_size();
    #[unroll]
    for i in 0..steps.len() {
        sum += *steps.index(as_comptime(i));
    }
    output[ABSOLUTE_POS + sum] = Line::new(0); // store: size=16 stride=16
}

fn run<R: Runtime>(client: &ComputeClient<R::Server, R::Channel>, a: &Handle, b: &Handle, n: usize, across: u32) {
    unsafe {
        lines::launch::<f64, R>(
            client,
            CubeCount::Static(2, 1, 1),
            CubeDim::default(),
            ArrayArg::from_raw_parts::<f64>(a, n, 2),
            ArrayArg::from_raw_parts::<f64>(b, n, 4),
            StepsLaunch::new(ScalarArg::new(3), ScalarArg::new(across)),
        );
        let cube = CubeDim::new(64, 1, 1);
        reduce::launch::<R>(
            client,
            CubeCount::Static(1, 1, 1),
            cube,
            ArrayArg::from_raw_parts::<f32>(a, n, 2),
            ArrayArg::from_raw_parts::<u32>(b, 1, 1),
            cube.num_elems(),
        );
    }
}
