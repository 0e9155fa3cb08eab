// Squares a row into a scratch buffer, then writes each cube's part out in reverse.
use cubecl::prelude::*;

#[cube(launch_unchecked)]
fn square_reverse(input: &Array<f32>, scratch: &mut Array<f32>, output: &mut Array<f32>) { // kernel: complete=true race_free=yes
    let base = CUBE_POS_X * 256;
    let value = input[base + UNIT_POS_X];
    scratch[base + UNIT_POS_X] = value * value;
    sync_storage();
    sync_cube();
    output[base + UNIT_POS_X] = scratch[base + 255 - UNIT_POS_X];
}

pub fn run<R: Runtime>(client: &ComputeClient<R::Server, R::Channel>) {
    let input = client.empty(4096 * 4);
    let scratch = client.empty(4096 * 4);
    let output = client.empty(4096 * 4);
    unsafe {
        square_reverse::launch_unchecked::<R>(
            client,
            CubeCount::Static(16, 1, 1),
            CubeDim::new(256, 1, 1),
            ArrayArg::from_raw_parts::<f32>(&input, 4096, 1),
            ArrayArg::from_raw_parts::<f32>(&scratch, 4096, 1),
            ArrayArg::from_raw_parts::<f32>(&output, 4096, 1),
        );
    }
}
