use cubecl::prelude::*;

#[cube(launch_unchecked)]
fn transpose_bad(src: &[f32], dst: &mut [f32]) {
    let (y, x) = (ABSOLUTE_POS / 1024, ABSOLUTE_POS % 1024);
    dst[x * 1024 + y] = src[y * 1024 + x];
}

#[cube(launch_unchecked)]
fn transpose_good(src: &[f32], dst: &mut [f32]) {
    let mut tile = Shared::new_slice(16usize * 16);
    let (r, c) = (UNIT_POS as usize / 16, UNIT_POS as usize % 16);
    let (by, bx) = (CUBE_POS / 64, CUBE_POS % 64);
    tile[r * 16 + (c ^ r)] = src[(by * 16 + r) * 1024 + bx * 16 + c];
    sync_cube();
    dst[(bx * 16 + r) * 1024 + by * 16 + c] = tile[c * 16 + (r ^ c)];
}

#[cube(launch_unchecked)]
fn reduction_bad(src: &[f32], dst: &mut [f32]) {
    dst[0] = dst[0] + src[ABSOLUTE_POS];
}

#[cube(launch_unchecked)]
fn reduction_good(src: &[f32], dst: &[Atomic<f32>]) {
    dst[0].fetch_add(src[ABSOLUTE_POS]);
}

#[cube(launch_unchecked)]
fn stencil_bad(dst: &mut [f32]) {
    dst[ABSOLUTE_POS + 1] = dst[ABSOLUTE_POS] + dst[ABSOLUTE_POS + 2];
}

#[cube(launch_unchecked)]
fn stencil_good(src: &[f32], dst: &mut [f32]) {
    dst[ABSOLUTE_POS + 1] = src[ABSOLUTE_POS] + src[ABSOLUTE_POS + 2];
}

// A buffer cannot hold structs, so their fields are interleaved by hand.
const FIELDS: usize = 4;

#[cube(launch_unchecked)]
fn structs_bad(src: &[f32], dst: &mut [f32]) {
    dst[ABSOLUTE_POS] = src[ABSOLUTE_POS * FIELDS];
}

#[cube(launch_unchecked)]
fn structs_good(src: &[f32], dst: &mut [f32]) {
    dst[ABSOLUTE_POS] = src[ABSOLUTE_POS];
}
