// flags: --block 32 --grid 4
use cubecl::prelude::*;
use cubecl::std::{FastDivmod, tensor::layout::linear::{LinearView, LinearViewMut}, tensor::layout::*};

#[cube(launch_unchecked)]
fn copy<N: Size>(input: LinearView<'_, Vector<f32, N>>, mut output: LinearViewMut<'_, Vector<f32, N>>) { // kernel: race_free=conditional assumes~"output is contiguous" assumes~"N is 4"
    if !output.is_in_bounds(ABSOLUTE_POS) {
        terminate!();
    }
    let value = input.read(ABSOLUTE_POS); // load input: size=16 stride=16
    output.write(ABSOLUTE_POS, value); // store output: stride=16 unique=conditional
}

#[derive(CubeType)]
struct ColumnMajor {
    rows: u32,
}

#[cube]
impl Layout for ColumnMajor {
    type Coordinates = Coords2d;
    type SourceCoordinates = Coords1d;

    fn to_source_pos(&self, position: Coords2d) -> usize {
        let (row, column) = position;
        (column * self.rows + row) as usize
    }
}

#[cube(launch_unchecked)]
fn laid_out(input: &[f32], output: &mut [f32]) { // kernel: complete=true race_free=yes
    let matrix = input.view(ColumnMajor { rows: 64 });
    let down = matrix[(UNIT_POS, 0)]; // load input: stride=4
    let across = matrix.slice_unchecked((1, 2), (8, 32)).read((0, UNIT_POS)); // load input: stride=256 alignment=4; warning: uncoalesced
    output[ABSOLUTE_POS] = down + across;
}

// The pattern shows that the sequence is longer than the usual guess.
#[cube(launch_unchecked)]
fn divided(output: &mut [u32], shape: Sequence<FastDivmod<usize>>) { // kernel: complete=true assumes~"shape has 5 elements"
    let [_, _, _, _, width] = *shape else { unreachable!() };
    let (row, column) = width.div_mod(ABSOLUTE_POS);
    output[ABSOLUTE_POS] = (row + column) as u32;
}
