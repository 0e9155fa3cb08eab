use cubecl::prelude::*;

// ABSOLUTE_POS runs along the rows of the whole grid, so with 16x16 cubes a plane covers two runs a row apart.
#[cube(launch_unchecked)]
fn rows(by_grid: &mut [f32], by_cube: &mut [f32], by_axis: &mut [f32]) { // kernel: block=16,16,1 grid=4,2,1 launch=source race_free=yes
    by_grid[ABSOLUTE_POS + 1] = 0.0; // store: stride=4 unique=yes cost=6/4
    by_cube[CUBE_POS * CUBE_DIM as usize + UNIT_POS as usize + 1] = 0.0; // store: stride=4 unique=yes cost=5/4
    by_axis[(ABSOLUTE_POS_X * 32 + ABSOLUTE_POS_Y) as usize] = 0.0; // store: stride=128 cost=16/4; warning: uncoalesced
}

#[cube(launch_unchecked)]
fn planes(sums: &mut [u32], lanes: &mut [u32], input: &[u32]) { // kernel: race_free=yes
    let total = plane_sum(input[UNIT_POS as usize]);
    if plane_elect() {
        sums[PLANE_POS as usize] = total; // store: stride=0
    }
    let partner = plane_shuffle_xor(UNIT_POS, 1);
    lanes[partner as usize] = input[plane_broadcast(UNIT_POS, 3) as usize]; // store: stride=varies unique=yes cost=4; load: stride=0 cost=1
}

#[cube(launch_unchecked)]
fn lanes_collide(output: &mut [u32]) { // kernel: race_free=no
    output[UNIT_POS_PLANE as usize] = UNIT_POS; // error: race
}

#[cube]
fn stop_past(limit: u32) {
    if UNIT_POS >= limit {
        terminate!();
    }
}

#[cube(launch_unchecked)]
fn stops_in_a_helper(output: &mut [u32]) { // kernel: complete=true race_free=yes
    stop_past(1);
    output[0] = UNIT_POS; // store: unique=yes
}

// Without a launch, a race that one thread would not have is no error.
#[cube(launch)]
fn never_launched(output: &mut [u32]) { // kernel: launch=assumed block=1,1,1
    output[0] += 1;
}

pub fn run<R: Runtime>(client: ComputeClient<R>, a: Handle, b: Handle, c: Handle, n: usize) {
    let buffer = |handle: &Handle| unsafe { BufferArg::from_raw_parts(handle.clone(), n) };
    let one = CubeCount::new_single();
    let two_planes = CubeDim::new_1d(2 * client.properties().hardware.plane_size_max);
    unsafe {
        rows::launch_unchecked(&client, CubeCount::Static(4, 2, 1), CubeDim::new_2d(16, 16), buffer(&a), buffer(&b), buffer(&c));
        planes::launch_unchecked(&client, one.clone(), two_planes, buffer(&a), buffer(&b), buffer(&c));
        lanes_collide::launch_unchecked(&client, one.clone(), two_planes, buffer(&a));
        stops_in_a_helper::launch_unchecked(&client, one, two_planes, buffer(&a));
    }
}
