// flags: --block 32 --grid 1
use cubecl::prelude::*;

const STEPS: [u32; 3] = [1, 2, 32];

#[cube(launch)]
fn vectors(wide: &[Vector<f32, Const<4>>], halves: &mut [Vector<f16, Const<2>>], bytes: &[u8]) { // kernel: race_free=yes
    let mut value = wide[ABSOLUTE_POS]; // load: size=16 stride=16 alignment=16 cost=16/16
    value.insert(0, f32::cast_from(bytes[ABSOLUTE_POS])); // load: size=1 stride=1 cost=1
    halves[ABSOLUTE_POS] = Vector::new(f16::cast_from(value.extract(3))); // store: size=4 stride=4 cost=4
}

#[cube(launch)]
fn slices(input: &[f32], output: &mut [f32]) { // kernel: race_free=yes
    let shifted = &input[1..];
    let mine = &mut output[2 * ABSOLUTE_POS..2 * ABSOLUTE_POS + 2];
    let mut sum = shifted[ABSOLUTE_POS]; // load input: stride=4 cost=5/4
    for item in &input[8..12] { // load input: stride=0 cost=1
        sum += *item;
    }
    mine[0] = sum; // store output: stride=8 alignment=8 unique=yes
    mine[mine.len() - 1] = sum; // store output: stride=8 alignment=4 unique=yes
}

// The element's type comes from a store that follows the first load.
#[cube(launch)]
fn inferred_tile(input: &[Vector<f32, Const<2>>], output: &mut [Vector<f32, Const<2>>]) { // kernel: race_free=yes
    let mut tile = Shared::new_slice(64usize);
    let unit = UNIT_POS as usize;
    for round in 0..4 {
        if round > 0 {
            output[unit] = tile[31 - unit]; // load tile: space=shared size=8 stride=-8
        }
        sync_cube();
        tile[unit] = input[round * 32 + unit]; // store tile: size=8 cost=2/2; load input: size=8
        sync_cube();
    }
}

#[cube(launch)]
fn missing_sync<F: Float>(output: &mut [F]) { // kernel: race_free=no assumes~"F is f32"
    let mut tile = Shared::<[F]>::new_slice(32usize);
    tile[UNIT_POS as usize] = F::cast_from(UNIT_POS); // expect: race
    output[UNIT_POS as usize] = tile[31 - UNIT_POS as usize]; // expect: race
}

#[cube(launch)]
fn column(output: &mut [f32]) {
    let mut tile = Shared::<[f32]>::new_slice(32usize * 32);
    tile[UNIT_POS as usize * 32] = 1.0; // warning: bank-conflict; store: cost=32/1
    output[UNIT_POS as usize] = tile[UNIT_POS as usize + 1000]; // error: out-of-bounds
}

#[cube(launch)]
fn one_shared_number(output: &mut [u32]) { // kernel: race_free=yes
    let mut flag = Shared::<u32>::new();
    if UNIT_POS == 0 {
        *flag = 7; // store flag: space=shared size=4
    }
    sync_cube();
    output[UNIT_POS as usize] = *flag; // load flag: stride=0
}

#[cube]
fn offsets() -> Array<usize> {
    let mut made = Array::new(2usize);
    made[0] = UNIT_POS as usize;
    made[1] = 32;
    made
}

#[cube(launch)]
fn local_arrays_and_tables(input: &[f32], output: &mut [f32]) {
    let at = offsets();
    let table = Array::<u32>::from_data(STEPS);
    output[at[0] + at[1]] = input[at[0] * table[2] as usize]; // store: stride=4 alignment=4; load input: stride=128; warning: uncoalesced
}

#[cube(launch)]
fn atomics(bins: &[Atomic<u32>], keys: &[u32]) { // kernel: race_free=yes
    bins[keys[ABSOLUTE_POS] as usize].fetch_add(1); // atomic bins: cost=null
    Atomic::store(&bins[0], 0); // atomic bins: stride=0
}

#[cube(launch)]
fn tensors(input: &Tensor<f32>, output: &mut Tensor<f32>) { // kernel: assumes~"input has 2 axes"
    let (row, column) = (CUBE_POS_X as usize, UNIT_POS_X as usize);
    let along = input[row * input.stride(0) + column * input.stride(1)]; // load: stride=4
    output[column * output.stride(0)] = along; // store: stride=4*output.stride(0); warning: uncoalesced
}

#[cube(launch)]
fn matrices(a: &[f16], output: &mut [f32]) { // kernel: complete=true race_free=yes
    let a = cmma::Matrix::<f16>::from_slice(cmma::MatrixIdent::A, 16usize, 16usize, 16usize, cmma::MatrixLayout::RowMajor, a, 16); // load a: size=16 cost=null
    let sum = cmma::Matrix::<f32>::from_value(cmma::MatrixIdent::Accumulator, 16usize, 16usize, 16usize, cmma::MatrixLayout::Undefined, 0.0);
    cmma::execute(&a, &a, &sum, &sum);
    cmma::store(output, &sum, 16, cmma::MatrixLayout::RowMajor); // store output: size=32 unique=yes
}
