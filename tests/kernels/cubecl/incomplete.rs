// flags: --block 32 --grid 1
use cubecl::prelude::*;

#[cube(launch)]
fn calls_a_stranger(output: &mut [f32]) { // kernel: complete=false race_free=unknown unknown~"`prepare` is not found"
    elsewhere::prepare(UNIT_POS); // note: not-analysed
    output[ABSOLUTE_POS] = 0.0; // store: stride=4
}

#[cube(launch)]
fn takes_a_stranger(input: Mystery, output: &mut [f32]) { // kernel: complete=false unknown~"the type of `input`"; note: not-analysed
    output[ABSOLUTE_POS] = input.read(ABSOLUTE_POS);
}

#[cube(launch)]
fn writes_its_own_ir(output: &mut [f32]) { // kernel: complete=false
    output[ABSOLUTE_POS] = intrinsic!(|scope| { scope.make() }); // note: not-analysed message~intrinsic
}

#[cube(launch)]
fn grows_a_sequence(output: &mut [u32], #[comptime] count: usize) { // kernel: complete=false
    let mut all = Sequence::new();
    #[unroll]
    for i in 0..count { // note: not-analysed message~"trips are not known"
        all.push(i);
    }
    output[ABSOLUTE_POS] = 0;
}

#[cube(launch)]
fn copies_by_a_map(input: &TensorMap<f32, Tiled>) { // kernel: complete=false
    let mut stage = Shared::<[f32]>::new_slice(64usize);
    Barrier::local().tma_load_2d(input, stage.as_mut_slice(), 0, 0); // note: not-analysed message~"tensor map"
}

#[cube(launch)]
fn half_typed(output: &mut [f32]) {
    output[ABSOLUTE_POS] = = 1.0; // note: not-analysed message~"syntax of `half_typed`"
}

#[cube(launch)]
fn sound(output: &mut [f32]) { // kernel: complete=true race_free=yes
    output[ABSOLUTE_POS] = 0.0;
}

// The branch that is not understood never runs, but its value stands for both.
#[cube(launch)]
fn loses_a_slice(output: &mut [f32]) { // kernel: complete=false
    let chosen = if PLANE_DIM == 7 { elsewhere::slice() } else { output }; // note: not-analysed
    chosen[0] = 0.0;
}

#[cube(launch)]
fn asks_a_stranger(output: &mut [f32], #[comptime] plan: elsewhere::Plan) { // kernel: complete=false
    output[UNIT_POS as usize + plan.offset(3)] = 0.0; // store: stride=4
    let mine = plan.offset(UNIT_POS); // note: not-analysed
}

#[cube(launch)]
fn reads_a_foreign_table(output: &mut [f32]) { // kernel: complete=true
    output[elsewhere::ORDER[UNIT_POS as usize]] = 0.0; // store: stride=null cost=null
}
