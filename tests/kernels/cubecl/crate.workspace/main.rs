use crate::kernels::{index::PITCH, scale};

fn run<R: Runtime>(client: &ComputeClient<R>, data: BufferArg<R>) {
    unsafe { scale::scale::launch_unchecked(client, CubeCount::new_single(), CubeDim::new_2d(PITCH, 4), data) }
}
